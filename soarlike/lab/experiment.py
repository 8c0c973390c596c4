"""Runs an experiment from its file to its report."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from soarlike.decide.cooling import GoalRun
from soarlike.errors import CommandError, whole_number
from soarlike.lab.link import WorldFactory
from soarlike.lab.scripted import SCRIPTED, Order, Table
from soarlike.lab.studies.folders import claim_folder
from soarlike.lab.studies.inputs import Inputs
from soarlike.lab.studies.planning import plan_arms
from soarlike.lab.studies.reader import read_experiment
from soarlike.lab.studies.store import Store
from soarlike.lab.studies.workers import run_locally, run_on_cluster


class Progress(NamedTuple):
    """Counts of runs. `done` includes those that were found stored, and those that failed.

    `folder` is where runs are stored, and None for an experiment that stores none.
    """

    done: int
    total: int
    reused: int
    failed: int
    folder: Path | None


@dataclass(frozen=True)
class Results:
    """Where an experiment's files are, and what its summary.json holds.

    Attributes:
        folder: Where its files are.
        summary: What summary.json holds.
        ran: How many runs were made now.
        reused: How many were found stored.
        tables: The tables of an experiment that is no study of learners.
    """

    folder: Path
    summary: dict[str, Any]
    ran: int
    reused: int
    tables: Sequence[Table] = ()

    @property
    def failures(self) -> list[dict[str, Any]]:
        """The arm, variant, seed and error of each run that failed."""
        return list(self.summary.get("failures", ()))

    @property
    def warnings(self) -> list[dict[str, Any]]:
        """The arm, text and number of runs of each warning that an agent gave."""
        return list(self.summary.get("warnings", ()))

    @property
    def report(self) -> Path:
        """The page that writes it up."""
        return self.folder / "report.html"


def run_experiment(
    experiment: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    runs: int | None = None,
    jobs: int | None = None,
    quick: bool = False,
    cluster: str | None = None,
    worlds: Mapping[str, WorldFactory] | None = None,
    schedules: Mapping[str, Callable[[GoalRun], float]] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Results:
    """Run what is not yet stored of a TOML file or bundled experiment, and write its report.

    `jobs` is the number of processes, by default one for each core; `cluster` is the address of a
    Dask scheduler to use instead. `worlds` and `schedules` add names that the file may use.
    `progress` is called before the first run and after each. A run that fails raises nothing:
    it is listed in the result's `failures`.
    """
    jobs = None if jobs is None else whole_number("jobs", jobs, 1)
    runs = None if runs is None else whole_number("runs", runs, 1)
    if jobs is not None and cluster is not None:
        raise CommandError("a cluster has its own workers, so it takes no number of jobs")
    tell = progress or (lambda _: None)
    folder = Path("runs", Path(experiment).stem + "-quick" * quick) if out is None else Path(out)
    if isinstance(experiment, str) and experiment in SCRIPTED:
        if cluster or worlds or schedules:
            raise CommandError(f"{experiment} runs on this machine, and in worlds of its own")
        from soarlike.lab.reports.page import write_up

        claim_folder(folder, experiment, quick)
        order = Order(quick, runs, jobs, lambda done, of: tell(Progress(done, of, 0, 0, None)))
        tables, summary = write_up(experiment, order, folder)
        return Results(folder, summary, 0, 0, tables)
    design = read_experiment(experiment, runs=runs, quick=quick)
    design, plans = plan_arms(design, worlds or {}, schedules or {})
    claim_folder(folder, design.name, quick, design.path, design.text)
    store = Store(folder, Inputs([plan.read for plan in plans]))

    # Seed by seed, so that an experiment that is stopped has some runs of every arm.
    by_seed = zip(*(row for plan in plans for row in plan.trials), strict=True)
    trials = {trial.fingerprint: trial for group in by_seed for trial in group}
    waiting = [trial for fingerprint, trial in trials.items() if store.load(fingerprint) is None]
    reused = len(trials) - len(waiting)
    errors: dict[str, str] = {}
    tell(Progress(reused, len(trials), reused, 0, folder))
    if waiting:
        work = run_locally(waiting, jobs) if cluster is None else run_on_cluster(waiting, cluster)
        with closing(work):
            for done, (fingerprint, outcome) in enumerate(work, reused + 1):
                error = outcome if isinstance(outcome, str) else store.save(fingerprint, outcome)
                if error is not None:
                    errors[fingerprint] = error
                tell(Progress(done, len(trials), reused, len(errors), folder))

    # Matplotlib and SciPy are slow to import, and a mistake in the file should show at once.
    from soarlike.lab.reports.writing import write_outputs

    summary = write_outputs(folder, design, plans, store, errors)
    return Results(folder, summary, len(waiting), reused)
