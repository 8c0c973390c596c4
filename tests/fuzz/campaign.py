"""Tries case after case in a child process, and keeps one example of each distinct fault."""

import faulthandler
import multiprocessing
import os
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path
from random import Random

from .targets import TARGETS

MEMORY = 2 * 2**30
# In seconds of CPU time. The first raises an exception, which compiled code may never see.
HANG, HANG_FOR_GOOD = 10, 15
_WRITING = os.O_WRONLY | os.O_RDWR
_CHANGES = {"os.mkdir": 1, "os.rename": 2, "os.remove": 1, "os.rmdir": 1, "os.chmod": 1}


class Hang(BaseException):
    pass


def _hung(*_):
    raise Hang


def _confine(scratch):
    """From now on this process writes only under `scratch`, and opens no connection."""

    def audit(event, arguments):
        if event in ("socket.connect", "subprocess.Popen"):
            raise AssertionError(f"a file or a command has led to {event}")
        count = bool(arguments[2] & _WRITING) if event == "open" else _CHANGES.get(event, 0)
        for path in arguments[:count]:
            if not isinstance(path, int) and not Path(os.path.realpath(path)).is_relative_to(
                scratch
            ):
                raise PermissionError(13, "Outside the scratch folder")

    sys.dont_write_bytecode = True
    tempfile.tempdir = str(scratch)
    sys.addaudithook(audit)


def _work(target, scratch, current, last, seconds):
    """Leaves at the first fault, with its report in `scratch`, as a crash does."""
    report = (scratch / "report").open("w", encoding="utf-8", errors="backslashreplace")
    faulthandler.enable(report)
    faulthandler.register(signal.SIGVTALRM, report, chain=True)
    signal.signal(signal.SIGPROF, _hung)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    _confine(scratch)
    while current.value < last and time.process_time() < seconds:
        os.chdir(scratch)
        shutil.rmtree("case")
        os.mkdir("case")
        os.chdir("case")
        signal.setitimer(signal.ITIMER_PROF, HANG)
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_FOR_GOOD)
        try:
            TARGETS[target](Random(f"{target} {current.value}"))
        except (Exception, Hang) as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            frame = traceback.extract_tb(error.__traceback__)[-1 - isinstance(error, Hang)]
            where = "in", Path(frame.filename).name, frame.name
            print(type(error).__name__, *where, error.__cause__ or "", file=report)
            traceback.print_exception(error, limit=-25, file=report)
            report.flush()
            os._exit(1)
        current.value += 1


def _spent():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(target, first, cases, seconds, keep):
    """Returns the number of cases tried, their CPU time, and how often each fault came."""
    forking = multiprocessing.get_context("fork")
    current, last, faults, began = forking.RawValue("q", first), first + cases, Counter(), _spent()
    with tempfile.TemporaryDirectory(prefix="soarlike-fuzz-") as name:
        scratch = Path(name).resolve()
        (scratch / "case").mkdir()
        while current.value < last and (left := seconds - _spent() + began) > 0:
            child = forking.Process(target=_work, args=(target, scratch, current, last, left))
            child.start()
            child.join()
            if child.exitcode == 0:
                break
            report = (scratch / "report").read_text(encoding="utf-8")
            lines = report.splitlines()
            fault = lines[0] if child.exitcode > 0 else signal.Signals(-child.exitcode).name
            if child.exitcode < 0:
                fault += next((it.rpartition("/")[2] for it in lines if "File" in it), "")
            faults[fault] += 1
            if faults[fault] == 1:
                print(f"{target} {current.value}: {fault}", flush=True)
                folder = keep / f"{target}-{current.value}"
                shutil.copytree(scratch / "case", folder, dirs_exist_ok=True)
                (folder / "report").write_text(report, encoding="utf-8")
            current.value += 1
    return current.value - first, _spent() - began, faults
