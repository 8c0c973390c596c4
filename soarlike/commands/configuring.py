"""Soar's commands that show and change settings."""

from __future__ import annotations

from soarlike.commands.arguments import Arguments, located
from soarlike.commands.running import init_soar
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.settings import Setting, Settings

_POLICIES = {
    "--boltzmann": "-b",
    "--epsilon-greedy": "-g",
    "--first": "-f",
    "--last": "-l",
    "--softmax": "-x",
}
_PARAMETERS = {"--epsilon": "-e", "--temperature": "-t", "--auto-reduce": "-a"}
_SCHEDULES = {"--reduction-policy": "-p", "--reduction-rate": "-r"}
_ON_OR_OFF = {"on": "--on -e --enable", "off": "--off -d --disable"}
# These tune the insides of C++ Soar.
_NO_EFFECT = ("timers", "max-memory-usage", "keep-all-top-oprefs", "max-nil-output-cycles")


def show(session: Session, group: Settings) -> None:
    session.console.line("\n".join(f"{it.name}: {it.show()}" for it in group.by_name.values()))


def _get_or_set(session: Session, setting: Setting, arguments: Arguments) -> None:
    if arguments:
        arguments.assign(setting)
    else:
        session.console.line(setting.show())


def _setting(group: Settings, arguments: Arguments) -> Setting:
    name = arguments.take("the name of a setting")
    with located(name.place):
        return group.find(name.text)


def configure(session: Session, group: Settings, arguments: Arguments) -> None:
    """The form that `rl` has: no arguments, --get NAME, or --set NAME VALUE."""
    if not arguments:
        show(session, group)
    elif arguments.choose({"--set": "-s", "--get": "-g"}) == "--set":
        arguments.assign(_setting(group, arguments))
    else:
        session.console.line(_setting(group, arguments).show())


def rl(session: Session, arguments: Arguments) -> None:
    """rl [--get NAME | --set NAME VALUE]: The settings of reinforcement learning."""
    configure(session, session.kernel.learner.settings, arguments)


def soar(session: Session, arguments: Arguments) -> None:
    """soar [init | NAME [VALUE]]: The limits of the decision cycle, or init-soar."""
    limits = session.kernel.limits
    if not arguments:
        show(session, limits)
    elif arguments.words[0].text == "init":
        arguments.take("init")
        init_soar(session, arguments)
    elif arguments.words[0].text in _NO_EFFECT:
        arguments.words.clear()
    else:
        _get_or_set(session, _setting(limits, arguments), arguments)


def old_limit(session: Session, arguments: Arguments) -> None:
    """max-elaborations N, max-goal-depth N, gp-max N, waitsnc --on, timers: Older spellings."""
    name, limits = arguments.name.text, session.kernel.limits
    if name == "timers":
        arguments.words.clear()
    elif name == "waitsnc":
        limits.wait_snc.assign(arguments.choose(_ON_OR_OFF))
    else:
        _get_or_set(session, limits.find("max-gp" if name == "gp-max" else name), arguments)


def decide(session: Session, arguments: Arguments) -> None:
    """decide indifferent-selection | numeric-indifferent-mode | srand ...: The same as those."""
    subcommands = {
        "indifferent-selection": indifferent_selection,
        "numeric-indifferent-mode": numeric_indifferent_mode,
        "set-random-seed": srand,
    }
    if arguments:
        spellings = dict.fromkeys(subcommands, "") | {"set-random-seed": "srand"}
        subcommands[arguments.choose(spellings, "subcommand")](session, arguments)
    else:
        show(session, session.kernel.exploration)


def indifferent_selection(session: Session, arguments: Arguments) -> None:
    """indifferent-selection --POLICY | --PARAMETER [VALUE] | --stats: How operators are drawn."""
    exploration = session.kernel.exploration
    if not arguments:
        session.console.line(exploration.policy.show())
    while arguments:
        option = arguments.choose(_POLICIES | _PARAMETERS | _SCHEDULES | {"--stats": "-s"})
        name = option.removeprefix("--")
        if option in _POLICIES:
            exploration.policy.assign(name)
        elif option == "--stats":
            show(session, exploration)
        else:
            if option in _SCHEDULES:
                words = [arguments.choose(["epsilon", "temperature"], "parameter")]
                if option == "--reduction-rate":
                    words.append(arguments.choose(["exponential", "linear"], "schedule"))
                name = " ".join([*words, name])
            _get_or_set(session, exploration.find(name), arguments)


def numeric_indifferent_mode(session: Session, arguments: Arguments) -> None:
    """numeric-indifferent-mode [--sum | --avg]: How an operator's numbers combine."""
    mode = session.kernel.exploration.mode
    if arguments:
        mode.assign(arguments.choose({"--sum": "-s", "--avg": "-a --average"}).removeprefix("--"))
    else:
        session.console.line(mode.show())


def srand(session: Session, arguments: Arguments) -> None:
    """srand [SEED]: Seed the agent's random generator."""
    word = arguments.take("a seed") if arguments else None
    if word and not (word.text.isdecimal() and len(word.text) < 100):
        raise CommandError("a seed is a whole number from 0", word.place)
    session.kernel.random.seed(int(word.text) if word else None)


def output(session: Session, arguments: Arguments) -> None:
    """output warnings | agent-writes on | off: Whether these are shown."""
    what = arguments.choose(["warnings", "agent-writes"], "setting")
    on = arguments.choose(_ON_OR_OFF, "value") == "on"
    if what == "warnings":
        session.console.shows_warnings = on
    else:
        session.console.shows_writes = on
