"""soarlike train."""

from __future__ import annotations

import itertools
import json
import shlex
import statistics
import tempfile
from pathlib import Path

from rich import progress
from rich.console import Console

from soarlike.agent import Agent
from soarlike.cli.evaluate import EPISODES, Limits, judge
from soarlike.cli.loading import is_saved, keeping_output_for, load_for_many_episodes, warn
from soarlike.cli.worlds import open_world, remember_world
from soarlike.commands.files import write_file
from soarlike.commands.loading import SAVED_SUFFIX
from soarlike.errors import BetweenSteps, CommandError, RunError
from soarlike.lab.history import WINDOW, History
from soarlike.lab.plots import plot_learning
from soarlike.lab.training import train

# Where episodes are long, a short training would else spend most of its time on the score.
_FEWEST_SCORED = 5
_RUNS = Path("runs")
_UNFINISHED = "-unfinished"


def train_agent(
    name: str,
    world_name: str | None,
    episodes: int,
    seed: int | None,
    limits: Limits,
    out: Path | None,
    as_json: bool,
) -> None:
    agent = load_for_many_episodes(name, seed)
    if seed is None and not is_saved(name):
        seed = 0
    stem = Path(name).stem
    with keeping_output_for(as_json), open_world(world_name, agent, name) as world:
        _make_writable(out or _RUNS)
        options = remember_world(agent, world_name)
        meter = _Meter(episodes)
        try:
            with meter.bar:
                history = train(agent, world, episodes, meter.note, **limits._asdict())
        except BetweenSteps:
            is_taken = out is not None and _holds_another(out / f"{stem}{SAVED_SUFFIX}", name)
            meter.tell_of(_save(agent, name, out, _UNFINISHED * is_taken), options)
            raise
        except Exception:
            if meter.done:
                # What failed may have harmed the agent, so it replaces no finished one.
                meter.tell_of(_save(agent, name, out, _UNFINISHED), options)
            raise
        saved = _save(agent, name, out)
        try:
            verdict = judge(
                agent, world, None, limits, min(max(episodes, _FEWEST_SCORED), EPISODES)
            )
        except BaseException:
            warn(f"The training is saved in {saved}, but its scoring did not finish.\n")
            raise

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
        return
    print(f"Trained for {sum(history.steps):,} steps in {history.cpu_seconds:.1f} CPU seconds.")
    print(verdict.words)
    if agent.temperatures:
        print("Temperatures:", ", ".join(f"{k} {v:.3g}" for k, v in agent.temperatures.items()))
    print(f"Saved agent: {saved}\nLearning curve: {plot}")


class _Meter:
    """Counts the episodes, and shows how far the training has come."""

    def __init__(self, episodes: int) -> None:
        self.done = 0
        self.bar = progress.Progress(
            progress.TextColumn("Training"),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TextColumn("episodes  {task.fields[recent]}"),
            progress.TimeRemainingColumn(elapsed_when_finished=True),
            console=Console(stderr=True),
            refresh_per_second=4,
        )
        self._episodes = episodes
        self._task = self.bar.add_task("", total=episodes, recent="")

    def note(self, history: History) -> None:
        self.done = len(history.steps)
        if self.done % 50 == 0 or self.done == self._episodes:
            recent = statistics.fmean(history.returns[-WINDOW:])
            self.bar.update(self._task, completed=self.done, recent=f"return {recent:7.4g}")

    def tell_of(self, saved: Path, options: list[str]) -> None:
        command = shlex.join(["soarlike", "train", saved.as_posix(), *options])
        warn(f"Stopped after {self.done:,} of {self._episodes:,} episodes. To go on: {command}\n")


def _make_writable(folder: Path) -> None:
    """To find that it is not only at the end would lose the training."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        hint = "Choose another folder with --out."
        raise CommandError(f"cannot write in {folder}: {error.strerror}", hint=hint) from None


def _holds_another(path: Path, name: str) -> bool:
    """Whether there is an agent that the one in training did not come from."""
    return path.is_file() and not (is_saved(name) and path.resolve() == Path(name).resolve())


def _save(agent: Agent, name: str, out: Path | None, mark: str = "") -> Path:
    stem = Path(name).stem
    path = (out or _new_folder(stem)) / f"{stem}{mark}{SAVED_SUFFIX}"
    if _holds_another(path, name):
        names = (path.with_stem(f"{path.stem}-earlier-{it}") for it in itertools.count(1))
        kept = next(it for it in names if not it.exists())
        write_file(kept, path.read_bytes())
        warn(f"The agent that was in {path} is kept as {kept.name}.\n")
    try:
        agent.save(path)
    except RunError:  # its matches are past a limit, but what it has learned can be kept
        agent.command("soar init")
        agent.save(path)
    return path


def _new_folder(stem: str) -> Path:
    """A folder that no earlier run has used."""
    numbers = itertools.count(1)
    while True:
        folder = _RUNS / f"{stem}-{next(numbers)}"
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        return folder
