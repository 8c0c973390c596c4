"""Nav-switch: cross a grid on which a switch makes one direction cheap, and the other dear."""

from collections.abc import Sequence
from itertools import pairwise

from soarlike.worlds.puzzles.puzzle import PddlPuzzle

# The column, the row, and the setting of the switch.
State = tuple[int, int, str]

_COSTS = {"horizontal": (2, 4), "vertical": (4, 2)}
_FLIPPED = {"horizontal": "vertical", "vertical": "horizontal"}


class NavSwitch(PddlPuzzle[State]):
    """From (size - 1, 0) to (0, size - 1). Unless given, 20 switch cells come from a formula."""

    domain = "nav-switch"
    has_costs = True

    def __init__(self, size: int, switches: Sequence[tuple[int, int]] | None = None) -> None:
        if switches is None:
            switches = [((37 * i * i + 11) % size, (101 * i + 7) % size) for i in range(1, 21)]
        self.size = size
        self.switches = sorted(set(switches))
        self.start = size - 1, 0, "horizontal"

    def moves(self, state: State) -> dict[str, tuple[State, int]]:
        x, y, setting = state
        x_cost, y_cost = _COSTS[setting]
        moves = {}
        for change in (-1, 1):
            if 0 <= (to := x + change) < self.size:
                moves[f"(move-x x{x} x{to} {setting})"] = (to, y, setting), x_cost
            if 0 <= (to := y + change) < self.size:
                moves[f"(move-y y{y} y{to} {setting})"] = (x, to, setting), y_cost
        if (x, y) in self.switches:
            moves[f"(flip x{x} y{y} {setting} {_FLIPPED[setting]})"] = (x, y, _FLIPPED[setting]), 1
        return moves

    def is_solved(self, state: State) -> bool:
        return state[:2] == (0, self.size - 1)

    def atoms(self, state: State) -> list[str]:
        return [f"at-x x{state[0]}", f"at-y y{state[1]}", f"set {state[2]}"]

    def objects(self) -> dict[str, Sequence[str]]:
        columns, rows = ([f"{axis}{it}" for it in range(self.size)] for axis in "xy")
        return {"column": columns, "row": rows, "setting": list(_COSTS)}

    def goal(self) -> list[str]:
        return ["at-x x0", f"at-y y{self.size - 1}"]

    def constant_facts(self) -> list[str]:
        facts = ["= (total-cost) 0", *(f"switch-at x{x} y{y}" for x, y in self.switches)]
        for setting, (x_cost, y_cost) in _COSTS.items():
            facts += [f"= (x-cost {setting}) {x_cost}", f"= (y-cost {setting}) {y_cost}"]
        for lines in self.objects()["column"], self.objects()["row"]:
            facts += [f"= (index {line}) {at}" for at, line in enumerate(lines)]
            facts += [f"next {a} {b}" for pair in pairwise(lines) for a, b in (pair, pair[::-1])]
        return facts
