"""Finds functions by name: to check a rule's calls when it is loaded, and to make them."""

from __future__ import annotations

from collections.abc import Collection
from typing import Final

from soarlike.errors import RuleError, RunError, did_you_mean
from soarlike.kernel.functions import (
    arithmetic,
    chance,
    effects,
    navigation,
    sets,
    structures,
    text,
)
from soarlike.kernel.functions.function import MANY, Function
from soarlike.kernel.functions.scene import Scene
from soarlike.language.rules import Call, Rule, parts
from soarlike.memory.symbols import Symbol

_MOST_SHOWN: Final = 120

FUNCTIONS: Final[dict[str, Function]] = {
    **arithmetic.FUNCTIONS,
    **navigation.FUNCTIONS,
    **chance.FUNCTIONS,
    **text.FUNCTIONS,
    **sets.FUNCTIONS,
    **structures.FUNCTIONS,
    **effects.FUNCTIONS,
}

# A chunk keeps the very constants that the arguments of any other function had.
GENERALIZING: Final = {name for name, function in FUNCTIONS.items() if not function.literalizes}
_ALL_COMPILED: Final = {*arithmetic.FUNCTIONS, "ifeq", "halt"}


def calls_python(rule: Rule) -> bool:
    """Whether its actions might run uncompiled code."""
    calls = [part for action in rule.actions for part in parts(action) if isinstance(part, Call)]
    return any(it.name not in _ALL_COMPILED for it in calls)


def call(name: str, scene: Scene, arguments: list[Symbol]) -> Symbol | None:
    """As in Soar, a name that is not built in is short for `exec NAME`."""
    function = FUNCTIONS.get(name)
    if function is None:
        return call("exec", scene, [scene.symbols.string(name), *arguments])
    try:
        return function.body(scene, arguments)
    except RunError as error:
        problem = error.message
    except ZeroDivisionError:
        problem = "the divisor is zero"
    except OverflowError:
        problem = "the result is too large"
    except ValueError:
        problem = "the result is not defined"
    shown = " ".join([name, *[argument.spelling() for argument in arguments]])
    if len(shown) > _MOST_SHOWN:
        shown = f"{shown[:_MOST_SHOWN]}..."
    raise RunError(f"in ({shown}), {problem}")


def check_calls(rule: Rule, provided: Collection[str] = ()) -> list[RuleError]:
    """Refuse the calls that Soar refuses. Returns warnings about those that it lets by."""
    doubts = [
        _check_call(part, part is action, provided)
        for action in rule.actions
        for part in parts(action)
        if isinstance(part, Call) and part.name not in provided
    ]
    return [doubt for doubt in doubts if doubt is not None]


def _check_call(call: Call, stands_alone: bool, provided: Collection[str]) -> RuleError | None:
    place = call.token.place if call.token else None
    function = FUNCTIONS.get(call.name)
    if function is None:
        meant = "write" if call.name == "print" else call.name
        near = did_you_mean(meant, [*FUNCTIONS, *provided])
        hint = f"The rule loads, and the call will be an error unless Python provides it. {near}"
        return RuleError(f"there is no function {call.name}", place, hint.strip())
    if stands_alone and not function.stands_alone:
        hint = f"Use its value, as in (<s> ^result ({call.name} ...)) or (write ({call.name} ...))."
        raise RuleError(f"{call.name} cannot be an action by itself", place, hint)
    if not stands_alone and not function.gives_value:
        raise RuleError(f"{call.name} gives no value", place, "Make it an action by itself.")
    if function.fewest <= len(call.arguments) <= function.most:
        return None
    count = str(function.fewest)
    if function.most > function.fewest:
        count += " or more" if function.most == MANY else f" or {function.most}"
    hint = f"It takes {count}, and this call has {len(call.arguments)}."
    if function.ignores_surplus:
        return RuleError(f"{call.name} ignores its extra arguments", place, hint)
    raise RuleError(f"wrong number of arguments for {call.name}", place, hint)
