"""Turns an experiment's TOML file into its design. Nothing in the file is imported or run."""

from __future__ import annotations

import math
import os
from dataclasses import replace
from pathlib import Path

from soarlike import bundled
from soarlike.errors import CommandError, did_you_mean
from soarlike.lab.evaluation import Evaluation
from soarlike.lab.scripted import SCRIPTED
from soarlike.lab.studies.design import Arm, Design, Scoring, Settings, combinations, overlay, spell
from soarlike.lab.studies.toml import Table, Value, read_toml

RUNS = 30
MOST_VARIANTS = 100_000
MOST_RUNS = 1_000_000
QUICK_RUNS, QUICK_EPISODES, QUICK_SAMPLE, QUICK_EVALUATION = 2, 100, 2, 30

_SHARED_KEYS = ("world", "agent", "episodes", "max-steps", "commands", "settings")
_SWEEP_KEYS = ("grid", "sample", "points")
_TOP_KEYS = ("title", "description", "runs", "first-seed", "baseline")
_TABLES = ("evaluate", "score", "quick", "arms")
_QUICK_KEYS = ("runs", "episodes", "sample", "evaluate")
_EVALUATE_KEYS = ("episodes", "every-start", "max-steps", "check-every", "maps")


def bundled_experiments() -> dict[str, Path]:
    return bundled.files("experiments", ".toml")


def read_experiment(
    name_or_path: str | os.PathLike[str], *, runs: int | None = None, quick: bool = False
) -> Design:
    path = _find(os.fspath(name_or_path))
    top = read_toml(path).allow((*_TOP_KEYS, *_TABLES, *_SHARED_KEYS, *_SWEEP_KEYS))
    count = top.count("runs", RUNS)
    evaluation = _evaluation(top.table("evaluate"), Evaluation())

    # The quick table is read even when it is not used, so that its mistakes show.
    small = top.table("quick").allow(_QUICK_KEYS)
    small_count = small.count("runs", min(count, QUICK_RUNS))
    small.count("episodes", None)
    small.count("sample", None)
    few = min(evaluation.episodes or QUICK_EVALUATION, QUICK_EVALUATION)
    brief = replace(evaluation, episodes=few, every_start=False, check_every=None)
    small_evaluation = _evaluation(small.table("evaluate"), brief)
    if quick:
        count, evaluation = small_count, small_evaluation

    arms = top.table("arms")
    if not arms.values:
        hint = 'Add one, such as [arms.flat] with the line agent = "taxi-flat" below it.'
        raise CommandError(f"{path} has no arms", hint=hint)
    baseline = top.get("baseline", str) or next(iter(arms.values))
    if baseline not in arms.values:
        hint = did_you_mean(baseline, arms.values)
        raise top.error("baseline", f"there is no arm called {baseline}", hint)
    first, count = top.count("first-seed", 0, least=0), runs or count
    listed, variants = [], 0
    for name in arms.values:
        listed.append(_arm(top, name, small if quick else None))
        variants += len(listed[-1].variants)
        if variants * count > MOST_RUNS:
            message = f"with the arm {name}, the experiment has over {MOST_RUNS:,} runs"
            raise arms.error(name, message, "Ask for fewer runs, or for a sample of each grid.")
    return Design(
        name=path.stem,
        path=path,
        text=top.source.text,
        title=top.get("title", str) or path.stem,
        description=top.get("description", str) or "",
        seeds=range(first, first + count),
        baseline=baseline,
        evaluation=evaluation,
        scoring=_scoring(top.table("score")),
        arms=tuple(listed),
        quick=quick,
    )


def _find(name: str) -> Path:
    known = bundled_experiments()
    if found := bundled.find(name, Path(name), ".toml", known):
        return found
    message, hint = bundled.absence(Path(name), "experiment", ".toml", [*SCRIPTED, *known])
    raise CommandError(message, hint=hint)


def _evaluation(table: Table, default: Evaluation) -> Evaluation:
    table.allow(_EVALUATE_KEYS)
    return Evaluation(
        episodes=table.count("episodes", default.episodes, least=0),
        every_start=table.flag("every-start", default.every_start),
        max_steps=table.count("max-steps", default.max_steps),
        check_every=table.count("check-every", default.check_every, least=0) or None,
        maps=table.flag("maps", default.maps),
    )


def _scoring(table: Table) -> Scoring:
    per = table.allow(("per", "last")).get("per", str)
    if per not in (None, "step", "episode"):
        raise table.error("per", f'per takes "step" or "episode", not "{per}"')
    return Scoring(per or "", table.count("last", None))


def _arm(top: Table, name: str, quick: Table | None) -> Arm:
    arms = top.table("arms")
    own = arms.table(name).allow(("label", "group", *_SHARED_KEYS, *_SWEEP_KEYS))
    shared_agent, shared_world = top.get("agent", str), top.get("world", str)
    agent = own.get("agent", str) or shared_agent
    episodes = own.count("episodes", top.count("episodes", None))
    if not agent or not episodes:
        line = "episodes = 1000" if agent else 'agent = "taxi-maxq"'
        hint = f"Add a line such as {line}, here or at the top of the file."
        raise arms.error(name, f"the arm {name} has no {line.split()[0]}", hint)

    settings = overlay(_settings(top.table("settings")), _settings(own.table("settings")))
    grid = overlay(_grid(top.table("grid")), _grid(own.table("grid")))
    sample = own.count("sample", top.count("sample", None, least=0), least=0)
    points = (own if "points" in own.values else top).tables("points")
    mentions = tuple(
        (setting, value, table, key)
        for group in [*(it.table(k) for it in (top, own) for k in ("settings", "grid")), *points]
        for setting, table, key in group.leaves()
        for value in (table.values[key] if type(table.values[key]) is list else [table.values[key]])
    )
    listed = [_settings(point) for point in points]
    if quick is not None:
        episodes = quick.count("episodes", min(episodes, QUICK_EPISODES))
        most = quick.count("sample", QUICK_SAMPLE)
        sample, listed = most if sample is None else min(sample, most), listed[:most]
    size = math.prod(map(len, grid.values()))
    if (size if sample is None else min(size, sample)) > MOST_VARIANTS:
        hint = "Draw some of them, with a line such as sample = 100."
        raise arms.error(name, f"the arm {name} has over {MOST_VARIANTS:,} variants", hint)
    variants = {spell(variant): variant for variant in [*combinations(grid, sample), *listed]}
    return Arm(
        name=name,
        label=own.get("label", str) or name,
        group=own.get("group", str) or "",
        agent=agent,
        world=own.get("world", str) or shared_world,
        episodes=episodes,
        max_steps=own.count("max-steps", top.count("max-steps", None)),
        commands=(*top.items("commands", str), *own.items("commands", str)),
        settings=settings,
        variants=tuple(variants.values()) or ({},),
        mentions=mentions,
        tables=(top, own),
    )


def _settings(settings: Table) -> Settings:
    return {name: table.scalar(key, table.values[key]) for name, table, key in settings.leaves()}


def _grid(grid: Table) -> dict[str, list[Value]]:
    values = {}
    for name, table, key in grid.leaves():
        if not (listed := table.get(key, list)):
            raise table.error(key, f"the grid has no values for {name}")
        values[name] = [table.scalar(key, value) for value in listed]
    return values
