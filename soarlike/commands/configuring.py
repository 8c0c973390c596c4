"""Soar's commands that show and change the settings of the cycle, of learning and of selection."""

from __future__ import annotations

from soarlike.commands.arguments import ON_OR_OFF, Arguments
from soarlike.commands.session import Session
from soarlike.decide.exploration import Exploration
from soarlike.decide.semantics import CONFLICT, CONSTRAINT_FAILURE, NO_IMPASSE, TIE
from soarlike.errors import CommandError
from soarlike.kernel.limits import PHASES
from soarlike.language.lexer import LIKE_AN_IDENTIFIER
from soarlike.settings import Setting, Settings

GET_OR_SET = {"--set": "-s", "--get": "-g"}
# Each policy and setting of selection is an option by its name. Soar has short forms for these.
_SHORT_FORMS = {
    "boltzmann": "-b",
    "epsilon-greedy": "-g",
    "first": "-f",
    "last": "-l",
    "softmax": "-x",
    "epsilon": "-e",
    "temperature": "-t",
    "auto-reduce": "-a",
    "reduction-policy": "-p",
    "reduction-rate": "-r",
    "stats": "-s",
}
_STOP_OPTIONS = {
    "--before": "-B",
    "--after": "-A",
    **{f"--{phase}": f"-{phase[0]}" for phase in PHASES},
    "--propose": "-p --proposal",
}


def show(session: Session, group: Settings) -> None:
    session.console.lines([f"{it.name}: {it.show()}".rstrip() for it in group.by_name.values()])


def tell_or_set(session: Session, setting: Setting, arguments: Arguments) -> None:
    """The form that the settings of `soar` have: a name, and perhaps a value."""
    if not arguments:
        subject = "Stop before" if setting.name == "stop-phase" else f"{setting.name} is"
        session.console.line(f"{subject} {setting.show()}".rstrip())
    elif arguments.at_option() and setting.name == "stop-phase":
        setting.assign(_stop_phase(arguments))
    elif arguments.at_option() and setting.name == "max-dc-time":
        arguments.choose({"--disable": "-d --off"})
        setting.assign("0")
    elif arguments.at_option() and setting.show() in ON_OR_OFF:
        setting.assign(arguments.choose(ON_OR_OFF, "value"))
    else:
        arguments.assign(setting)


def _stop_phase(arguments: Arguments) -> str:
    """The older form, as in `set-stop-phase --after --output`."""
    options = []
    while arguments.at_option():
        options.append(arguments.choose(_STOP_OPTIONS).removeprefix("--"))
    named = [it for it in options if it in PHASES] or [arguments.choose(PHASES, "phase")]
    return PHASES[(PHASES.index(named[-1]) + ("after" in options)) % len(PHASES)]


def _get_or_set(session: Session, setting: Setting, arguments: Arguments) -> None:
    if arguments:
        arguments.assign(setting)
    else:
        session.console.line(setting.show())


def configure(session: Session, group: Settings, arguments: Arguments, option: str = "") -> None:
    """The form that `rl` has: no arguments, --get NAME, or --set NAME VALUE."""
    if not arguments and not option:
        show(session, group)
    elif (option or arguments.choose(GET_OR_SET)) == "--set":
        arguments.assign(arguments.setting(group))
    else:
        session.console.line(arguments.setting(group).show())


def rl(session: Session, arguments: Arguments) -> None:
    """rl [--get NAME | --set NAME VALUE | --stats [NAME]]: Reinforcement learning."""
    settings = session.kernel.learner.settings
    option = arguments.choose(GET_OR_SET | {"--stats": "-S", "--trace": "-t"}) if arguments else ""
    if option == "--trace":
        hint = "`trace --rl` shows each update."
        raise CommandError("soarlike does not have Soar's rl --trace", hint=hint)
    name = arguments.words[0].text if arguments else ""
    if name in _selection_settings(session.kernel.exploration):
        hint = f"Write decide indifferent-selection --{name} VALUE."
        raise CommandError(
            f"{name} is a setting of selection, not of rl", arguments.words[0].place, hint
        )
    if option != "--stats":
        configure(session, settings, arguments, option)
        return
    record = settings.record
    stats = {
        "update-error": ("Error from last update", record.last_error),
        "total-reward": ("Total reward in last cycle", record.last_reward),
        "global-reward": ("Global reward since init", record.all_reward),
    }
    if arguments:
        session.console.line(f"{stats[arguments.choose(list(stats), 'statistic')][1]:g}")
    else:
        session.console.lines([f"{label}: {value:g}" for label, value in stats.values()])


