"""Classical and angelic planning on PDDL problems."""

from typing import TYPE_CHECKING

from soarlike import lazy

if TYPE_CHECKING:
    from soarlike.planning.angelic.soundness import CounterExample, Soundness
    from soarlike.planning.soar.translating import translate
    from soarlike.planning.solving import Result, check_hierarchy, plan
else:
    # A flat search starts sooner without the rest.
    __getattr__ = lazy.attributes(
        __name__,
        CounterExample="angelic.soundness",
        Result="solving",
        Soundness="angelic.soundness",
        check_hierarchy="solving",
        plan="solving",
        translate="soar.translating",
    )


__all__ = ["CounterExample", "Result", "Soundness", "check_hierarchy", "plan", "translate"]
