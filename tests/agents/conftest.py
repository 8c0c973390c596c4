"""Runs the bundled rules on soarlike and, where it is installed, on real Soar."""

import re
from collections import deque, namedtuple

import pytest

import soarlike
from soarlike import bundled

Run = namedtuple("Run", "moves ending decisions")

MOST_DECISIONS = 20_000


class Solver:
    """An agent that keeps its chunks from one problem to the next."""

    def solve(self, *commands):
        for command in (*commands, "soar init", "trace 0"):
            self.command(command)
        text, decisions = self.run()
        *moves, ending = text.splitlines()
        return Run(moves, ending, decisions)


class Ours(Solver):
    def __init__(self, seed):
        self.written = []
        self.agent = soarlike.Agent(seed, self.written.append, warnings=pytest.fail)
        self.command = self.agent.command

    def run(self):
        self.written.clear()
        self.agent.run(MOST_DECISIONS)
        assert self.agent.halted
        return "".join(self.written), self.agent.decisions


class Real(Solver):
    def __init__(self, sml, agent, seed, folder):
        self.agent, self.file, self.written = agent, folder / "commands.soar", []
        agent.RegisterForPrintEvent(sml.smlEVENT_PRINT, lambda *it: self.written.append(it[-1]), 0)
        self.command(f"srand {seed}")

    def command(self, text):
        self.file.write_text(self.with_paths(text), encoding="utf-8")
        printed = self.agent.ExecuteCommandLine(f'source "{self.file.as_posix()}"')
        assert self.agent.GetLastCommandLineResult(), printed

    def with_paths(self, text):
        """Soar does not find files by name, so an agent goes inline and a library by its path."""

        def replace(source):
            path = bundled.rule_files()[source[1]]
            if path.parent.name == "agents":
                return self.with_paths(path.read_text(encoding="utf-8"))
            return f'source "{path.as_posix()}"'

        return re.sub(r"^source ([\w-]+)$", replace, text, flags=re.MULTILINE)

    def run(self):
        self.written.clear()
        self.agent.ExecuteCommandLine(f"run {MOST_DECISIONS}")
        text, halted, _ = "".join(self.written).partition("System halted.")
        assert halted
        return text.strip(), self.agent.GetDecisionCycleCounter()


@pytest.fixture(params=["soarlike", "soar"])
def solver(request, tmp_path):
    """Make a `Solver` from some commands."""
    if request.param == "soar":
        sml = pytest.importorskip("soar_sml")
        kernel = sml.Kernel.CreateKernelInCurrentThread(True, 0)
    made = []

    def solver(*commands, seed=0):
        if request.param == "soar":
            made.append(Real(sml, kernel.CreateAgent(f"agent{len(made)}"), seed, tmp_path))
        else:
            made.append(Ours(seed))
        for command in commands:
            made[-1].command(command)
        return made[-1]

    yield solver
    if request.param == "soar":
        kernel.Shutdown()


@pytest.fixture
def check():
    """Replay a run in a simulator, and compare it with a breadth-first search there.

    A world has a `start`, a `limit`, `solved(position)` and `moves(position)`, which maps the text
    of each move that is allowed to the position after it.
    """

    def fewest_moves(world):
        distance, queue = {world.start: 0}, deque([world.start])
        while queue and distance[queue[0]] <= world.limit:
            position = queue.popleft()
            if world.solved(position):
                return distance[position]
            for after in world.moves(position).values():
                if after not in distance:
                    distance[after] = distance[position] + 1
                    queue.append(after)
        return None

    def check(world, run):
        fewest = fewest_moves(world)
        if fewest is None:
            assert run[:2] == ([], f"No solution within the depth limit of {world.limit}.")
            return
        position = world.start
        for move in run.moves:
            position = world.moves(position)[move]
        assert world.solved(position)
        assert (len(run.moves), run.ending) == (fewest, "Solved.")

    return check
