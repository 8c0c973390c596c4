"""Snapshots of working memory: as rows, and as a graph to walk."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from soarlike.errors import did_you_mean
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.input import MAX_DEPTH
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import reachable
from soarlike.views.display import show
from soarlike.views.identifiers import Id
from soarlike.views.layout import lay_out
from soarlike.views.rows import Rows

Value = str | int | float


class Element(NamedTuple):
    """An element of working memory.

    Attributes:
        timetag: Counts up as elements are added. It is 0 for one that has gone.
        id: The identifier that it belongs to.
        attribute: A constant, or an `Id`.
        value: A constant, or an `Id`.
        acceptable: Whether it is a proposal, `^operator O1 +`.
        support: `"i"`, `"o"`, or `None` for input and the architecture's own.
        rule: The rule that made it, if a rule did and a justification has not taken it over.
    """

    timetag: int
    id: Id
    attribute: Value
    value: Value
    acceptable: bool
    support: str | None
    rule: str | None


class _Graph:
    """Identifiers with their elements, which a notebook draws from some roots."""

    def __init__(self, roots: list[Id], graph: Mapping[Id, tuple[Element, ...]]) -> None:
        self._roots = roots
        self._graph = graph

    def _repr_html_(self) -> str:
        return show("memory", lay_out(self._roots, self._graph))

    def _repr_svg_(self) -> str:
        return show("graph", lay_out(self._roots, self._graph), True)


class Node(_Graph, Mapping[Value, Any]):
    """An identifier in a snapshot, as a read-only dictionary of its attributes.

    A value is a constant or another `Node`, and several values of one attribute are a list. A key
    may be a path, as in `state["io.input-link.x"]`. Proposals are under `"operator +"`.
    """

    def __init__(self, name: Id, graph: Mapping[Id, tuple[Element, ...]]) -> None:
        super().__init__([name], graph)
        self._id = name

    @property
    def id(self) -> Id:
        """Its name, such as `S1`."""
        return self._id

    @property
    def elements(self) -> Rows[Element]:
        """Its own elements, oldest first."""
        return Rows(self._graph[self._id])

    def all(self, path: Value) -> list[Any]:
        """Every value at the end of an attribute or a path: always a list, which may be empty."""
        found = [self._follow(it.value) for it in self._graph[self._id] if _key(it) == path]
        if found or not isinstance(path, str) or "." not in path:
            return found
        first, _, rest = path.partition(".")
        return [it for node in self.all(first) if isinstance(node, Node) for it in node.all(rest)]

    def to_dict(self, depth: int = MAX_DEPTH) -> dict[Value, Any]:
        """Plain nested data. An identifier that comes up again, or is too deep, is its `Id`."""
        data: dict[Value, Any] = {}
        seen, waiting = {self._id}, [(self._id, data, 1)]
        for name, own, level in waiting:
            grouped: dict[Value, list[Any]] = {}
            for element in self._graph[name]:
                value: Any = element.value
                if isinstance(value, Id) and value not in seen and level < depth:
                    seen.add(value)
                    waiting.append((value, {}, level + 1))
                    value = waiting[-1][1]
                grouped.setdefault(_key(element), []).append(value)
            own.update({key: _one_or_all(values) for key, values in grouped.items()})
        return data

    def _follow(self, value: Value) -> Value | Node:
        return Node(value, self._graph) if isinstance(value, Id) else value

    def __getitem__(self, path: Value) -> Any:
        if found := self.all(path):
            return _one_or_all(found)
        hint = did_you_mean(str(path), map(str, self))
        raise KeyError(f"{self._id} has no ^{path}. {hint}".strip())

    def __iter__(self) -> Iterator[Value]:
        return iter(dict.fromkeys(map(_key, self._graph[self._id])))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __eq__(self, other: object) -> bool:
        # Mapping's own comparison would never leave a cycle.
        if isinstance(other, Node):
            return self._id == other._id and self.elements == other.elements
        return self.to_dict() == other

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        return f"Node({self._id}, {self.to_dict(1)})"


class Memory(_Graph):
    """Working memory at one moment. `memory["I2"]` is the `Node` of that identifier."""

    @property
    def elements(self) -> Rows[Element]:
        """Every element, oldest first."""
        return Rows(sorted(it for own in self._graph.values() for it in own))

    @property
    def states(self) -> list[Node]:
        """The states, from the top down."""
        return [self[name] for name in self._roots]

    @property
    def top(self) -> Node:
        """The top state."""
        return self[self._roots[0]]

    @property
    def input_link(self) -> Node:
        """The top state's `^io.input-link`."""
        return self._link("io.input-link")

    @property
    def output_link(self) -> Node:
        """The top state's `^io.output-link`."""
        return self._link("io.output-link")

    def _link(self, path: str) -> Node:
        node: Node = self.top.all(path)[0]  # the architecture's is the oldest
        return node

    def __getitem__(self, name: str) -> Node:
        if name not in self:
            raise KeyError(f"there is no identifier {name} in working memory")
        return Node(Id(name.upper()), self._graph)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name.upper() in self._graph

    def __iter__(self) -> Iterator[Id]:
        return iter(self._graph)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Memory) and self._graph == other._graph

    def __repr__(self) -> str:
        count = sum(map(len, self._graph.values()))
        return f"<Memory of {count} elements, with the states {', '.join(self._roots)}>"


def read_memory(kernel: Kernel) -> Memory:
    states = [goal.state for goal in kernel.stack.goals()]
    return Memory([Id(it.text()) for it in states], _read_graph(states))


def read_node(identifier: Identifier) -> Node:
    return Node(Id(identifier.text()), _read_graph([identifier]))


def read_element(wme: Wme) -> Element:
    source, support, rule = wme.source, None, None
    if source is not None and not source.architectural:
        support = "o" if source.o_supported else "i"
        if source.instantiation is not None and source.instantiation.production is not None:
            rule = source.instantiation.production.name
    triple = Id(wme.identifier.text()), plain(wme.attribute), plain(wme.value)
    return Element(wme.timetag, *triple, wme.slot.holds_proposals, support, rule)


def plain(symbol: Symbol) -> Value:
    return Id(symbol.text()) if isinstance(symbol, Identifier) else symbol.value


def _read_graph(starts: list[Identifier]) -> dict[Id, tuple[Element, ...]]:
    return {
        Id(it.text()): tuple(sorted(map(read_element, it.elements()))) for it in reachable(starts)
    }


def _key(element: Element) -> Value:
    return f"{element.attribute} +" if element.acceptable else element.attribute


def _one_or_all(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values
