"""The puzzle agents find shortest solutions, faster the second time, whatever they have learned."""

import re
from itertools import permutations, product
from random import Random

import pytest


def features(pairs):
    return " ".join(f"^{attribute} {value}" for attribute, value in pairs)


class Puzzle:
    """A simulator, and the rule that poses its problem to the agent."""

    def rule(self):
        return f"""sp {{{self.agent}*problem (state <s> ^superstate nil) -->
            (<s> ^problem <p> ^start <x> ^depth-limit {self.limit})
            (<p> {features(self.problem.items())}) (<x> {features(self.describe())})}}"""


class Jugs(Puzzle):
    agent = "water-jug"

    def __init__(self, volumes, wanted, start, limit=12):
        self.volumes = dict(zip(["small", "large", "huge"], volumes, strict=False))
        self.problem = {**self.volumes, "wanted": wanted}
        self.start, self.limit = start, limit

    def describe(self):
        return zip(self.volumes, self.start, strict=True)

    def solved(self, position):
        return self.problem["wanted"] in position

    def moves(self, position):
        has, moves = dict(zip(self.volumes, position, strict=True)), {}
        for jug, volume in self.volumes.items():
            moves[f"Fill the {jug} jug."] = {jug: volume}
            moves[f"Empty the {jug} jug."] = {jug: 0}
        for a, b in permutations(has, 2):
            total = has[a] + has[b]
            kept = min(total, self.volumes[b])
            moves[f"Pour the {a} jug into the {b} jug."] = {a: total - kept, b: kept}
        return {text: tuple((has | change).values()) for text, change in moves.items()}


class River(Puzzle):
    """A position counts those on the left bank."""

    agent = "missionaries"

    def __init__(self, missionaries, cannibals, seats, start=None, limit=15):
        self.problem = {"missionaries": missionaries, "cannibals": cannibals, "seats": seats}
        self.start, self.limit = start or (missionaries, cannibals, "left"), limit

    def across(self, m, c):
        return self.problem["missionaries"] - m, self.problem["cannibals"] - c

    def describe(self):
        m, c, boat = self.start
        m, c = (m, c) if boat == "left" else self.across(m, c)
        return [("boat", boat), ("missionaries", m), ("cannibals", c)]

    def solved(self, position):
        return position == (0, 0, "right")

    def moves(self, position):
        sign, to = (-1, "right") if position[2] == "left" else (1, "left")
        seats, moves = self.problem["seats"], {}
        for m, c in product(range(seats + 1), repeat=2):
            left = position[0] + sign * m, position[1] + sign * c
            banks = left, self.across(*left)
            if 0 < m + c <= seats and all(b >= 0 and (a == 0 or a >= b) for a, b in banks):
                moves[f"Row {m}M and {c}C to the {to} bank."] = (*left, to)
        return moves


class Blocks(Puzzle):
    """Stacks are written from the bottom up."""

    agent = "blocks-world"
    limit = 20

    def __init__(self, start, goal):
        self.start, self.problem = self.supports(start), dict(sorted(self.supports(goal)))

    @staticmethod
    def supports(stacks):
        pairs = (zip(stack, ["table", *stack], strict=False) for stack in stacks.split())
        return frozenset(pair for stack in pairs for pair in stack)

    def describe(self):
        return sorted(self.start)

    def solved(self, position):
        return dict(position) == self.problem

    def moves(self, position):
        on = dict(position)
        clear = on.keys() - on.values()
        return {
            f"Put {block} on {to}.": frozenset((on | {block: to}).items())
            for block in clear
            for to in {*clear, "table"} - {block, on[block]}
        }


