"""The peasants as a PettingZoo parallel environment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from gymnasium import spaces
from gymnasium.error import InvalidAction
from gymnasium.utils import seeding
from pettingzoo import ParallelEnv

from soarlike.worlds import guards
from soarlike.worlds.atlas import Atlas, Cell
from soarlike.worlds.peasants import rules
from soarlike.worlds.peasants.rules import ACTIONS, GOLD, KINDS, MAPS, WOOD, Peasant
from soarlike.worlds.peasants.solver import optimal_return

Observations = dict[str, dict[str, int]]
Infos = dict[str, dict[str, float]]

_ACTIONS = range(len(ACTIONS))
_SOLVABLE_CELLS = 9


class PeasantsEnv(ParallelEnv):  # type: ignore[misc]
    """Peasants bring wood and gold to their base, until both quotas are met.

    A peasant's reward is what it has `earned`, as its info says, less an even share of the step's
    cost. It earns its deliveries and half of each collision. So the rewards add up to the world's.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "peasants_v0", "render_modes": ["ansi"]}
    action_labels: ClassVar[Sequence[str]] = ACTIONS
    observation_labels: ClassVar[Mapping[str, Sequence[str]]] = {"at": KINDS, "carrying": KINDS[:3]}

    def __init__(
        self,
        size: str = "large",
        peasants: int | None = None,
        *,
        stochastic: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if size not in MAPS:
            raise ValueError(f"size must be one of {', '.join(MAPS)}; got {size!r}")
        self.size, self.layout, self.stochastic = size, MAPS[size], bool(stochastic)
        most = len(self.layout.starts)
        if peasants is not None and peasants not in range(1, most + 1):
            raise ValueError(f"the {size} map takes 1 to {most} peasants; got {peasants!r}")
        guards.check_render_mode(render_mode, self.metadata)
        self.render_mode = render_mode
        self.possible_agents = [f"peasant_{number}" for number in range(int(peasants or most))]
        self.agents: list[str] = []
        self.observation_spaces = {it: self._observation_space() for it in self.possible_agents}
        self.action_spaces = {it: spaces.Discrete(len(ACTIONS)) for it in self.possible_agents}
        self.peasants: dict[str, Peasant] = {}
        # What is left of each resource's quota, and the collisions of this episode.
        self.needed = {WOOD: self.layout.quota, GOLD: self.layout.quota}
        self.collisions = 0
        self._random = seeding.np_random()[0]
        self._kinds = {it: self.layout.kind_at(it) for it in self.layout.cells()}

    def _observation_space(self) -> spaces.Dict:
        layout = self.layout
        sizes = {"row": layout.rows, "column": layout.columns, "at": 4, "carrying": 3}
        sizes |= {"gathering": 2, "wood-needed": layout.quota + 1, "gold-needed": layout.quota + 1}
        return spaces.Dict([(name, spaces.Discrete(size)) for name, size in sizes.items()])

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def common_input(self) -> dict[str, Any]:
        """Return what every peasant knows of the map."""
        layout = self.layout
        places = [
            {"name": name, "kind": KINDS[layout.kind_at(it)], "row": it[0], "column": it[1]}
            for name, it in layout.places().items()
        ]
        limits = {"last-row": layout.rows - 1, "last-column": layout.columns - 1}
        return {"map": limits | {"place": places}}

    def optimal_return(self) -> float | None:
        """Return the best expected return of an episode, or None on the large map."""
        if len(self._kinds) > _SOLVABLE_CELLS:
            return None
        return optimal_return(self.size, len(self.possible_agents), self.stochastic)

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Begin an episode. In the stochastic world, each peasant starts on a random free cell."""
        if seed is not None:
            self._random = seeding.np_random(seed)[0]
        self.agents = list(self.possible_agents)
        starts: Sequence[Cell] = self.layout.starts
        if self.stochastic:
            cells = self.layout.cells()
            starts = [cells[it] for it in self._random.permutation(len(cells))]
        self.peasants = dict(zip(self.agents, map(Peasant, starts), strict=False))
        self.needed = dict.fromkeys(self.needed, self.layout.quota)
        self.collisions = 0
        return self._observe(), {it: {"earned": 0.0} for it in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Move all at once. Where deliveries exceed a quota, the first peasants' are paid."""
        agents = self.agents
        if not agents:
            raise guards.no_episode("step")
        for name in agents:
            action = actions.get(name)
            if not (
                action in _ACTIONS if type(action) is int else action in self.action_space(name)
            ):
                raise InvalidAction(f"{name} needs an action from 0 to 6; got {action!r}")
        earned = {name: self._act(name, int(actions[name])) for name in agents}
        crowds = Counter(it.cell for it in self.peasants.values())
        if len(crowds) < len(agents):
            self.collisions += sum(it * (it - 1) // 2 for it in crowds.values())
            for name, it in self.peasants.items():
                earned[name] += rules.COLLISION_REWARD / 2 * (crowds[it.cell] - 1)
        is_over = not any(self.needed.values())
        if is_over:
            self.agents = []
        share = rules.STEP_REWARD / len(agents)
        return (
            self._observe(),
            {name: it + share for name, it in earned.items()},
            dict.fromkeys(agents, is_over),
            dict.fromkeys(agents, False),
            {name: {"earned": it} for name, it in earned.items()},
        )

    def _act(self, name: str, action: int) -> float:
        possible = rules.outcomes(self.size, self.stochastic, self.peasants[name], action)
        left = self._random.random() if len(possible) > 1 else 0.0
        for outcome in possible:
            left -= outcome.chance
            if left < 0:
                break
        self.peasants[name] = outcome.peasant
        if not self.needed.get(outcome.delivered):
            return 0.0
        self.needed[outcome.delivered] -= 1
        return float(rules.delivery_reward(self.stochastic))

    def _observe(self) -> Observations:
        wood, gold = self.needed.values()
        return {
            name: {
                "row": cell[0],
                "column": cell[1],
                "at": self._kinds[cell],
                "carrying": load,
                "gathering": 1 if busy else 0,
                "wood-needed": wood,
                "gold-needed": gold,
            }
            for name, (cell, load, busy) in self.peasants.items()
        }

    def scene(self) -> Atlas:
        """Return a map of the present moment, with a piece for each peasant."""
        layout = self.layout

        def on_map(cell: Cell) -> Cell:
            return cell[1], layout.rows - 1 - cell[0]

        title = "Needed: {} wood and {} gold".format(*self.needed.values())
        return Atlas(
            {title: dict.fromkeys(map(on_map, layout.cells()))},
            {name: (right, -down) for name, (down, right) in rules.HEADINGS.items()},
            landmarks={on_map(it): name.partition("-")[0] for name, it in layout.places().items()},
            pieces={name: on_map(it.cell) for name, it in self.peasants.items()},
        )

    def render(self) -> str | None:
        """Return the map as text. A peasant is p, or w or g with a load, and a crowd its size."""
        if self.render_mode is None:
            return None
        marks = {it: ".FMB"[kind] for it, kind in self._kinds.items()}
        marks |= {it.cell: "pwg"[it.load] for it in self.peasants.values()}
        crowds = Counter(it.cell for it in self.peasants.values())
        marks |= {cell: f"{count:X}" for cell, count in crowds.items() if count > 1}
        rows, columns = range(self.layout.rows), range(self.layout.columns)
        return "".join(" ".join(marks[row, it] for it in columns) + "\n" for row in rows)
