"""Commands that start, stop and count the run."""

from __future__ import annotations

import importlib
import math
import time

from soarlike.commands.arguments import Arguments, untyped
from soarlike.commands.loading import rules_of_class
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.kernel.limits import CYCLES, GOALS, OUTPUTS, PHASES, SINGLE_PHASES, WAVES

_UNITS = {
    "--decision": CYCLES,
    "--phase": SINGLE_PHASES,
    "--elaboration": WAVES,
    "--output": OUTPUTS,
    "--goal": GOALS,
}
_RUN_OPTIONS = {
    **{option: option[1:3] for option in _UNITS},
    "--forever": "-f",
    # These share a run among the agents of one process and their environment.
    "--self": "-s",
    "--update": "-u",
    "--noupdate": "-n",
    "--interleave": "-i",
}
_NOT_COUNTED = {
    "--memory": "-m",
    "--rete": "-r",
    "--max": "-M",
    "--track": "-t",
    "--cycle": "-c",
    "--cycle-csv": "-C",
    "--sort": "-S",
}


def run(session: Session, arguments: Arguments) -> None:
    """run [N] [--decision | --phase | --elaboration | --output | --goal]: Run; `step` is run 1.

    A run by decisions stops before the phase that `soar stop-phase` names. An elaboration is one
    wave of firings, or a phase that has none. --output runs until a rule adds to the output link,
    and --goal until the bottom state has gone.
    """
    count, options = None, []
    while arguments:
        if not arguments.at_option():
            count = arguments.count("the length of a run", 0)
            continue
        options.append(arguments.choose(_RUN_OPTIONS))
        if options[-1] == "--interleave":
            arguments.choose(["elaboration", "phase", "decision", "output"], "interleaving")
    units = [_UNITS[option] for option in options if option in _UNITS]
    if "--forever" in options or count is None:
        count = 1 if units and "--forever" not in options else -1
    session.prepare(1)
    unit = units[-1] if units else CYCLES
    # To record every decision would slow a long run, and `why` asks only about the last.
    ahead = math.inf if count < 0 else count - 1 if unit == CYCLES else 0
    session.tracer.recorder.first_wanted = int(session.kernel.events.decisions) + ahead
    if reason := session.runner(count, unit):
        session.console.line(reason)
    session.console.end_line()


def stop(session: Session, arguments: Arguments) -> None:
    """soar stop: Stop the run at the end of this phase, as in a rule's (cmd stop)."""
    arguments.sort({"--self": "-s"})  # any other words are a reason, for the reader
    session.kernel.events.interruption = "Interrupt received."


def init_soar(session: Session, arguments: Arguments) -> None:
    """soar init: Empty working memory and the counts. Rules, their values and settings stay."""
    arguments.finish()
    kernel = session.team.root
    kernel.events.level = 0
    session.team.initialize()
    kernel.learner.settings.record.restart()
    for rule in kernel.rules.by_name.values():
        rule.firings = 0
    session.console.line("Agent reinitialized.")


def version(session: Session, arguments: Arguments) -> None:
    """soar version: Show the version, and that of the Soar that it follows."""
    package = importlib.import_module("soarlike")  # which imports this module
    session.console.line(f"soarlike {package.__version__}, after Soar 9.6.5")


def stats(session: Session, arguments: Arguments) -> None:
    """stats [--learning]: Count the rules, and what has happened since the last init."""
    usual = {"--system": "-s", "--learning": "-l", "--reset": "-R", "--stop-track": "-T"}
    usual["--decision"] = "-d"
    option = arguments.choose(usual | _NOT_COUNTED) if arguments else "--system"
    if option in _NOT_COUNTED:
        hint = "`production memory-usage` counts partial matches, and `time` times a command."
        raise CommandError(f"soarlike does not have Soar's stats {option}", hint=hint)
    if option == "--learning":
        session.execute(session, untyped(["chunk", "stats"]))
    elif option == "--decision":
        session.console.line(str(session.kernel.events.decisions))
    elif option == "--system":
        _system_stats(session)


def _system_stats(session: Session) -> None:
    default, user, chunks = (
        len(rules_of_class(session, it)) for it in ("--default", "--user", "--chunks")
    )
    events = session.kernel.events
    waves_each = int(events.waves) / max(int(events.decisions), 1)
    firings_each = int(events.firings) / max(int(events.waves), 1)
    session.console.line(
        f"{default + user + chunks} productions ({default} default, {user} user, {chunks} chunks)\n"
        f"   + {len(session.kernel.results.justifications())} justifications\n"
        f"{events.decisions} decisions\n"
        f"{events.waves} elaboration cycles ({waves_each:.3f} ec's per dc)\n"
        f"{events.firings} production firings ({firings_each:.3f} pf's per ec)\n"
        f"{events.additions + events.removals} wme changes "
        f"({events.additions} additions, {events.removals} removals)\n"
        f"WM size: {events.additions - events.removals} current\n"
        f"Next phase: {PHASES[session.kernel.phase]}"
    )


def time_(session: Session, arguments: Arguments) -> None:
    """debug time COMMAND...: Run a command, and show how long it took."""
    words = [arguments.take("a command"), *arguments.rest()]
    began = time.perf_counter()
    session.execute(session, words)
    session.console.line(f"({time.perf_counter() - began:.6f}s) real")


def allocate(session: Session, arguments: Arguments) -> None:
    """debug allocate [POOL BLOCKS]: Nothing, since there are no pools of memory to fill."""
    arguments.rest()
