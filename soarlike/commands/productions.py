"""The parts of `production` that remove, count and mark rules."""

from __future__ import annotations

from collections.abc import Callable

from soarlike.commands.arguments import ON_OR_OFF, Arguments
from soarlike.commands.loading import RULE_CLASSES, find_rule, productions, rules_of_class
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.language.script import Word
from soarlike.match.inspection import Inspector
from soarlike.match.production import Plan, Production

_USUAL_VALUES = 10


def production(session: Session, arguments: Arguments) -> None:
    """production: Count the rules of each class."""
    counts = {
        "User rules": len(rules_of_class(session, "--user")),
        "Default rules": len(rules_of_class(session, "--default")),
        "Chunks": len(rules_of_class(session, "--chunks")),
        "Justifications": len(session.kernel.results.justifications()),
        "Templates": len(rules_of_class(session, "--templates")),
    }
    counts["Total"] = sum(counts.values())
    session.console.lines([f"{name:<16}{count:>8}" for name, count in counts.items()])


def excise(session: Session, arguments: Arguments) -> None:
    """production excise RULE... | --CLASS...: Remove rules.

    The classes are --all, --chunks, --default, --never-fired, --rl, --task (all but the default
    rules), --templates and --user.
    """
    options, names = to_excise(arguments)
    doomed = dict.fromkeys(find_rule(session, name) for name in names)
    for option in options:
        doomed |= dict.fromkeys(rules_of_class(session, option))
    for rule in doomed:
        session.kernel.rules.remove(rule)
        session.tracer.watched.pop(rule.name, None)
    session.is_checked = False
    if not session.open_files:
        session.console.line(f"{productions(len(doomed))} excised.")


def to_excise(arguments: Arguments) -> tuple[list[str], list[Word]]:
    if not arguments:
        arguments.take("the name of a rule, or --all")
    return _classes_and_names(arguments, {"--task": "-t", "--never-fired": "-n"})


def _classes_and_names(arguments: Arguments, more: dict[str, str]) -> tuple[list[str], list[Word]]:
    options, words = arguments.sort(RULE_CLASSES | more)
    if "--justifications" in options:
        message = f"soarlike does not have Soar's {arguments.name.text} --justifications"
        raise CommandError(message, hint="A justification is no rule here. `print -j` lists them.")
    return options, words


def optimize_attribute(session: Session, arguments: Arguments) -> None:
    """production optimize-attribute [NAME [COUNT]]: Join an attribute late in rules that follow."""
    if not arguments:
        rows = [f"{count}\t{name}" for name, count in session.multi_valued.items()]
        session.console.lines(["Value\tSymbol", *rows])
        return
    name = arguments.take("an attribute").text
    count = (arguments.count("the number of values", 0) if arguments else 0) or _USUAL_VALUES
    session.multi_valued[name] = count
    many = session.kernel.rules.planner.multi_valued
    (many.add if count > 1 else many.discard)(name)


def firing_counts(session: Session, arguments: Arguments) -> None:
    """production firing-counts [RULE] [--CLASS] [--fired] [N]: How often rules have fired.

    N keeps the highest counts, and 0 those that are 0. An RL rule fires when a decision reads it.
    """
    _rank(session, arguments, lambda rule: rule.firings)


def memory_usage(session: Session, arguments: Arguments) -> None:
    """production memory-usage [RULE] [--CLASS] [N]: How many partial matches rules have now."""
    inspector = Inspector(session.kernel.rete)
    _rank(session, arguments, lambda rule: sum(map(len, inspector.partial_matches(rule))))


def _rank(session: Session, arguments: Arguments, measure: Callable[[Production], int]) -> None:
    options, words = _classes_and_names(arguments, {"--fired": "-f"})
    numbers = [word for word in words if word.text.isdecimal()]
    rules = [find_rule(session, word) for word in words if word not in numbers]
    classes = [option for option in options if option != "--fired"]
    for option in classes or ["--all"] * (not rules):
        rules += rules_of_class(session, option)
    counts = {it.name: measure(it) for it in rules if it.firings or "--fired" not in options}
    names = sorted(counts, key=lambda name: -counts[name])
    if numbers:
        most = Arguments([arguments.name, numbers[-1]]).count("the number of rules", 0)
        names = names[:most] if most else [name for name in names if not counts[name]]
    session.console.lines([f"{counts[name]:6}:  {name}" for name in names])


def watch(session: Session, arguments: Arguments) -> None:
    """production watch [--disable] [RULE...]: Trace these rules, or list or stop all so traced."""
    options, words = arguments.sort({f"--{it}": more for it, more in ON_OR_OFF.items()})
    names = [find_rule(session, word).name for word in words]
    watched = session.tracer.watched
    if "--off" in options:
        for name in names or list(watched):
            watched.pop(name, None)
    elif names:
        watched.update(dict.fromkeys(names))
    else:
        session.console.lines(list(watched))


def break_(session: Session, arguments: Arguments) -> None:
    """production break [--clear] [RULE...]: Stop a run after the phase in which a rule matches.

    With no rule it lists those that stop a run, among them any with the flag :interrupt.
    """
    options, words = arguments.sort({"--clear": "-c", "--print": "-p", "--set": "-s"})
    if not words:
        if set(options) - {"--print"}:
            arguments.take("the name of a rule")
        rules = session.kernel.rules.by_name.values()
        session.console.lines([rule.name for rule in rules if rule.plan.interrupts])
    for word in words:
        rule, stops = find_rule(session, word), "--clear" not in options
        if rule.plan.is_tabled and stops:
            message = f"{rule.name} is an RL rule, which is only looked up at a decision"
            raise CommandError(message, word.place, "Give it the flag :interrupt in its text.")
        rule.plan = _copy(rule.plan)
        rule.plan.interrupts = stops


def _copy(plan: Plan) -> Plan:
    """Rules of one shape share a plan. The `copy` module cannot copy a compiled one."""
    copy = Plan(plan.shape)
    for name in dir(plan):
        if not name.startswith("_") and not callable(value := getattr(plan, name)):
            setattr(copy, name, value)
    return copy
