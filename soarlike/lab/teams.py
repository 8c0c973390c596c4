"""Joins a team to a parallel world, each of whose agents is an effector."""

from __future__ import annotations

from numbers import Real
from typing import Any

import gymnasium

from soarlike.agent import Agent, inside
from soarlike.collector import seldom_collecting
from soarlike.errors import CommandError, InputError
from soarlike.kernel.cycle import NEW_RECORDS
from soarlike.lab.link import MAX_STEPS, Episode, Link, World, mentions, offered
from soarlike.lab.observations import feature_reader
from soarlike.lab.parallel import Parallel


def link_for(agent: Agent, world: World, masks: bool = True) -> Link:
    is_team = inside(agent).session.team.is_on()
    if is_team and not isinstance(world, Parallel):
        hint = "Give a PettingZoo parallel environment, or take `team on` out of the rules."
        raise CommandError("the agent is a team, and this world is for one agent", hint=hint)
    if isinstance(world, Parallel) and not is_team:
        hint = "Add the line `source team`, which runs the rules in a thread for each."
        raise CommandError("this world has several agents, and the agent is no team", hint=hint)
    return (
        TeamLink(agent, world, masks) if isinstance(world, Parallel) else Link(agent, world, masks)
    )


class Seat(gymnasium.Env[Any, Any]):
    """One agent's spaces and labels, as if it had a world to itself."""

    def __init__(self, world: Parallel, member: object) -> None:
        self.observation_space = world.env.observation_space(member)
        self.action_space = world.env.action_space(member)
        self.action_labels = offered(world, "action_labels")
        self.observation_labels = offered(world, "observation_labels")


def common_input(world: World) -> dict[str, Any]:
    method = offered(world, "common_input")
    return dict(method()) if method else {}


def scalars(info: Any) -> dict[str, Any]:
    return {str(key): it for key, it in (info or {}).items() if isinstance(it, float | str | Real)}


class TeamLink(Link):
    """Each effector is read, and acts, through a link of its own."""

    def __init__(self, agent: Agent, world: Parallel, masks: bool = True) -> None:
        self._agent = agent
        self._world = self._parallel = world
        self._masks = masks
        self._common = common_input(world)
        self._wants_info = mentions(agent, "info")
        self._wants_feature = mentions(agent, "team-feature")
        # By each effector's name: what the world calls it, its link, and what reads its features.
        self._seats: dict[str, tuple[object, Link, Any]] = {}
        self.max_steps = MAX_STEPS
        self.seed = 0
        for member in getattr(world.env, "possible_agents", ()):
            self._seat(member)

    def _seat(self, member: object) -> tuple[object, Link, Any]:
        if (name := str(member)) not in self._seats:
            seat = Seat(self._parallel, member)
            features = feature_reader(seat.observation_space) if self._wants_feature else None
            self._seats[name] = member, Link(self._agent, seat, self._masks), features
        return self._seats[name]

    def play(
        self, start: object = None, max_steps: int | None = None, max_decisions: int | None = None
    ) -> Episode:
        """Each step remakes so much of many memories that collecting would double the time."""
        with seldom_collecting(after=NEW_RECORDS):
            return super().play(start, max_steps, max_decisions)

    def _is_under_way(self) -> bool:
        return any(it.effectors for it in inside(self._agent).session.team.roster.threads)

    def hear(self, step: int, answer: Any) -> tuple[dict[str, Any], bool, bool]:
        told, _, is_over, is_cut, _ = answer
        if not all(hasattr(it, "items") for it in told):
            raise InputError(f"the world's answer {told!r:.200} is not a dictionary for each part")
        observations, rewards, terminations, truncations, infos = told
        effectors, ended, features = {}, {}, []
        total = 0
        for member, observation in observations.items():
            name, (_, link, read_features) = str(member), self._seat(member)
            own = observation, rewards.get(member, 0), False, False, infos.get(member)
            seen = effectors[name] = link.hear(step, own)[0]
            total += seen["reward"]
            if self._wants_info:
                seen["info"] = scalars(own[-1])
            if read_features:
                features.append(read_features(observation))
            if terminations.get(member) or truncations.get(member):
                ended[name] = "terminated" if terminations.get(member) else "truncated"
                if terminations.get(member):
                    seen["legal"] = ()
        inputs = {**self._common, "step": step, "reward": total, "effectors": effectors}
        if ended:
            inputs["ended"] = ended
        if features:
            inputs["team-feature"] = ";".join(map(str, features))
        return inputs, is_over, is_cut

    def end(self, inputs: dict[str, Any], terminated: bool) -> None:
        self._agent.end_episode(inputs, truncated=not terminated)

    def _choose(self, inputs: dict[str, Any]) -> tuple[object, Any]:
        return self.act(self._agent.step(inputs), inputs)

    def act(self, commands: dict[str, Any], inputs: dict[str, Any]) -> tuple[object, Any]:
        names, actions = {}, {}
        for effector, command in commands.items():
            member, link, _ = self._seats.get(effector) or self._seat(effector)
            legal = inputs["effectors"][effector]["legal"]
            names[effector], actions[member] = link.action_for({"action": command}, legal)
        return names, actions
