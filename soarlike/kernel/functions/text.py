"""Functions that make, measure and choose symbols."""

from __future__ import annotations

from datetime import datetime
from typing import Final

from soarlike.kernel.functions.function import MANY, Function, calculation, joined
from soarlike.kernel.functions.scene import Scene
from soarlike.memory.symbols import FLOAT, Symbol


def _string(scene: Scene, arguments: list[Symbol]) -> Symbol:
    symbol = arguments[0]
    return scene.symbols.string(f"{symbol.number:.17f}" if symbol.kind == FLOAT else symbol.text())


def _capitalize(scene: Scene, arguments: list[Symbol]) -> Symbol:
    text = arguments[0].text()
    return scene.symbols.string(text[:1].upper() + text[1:])


def _make_constant_symbol(scene: Scene, arguments: list[Symbol]) -> Symbol:
    while True:
        scene.constants_made += 1
        name = f"{joined(arguments) if arguments else 'constant'}{scene.constants_made}"
        if not scene.symbols.has_string(name):
            return scene.symbols.string(name)


def _timestamp(scene: Scene, arguments: list[Symbol]) -> Symbol:
    return scene.symbols.string(datetime.now().isoformat(" ", "milliseconds"))


FUNCTIONS: Final[dict[str, Function]] = {
    "ifeq": Function(lambda _, it: it[2] if it[0] is it[1] else it[3], 4, 4),
    "concat": Function(lambda scene, it: scene.symbols.string(joined(it)), 0, MANY),
    "string": calculation(_string, 1, 1),
    "strlen": Function(lambda scene, it: scene.number(len(it[0].text())), 1, 1),
    "trim": Function(lambda scene, it: scene.symbols.string(it[0].text().strip()), 1, 1),
    "capitalize-symbol": Function(_capitalize, 1, 1),
    "make-constant-symbol": Function(_make_constant_symbol, 0, MANY),
    "crlf": Function(lambda scene, _: scene.symbols.string("\n"), 0, 0),
    "timestamp": Function(_timestamp, 0, 0),
    "dc": Function(lambda scene, _: scene.number(scene.events.decisions), 0, 0),
}