def soar(session: Session, arguments: Arguments) -> None:
    """soar [SETTING [VALUE]]: The limits of the decision cycle."""
    show(session, session.kernel.limits)


def decide(session: Session, arguments: Arguments) -> None:
    """decide: The settings of operator selection."""
    show(session, session.kernel.exploration)


def indifferent_selection(session: Session, arguments: Arguments) -> None:
    """decide indifferent-selection [--POLICY] [--SETTING [VALUE]]: How operators are drawn.

    As in --boltzmann, --temperature 5, --auto-reduce on, --reduction-policy epsilon linear and
    --reduction-rate epsilon linear 0.001.
    """
    exploration = session.kernel.exploration
    if not arguments:
        session.console.line(exploration.policy.show())
    policies = exploration.policy.options
    names = [*policies, *_selection_settings(exploration), "stats"]
    options = {f"--{it}": _SHORT_FORMS.get(it, "") for it in names}
    while arguments:
        name = arguments.choose(options).removeprefix("--")
        if name in policies:
            exploration.policy.assign(name)
        elif name == "stats":
            show(session, exploration)
        else:
            if name not in exploration.by_name:
                words = [arguments.choose(["epsilon", "temperature"], "parameter")]
                if name == "reduction-rate":
                    words.append(arguments.choose(["exponential", "linear"], "schedule"))
                name = " ".join([*words, name])
            _get_or_set(session, exploration.find(name), arguments)


def _selection_settings(exploration: Exploration) -> list[str]:
    """As options. A schedule's goes by its last word, as in "epsilon linear reduction-rate"."""
    own_forms = exploration.policy, exploration.mode
    return [name.split()[-1] for name, it in exploration.by_name.items() if it not in own_forms]


def numeric_indifferent_mode(session: Session, arguments: Arguments) -> None:
    """decide numeric-indifferent-mode [--sum | --avg]: How an operator's numbers combine."""
    mode = session.kernel.exploration.mode
    if arguments:
        mode.assign(arguments.choose({"--sum": "-s", "--avg": "-a --average"}).removeprefix("--"))
    else:
        session.console.line(mode.show())


def srand(session: Session, arguments: Arguments) -> None:
    """decide set-random-seed [SEED]: Seed the agent's random generator."""
    word = arguments.take("a seed") if arguments else None
    if word and not (word.text.isdecimal() and len(word.text) < 100):
        raise CommandError("a seed is a whole number from 0", word.place)
    session.kernel.random.seed(int(word.text) if word else None)


def select(session: Session, arguments: Arguments) -> None:
    """decide select [OPERATOR]: Have the next decision select this proposed operator."""
    decider = session.kernel.decider
    if not arguments:
        session.console.line(decider.forced or "No operator selected.")
        return
    word = arguments.take("an operator")
    if not LIKE_AN_IDENTIFIER.fullmatch(word.text):
        hint = "`preferences` lists the operators that are proposed."
        raise CommandError("select takes an operator's identifier, such as O2", word.place, hint)
    decider.forced = word.text.upper()
    session.console.line(f"Operator {decider.forced} will be selected.")


def predict(session: Session, arguments: Arguments) -> None:
    """decide predict: What a decision would select now, or tie, conflict, constraint or none."""
    outcome = session.kernel.decider.predict()
    if outcome.impasse == NO_IMPASSE:
        session.console.line(outcome.candidates[0].value.text())
    else:
        impasses = {TIE: "tie", CONFLICT: "conflict", CONSTRAINT_FAILURE: "constraint"}
        session.console.line(impasses.get(outcome.impasse, "none"))
