"""The warehouse: a gripper restacks blocks, and can turn only in the top row.

A block is a letter, and a stack is spelled from its top down. Row 0 is the table.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from soarlike.worlds.puzzles.puzzle import PddlPuzzle

_WAYS = {"left": -1, "right": 1}


class State(NamedTuple):
    x: int
    y: int
    facing: str
    stacks: tuple[str, ...]
    held: str = ""


class Warehouse(PddlPuzzle[State]):
    """`goal` has the towers to build, each with its column, or with None if any place will do."""

    domain = "warehouse"

    def __init__(
        self,
        size: tuple[int, int],
        gripper: tuple[int, int, str],
        stacks: Mapping[int, str],
        goal: Mapping[str, int | None],
    ) -> None:
        self.width, self.height = size
        self.start = State(*gripper, tuple(stacks.get(x, "") for x in range(self.width)))
        self._wanted = goal

    def moves(self, state: State) -> dict[str, tuple[State, int]]:
        x, y, facing, stacks, _ = state
        moves = self._handling(state)
        for way, change in _WAYS.items():
            if 0 <= x + change < self.width and len(stacks[x + change]) < y:
                moves[f"(slide x{x} x{x + change} y{y} {way})"] = state._replace(x=x + change)
            if way != facing and y == self.height - 1:
                moves[f"(turn x{x} y{y} {facing} {way})"] = state._replace(facing=way)
        for name, to in ("up", y + 1), ("down", y - 1):
            if len(stacks[x]) < to < self.height:
                moves[f"({name} x{x} y{y} y{to})"] = state._replace(y=to)
        return {name: (after, 1) for name, after in moves.items()}

    def _handling(self, state: State) -> dict[str, State]:
        x, y, facing, stacks, held = state
        column = x + _WAYS[facing]
        if not 0 <= column < self.width or len(stacks[column]) != y - bool(held):
            return {}
        stack, where = stacks[column], f"x{x} {facing} x{column} y{y}"
        pile = [*stack, f"t{column}"]
        if held:
            name, stack, held = f"(put {held} {pile[0]} {where} y{y - 1})", held + stack, ""
        else:
            name, stack, held = f"(pick {pile[0]} {pile[1]} {where})", stack[1:], stack[0]
        return {name: State(x, y, facing, (*stacks[:column], stack, *stacks[column + 1 :]), held)}

    def is_solved(self, state: State) -> bool:
        return all(
            any(tower in it for it in state.stacks)
            if x is None
            else state.stacks[x].endswith(tower)
            for tower, x in self._wanted.items()
        )

    def atoms(self, state: State) -> list[str]:
        atoms = [f"gripper x{state.x} y{state.y}", f"facing {state.facing}"]
        atoms.append(f"holding {state.held or 'nothing'}")
        for x, stack in enumerate(state.stacks):
            atoms += [*_standing(stack, x), f"at t{x} x{x} y0", f"clear {stack[:1] or f't{x}'}"]
            atoms += [f"filled x{x} y{y}" for y in range(len(stack) + 1)]
        return atoms

    def objects(self) -> dict[str, Sequence[str]]:
        return {
            "column": [f"x{it}" for it in range(self.width)],
            "row": [f"y{it}" for it in range(self.height)],
            "side": list(_WAYS),
            "thing": [f"t{it}" for it in range(self.width)],
            "block": sorted("".join(self.start.stacks)),
        }

    def goal(self) -> list[str]:
        return [it for tower, x in self._wanted.items() for it in _standing(tower, x)]

    def constant_facts(self) -> list[str]:
        columns, rows = self.objects()["column"], self.objects()["row"]
        facts = [f"top {rows[-1]}", *(f"above {upper} {lower}" for lower, upper in pairwise(rows))]
        for left, right in pairwise(columns):
            facts += [f"beside {left} right {right}", f"beside {right} left {left}"]
        return facts + [f"= (index {it}) {it[1:]}" for it in (*columns, *rows)]


def _standing(stack: str, x: int | None) -> list[str]:
    """What each block is on, and its cell too if the column is known."""
    if x is None:
        return [f"on {upper} {lower}" for upper, lower in pairwise(stack)]
    cells = [f"at {block} x{x} y{y}" for y, block in enumerate(reversed(stack), 1)]
    return [f"on {upper} {lower}" for upper, lower in pairwise([*stack, f"t{x}"])] + cells
