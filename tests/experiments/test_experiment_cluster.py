"""Experiments on a real Dask scheduler and worker processes, all on loopback."""

import shutil
import socket
import sys

import distributed
import pytest

from soarlike import CommandError
from soarlike.lab.studies import workers

ARMS = "[arms.a]\n[arms.b]\nsettings = { root.schedule = 'halve' }"


@pytest.fixture
def address():
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster.scheduler_address


def test_a_cluster_without_the_users_files_gives_the_same_results(run, learning, address):
    schedules = {"halve": lambda it: it.temperature / 2}
    expected = learning(run(ARMS, out="here", schedules=schedules))

    def remove_files(_):
        shutil.rmtree("study", ignore_errors=True)

    results = run(ARMS, jobs=None, cluster=address, schedules=schedules, progress=remove_files)
    assert (results.ran, results.failures) == (4, [])
    assert learning(results) == expected


def test_a_scheduler_that_is_not_there_is_an_error(run, monkeypatch):
    monkeypatch.setattr(workers, "CONNECTION_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(CommandError, match="cannot reach"):
            run(jobs=None, cluster=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


def test_without_dask_the_error_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CommandError, match=r"\[dask\]"):
        run(jobs=None, cluster="unused")
