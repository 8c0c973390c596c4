"""The print command."""

from __future__ import annotations

from soarlike.commands import symbols
from soarlike.commands.arguments import Arguments
from soarlike.commands.inspecting.objects import Layout
from soarlike.commands.loading import RULE_CLASSES, find_rule, rules_of_class
from soarlike.commands.memories import lacking
from soarlike.commands.notation import operator_line, state_line
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.language.printer import print_rule
from soarlike.language.script import Word
from soarlike.match.production import Production
from soarlike.memory.elements import Wme

_OPTIONS = {
    **RULE_CLASSES,
    "--default": "-D --defaults",
    "--depth": "-d",
    "--exact": "-e",
    "--filename": "-F",
    "--full": "-f",
    "--gds": "-g",
    "--internal": "-i",
    "--name": "-n",
    "--operators": "-o",
    "--stack": "-s",
    "--states": "-S",
    "--tree": "-t",
    "--varprint": "-v",
}
_STACK = {"--stack", "--states", "--operators"}


def print_(session: Session, arguments: Arguments) -> None:
    """print [OPTION]... [ID | TIMETAG | (ID ^ATTRIBUTE VALUE) | RULE]...: Show memory or rules.

    An ID may be <s>, <ss>, <sss> or <ts>, for the bottom state, those above it and the top state,
    or <o>, <so>, <sso> or <to> for their operators. In a pattern, * fits anything.

    For objects: --depth N follows links, --tree gives each element a line, --internal adds
    timetags, --varprint writes <S1>, and --exact keeps to the elements that were asked for.

    For rules: --all, --chunks, --default, --justifications, --rl, --templates and --user list a
    class. --full shows each whole, --name only its name, and --filename adds its file.

    --stack shows the states and operators, or only the --states or --operators. --gds shows each
    goal dependency set.
    """
    depth = session.console.print_depth.value
    options: list[str] = []
    words: list[Word] = []
    while arguments:
        words += arguments.operands()
        if arguments:
            options.append(arguments.choose(_OPTIONS))
            depth = arguments.count("the depth", 0) if options[-1] == "--depth" else depth
    lines = _stack(session, options) if _STACK & set(options) else []
    lines += _dependencies(session) if "--gds" in options else []
    classes = [option for option in options if option in RULE_CLASSES]
    is_bare = not words and not {*_STACK, "--gds"} & set(options)
    for option in classes or ["--all"] * is_bare:
        rules = rules_of_class(session, option)
        lines += [_rule(it, options, "--full" in options) for it in rules]
    if "--justifications" in options:
        for name, rule in session.kernel.results.justifications():
            lines.append(print_rule(name, rule) if "--full" in options else name)
    layout = Layout(depth, *(it in options for it in ("--internal", "--tree", "--varprint")))
    if words and words[0].text.lstrip().startswith("("):
        pattern = " ".join(word.text for word in words).strip()
        lines += _found(symbols.find_pattern(session, pattern, words[0].place), layout, options)
    else:
        for word in words:
            lines += _named(session, word, layout, options)
    session.console.lines(lines)


def _named(session: Session, word: Word, layout: Layout, options: list[str]) -> list[str]:
    if word.text not in session.kernel.rules.by_name:
        if word.text.startswith("@"):
            raise lacking("semantic memory")
        if word.text.isdecimal():
            return _found([symbols.find_timetag(session, word.text, word.place)], layout, options)
        if symbols.names_identifier(word.text):
            return layout.objects(symbols.find_identifier(session, word.text, word.place))
        for name, rule in session.kernel.results.justifications():
            if name == word.text:
                return [print_rule(name, rule)]
        if f"--{word.text}" in _OPTIONS:
            hint = f"Did you mean --{word.text}?"
            raise CommandError(f"no rule is called {word.text}", word.place, hint)
        if word.text == "*" or word.text.startswith("^"):
            hint = "Write (ID ^ATTRIBUTE VALUE), with * for any, as in print (* ^name *)."
            raise CommandError("a pattern has three parts, in parentheses", word.place, hint)
    return [_rule(find_rule(session, word), options, "--name" not in options)]


def _found(wmes: list[Wme], layout: Layout, options: list[str]) -> list[str]:
    if "--exact" in options or (layout.depth == 0 and layout.is_internal):
        return layout.exactly(wmes)
    return [line for wme in wmes for line in layout.objects(wme.identifier)]


def _stack(session: Session, options: list[str]) -> list[str]:
    chosen = {"--states", "--operators"} & set(options) or _STACK
    lines = []
    for goal in session.kernel.stack.goals():
        lines += [state_line(goal)] if "--states" in chosen else []
        lines += [operator_line(goal)] if "--operators" in chosen and goal.selection else []
    return [f"      : {line}" for line in lines]


def _dependencies(session: Session) -> list[str]:
    wmes = symbols.all_elements(session)
    lines = []
    for goal in session.kernel.stack.goals():
        held = [f"                {wme.text()}" for wme in wmes if wme.dependent is goal.state]
        lines += [f"  For Goal  {goal.state.text()}" + "  : No GDS for this goal." * (not held)]
        lines += held
    return lines


def _rule(production: Production, options: list[str], full: bool) -> str:
    place = production.place if "--filename" in options else None
    if full:
        origin = f"# source file: {place.source.name}\n" if place else ""
        return origin + print_rule(production.name, production.rule())
    origin = f"{place.source.name}: " if place else ""
    if production.plan.is_rl:
        return f"{origin}{production.name}  {production.updates:.6f} {production.value():.6f}"
    return origin + production.name
