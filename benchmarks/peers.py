"""Soar and soarlike behind one small interface, for agents that need no world."""

import functools
import re
import statistics
import time
from typing import NamedTuple

import soarlike

_QUIET = "trace 0", "soar timers off", "output agent-writes off", "output warnings off"
_ELEMENT = re.compile(r"\(\d+: \w+ (.*)\)")
_IDENTIFIER = re.compile(r"(?<= )[A-Z]\d+(?= |$)|\|")
_DECISION = re.compile(r"^ *\d+: +(?:==>S: \w+|O: \w+)(.*)$", re.MULTILINE)


class Row(NamedTuple):
    """A line of the table. For every figure, less is better."""

    work: str
    soar: float
    ours: float
    unit: str


class Soarlike:
    def __init__(self, output=None):
        self.agent = soarlike.Agent(seed=1, output=output)

    def command(self, text):
        return self.agent.command(text)

    def run(self, decisions):
        self.agent.run(decisions)

    def trace(self, decisions):
        self.command("trace 1")
        return self.command(f"run {decisions}")

    def close(self):
        del self.agent


@functools.cache
def soar_kernel():
    import soar_sml as sml

    kernel = sml.Kernel.CreateKernelInCurrentThread(True, 0)  # opens no port
    kernel.SetAutoCommit(False)
    return kernel


class Soar:
    def __init__(self):
        self.agent = soar_kernel().CreateAgent("peer")
        self.agent.SetOutputLinkChangeTracking(False)

    def command(self, text):
        answer = self.agent.ExecuteCommandLine(text)
        if not self.agent.GetLastCommandLineResult():
            raise RuntimeError(f"Soar refuses {text}: {answer}")
        return answer

    def run(self, decisions):
        self.agent.RunSelf(decisions)

    def trace(self, decisions):
        import soar_sml as sml

        printed = []
        self.agent.RegisterForPrintEvent(sml.smlEVENT_PRINT, lambda *it: printed.append(it[-1]), 0)
        self.command("trace 1")
        self.run(decisions)
        return "".join(printed)

    def close(self):
        soar_kernel().DestroyAgent(self.agent)


def loaded(peer, commands, seed=1):
    engine = peer()
    for command in (*commands, *_QUIET, f"srand {seed}"):
        engine.command(command)
    return engine


def in_turns(runs, measure, *arguments):
    """The median of a measure on Soar, and on soarlike."""
    taken = [[measure(peer, *arguments) for peer in (Soar, Soarlike)] for _ in range(runs)]
    return [statistics.median(side) for side in zip(*taken, strict=True)]


def seconds_for(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def counts(engine):
    """How many decisions it has made, and how many chunks it has learned."""
    stats = engine.command("stats")
    return tuple(int(re.search(rf"(\d+) {it}", stats)[1]) for it in ("decisions", "chunks"))


def contents(engine):
    """Working memory without quotes or identifiers' names, and the values of the RL rules."""
    memory = _ELEMENT.findall(engine.command("print --depth 100000 --internal <ts>"))
    values = [float(it.split()[-1]) for it in engine.command("print --rl").splitlines() if it]
    return sorted(_IDENTIFIER.sub("", it) for it in memory), sorted(round(it, 4) for it in values)


def decisions_of(engine, count):
    """The name of each operator and the kind of each impasse, in order."""
    return [it.strip() for it in _DECISION.findall(engine.trace(count))]
