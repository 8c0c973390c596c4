"""The parts of an agent that are saved, by their names in the file."""

from __future__ import annotations

from collections.abc import Iterator

from soarlike.commands.deliberating import deliberator
from soarlike.commands.naming import GROUPS
from soarlike.commands.session import Session
from soarlike.settings import Settings
from soarlike.teams.threads import ROOT, Thread


def common_parts(session: Session) -> Iterator[tuple[str, object]]:
    """The parts that an agent has one of."""
    kernel, scheduler = session.team.root, session.team.scheduler
    metalevel = deliberator(session)
    yield from {
        "rules": kernel.rules,
        "updates": kernel.learner.settings.record,
        "counts": kernel.events,
        "roster": scheduler.roster,
        "scheduler": scheduler,
        "effectors": scheduler.effectors,
        "coordinator": scheduler.coordinator,
        "deliberator": metalevel,
        "hindsight": metalevel.hindsight,
        "ledger": metalevel.ledger,
        "ledger chain": metalevel.ledger.chain,
        "ledger group": metalevel.ledger.chain.group,
        "gate": metalevel.gate,
        "commands": session,
        "trace": session.tracer,
        "why": session.tracer.recorder,
    }.items()
    yield from settings(session).items()


def own_parts(thread: Thread) -> Iterator[tuple[str, object]]:
    """Those that it has one of for each thread, or for each goal."""
    kernel = thread.kernel
    yield from {
        "thread": thread,
        "cycle": kernel,
        "memory": kernel.memory,
        "tables": kernel.tables,
        "learner": kernel.learner,
        "router": kernel.learner.router,
        "externals": kernel.learner.externals,
        "chain": kernel.learner.chain,
        "chain group": kernel.learner.chain.group,
        "standing": kernel.learner.standing,
        "input": kernel.input,
        "output": kernel.updater.output,
        "functions": kernel.scene,
        "updater": kernel.updater,
        "decider": kernel.decider,
        "elaborator": kernel.elaborator,
        "runs": kernel.runs,
    }.items()
    if thread.name == ROOT:  # whose records the other threads share
        yield "chunker", kernel.results.chunker
    for experience in kernel.learner.experiences:
        name = f"goal {experience.goal.level}"
        yield name, experience.goal
        yield f"{name} experience", experience
        yield f"{name} value", experience.value
        yield f"{name} completion", experience.completion


def settings(session: Session) -> dict[str, Settings]:
    groups = {name: it.of(session) for name, it in GROUPS.items()}
    tasks = session.kernel.hierarchy.tasks
    return groups | {f"task {name.text()}": it for name, it in tasks.items()}
