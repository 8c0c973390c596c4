"""soarlike train."""

from __future__ import annotations

import itertools
import json
import statistics
import sys
from pathlib import Path

from rich import progress
from rich.console import Console

from soarlike.agent import Agent
from soarlike.cli.loading import load_agent
from soarlike.errors import CommandError
from soarlike.lab.link import World, make_world
from soarlike.lab.plots import plot_learning
from soarlike.lab.training import WINDOW, History, greedy_score, train


def train_agent(
    name: str, world_name: str | None, episodes: int, seed: int, out: Path | None, as_json: bool
) -> None:
    agent = load_agent(name, seed, lambda text: sys.stderr.write(text))
    world_name = world_name or agent.world
    if world_name is None:
        hint = "Give one with --world taxi, or put the line `world taxi` in its file."
        raise CommandError(f"{name} names no world to train in", hint=hint)
    world = make_world(world_name)
    if out is not None:
        out.mkdir(parents=True, exist_ok=True)

    history = _train_with_bar(agent, world, episodes)
    score, optimum = greedy_score(agent, world), world.get_wrapper_attr("optimum")()
    results = {
        "score": score,
        "optimum": optimum,
        "episodes": episodes,
        "steps": sum(history.steps),
        "cpu_seconds": round(history.cpu_seconds, 3),
        "temperatures": agent.temperatures,
        "world": world_name,
        "seed": seed,
    }
    if not as_json:
        _summarize(agent, world, history, score, optimum)
    plot = (out or _new_folder(Path(name).stem)) / "learning-curve.png"
    plot_learning(history, f"{Path(name).stem} in {world_name}, seed {seed}", score, optimum, plot)
    print(json.dumps({**results, "plot": str(plot)}) if as_json else f"Learning curve: {plot}")


def _train_with_bar(agent: Agent, world: World, episodes: int) -> History:
    columns = (
        progress.TextColumn("Training"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("episodes  {task.fields[score]}"),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    with progress.Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bar:
        task = bar.add_task("", total=episodes, score="")

        def advance(history: History) -> None:
            done = len(history.steps)
            if done % 50 == 0 or done == episodes:
                recent = zip(history.returns[-WINDOW:], history.steps[-WINDOW:], strict=True)
                score = statistics.fmean(reward / steps for reward, steps in recent)
                bar.update(task, completed=done, score=f"reward per step {score:6.3f}")

        return train(agent, world, episodes, advance)


def _summarize(agent: Agent, world: World, history: History, score: float, optimum: float) -> None:
    starts = len(world.get_wrapper_attr("starts")())
    print(f"Trained for {sum(history.steps):,} steps in {history.cpu_seconds:.1f} CPU seconds.")
    print(f"Greedy score over all {starts:,} starts: {score:.6f} (the optimum is {optimum:.6f})")
    if agent.temperatures:
        print("Temperatures:", ", ".join(f"{k} {v:.3g}" for k, v in agent.temperatures.items()))


def _new_folder(stem: str) -> Path:
    """A folder that no earlier run has used."""
    numbers = itertools.count(1)
    while True:
        folder = Path("runs", f"{stem}-{next(numbers)}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        return folder
