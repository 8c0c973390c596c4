"""soarlike train."""

from __future__ import annotations

import itertools
import json
import signal
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from rich import progress
from rich.console import Console

from soarlike.agent import Agent
from soarlike.cli.evaluate import Limits, judge
from soarlike.cli.loading import SAVED_SUFFIX, is_saved, load_agent, warn
from soarlike.cli.worlds import open_world
from soarlike.lab.history import WINDOW, History
from soarlike.lab.link import World
from soarlike.lab.plots import plot_learning
from soarlike.lab.training import train

INTERRUPTED = 130


class _StoppedError(Exception):
    """Ctrl-C has stopped the training after so many episodes."""


def train_agent(
    name: str,
    world_name: str | None,
    episodes: int,
    seed: int | None,
    limits: Limits,
    out: Path | None,
    as_json: bool,
) -> int:
    """Returns the exit status."""
    agent = load_agent(name, seed, lambda text: sys.stderr.write(text))
    if seed is None and not is_saved(name):
        seed = 0
    stem = Path(name).stem
    with open_world(world_name, agent, name) as world:
        if out is not None:
            out.mkdir(parents=True, exist_ok=True)
        if world_name is not None and ":" not in world_name:
            agent.command(f"world {world_name}")
        try:
            history = _train_with_bar(agent, world, episodes, limits)
        except _StoppedError as stop:
            saved = _save(agent, out, stem)
            warn(f"Stopped after {stop} episodes. To go on, train {saved}\n")
            return INTERRUPTED
        saved = _save(agent, out, stem)
        verdict = judge(agent, world, None, limits)

    world_name = world_name or agent.world
    optimum, plot = verdict.results["optimum"], saved.with_name("learning-curve.png")
    title = f"{stem} in {world_name}" + ("" if seed is None else f", seed {seed}")
    final = verdict.results["return" if optimum is None else "score"]
    plot_learning(history, title, final, optimum, plot)
    if as_json:
        results = {
            **{key: verdict.results[key] for key in ("score", "return", "optimum")},
            "episodes": episodes,
            "steps": sum(history.steps),
            "cpu_seconds": round(history.cpu_seconds, 3),
            "temperatures": agent.temperatures,
            "world": world_name,
            "seed": seed,
            "agent": str(saved),
            "plot": str(plot),
        }
        print(json.dumps(results))
        return 0
    print(f"Trained for {sum(history.steps):,} steps in {history.cpu_seconds:.1f} CPU seconds.")
    print(verdict.words)
    if agent.temperatures:
        print("Temperatures:", ", ".join(f"{k} {v:.3g}" for k, v in agent.temperatures.items()))
    print(f"Saved agent: {saved}\nLearning curve: {plot}")
    return 0


def _train_with_bar(agent: Agent, world: World, episodes: int, limits: Limits) -> History:
    columns = (
        progress.TextColumn("Training"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("episodes  {task.fields[recent]}"),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    bar = progress.Progress(*columns, console=Console(stderr=True), refresh_per_second=4)
    with bar, _noting_ctrl_c() as pressed:
        task = bar.add_task("", total=episodes, recent="")

        def advance(history: History) -> None:
            done = len(history.steps)
            if done % 50 == 0 or done == episodes:
                recent = statistics.fmean(history.returns[-WINDOW:])
                bar.update(task, completed=done, recent=f"return {recent:7.4g}")
            if pressed.is_set():
                raise _StoppedError(f"{done:,}")

        return train(agent, world, episodes, advance, **limits._asdict())


@contextmanager
def _noting_ctrl_c() -> Iterator[Event]:
    """The first Ctrl-C lets the episode end, so that the agent can be saved. A second does not."""
    pressed = Event()

    def note(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, before)

    before = signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, before)


def _save(agent: Agent, out: Path | None, stem: str) -> Path:
    path = (out or _new_folder(stem)) / f"{stem}{SAVED_SUFFIX}"
    agent.save(path)
    return path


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
