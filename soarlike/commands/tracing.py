"""The trace command."""

from __future__ import annotations

from soarlike.commands.arguments import Arguments
from soarlike.commands.notation import FULL_WMES, NO_WMES, TIMETAGS
from soarlike.commands.session import Session
from soarlike.commands.tracer import TOPICS, Tracer
from soarlike.errors import CommandError, report

MAX_TRACE_LEVEL = 5

_FIRINGS = ["default", "user", "chunks", "justifications"]
_DETAILS = {"--nowmes": NO_WMES, "--timetags": TIMETAGS, "--fullwmes": FULL_WMES}
_LEARNING = {"0": "noprint", "1": "print", "2": "fullprint"}
# Memories that stay off have nothing to tell, and chunking's warnings are shown like any other.
_NOTHING_TO_TRACE = {
    "--epmem": "-e",
    "--smem": "-s",
    "--wma": "-a",
    "--assertions": "-A",
    "--chunk-warnings": "-C",
}
_INSTEAD = {
    "--backtracing": "`explain` shows how a chunk came about.",
    "--gds-wmes": "`print --gds` shows each goal dependency set.",
}
_OPTIONS = {
    **{f"--{name}": topic.flags for name, topic in TOPICS.items()},
    **_NOTHING_TO_TRACE,
    "--backtracing": "-b",
    "--gds-wmes": "-G",
    "--productions": "-P",
    "--learning": "-L",
    "--level": "-l",
    "--none": "-N",
    "--nowmes": "-n",
    "--timetags": "-t",
    "--fullwmes": "-f",
}


def trace(session: Session, arguments: Arguments) -> None:
    """trace [0-5] [--TOPIC [remove]]...: Choose what a run shows, or list what it does.

    A level shows the topics up to it, and 0 shows none. --productions stands for all firings.
    --timetags or --fullwmes shows what each matched and made, and --nowmes ends that. --learning 1
    shows the name of each new chunk, and --learning 2 all of it.
    """
    tracer = session.tracer
    if not arguments:
        _show(session)
    while arguments:
        option = arguments.choose(_OPTIONS) if arguments.at_option() else "--level"
        if option in ("--level", "--none"):
            _set_level(tracer, _level(arguments) if option == "--level" else 0)
        elif option in _DETAILS:
            tracer.detail = _DETAILS[option]
        elif option == "--learning":
            tracer.learning = int(arguments.choose(_LEARNING, "level of learning"))
        else:
            _switch(session, arguments, option)


def _level(arguments: Arguments) -> int:
    word = arguments.take("a level")
    if word.text not in map(str, range(MAX_TRACE_LEVEL + 1)):
        hint = "`trace 0` shows nothing, and `trace 1` the decisions."
        raise CommandError(f"the trace level is 0 to {MAX_TRACE_LEVEL}", word.place, hint)
    return int(word.text)


def _set_level(tracer: Tracer, level: int) -> None:
    tracer.level, tracer.is_asked = level, True
    if level == 0:
        tracer.learning = 0
        tracer.topics.clear()
    tracer.topics = {
        name
        for name, topic in TOPICS.items()
        if (topic.level <= level if topic.level else name in tracer.topics)
    }


def _switch(session: Session, arguments: Arguments, option: str) -> None:
    on = not arguments or arguments.at_option()
    if not on:
        arguments.choose({"remove": "0"}, "value")
    names = _FIRINGS if option == "--productions" else TOPICS.keys() & {option.removeprefix("--")}
    topics = session.tracer.topics
    (topics.update if on else topics.difference_update)(names)
    session.tracer.is_asked |= option == "--decisions"
    if on and option in _INSTEAD:
        # No agent behaves otherwise for want of a trace, so its file goes on loading.
        message = f"soarlike does not have Soar's trace {option}"
        session.console.warned(f"warning: {report(message, None, _INSTEAD[option])}")


def _show(session: Session) -> None:
    tracer = session.tracer
    rows = {name: "on" if name in tracer.topics else "off" for name in TOPICS}
    rows["learning"] = _LEARNING[str(tracer.learning)]
    rows["matched elements"] = tracer.detail.removeprefix("--")
    session.console.lines([f"{name}: {value}" for name, value in rows.items()])
