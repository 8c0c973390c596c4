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
from soarlike.memory.symbols import SMALL, Symbol
from soarlike.memory.working import WorkingMemory
from soarlike.settings import Count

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
        # The very key that it was last found by, and the attribute that came next.
        self.key: object = name
        self.following: InputAttribute | None = None
        # The very object that it last had, if that cannot change. Otherwise its name.
        self.last: object = name


@final
class InputObject:
    def __init__(self, identifier: Identifier, link: Preference) -> None:
        self.identifier: Final = identifier
        self.link: Final = link
        self.attributes: dict[object, InputAttribute] = {}
        self.first: InputAttribute | None = None


@final
class Input:
    """Only what differs from the last data is changed, so rules keep the matches they have."""

    def __init__(
        self, memory: WorkingMemory, io: Identifier, most: Count, former: Input | None = None
    ) -> None:
        self._memory: Final = memory
        self._most: Final = most
        self._root = self._object(io, memory.symbols.string("input-link"))
        self._round: i64 = 0
        # What was shown before the agent was initialized, which partial data goes on from.
        self._before: dict[Any, Any] | None = None
        if former is not None:
            self._before = former._before or _data(former._root)

    def show(self, data: Mapping[str, Any], is_partial: bool) -> None:
        """In partial data, a key that is left out keeps its value."""
        self._round += 1
        if self._before is not None:
            before, self._before = self._before, None
            if is_partial:
                self._mirror(self._root, before, 0, False)
        self._mirror(self._root, data, 0, is_partial)

    def _object(self, owner: Identifier, attribute: Symbol) -> InputObject:
        identifier = self._memory.serial(attribute.text()).identifier(1)
        return InputObject(identifier, self._memory.provide(owner, attribute, identifier))

    def _mirror(
        self, mirror: InputObject, data: Mapping[str, Any], depth: i64, is_partial: bool
    ) -> None:
        if depth > MAX_DEPTH:
            raise InputError(f"the input nests more than {MAX_DEPTH} deep, or contains itself")
        items: dict[Any, Any] = data if isinstance(data, dict) else dict(data)
        previous: InputAttribute | None = None
        for key, value in items.items():
            # Keys mostly come in the order that they did before, which spares looking them up.
            attribute = mirror.first if previous is None else previous.following
            if attribute is None or attribute.key is not key:
                attribute = self._attribute(mirror, key, previous)
            previous = attribute
            attribute.seen = self._round
            if value is not attribute.last:
                self._assign(mirror.identifier, attribute, value, depth, is_partial)
        if len(mirror.attributes) > len(items) and not is_partial:
            for key, attribute in list(mirror.attributes.items()):
                if attribute.seen != self._round:
                    self._assign_members(mirror.identifier, attribute, None, depth)
                    del mirror.attributes[key]
                    attribute.key, attribute.following = attribute.name, None

    def _attribute(
        self, mirror: InputObject, key: object, previous: InputAttribute | None
    ) -> InputAttribute:
        attribute = mirror.attributes.get(key)
        if attribute is None:
            attribute = mirror.attributes[key] = InputAttribute(self._constant(key, "key"))
        attribute.key = key
        if previous is None:
            mirror.first = attribute
        else:
            previous.following = attribute
        return attribute

    def _assign(
        self, owner: Identifier, attribute: InputAttribute, value: Any, depth: i64, is_partial: bool
    ) -> None:
        if attribute.last is not attribute.name:
            attribute.last = attribute.name
        if len(attribute.objects) == 1 and not attribute.constants and _is_mapping(value):
            self._mirror(attribute.objects[0], value, depth + 1, is_partial)
        elif _is_scalar(value) and len(attribute.constants) == 1 and not attribute.objects:
            symbol = self._constant(value, attribute.name.value)
            if symbol is not attribute.constants[0].value:
                self._memory.remove(attribute.constants[0])
                attribute.constants[0] = self._memory.provide(owner, attribute.name, symbol)
            attribute.last = value
        else:
            self._assign_members(owner, attribute, value, depth)

    def _assign_members(
        self, owner: Identifier, attribute: InputAttribute, value: object, depth: i64
    ) -> None:
        objects: list[Any] = []
        symbols: list[Symbol] = []
        can_change = not (isinstance(value, tuple) or _is_scalar(value))
        members = _members(value)
        growth: i64 = len(members) - len(attribute.constants) - len(attribute.objects)
        if self._memory.size + growth > self._most.value and growth > 0 and value is not None:
            raise InputError(
                f"the input {attribute.name.value} takes working memory past"
                f" {self._most.value:,} elements",
                hint=f"`soar {self._most.name} N` raises the limit.",
            )
        for member in members:
            if _is_scalar(member):
                symbols.append(self._constant(member, attribute.name.value))
                continue
            can_change = True
            if _is_mapping(member):
                objects.append(member)
            elif isinstance(member, (list, tuple)):
                hint = "The values of one attribute have no order. Name the rows in a dictionary."
                raise InputError(f"the input {attribute.name.value} is a list of lists", hint=hint)
            elif member is not None:
                symbols.append(self._constant(member, attribute.name.value))
        self._assign_constants(owner, attribute, symbols)
        while len(attribute.objects) > len(objects):
            self._memory.remove(attribute.objects.pop().link)
        for index, member in enumerate(objects):
            if index == len(attribute.objects):
                attribute.objects.append(self._object(owner, attribute.name))
            self._mirror(attribute.objects[index], member, depth + 1, False)
        if not can_change:
            attribute.last = value

    def _assign_constants(
        self, owner: Identifier, attribute: InputAttribute, symbols: list[Symbol]
    ) -> None:
        memory, before = self._memory, attribute.constants
        had, wanted = memory.new_mark(), memory.new_mark()
        for preference in before:
            preference.value.mark = had
        attribute.constants = []
        for symbol in symbols:
            if symbol.mark < had:
                attribute.constants.append(memory.provide(owner, attribute.name, symbol))
            symbol.mark = wanted
        for preference in before:
            if preference.value.mark == wanted:
                attribute.constants.append(preference)
            else:
                memory.remove(preference)

    def _constant(self, value: object, key: object) -> Symbol:
        symbols = self._memory.symbols
        if isinstance(value, str):
            return symbols.string(value if type(value) is str else "".join(value))
        if isinstance(value, bool):
            return symbols.string("true" if value else "false")
        if type(value) is int and -SMALL < value < SMALL:
            return symbols.integer(value)
        if type(value) is float and -LARGEST < value < LARGEST:
            return symbols.constant(value)
        if isinstance(value, Real):
            if not abs(value) < LARGEST:  # type: ignore[operator]
                shown = "too large" if isinstance(value, Integral) else value
                raise InputError(f"the input {key} is {shown}, which rules cannot compute with")
            return symbols.constant(int(value) if isinstance(value, Integral) else float(value))
        raise InputError(f"the input {key} cannot be a {type(value).__name__}", hint=_HINT)


def _data(mirror: InputObject) -> dict[Any, Any]:
    return {
        key: [*[it.value.value for it in shown.constants], *[_data(it) for it in shown.objects]]
        for key, shown in mirror.attributes.items()
    }


def _is_scalar(value: object) -> bool:
    return isinstance(value, (int, str, float))


def _is_mapping(value: object) -> bool:
    return isinstance(value, dict) or (not isinstance(value, list) and isinstance(value, Mapping))


def _members(value: Any) -> list[object]:
    """The values of a multi-valued attribute. A set's are sorted, so that runs repeat."""
    if isinstance(value, (list, tuple)):
        return list(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        value = value.tolist()
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=repr)
    return list(value) if isinstance(value, (list, tuple)) else [value]