class Tiles(Puzzle):
    agent = "eight-puzzle"

    def __init__(self, start, goal="12345678_", limit=16):
        self.start, self.goal, self.limit = start, goal, limit
        self.problem = dict(self.board(goal))

    @staticmethod
    def board(tiles):
        cells = [11, 12, 13, 21, 22, 23, 31, 32, 33]
        return zip(cells, [tile.replace("_", "blank") for tile in tiles], strict=True)

    def describe(self):
        return self.board(self.start)

    def solved(self, position):
        return position == self.goal

    def moves(self, position):
        row, column = divmod(position.index("_"), 3)
        return {
            f"Slide {tile}.": position.translate(str.maketrans(tile + "_", "_" + tile))
            for index, tile in enumerate(position)
            if abs(index // 3 - row) + abs(index % 3 - column) == 1
        }


PEGS = ("left", "middle", "right")


class Towers:
    agent = "towers-of-hanoi"
    limit = 100

    def __init__(self, start, target):
        self.start, self.target = tuple(start), target

    def rule(self):
        return f"""sp {{towers-of-hanoi*problem (state <s> ^superstate nil) -->
            (<s> ^disks {len(self.start)} ^target {self.target} ^start <x>)
            (<x> {features(enumerate(self.start, 1))})}}"""

    def solved(self, position):
        return set(position) == {self.target}

    def moves(self, position):
        return {
            f"Move disk {i + 1} from {peg} to {to}.": (*position[:i], to, *position[i + 1 :])
            for i, peg in enumerate(position)
            for to in PEGS
            if to != peg and not {peg, to} & set(position[:i])
        }


BUNDLED = [
    Jugs((3, 5), 4, (0, 0)),
    Blocks("AC DB", "DCBA"),
    River(3, 3, 2),
    Tiles("7421_3856"),
    Towers(["left"] * 4, "right"),
]

# Problems that share positions but differ in their start, their goal, their constants or their
# limit, which is where a chunk that is too general would show.
FAMILIES = [
    [
        Jugs((3, 5), 1, (0, 0)),
        Jugs((3, 5), 1, (0, 0), limit=3),
        Jugs((3, 5), 1, (3, 5)),
        Jugs((3, 5), 2, (0, 0)),
        Jugs((3, 4), 1, (0, 0)),
        Jugs((2, 4), 1, (0, 0), limit=4),
        Jugs((3, 5, 7), 4, (0, 0, 0)),
    ],
    [
        Blocks("AC B", "CBA"),
        Blocks("ABC", "CBA"),
        Blocks("AC B", "ABC"),
        Blocks("AC BD", "DCBA"),
        Blocks("ABCD", "BACD"),
        Blocks("CBA", "CBA"),
    ],
    [
        River(2, 2, 2),
        River(2, 2, 3),
        River(2, 1, 2),
        River(2, 2, 2, start=(1, 1, "right")),
        River(2, 2, 1, limit=5),
    ],
    [
        Tiles("4137_5826"),
        Tiles("4137258_6"),
        Tiles("4137_5826", goal="413_25786"),
        Tiles("4137_5826", limit=7),
        Tiles("21345678_", limit=6),
    ],
    [
        Towers(["left"] * 3, "right"),
        Towers(["left"] * 3, "middle"),
        Towers(["left"] * 2, "right"),
        Towers(["middle", "right", "left", "middle", "right"], "left"),
    ],
]


@pytest.mark.parametrize("puzzle", BUNDLED, ids=lambda it: it.agent)
def test_an_agent_solves_its_puzzle_in_the_decisions_that_the_manual_gives(
    solver, check, checkout, puzzle
):
    agent = solver(f"source {puzzle.agent}")
    first, second = agent.solve(), agent.solve()
    unaided = solver(f"source {puzzle.agent}", "chunk never").solve()
    check(puzzle, first)
    assert first.moves == second.moves == unaided.moves
    assert second.decisions < first.decisions <= unaided.decisions

    page = (checkout / "docs" / "agents.md").read_text(encoding="utf-8")
    row = re.search(rf"^\| `{puzzle.agent}` \|([\d, |]+)$", page, re.MULTILINE)[1]
    measured = [len(first.moves), unaided.decisions, first.decisions, second.decisions]
    assert [int(cell) for cell in row.replace(",", "").split("|")[:-1]] == measured


@pytest.mark.parametrize("family", FAMILIES, ids=lambda it: it[0].agent)
def test_chunks_from_other_problems_never_change_an_answer(solver, check, family):
    source = f"source {family[0].agent}"
    unaided = solver(source, "chunk never")
    answers = {puzzle: unaided.solve(puzzle.rule()) for puzzle in family}
    for puzzle, answer in answers.items():
        check(puzzle, answer)

    for seed in (1, 2):
        agent, order = solver(source, seed=seed), Random(seed).sample(family, len(family))
        for puzzle in order + order:
            run = agent.solve(puzzle.rule())
            assert run[:2] == answers[puzzle][:2]
            assert run.decisions <= answers[puzzle].decisions


def test_one_tower_teaches_every_start_and_target(solver, check):
    agent = solver("source towers-of-hanoi")
    agent.solve(Towers(["left"] * 3, "right").rule())
    for start, target in product(product(PEGS, repeat=3), PEGS):
        puzzle = Towers(start, target)
        run = agent.solve(puzzle.rule())
        check(puzzle, run)
        # One decision sets the disks out, and one finds that they are all in place.
        assert run.decisions == len(run.moves) + 2


def test_an_agent_runs_by_name_from_the_command_line(cli):
    done = cli("run", "blocks-world")
    moves = ["Put B on table.", "Put C on D.", "Put B on C.", "Put A on B.", "Solved."]
    assert (done.returncode, done.stdout.splitlines(), done.stderr) == (0, moves, "")
