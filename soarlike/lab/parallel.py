"""A PettingZoo parallel environment as one world. PettingZoo is imported only to look one up."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

import gymnasium

from soarlike.errors import CommandError, InputError


class Parallel(gymnasium.Env[Any, Any]):
    """An observation is all that the agents were told, and an action a dictionary of theirs.

    The episode ends when no agent is left.
    """

    def __init__(self, env: Any) -> None:
        self.env = env

    @property
    def unwrapped(self) -> Any:
        return self.env.unwrapped

    def get_wrapper_attr(self, name: str) -> Any:
        return getattr(self.env, name)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        answer = self.env.reset(seed=seed, options=options)
        if not (isinstance(answer, tuple) and len(answer) == 2):
            raise InputError(f"the world's reset returned {answer!r:.200}, not observations, infos")
        return (answer[0], {}, {}, {}, answer[1]), {}

    def step(self, action: Any) -> Any:
        answer = self.env.step(action)
        if not (isinstance(answer, tuple) and len(answer) == 5):
            raise InputError(f"the world's step returned {answer!r:.200}, not five dictionaries")
        is_over = not self.env.agents or all(
            answer[2].get(it) or answer[3].get(it) for it in self.env.agents
        )
        is_cut = is_over and any(it and not answer[2].get(name) for name, it in answer[3].items())
        return answer, 0, is_over and not is_cut, is_cut, {}

    def close(self) -> None:
        self.env.close()


def registered() -> Mapping[str, Any]:
    """The specs of PettingZoo's parallel environments, by their ids."""
    import pettingzoo

    return dict(pettingzoo.parallel_registry)


def make_registered(spec: Any) -> Parallel:
    import pettingzoo
    from pettingzoo.env_registry.exceptions import FailedToImport

    try:
        return Parallel(pettingzoo.make("parallel", spec))
    except (FailedToImport, gymnasium.error.Error, ImportError) as error:
        raise CommandError(f"PettingZoo cannot make {spec.id}: {error}") from None


def as_world(env: Any) -> Any:
    """Wrap a parallel environment, and leave anything else as it is."""
    pettingzoo = sys.modules.get("pettingzoo")
    if pettingzoo is not None and isinstance(env, pettingzoo.AECEnv):
        hint = "Make it with parallel_env(), or wrap it in pettingzoo.utils.aec_to_parallel."
        raise CommandError(
            "a team's world is a parallel environment, and this takes turns", hint=hint
        )
    is_parallel = pettingzoo is not None and isinstance(env, pettingzoo.ParallelEnv)
    return Parallel(env) if is_parallel else env
