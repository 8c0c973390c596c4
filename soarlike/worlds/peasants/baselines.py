"""Teams that do not learn, to compare with. Each gives the next actions for an environment."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from soarlike.worlds.atlas import Cell
from soarlike.worlds.peasants import rules
from soarlike.worlds.peasants.rules import ACTIONS, DROPOFF, GOLD, HEADINGS, PICKUP, REST, WOOD

if TYPE_CHECKING:
    from soarlike.worlds.peasants.env import PeasantsEnv

Policy = Callable[["PeasantsEnv"], dict[str, int]]

_MOVES = {REST: (0, 0)} | dict(enumerate(HEADINGS.values()))


class Episode(NamedTuple):
    reward: float
    steps: int
    collisions: int
    is_finished: bool


def play(env: PeasantsEnv, policy: Policy, seed: int, max_steps: int = 1000) -> Episode:
    env.reset(seed)
    total, steps = 0.0, 0
    while env.agents and steps < max_steps:
        total += sum(env.step(policy(env))[1].values())
        steps += 1
    return Episode(total, steps, env.collisions, not env.agents)


class RandomTeam:
    """Each peasant takes any of its seven actions."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)

    def __call__(self, env: PeasantsEnv) -> dict[str, int]:
        return {it: self._random.randrange(len(ACTIONS)) for it in env.agents}


class ScriptedTeam:
    """For one episode. A free peasant goes for a load that nobody is fetching yet, to the site from
    which it would be back soonest. Peasants pick their cells in turn, and avoid those picked.
    """

    def __init__(self) -> None:
        self._sites: dict[str, Cell] = {}

    def __call__(self, env: PeasantsEnv) -> dict[str, int]:
        self._assign(env)
        layout, actions, taken = env.layout, {}, set()
        goals = {
            k: layout.base if it.load else self._sites.get(k) for k, it in env.peasants.items()
        }

        def turn(name: str) -> tuple[bool, ...]:
            """Those at work come first, and then those who must get out of the way."""
            cell = env.peasants[name].cell
            return cell != goals[name], not layout.kind_at(cell), goals[name] is None

        for name in sorted(env.agents, key=turn):
            it, goal = env.peasants[name], goals[name]
            cells = {action: layout.moved(it.cell, *way) for action, way in _MOVES.items()}
            if it.cell == goal:
                actions[name] = DROPOFF if it.load else PICKUP
            else:
                # One with nothing to do stays put, but not in anyone's way at the base.
                costs = {
                    action: _distance(cell, goal) if goal else -min(_distance(cell, layout.base), 4)
                    for action, cell in cells.items()
                }
                actions[name] = min((cells[a] in taken, costs[a], a != REST, a) for a in cells)[-1]
            taken.add(cells.get(actions[name], it.cell))
        return actions

    def _assign(self, env: PeasantsEnv) -> None:
        layout = env.layout
        self._sites = {name: it for name, it in self._sites.items() if not env.peasants[name].load}
        wanted = Counter(env.needed)
        wanted.subtract(it.load for it in env.peasants.values())
        wanted.subtract(map(layout.kind_at, self._sites.values()))
        stay = 2 + sum(rules.GATHERING_STEPS) / 2 * env.stochastic
        for name, it in env.peasants.items():
            if not it.load and name not in self._sites:
                queues = Counter(self._sites.values())
                trips = [
                    (_distance(it.cell, at) + _distance(at, layout.base) + stay * queues[at], at)
                    for at in layout.forests * (wanted[WOOD] > 0)
                    + layout.mines * (wanted[GOLD] > 0)
                ]
                if trips:
                    self._sites[name] = min(trips)[1]
                    wanted[layout.kind_at(self._sites[name])] -= 1


def _distance(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
