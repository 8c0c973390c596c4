"""Reads what domains, problems and hierarchies have in common, and checks every name in it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from lark import Token

from soarlike.errors import PddlError, Place, Source, did_you_mean
from soarlike.planning.model import EQUALS, OBJECT, Atom, Domain, Literal, Parameter, is_variable
from soarlike.planning.reading.syntax import Node, label, parts, place_of, unsupported

MAX_VARIABLES = 100
LARGEST = 10**12

_FEATURES = {
    "or": "disjunctive conditions",
    "imply": "disjunctive conditions",
    "exists": "existential conditions, except in a goal",
    "forall": "universal quantifiers",
    "when": "conditional effects",
    "oneof": "non-deterministic effects",
    "num_effect": "numeric fluents",
    **dict.fromkeys(("<", "<=", "=", ">=", ">"), "numeric conditions"),
}
_WRAPPERS = (
    "emptyor_pregd",
    "emptyor_effect",
    "gd",
    "effect",
    "c_effect",
    "p_effect",
    "cond_effect",
)
_ATOMS = ("atomic_formula_term", "atomic_formula_name")
_PAIR = (Parameter("?a", (OBJECT,)), Parameter("?b", (OBJECT,)))


class Reader:
    """One file, with the words that it may use. Without `objects`, it may name any."""

    def __init__(self, source: Source, domain: Domain, objects: Collection[str] | None) -> None:
        self.source = source
        self.domain = domain
        self.objects = objects

    def place(self, node: Node) -> Place:
        return place_of(self.source, node)

    def error(self, node: Node, message: str, hint: str = "") -> PddlError:
        return PddlError(message, self.place(node), hint)

    def unknown(self, node: Node, what: str, known: Collection[str]) -> PddlError:
        name = label(node)
        return self.error(node, f"no {what} is called {name}", did_you_mean(name, known))

    def refusal(self, node: Node) -> PddlError:
        """For a condition or effect that is more than a conjunction of literals."""
        head = node if label(node) in _FEATURES else parts(node)[0]
        if label(head) == ":goal":
            return self.error(node, ":goal can be a condition only in a hierarchy, and unnegated")
        feature = _FEATURES.get(label(head), "negations of more than an atom")
        return unsupported(feature, self.place(head))

    def for_domain(self, section: Node) -> None:
        name = parts(section)[1]
        if label(name) != self.domain.name:
            raise self.error(name, f"this is for the domain {name}, not {self.domain.name}")

    def typed_list(self, node: Node, checks_types: bool = True) -> list[Parameter]:
        typed: list[Parameter] = []
        waiting: list[str] = []
        for it in parts(node):
            if not isinstance(it, Token):
                kinds = parts(it)[len(parts(it)) > 1 :]  # less the word `either`
                for kind in kinds:
                    if checks_types and label(kind) not in self.domain.supertypes:
                        raise self.unknown(kind, "type", self.domain.supertypes)
                typed += [Parameter(name, tuple(map(label, kinds))) for name in waiting]
                waiting = []
            elif it != "-":
                waiting.append(label(it))
        return typed + [Parameter(name, (OBJECT,)) for name in waiting]

    def parameters(self, node: Node, outer: Sequence[Parameter] = ()) -> tuple[Parameter, ...]:
        """A list of variables, which must differ from one another and from the outer ones."""
        own = self.typed_list(node)
        names = [it.name for it in outer]
        for it in parts(node):
            if is_variable(label(it)):
                if it in names:
                    raise self.error(it, f"{it} is declared twice", "Give one another name.")
                names.append(label(it))
                if len(names) > MAX_VARIABLES:
                    raise self.error(it, f"there are more than {MAX_VARIABLES} variables here")
        return tuple(own)

    def fields(self, nodes: Sequence[Node], allowed: Sequence[str]) -> dict[str, Node]:
        found: dict[str, Node] = {}
        for keyword, value in map(parts, nodes):
            if label(keyword) in found:
                raise self.error(keyword, f"{keyword} is given twice")
            if label(keyword) not in allowed:
                hint = f"It takes {', '.join(allowed)}."
                raise self.error(keyword, f"{keyword} cannot stand here", hint)
            found[label(keyword)] = value
        return found

    def declared(
        self, fields: Mapping[str, Node], outer: Sequence[Parameter] = ()
    ) -> tuple[Parameter, ...]:
        node = fields.get(":parameters")
        return () if node is None else self.parameters(parts(node)[0], outer)

    def call(
        self,
        node: Node,
        scope: Sequence[Parameter],
        what: str,
        signatures: Mapping[str, Sequence[Parameter]],
    ) -> Atom:
        """A predicate, function or action with its arguments."""
        name, *terms = parts(node)
        is_equality = name == EQUALS and what == "predicate"
        signature = _PAIR if is_equality else signatures.get(label(name))
        if signature is None:
            raise self.unknown(name, what, signatures)
        if len(terms) != len(signature):
            count = f"{len(signature)} argument{'s' * (len(signature) != 1)}"
            raise self.error(node, f"{name} takes {count}, not {len(terms)}")
        return label(name), *[self._term(it, scope) for it in terms]

    def atom(self, node: Node, scope: Sequence[Parameter]) -> Atom:
        return self.call(node, scope, "predicate", self.domain.predicates)

    def _term(self, node: Node, scope: Sequence[Parameter]) -> str:
        term = label(node)
        if not isinstance(node, Token):
            raise self.error(node, "an argument is an object or a variable")
        if is_variable(term):
            if all(it.name != term for it in scope):
                raise self.unknown(node, "parameter", [it.name for it in scope])
        elif self.objects is None:
            self.domain.awaited.setdefault(term, self.place(node))
        elif term not in self.objects:
            raise self.unknown(node, "object", self.objects)
        return term

    def literal(self, node: Node, scope: Sequence[Parameter], is_effect: bool = False) -> Literal:
        holds = True
        while label(node) not in _ATOMS:
            if head_of(node) != "not":
                raise self.refusal(node)
            node, holds = _unwrapped(parts(node)[1]), not holds
        atom = self.atom(node, scope)
        if is_effect and atom[0] == EQUALS:
            raise self.error(node, "an effect cannot change equality")
        return Literal(atom, holds)

    def number(self, node: Node) -> int:
        whole, _, fraction = label(node).partition(".")
        if fraction.strip("0"):
            error = unsupported("numbers that are not whole", self.place(node))
            error.hint = "Multiply all the costs by the same number."
            raise error
        if len(whole) > len(str(LARGEST)) + 1 or abs(int(whole)) > LARGEST:
            raise self.error(node, f"a number may be at most {LARGEST:,}")
        return int(whole)


def conjuncts(node: Node | None) -> Iterator[Node]:
    """The parts of a condition or effect, however its `and`s are nested."""
    if node is not None and parts(node := _unwrapped(node)):
        if head_of(node) == "and":
            for it in parts(node)[1:]:
                yield from conjuncts(it)
        else:
            yield node


def head_of(node: Node) -> str:
    """The keyword that a compound condition or effect begins with."""
    return label(parts(node)[0]) if label(node) in _WRAPPERS and parts(node) else ""


def _unwrapped(node: Node) -> Node:
    while label(node) in _WRAPPERS and len(inner := parts(node)) == 1:
        if isinstance(inner[0], Token):
            break
        node = inner[0]
    return node


def sections(tree: Node, kind: str) -> list[Node]:
    return [it for it in parts(tree) if not isinstance(it, Token) and label(it) == kind]
