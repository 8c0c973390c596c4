"""Classical and angelic planning on PDDL problems."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from soarlike.planning.angelic.soundness import CounterExample, Soundness
    from soarlike.planning.soar.translating import translate
    from soarlike.planning.solving import Result, check_hierarchy, plan
else:

    def __getattr__(name):
        # A flat search starts sooner without the rest.
        homes = {
            "CounterExample": "angelic.soundness",
            "Result": "solving",
            "Soundness": "angelic.soundness",
            "check_hierarchy": "solving",
            "plan": "solving",
            "translate": "soar.translating",
        }
        if name not in homes:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{homes[name]}"), name)


__all__ = ["CounterExample", "Result", "Soundness", "check_hierarchy", "plan", "translate"]
