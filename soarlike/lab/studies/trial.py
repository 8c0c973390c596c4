"""One run: everything that determines it, and carrying it out in whichever process has it."""

from __future__ import annotations

import hashlib
import json
import pickle
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from numpy.typing import NDArray

import soarlike
from soarlike.agent import Agent
from soarlike.decide.cooling import GoalRun
from soarlike.errors import CommandError, RunError, SoarlikeError
from soarlike.lab.evaluation import Evaluation, Examiner
from soarlike.lab.history import History
from soarlike.lab.link import World, WorldFactory
from soarlike.lab.studies.design import Settings
from soarlike.lab.studies.inputs import Files, loaded_packages, noting_files
from soarlike.lab.studies.rulefiles import RuleFiles, with_original_paths
from soarlike.lab.studies.worlds import build_world
from soarlike.lab.training import practise

FORMAT = 1
# Temperatures change slowly, so only so many of each goal's are kept.
TEMPERATURE_POINTS = 1000
MOST_WARNINGS = 5

Schedule = Callable[[GoalRun], float]


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:32]


def _source_digest() -> str:
    """A digest of soarlike's own code, less the parts that only present what a run has stored."""
    package = Path(soarlike.__file__).parent
    paths = {it.relative_to(package).as_posix(): it for it in package.rglob("[!.]*.py")}
    acting = [name for name in paths if not name.startswith(("cli/", "lab/reports/"))]
    return digest({name: paths[name].read_text(encoding="utf-8") for name in acting})


# Taken at import, so that it describes the code that is running even if a file is edited later.
SOURCE = _source_digest()


@dataclass(frozen=True)
class Setup:
    """What all the runs of an arm share. `python` is a digest of the user's own functions."""

    files: RuleFiles
    commands: tuple[str, ...]
    world: str
    episodes: int
    max_steps: int | None
    worlds: Mapping[str, WorldFactory]
    schedules: Mapping[str, Schedule]
    python: str

    def fresh(self) -> Setup:
        """With copies of the user's functions, so that what one run leaves in them is its own."""
        try:
            worlds, schedules = cloudpickle.loads(cloudpickle.dumps((self.worlds, self.schedules)))
        except (pickle.PickleError, TypeError) as error:
            message = f"a world's factory or a schedule cannot be sent to a worker: {error}"
            raise CommandError(message) from None
        return replace(self, worlds=worlds, schedules=schedules)


@dataclass(frozen=True)
class Trial:
    setup: Setup
    settings: Settings
    evaluation: Evaluation
    seed: int
    source: str = SOURCE

    def recipe(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "soarlike": self.source,
            "rules": [digest(text) for text in self.setup.files.texts.values()],
            "commands": self.setup.commands,
            "settings": list(self.settings.items()),
            "world": self.setup.world,
            "python": self.setup.python,
            "episodes": self.setup.episodes,
            "max_steps": self.setup.max_steps,
            "evaluation": asdict(self.evaluation),
            "seed": self.seed,
        }

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.recipe())


@dataclass(frozen=True)
class Record:
    """A finished run. `temperatures` has a row for each of `facts["goals"]`."""

    facts: dict[str, Any]
    returns: NDArray[np.float64]
    steps: NDArray[np.int64]
    temperature_episodes: NDArray[np.int64]
    temperatures: NDArray[np.float64]


def attempt(trial: Trial) -> tuple[str, Record | str]:
    """The trial's fingerprint, with its record or else what went wrong."""
    try:
        if trial.source != SOURCE:
            version = soarlike.__version__
            raise RunError(f"a worker's soarlike ({version}) is not the code that began the study")
        setup = trial.setup.fresh()
        read: Files = {}
        with noting_files(read), closing(build_world(setup.world, setup.worlds)) as world:
            record = _run(replace(trial, setup=setup), world)
        record.facts.update(files=read, packages=loaded_packages())
        return trial.fingerprint, record
    except SoarlikeError as error:
        return trial.fingerprint, with_original_paths(str(error))
    except (Exception, SystemExit) as error:  # a user's world or schedule can raise anything
        return trial.fingerprint, f"{type(error).__name__}: {error}"


def _run(trial: Trial, world: World) -> Record:
    started = time.thread_time()
    setup, evaluation = trial.setup, trial.evaluation
    warnings: dict[str, None] = {}

    def note(text: str) -> None:
        if len(warnings) < MOST_WARNINGS:
            warnings[text.rstrip()] = None

    agent = Agent(trial.seed, warnings=note)
    for name, schedule in setup.schedules.items():
        agent.add_schedule(name, schedule)
    setup.files.load(agent, setup.commands)
    for name, value in trial.settings.items():
        agent.configure(name, value)

    examiner = Examiner(agent, world, trial.seed, evaluation.max_steps)
    first_optimal: int | None = None

    def check(history: History) -> None:
        nonlocal first_optimal
        done, every = len(history.steps), evaluation.check_every
        if every and first_optimal is None and done % every == 0 and examiner.is_optimal():
            first_optimal = done

    initial = agent.temperatures
    history = practise(agent, world, setup.episodes, check, setup.max_steps)
    kept = np.unique(np.linspace(0, setup.episodes, TEMPERATURE_POINTS + 1).round().astype(int))
    series = [np.array([initial[goal], *history.temperatures[goal]])[kept] for goal in initial]
    facts = {
        "recipe": trial.recipe(),
        "goals": list(initial),
        "first_optimal": first_optimal,
        "random_starts": examiner.random_starts(evaluation.episodes),
        "every_start": examiner.every_start() if evaluation.every_start else None,
        "maps": examiner.maps() if evaluation.maps else [],
        "warnings": list(map(with_original_paths, warnings)),
        "cpu_seconds": time.thread_time() - started,
    }
    temperatures = np.array(series).reshape(len(initial), len(kept))
    return Record(facts, np.array(history.returns), np.array(history.steps), kept, temperatures)
