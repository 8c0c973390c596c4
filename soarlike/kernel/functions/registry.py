"""The functions that actions can call."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable
from datetime import datetime
from typing import Final, final

from soarlike.errors import RuleError, RunError, did_you_mean
from soarlike.kernel.functions.scene import Scene
from soarlike.language.rules import Call, Rule, parts
from soarlike.memory.elements import DONT_LEARN, FORCE_LEARN, Identifier
from soarlike.memory.symbols import FLOAT, Symbol
from soarlike.memory.working import reachable

_MANY: Final = 1 << 30
_INTEGER: Final = re.compile(r"\s*[+-]?\d+", re.ASCII)
_FLOAT: Final = re.compile(r"\s*[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)


Body = Callable[[Scene, list[Symbol]], Symbol | None]


@final
class Function:
    def __init__(
        self, body: Body, fewest: int, most: int, gives_value: bool = True, literalizes: bool = True
    ) -> None:
        self.body = body
        self.fewest = fewest
        self.most = most
        self.gives_value = gives_value
        # Whether a chunk keeps the very constants that its arguments had.
        self.literalizes = literalizes and gives_value


def _number(symbol: Symbol) -> int | float:
    value = symbol.value
    if isinstance(value, str):
        raise RunError(f"{symbol.spelling()} is not a number")
    return value


def _real(symbol: Symbol) -> float:
    return float(_number(symbol))


def _whole(symbol: Symbol) -> int:
    value = symbol.value
    if not isinstance(value, int):
        raise RunError(f"{symbol.spelling()} is not a whole number")
    return value


def _identifier(symbol: Symbol) -> Identifier:
    if not isinstance(symbol, Identifier):
        raise RunError(f"{symbol.spelling()} is not an identifier")
    return symbol


def _joined(arguments: list[Symbol]) -> str:
    return "".join([argument.text() for argument in arguments])


def _add(scene: Scene, arguments: list[Symbol]) -> Symbol:
    total: int | float = 0
    for argument in arguments:
        total += _number(argument)
    return scene.number(total)


def _subtract(scene: Scene, arguments: list[Symbol]) -> Symbol:
    left = _number(arguments[0])
    for argument in arguments[1:]:
        left -= _number(argument)
    return scene.number(left if len(arguments) > 1 else -left)


def _multiply(scene: Scene, arguments: list[Symbol]) -> Symbol:
    return scene.number(math.prod([_number(argument) for argument in arguments]))


def _divide(scene: Scene, arguments: list[Symbol]) -> Symbol:
    quotient = _real(arguments[0]) if len(arguments) > 1 else 1.0
    for argument in arguments[1:] or arguments:
        quotient /= _real(argument)
    return scene.number(quotient)


def _truncated_quotient(left: int, right: int) -> int:
    """Division as C does it, towards zero."""
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _div(scene: Scene, arguments: list[Symbol]) -> Symbol:
    return scene.number(_truncated_quotient(_whole(arguments[0]), _whole(arguments[1])))


def _mod(scene: Scene, arguments: list[Symbol]) -> Symbol:
    left, right = _whole(arguments[0]), _whole(arguments[1])
    return scene.number(left - right * _truncated_quotient(left, right))


def _abs(scene: Scene, arguments: list[Symbol]) -> Symbol:
    # Compiled, the built-in abs would make a float of an integer.
    return _subtract(scene, arguments) if _real(arguments[0]) < 0 else arguments[0]


def _extreme(choose: Callable[[list[int | float]], int | float]) -> Body:
    def body(scene: Scene, arguments: list[Symbol]) -> Symbol:
        chosen = choose([_number(argument) for argument in arguments])
        return scene.number(float(chosen) if any(it.kind == FLOAT for it in arguments) else chosen)

    return body


def _of_reals(function: Callable[..., int | float]) -> Body:
    return lambda scene, arguments: scene.number(function(*[_real(it) for it in arguments]))


def _leading(symbol: Symbol, pattern: re.Pattern[str]) -> str | int | float:
    """Text is read as C reads it: the number that it starts with, or else 0."""
    if isinstance(symbol.value, str) and not isinstance(symbol, Identifier):
        found = pattern.match(symbol.value)
        return found[0] if found else 0
    return _number(symbol)


def _nearest_multiple(arguments: list[Symbol]) -> int | float:
    step = _number(arguments[1])
    multiples = _real(arguments[0]) / step
    return step * int(multiples + math.copysign(0.5, multiples))


def _round_off_heading(scene: Scene, arguments: list[Symbol]) -> Symbol:
    heading = _nearest_multiple(arguments)
    return scene.number(180 - (180 - heading) % 360)


def _heading(x1: float, y1: float, x2: float, y2: float) -> int:
    """Degrees clockwise from north, which is towards greater y."""
    return int(math.degrees(math.atan2(x2 - x1, y2 - y1)))


def _range(x1: float, y1: float, x2: float, y2: float) -> int:
    return int(math.hypot(x2 - x1, y2 - y1))


def _rand_int(scene: Scene, arguments: list[Symbol]) -> Symbol:
    if arguments and _number(arguments[0]) > 0:
        return scene.number(scene.random.randint(0, int(_number(arguments[0]))))
    return scene.number(scene.random.randint(-(2**31), 2**31))


def _rand_float(scene: Scene, arguments: list[Symbol]) -> Symbol:
    scale = _real(arguments[0]) if arguments else 1.0
    return scene.number(scene.random.random() * (scale if scale > 0 else 1.0))


def _string(scene: Scene, arguments: list[Symbol]) -> Symbol:
    symbol = arguments[0]
    return scene.symbols.string(f"{symbol.number:.17f}" if symbol.kind == FLOAT else symbol.text())


def _capitalize(scene: Scene, arguments: list[Symbol]) -> Symbol:
    text = arguments[0].text()
    return scene.symbols.string(text[:1].upper() + text[1:])


def _make_constant_symbol(scene: Scene, arguments: list[Symbol]) -> Symbol:
    while True:
        scene.constants_made += 1
        name = f"{_joined(arguments) or 'constant'}{scene.constants_made}"
        if not scene.symbols.has_string(name):
            return scene.symbols.string(name)


def _timestamp(scene: Scene, arguments: list[Symbol]) -> Symbol:
    return scene.symbols.string(datetime.now().isoformat(" ", "milliseconds"))


def _size(scene: Scene, arguments: list[Symbol]) -> Symbol:
    sources = [wme.source for wme in _identifier(arguments[0]).elements()]
    return scene.number(len([it for it in sources if it is not None and not it.architectural]))


def _deep_copy(scene: Scene, arguments: list[Symbol]) -> Symbol:
    originals = reachable([_identifier(arguments[0])])
    copies: dict[Symbol, Identifier] = {
        it: scene.memory.serial(str(it.value)).identifier(_MANY) for it in originals
    }
    for original in originals:
        for wme in original.elements():
            attribute = copies.get(wme.attribute, wme.attribute)
            scene.copies.append((copies[original], attribute, copies.get(wme.value, wme.value)))
    return copies[originals[0]]


def _write(scene: Scene, arguments: list[Symbol]) -> None:
    scene.events.observer.wrote(_joined(arguments))


def _halt(scene: Scene, arguments: list[Symbol]) -> None:
    scene.events.halted = True


def _interrupt(scene: Scene, arguments: list[Symbol]) -> None:
    scene.events.interruption = "Interrupt received."


def _wait(scene: Scene, arguments: list[Symbol]) -> None:
    time.sleep(_whole(arguments[0]) / 1000)


def _flag_state(flag: int) -> Body:
    def body(scene: Scene, arguments: list[Symbol]) -> None:
        state = _identifier(arguments[0])
        if not state.is_state:
            raise RunError(f"{state.text()} is not a state")
        state.learning |= flag

    return body


FUNCTIONS: Final = {
    "+": Function(_add, 0, _MANY),
    "-": Function(_subtract, 1, _MANY),
    "*": Function(_multiply, 0, _MANY),
    "/": Function(_divide, 1, _MANY),
    "div": Function(_div, 2, 2),
    "mod": Function(_mod, 2, 2),
    "abs": Function(_abs, 1, 1),
    "min": Function(_extreme(min), 1, _MANY),
    "max": Function(_extreme(max), 1, _MANY),
    "sqrt": Function(_of_reals(math.sqrt), 1, 1),
    "sin": Function(_of_reals(math.sin), 1, 1),
    "cos": Function(_of_reals(math.cos), 1, 1),
    "atan2": Function(_of_reals(math.atan2), 2, 2),
    "int": Function(lambda scene, it: scene.number(int(_leading(it[0], _INTEGER))), 1, 1),
    "float": Function(lambda scene, it: scene.number(float(_leading(it[0], _FLOAT))), 1, 1),
    "round-off": Function(lambda scene, it: scene.number(_nearest_multiple(it)), 2, 2),
    "round-off-heading": Function(_round_off_heading, 2, 2),
    "compute-heading": Function(_of_reals(_heading), 4, 4),
    "compute-range": Function(_of_reals(_range), 4, 4),
    "rand-int": Function(_rand_int, 0, 1),
    "rand-float": Function(_rand_float, 0, 1),
    "ifeq": Function(lambda _, it: it[2] if it[0] is it[1] else it[3], 4, 4, literalizes=False),
    "concat": Function(
        lambda scene, it: scene.symbols.string(_joined(it)), 0, _MANY, literalizes=False
    ),
    "string": Function(_string, 1, 1),
    "strlen": Function(lambda scene, it: scene.number(len(it[0].text())), 1, 1, literalizes=False),
    "trim": Function(
        lambda scene, it: scene.symbols.string(it[0].text().strip()), 1, 1, literalizes=False
    ),
    "capitalize-symbol": Function(_capitalize, 1, 1, literalizes=False),
    "make-constant-symbol": Function(_make_constant_symbol, 0, _MANY, literalizes=False),
    "crlf": Function(lambda scene, _: scene.symbols.string("\n"), 0, 0, literalizes=False),
    "timestamp": Function(_timestamp, 0, 0, literalizes=False),
    "dc": Function(lambda scene, _: scene.number(scene.events.decisions), 0, 0, literalizes=False),
    "size": Function(_size, 1, 1),
    "deep-copy": Function(_deep_copy, 1, 1, literalizes=False),
    "write": Function(_write, 0, _MANY, False),
    "halt": Function(_halt, 0, 0, False),
    "interrupt": Function(_interrupt, 0, 0, False),
    "wait": Function(_wait, 1, 1, False),
    "dont-learn": Function(_flag_state(DONT_LEARN), 1, 1, False),
    "force-learn": Function(_flag_state(FORCE_LEARN), 1, 1, False),
}


def call(name: str, scene: Scene, arguments: list[Symbol]) -> Symbol | None:
    try:
        return FUNCTIONS[name].body(scene, arguments)
    except RunError as error:
        problem = error.message
    except ZeroDivisionError:
        problem = "the divisor is zero"
    except OverflowError:
        problem = "the result is too large"
    except ValueError:
        problem = "the result is not defined"
    shown = " ".join([name, *[argument.spelling() for argument in arguments]])
    raise RunError(f"in ({shown}), {problem}")


def check_calls(rule: Rule) -> None:
    for action in rule.actions:
        for part in parts(action):
            if isinstance(part, Call):
                _check_call(part, part is action)


def _check_call(call: Call, stands_alone: bool) -> None:
    place = call.token.place if call.token else None
    function = FUNCTIONS.get(call.name)
    if function is None:
        hint = did_you_mean(call.name, FUNCTIONS)
        if call.name == "state":
            hint = "An action names its subject by a variable alone, as in (<s> ^done yes)."
        raise RuleError(f"there is no function {call.name}", place, hint)
    if not function.fewest <= len(call.arguments) <= function.most:
        count = str(function.fewest)
        if function.most > function.fewest:
            count += " or more" if function.most == _MANY else f" or {function.most}"
        hint = f"It takes {count}, and this call has {len(call.arguments)}."
        raise RuleError(f"wrong number of arguments for {call.name}", place, hint)
    if function.gives_value and stands_alone:
        hint = f"Use its value, as in (<s> ^result ({call.name} ...)) or (write ({call.name} ...))."
        raise RuleError(f"{call.name} cannot be an action by itself", place, hint)
    if not function.gives_value and not stands_alone:
        raise RuleError(f"{call.name} gives no value", place, "Make it an action by itself.")
