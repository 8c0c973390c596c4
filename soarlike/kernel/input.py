"""The input link, as a mirror of Python data."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, Final, final

from mypy_extensions import i64

from soarlike.errors import InputError
from soarlike.language.lexer import LARGEST
from soarlike.memory.elements import Identifier
from soarlike.memory.preferences import Preference
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import WorkingMemory

MAX_DEPTH: Final = 100

_HINT: Final = "Give numbers, strings, booleans or None, and dictionaries and lists of them."


@final
class InputAttribute:
    """What one key of a dictionary has put in working memory."""

    def __init__(self, name: Symbol) -> None:
        self.name = name
        self.constants: list[Preference] = []
        self.objects: list[InputObject] = []
        self.seen: i64 = 0
        # The very object that it last had, if that cannot change. Otherwise its name.
        self.last: object = name


@final
class InputObject:
    def __init__(self, identifier: Identifier, link: Preference) -> None:
        self.identifier = identifier
        self.link = link
        self.attributes: dict[object, InputAttribute] = {}


@final
class Input:
    """Only what differs from the last data is changed, so rules keep the matches they have."""

    def __init__(self, memory: WorkingMemory, io: Identifier) -> None:
        self._memory = memory
        self._root = self._object(io, memory.symbols.string("input-link"))
        self._round: i64 = 0

    def show(self, data: Mapping[str, Any]) -> None:
        self._round += 1
        self._mirror(self._root, data, 0)

    def _object(self, owner: Identifier, attribute: Symbol) -> InputObject:
        identifier = self._memory.serial(attribute.text()).identifier(1)
        return InputObject(identifier, self._memory.provide(owner, attribute, identifier))

    def _mirror(self, mirror: InputObject, data: Mapping[str, Any], depth: i64) -> None:
        if depth > MAX_DEPTH:
            raise InputError(f"the input nests more than {MAX_DEPTH} deep, or contains itself")
        items: dict[Any, Any] = data if isinstance(data, dict) else dict(data)
        for key, value in items.items():
            attribute = mirror.attributes.get(key)
            if attribute is None:
                attribute = mirror.attributes[key] = InputAttribute(self._constant(key, "key"))
            attribute.seen = self._round
            if value is not attribute.last:
                attribute.last = attribute.name
                self._assign(mirror.identifier, attribute, value, depth)
                if _cannot_change(value):
                    attribute.last = value
        if len(mirror.attributes) > len(items):
            for key, attribute in list(mirror.attributes.items()):
                if attribute.seen != self._round:
                    self._assign(mirror.identifier, attribute, None, depth)
                    del mirror.attributes[key]

    def _assign(
        self, owner: Identifier, attribute: InputAttribute, value: object, depth: i64
    ) -> None:
        memory = self._memory
        if isinstance(value, (str, int, float)) and len(attribute.constants) == 1:
            if not attribute.objects:
                old = attribute.constants[0]
                symbol = self._constant(value, attribute.name.value)
                if symbol is not old.value:
                    memory.remove(old)
                    attribute.constants[0] = memory.provide(owner, attribute.name, symbol)
                return
        objects: list[Mapping[str, Any]] = []
        symbols: dict[Symbol, None] = {}
        for member in _members(value):
            if isinstance(member, (str, int, float)):
                symbols[self._constant(member, attribute.name.value)] = None
            elif isinstance(member, Mapping):
                objects.append(member)
            elif isinstance(member, (list, tuple)):
                hint = "The values of one attribute have no order. Name the rows in a dictionary."
                raise InputError(f"the input {attribute.name.value} is a list of lists", hint=hint)
            elif member is not None:
                symbols[self._constant(member, attribute.name.value)] = None

        before = {preference.value: preference for preference in attribute.constants}
        attribute.constants = [
            before.pop(it) if it in before else memory.provide(owner, attribute.name, it)
            for it in symbols
        ]
        for preference in before.values():
            memory.remove(preference)
        while len(attribute.objects) > len(objects):
            memory.remove(attribute.objects.pop().link)
        for index, member in enumerate(objects):
            if index == len(attribute.objects):
                attribute.objects.append(self._object(owner, attribute.name))
            self._mirror(attribute.objects[index], member, depth + 1)

    def _constant(self, value: object, key: object) -> Symbol:
        symbols = self._memory.symbols
        if isinstance(value, str):
            return symbols.string(value if type(value) is str else "".join(value))
        if isinstance(value, bool):
            return symbols.string("true" if value else "false")
        if type(value) is int and -1_000_000_000 < value < 1_000_000_000:
            return symbols.integer(value)
        if type(value) is float and -LARGEST < value < LARGEST:
            return symbols.constant(value)
        if isinstance(value, Real):
            if not abs(value) < LARGEST:  # type: ignore[operator]
                shown = "too large" if isinstance(value, Integral) else value
                raise InputError(f"the input {key} is {shown}, which rules cannot compute with")
            return symbols.constant(int(value) if isinstance(value, Integral) else float(value))
        raise InputError(f"the input {key} cannot be a {type(value).__name__}", hint=_HINT)


def _cannot_change(value: object) -> bool:
    if not isinstance(value, tuple):
        return isinstance(value, (str, int, float))
    for member in value:
        if not isinstance(member, (str, int, float)):
            return False
    return True


def _members(value: Any) -> list[object]:
    """The values of a multi-valued attribute. A set's are sorted, so that runs repeat."""
    if isinstance(value, (list, tuple)):
        return list(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        value = value.tolist()
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=repr)
    return list(value) if isinstance(value, (list, tuple)) else [value]
