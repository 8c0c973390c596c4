"""Checks every arm of a design before anything runs, and lists the runs that it needs."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from soarlike import bundled
from soarlike.agent import Agent
from soarlike.errors import CommandError, Place, SoarlikeError
from soarlike.lab.evaluation import greedy_limit
from soarlike.lab.link import MAX_STEPS, World, WorldFactory, offered
from soarlike.lab.studies.design import Arm, Design, overlay
from soarlike.lab.studies.identity import describe
from soarlike.lab.studies.inputs import Files, noting_files
from soarlike.lab.studies.rulefiles import RuleFiles, enter
from soarlike.lab.studies.trial import Schedule, Setup, Trial, digest
from soarlike.lab.studies.worlds import build_world, find_world
from soarlike.lab.teams import link_for
from soarlike.worlds.atlas import Atlas
from soarlike.worlds.solving import toy_text_optimum


@dataclass(frozen=True)
class Plan:
    """An arm that has been checked. `trials` has a row for each variant, by seed.

    `read` has the files that its world read while it was checked.
    """

    arm: Arm
    setup: Setup
    per: str
    optimum: float | None
    greedy_steps: int
    atlas: Atlas | None
    trials: list[list[Trial]]
    read: Files


def plan_arms(
    design: Design, worlds: Mapping[str, WorldFactory], schedules: Mapping[str, Schedule]
) -> tuple[Design, list[Plan]]:
    """The design, with one kind of score for all of its arms, and their plans."""
    plans = [plan_arm(design, arm, worlds, schedules) for arm in design.arms]
    per = "step" if all(it.per == "step" for it in plans) else "episode"
    design = replace(design, scoring=replace(design.scoring, per=per))
    return design, [
        it if it.per == per else plan_arm(design, it.arm, worlds, schedules) for it in plans
    ]


def plan_arm(
    design: Design, arm: Arm, worlds: Mapping[str, WorldFactory], schedules: Mapping[str, Schedule]
) -> Plan:
    agent = _checked_agent(arm, design.path.parent, schedules)
    name = arm.world or agent.world
    if name is None:
        hint = 'Add a line such as world = "taxi", here or at the top of the file.'
        raise CommandError(f"the arm {arm.name} has no world", arm.place("world"), hint)
    read: Files = {}
    with noting_files(read), _blamed_on(arm, arm.place("world")):
        own_world = find_world(name, worlds)
        world = build_world(name, own_world)
        link = link_for(agent, world)
    with noting_files(read), world:
        # Reward per step says nothing where every step pays alike, so a world must ask for it.
        per = design.scoring.per or ("step" if offered(world, "optimum") else "episode")
        optimum, atlas = _optimum(world, per), _asked(world, "atlas")
        steps = design.evaluation.max_steps or greedy_limit(world) or arm.max_steps
        can_check = offered(world, "starts") and offered(world, "optimum_from")
    if design.evaluation.check_every and not can_check:
        hint = "Checks need a world with the methods starts() and optimum_from(start)."
        table = arm.tables[0].table("evaluate")
        raise table.error("check-every", f"the world {name} does not know its optimum", hint)

    files = RuleFiles.of(agent, design.path.parent)
    words = "\n".join([*files.texts.values(), *arm.commands, *(str(it[1]) for it in arm.mentions)])
    used = {key: it for key, it in sorted(schedules.items()) if key in words}
    python = digest(describe([own_world, used])) if own_world or used else ""
    setup = Setup(files, arm.commands, name, arm.episodes, arm.max_steps, own_world, used, python)
    setup.fresh()  # raises now, and not in each run, if the functions cannot be copied
    steps = steps or link.max_steps
    first = replace(design.evaluation, max_steps=steps)
    later = replace(first, maps=False)
    trials = [
        [
            Trial(setup, overlay(arm.settings, variant), later if number else first, seed)
            for number, seed in enumerate(design.seeds)
        ]
        for variant in arm.variants
    ]
    return Plan(arm, setup, per, optimum, steps, atlas, trials, read)


def _optimum(world: World, per: str) -> float | None:
    best = _asked(world, "optimum" if per == "step" else "optimal_return")
    if best is None:
        return None if per == "step" else toy_text_optimum(world, MAX_STEPS)
    return float(best)


def _asked(world: World, name: str) -> Any:
    method = offered(world, name)
    return method and method()


def _checked_agent(arm: Arm, folder: Path, schedules: Mapping[str, Schedule]) -> Agent:
    agent = Agent(0)
    for name, schedule in schedules.items():
        agent.add_schedule(name, schedule)
    with _blamed_on(arm, arm.place("agent")):
        agent.source(_agent_file(arm.agent, folder))
    with _blamed_on(arm, arm.place("commands")):
        if arm.commands:
            enter(agent, folder)
        for command in arm.commands:
            agent.command(command)
    tried = set()
    for name, value, table, key in arm.mentions:
        if (name, repr(value)) not in tried:
            tried.add((name, repr(value)))
            with _blamed_on(arm, table.place(key)):
                agent.configure(name, value)
    with _blamed_on(arm, arm.place("agent")):
        agent.run(0)
    return agent


def _agent_file(name: str, folder: Path) -> Path:
    path = folder.absolute() / os.path.expanduser(name)
    if os.path.isfile(path) or os.path.isfile(f"{path}.soar"):
        return path
    return bundled.rule_files().get(name.removesuffix(".soar"), path)


@contextmanager
def _blamed_on(arm: Arm, place: Place) -> Iterator[None]:
    """Name the arm in an error, and point into the experiment unless it points at something."""
    try:
        yield
    except SoarlikeError as error:
        error.message = f"in the arm {arm.name}, {error.message}"
        if error.place is None:
            error.place = place
        elif error.place.source.name == "<command>":
            error.hint = f"{error.hint}\nThe arm's commands are at {place}.".strip()
        raise
