"""The blocks world with a hand. A block is a letter, and a stack is spelled from its top down."""

from collections.abc import Sequence
from itertools import pairwise

from soarlike.worlds.puzzles.puzzle import PddlPuzzle

# The stacks in alphabetical order, and the block in the hand or "".
State = tuple[tuple[str, ...], str]


class Blocks(PddlPuzzle[State]):
    """`Blocks("ceba d", "aebdc")` begins with two stacks, and is to end with one."""

    domain = "blocks"

    def __init__(self, stacks: str, goal: str) -> None:
        self.start = _state(stacks.split(), "")
        self._wanted = goal.split()

    def moves(self, state: State) -> dict[str, tuple[State, int]]:
        stacks, held = state
        moves = {f"(put-down {held})": _state([*stacks, held], "")} if held else {}
        for stack in stacks:
            others = [it for it in stacks if it != stack]
            if held:
                moves[f"(stack {held} {stack[0]})"] = _state([*others, held + stack], "")
            else:
                name = f"(unstack {stack[0]} {stack[1]})" if stack[1:] else f"(pick-up {stack})"
                moves[name] = _state([*others, stack[1:]], stack[0])
        return {name: (after, 1) for name, after in moves.items()}

    def is_solved(self, state: State) -> bool:
        return all(any(tower in stack for stack in state[0]) for tower in self._wanted)

    def atoms(self, state: State) -> list[str]:
        stacks, held = state
        ends = [it for stack in stacks for it in (f"clear {stack[0]}", f"ontable {stack[-1]}")]
        return [f"holding {held}" if held else "handempty", *ends, *_on(stacks)]

    def objects(self) -> dict[str, Sequence[str]]:
        return {"block": sorted("".join(self.start[0]))}

    def goal(self) -> list[str]:
        return _on(self._wanted)


def _state(stacks: list[str], held: str) -> State:
    return tuple(sorted(filter(None, stacks))), held


def _on(stacks: Sequence[str]) -> list[str]:
    return [f"on {upper} {lower}" for stack in stacks for upper, lower in pairwise(stack)]
