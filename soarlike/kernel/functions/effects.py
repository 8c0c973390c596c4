"""Functions that reach beyond working memory: text in and out, commands, stopping and learning."""

from __future__ import annotations

import time
from typing import Final

from soarlike.errors import RunError
from soarlike.kernel.functions.function import (
    MANY,
    Body,
    Function,
    effect,
    identifier,
    joined,
    whole,
)
from soarlike.kernel.functions.scene import Scene
from soarlike.language.lexer import read_number
from soarlike.memory.elements import DONT_LEARN, FORCE_LEARN
from soarlike.memory.symbols import INTEGER, Symbol

_LAST_CHANNEL: Final = 100
_LAST_TRACE_LEVEL: Final = 5
_LONGEST_NAP: Final = 0.1


def _write(scene: Scene, arguments: list[Symbol]) -> None:
    scene.events.observer.wrote(joined(arguments))


def _log(scene: Scene, arguments: list[Symbol]) -> None:
    channel = whole(arguments[0])
    if not 1 <= channel <= _LAST_CHANNEL:
        raise RunError(f"the channels are 1 to {_LAST_CHANNEL}")
    scene.events.observer.logged(channel, joined(arguments[1:]))


def _trace(scene: Scene, arguments: list[Symbol]) -> None:
    level = whole(arguments[0])
    if not 0 <= level <= _LAST_TRACE_LEVEL:
        raise RunError(f"the trace levels are 0 to {_LAST_TRACE_LEVEL}")
    if 0 < level <= scene.events.trace_level:
        _write(scene, arguments[1:])


def _accept(scene: Scene, arguments: list[Symbol]) -> Symbol:
    """The first word of the next line of standard input that has one."""
    words: list[str] = []
    try:
        while not words:
            words = input().split()
    except (EOFError, OSError):
        raise RunError("there is no more input to read") from None
    number = read_number(words[0])
    return scene.symbols.string(words[0]) if number is None else scene.number(number)


def _cmd(scene: Scene, arguments: list[Symbol]) -> Symbol:
    printed = scene.events.observer.commanded([argument.text() for argument in arguments])
    return scene.symbols.string(printed)


def _exec(scene: Scene, arguments: list[Symbol]) -> Symbol | None:
    """A call to a function from Python. If there is none, its value is the same as Soar's."""
    name = arguments[0].text()
    if name in scene.provided:
        return scene.provided[name](arguments[1:])
    hint = (
        f"In Python, give it with agent.add_action({name!r}, function).\n"
        "A saved file holds no Python, so an agent that is loaded must be given it again."
    )
    scene.events.report(RunError(f"a rule calls {name}, which nothing provides", hint=hint))
    return scene.symbols.string(f"Error: Nobody was registered to implement rhs function {name}")


def _halt(scene: Scene, arguments: list[Symbol]) -> None:
    scene.events.halted = True


def _interrupt(scene: Scene, arguments: list[Symbol]) -> None:
    scene.events.interruption = "Interrupt received."


def _wait(scene: Scene, arguments: list[Symbol]) -> None:
    """Sleeps in naps, so that an interruption cuts it short."""
    milliseconds = arguments[0].number if arguments[0].kind == INTEGER else 1.0
    end = time.monotonic() + milliseconds / 1000
    while (left := end - time.monotonic()) > 0 and not scene.events.interruption:
        time.sleep(min(left, _LONGEST_NAP))


def _flag_state(flag: int) -> Body:
    def body(scene: Scene, arguments: list[Symbol]) -> None:
        state = identifier(arguments[0])
        if not state.is_state:
            raise RunError(f"{state.text()} is not a state")
        state.learning |= flag

    return body


def _needs_semantic_memory(scene: Scene, arguments: list[Symbol]) -> None:
    raise RunError("semantic memory is needed, and soarlike has none")


FUNCTIONS: Final[dict[str, Function]] = {
    "write": effect(_write, 0, MANY),
    "log": effect(_log, 1, MANY),
    "trace": effect(_trace, 1, MANY),
    "accept": Function(_accept, 0, 0),
    "cmd": Function(_cmd, 1, MANY, stands_alone=True),
    "exec": Function(_exec, 1, MANY, stands_alone=True, literalizes=True),
    # Soar adds to counters that none of its commands shows.
    "count": effect(lambda scene, arguments: None, 0, MANY),
    "halt": effect(_halt, 0, 0),
    # Agents written as tests of Soar end with these, which its kernel reads as halt.
    "succeeded": effect(_halt, 0, 0),
    "failed": effect(_halt, 0, 0),
    "interrupt": effect(_interrupt, 0, 0),
    "wait": effect(_wait, 1, 1),
    "dont-learn": effect(_flag_state(DONT_LEARN), 1, 1),
    "force-learn": effect(_flag_state(FORCE_LEARN), 1, 1),
    "@": Function(_needs_semantic_memory, 1, 1),
    "link-stm-to-ltm": effect(_needs_semantic_memory, 2, 2),
}
