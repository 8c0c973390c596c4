"""Commands that run the agent and report on the run."""

from __future__ import annotations

from soarlike.commands.arguments import Arguments
from soarlike.commands.loading import rules_of_class
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.kernel.limits import PHASES

MAX_TRACE_LEVEL = 5


def run(session: Session, arguments: Arguments) -> None:
    """run [N] [--decision | --phase]: Run for N decisions or phases, or until stopped."""
    count, unit = -1, "--decision"
    while arguments:
        if arguments.at_option():
            unit = arguments.choose({"--decision": "-d", "--phase": "-p"})
            count = abs(count)
        else:
            count = arguments.count("the length of a run")
    _run(session, count, unit == "--phase")


def _run(session: Session, count: int, in_phases: bool) -> None:
    session.prepare(1)
    if reason := session.kernel.run(count, in_phases):
        session.console.line(reason)


def step(session: Session, arguments: Arguments) -> None:
    """step: Run for one decision."""
    arguments.finish()
    _run(session, 1, False)


def init_soar(session: Session, arguments: Arguments) -> None:
    """init-soar: Empty working memory. The rules, their values and the settings stay."""
    arguments.finish()
    session.kernel.events.level = 0
    session.kernel.initialize()
    session.console.line("Agent reinitialized.")


def trace(session: Session, arguments: Arguments) -> None:
    """trace [0-5]: Show decisions (1), phases, firings, working memory and preferences (5)."""
    if not arguments:
        session.console.line(
            f"Trace level {1 if session.trace_level is None else session.trace_level}"
        )
    while arguments:
        if arguments.at_option():
            option = arguments.choose({"--level": "-l", "--none": "-N", "--learning": "-L --learn"})
            if option == "--none":
                session.trace_level = 0
            if option == "--learning":
                arguments.operands()  # about chunks, of which there are none to show
            continue
        word = arguments.take("a level")
        if word.text not in map(str, range(MAX_TRACE_LEVEL + 1)):
            raise CommandError(f"the trace level is 0 to {MAX_TRACE_LEVEL}", word.place)
        session.trace_level = int(word.text)


def stats(session: Session, arguments: Arguments) -> None:
    """stats: Count the rules, and what has happened since the last init-soar."""
    default, chunks = (len(rules_of_class(session, it)) for it in ("--default", "--chunks"))
    total = len(session.kernel.rules.by_name) - len(rules_of_class(session, "--templates"))
    events = session.kernel.events
    user = total - default - chunks
    session.console.line(
        f"{total} productions ({default} default, {user} user, {chunks} chunks)\n"
        f"{events.decisions} decisions\n"
        f"{events.waves} elaboration cycles\n"
        f"{events.firings} production firings\n"
        f"{events.additions + events.removals} wme changes "
        f"({events.additions} additions, {events.removals} removals)\n"
        f"Next phase: {PHASES[session.kernel.phase]}"
    )


def echo(session: Session, arguments: Arguments) -> None:
    """echo WORD...: Print the words."""
    session.console.line(" ".join(word.text for word in arguments.words))
    arguments.words.clear()
