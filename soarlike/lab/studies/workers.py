"""Carries out trials on this machine or on a Dask cluster, and gives each outcome as it comes."""

from __future__ import annotations

import os
import signal
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

import joblib
import psutil
from joblib.externals.loky import get_reusable_executor

from soarlike.errors import CommandError, RunError
from soarlike.lab.studies.trial import Record, Trial, attempt

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
Outcomes = Generator[tuple[str, Record | str], None, None]

CONNECTION_SECONDS = 10
_DIED = "the process that ran it died"


def run_locally(trials: Sequence[Trial], jobs: int | None) -> Outcomes:
    jobs = jobs or joblib.cpu_count()
    waiting = {trial.fingerprint: trial for trial in trials}
    if jobs > 1 and any(trial.setup.python for trial in trials):
        # The workers of an earlier study would still have the user's modules as they were then.
        get_reusable_executor().shutdown()
    while waiting:
        try:
            for fingerprint, outcome in in_processes(attempt, list(waiting.values()), jobs):
                del waiting[fingerprint]
                yield fingerprint, outcome
        except BrokenProcessPool:
            # A dying worker takes the pool with it. Those that may have begun now run one by one.
            for fingerprint in list(waiting)[:jobs]:
                try:
                    yield from in_processes(attempt, [waiting.pop(fingerprint)], jobs)
                except BrokenProcessPool:
                    yield fingerprint, _DIED


def in_processes(
    work: Callable[[Task], Outcome], tasks: Sequence[Task], jobs: int | None
) -> Generator[Outcome, None, None]:
    """With one job, the work is done in this process, where a debugger can follow it."""
    jobs = jobs or joblib.cpu_count()
    if jobs == 1:
        yield from map(work, tasks)
        return
    with joblib.parallel_config(
        "loky", inner_max_num_threads=1, initializer=_follow_parent, initargs=(os.getpid(),)
    ):
        pool = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None)
        outcomes = pool(joblib.delayed(work)(task) for task in tasks)
    try:
        for outcome in outcomes:  # noqa: UP028 (`yield from` would close it outside the filter)
            yield outcome
    finally:
        # joblib warns of the tasks that it cancels, which is just what stopping early asks for.
        with warnings.catch_warnings(action="ignore"):
            outcomes.close()


def _follow_parent(parent: int) -> None:
    """Make a worker leave Ctrl-C to its parent, and end when its parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        # On Windows, os.getppid goes on naming a parent that has died.
        while (found := psutil.Process().parent()) and found.pid == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def run_on_cluster(trials: Sequence[Trial], address: str) -> Outcomes:
    try:
        import distributed
    except ImportError:
        hint = "Install it with pip install '.[dask]', in soarlike's folder"
        raise CommandError("running on a cluster needs Dask", hint=hint) from None
    try:
        client = distributed.Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        hint = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
        raise CommandError(f"cannot reach a scheduler at {address}: {error}", hint=hint) from None
    with client:
        keys = {f"soarlike-{uuid.uuid4().hex}": trial.fingerprint for trial in trials}
        futures = client.map(attempt, trials, key=list(keys))
        finished = distributed.as_completed(futures, loop=client.loop)
        for future in finished:
            if future.cancelled():
                hint = "The finished runs are stored. Run it again to go on from them."
                raise RunError(f"the scheduler at {address} has dropped the work", hint=hint)
            try:
                outcome = future.result()[1]
            except distributed.KilledWorker:
                outcome = _DIED
            except Exception as error:  # such as a worker that cannot import the user's world
                outcome = f"{type(error).__name__}: {error}"
            future.release()
            yield keys[future.key], outcome
