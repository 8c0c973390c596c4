"""Printed rules, reduced to a form that no renaming or reordering changes."""

import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Collection
from functools import lru_cache

Fact = tuple[str, ...]

_TOKEN = re.compile(r'\|(?:\\.|[^|\\])*\||"(?:\\.|[^"\\])*"|[(){}^]|[^\s(){}^|]+', re.S)
_NEEDLESS_BARS = re.compile(r"^\|(?![A-Za-z]\d+\|)([A-Za-z][\w*/-]*)\|$")
_VARIABLE = re.compile(r"<[^<>=][^<>]*>")
_RELATIONS = {"<>", "<", ">", "<=", ">=", "<=>", "@", "!@"}
_PREFERENCES = {"+", "-", "!", "~", ">", "<", "="}


def digest(value: object, length: int = 10) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:length]


def _tokens(text: str) -> list[str]:
    """Split printed text, dropping the bars of any word that reads the same without them."""
    return [_NEEDLESS_BARS.sub(r"\1", token) for token in _TOKEN.findall(text)]


def refine(facts: Collection[Fact], nodes: Collection[str]) -> dict[str, str]:
    """Colour refinement: nodes end with one colour only if the facts cannot tell them apart."""
    colours = dict.fromkeys(nodes, "")
    while True:
        seen: dict[str, list[tuple[int, Fact]]] = defaultdict(list)
        for fact in facts:
            coloured = tuple(colours.get(term, term) for term in fact)
            for position, term in enumerate(fact):
                if term in colours:
                    seen[term].append((position, coloured))
        finer = {node: digest((colour, sorted(seen[node]))) for node, colour in colours.items()}
        if len(set(finer.values())) == len(set(colours.values())):
            return finer
        colours = finer


def rules_in(text):
    return sorted(map(_reduced, re.split(r"^\s*sp\s*\{", text, flags=re.M)[1:]))


@lru_cache(maxsize=1000)
def _reduced(source):
    facts = _Rule(source).facts
    colours = refine(facts, {term for fact in facts for term in fact if _VARIABLE.fullmatch(term)})
    names = {it: f"<{sorted(set(colours.values())).index(colours[it])}>" for it in colours}
    return "; ".join(sorted(" ".join(names.get(term, term) for term in fact) for fact in facts))


class _Rule:
    """A rule as Soar prints it (no dot paths), read into a set of facts.

    A fact starts with its scope: "if", "then", or a variable that stands for one negation.
    A constraint is a fact about its variable, whichever condition it was written in.
    """

    def __init__(self, source: str) -> None:
        self.facts: set[Fact] = set()
        self._tokens = deque(_tokens(source)[1:])
        self._count = 0
        while self._tokens[0][0] in ':"':  # flags and documentation
            self._tokens.popleft()
        while not self._skip("-->"):
            self._condition("if")
        while self._skip("("):
            self._action()

    def _skip(self, token: str) -> bool:
        return self._tokens[0] == token and bool(self._tokens.popleft())

    def _fresh(self) -> str:
        self._count += 1
        return f"<#{self._count}>"

    def _negate(self, scope: str) -> str:
        if not self._skip("-"):
            return scope
        inner = self._fresh()
        self.facts.add((scope, "not", inner))
        return inner

    def _condition(self, scope: str) -> None:
        scope = self._negate(scope)
        if self._skip("{"):
            while not self._skip("}"):
                self._condition(scope)
            return
        self._tokens.popleft()
        is_state = self._skip("state")
        owner = self._test(scope)
        if is_state:
            self.facts.add((scope, "state", owner))
        while not self._skip(")"):
            inner = self._negate(scope)
            self._tokens.popleft()
            attribute = self._test(inner)
            value = self._fresh() if self._tokens[0] in ("^", "-", ")", "+") else self._test(inner)
            self.facts.add((inner, owner, "^", attribute, value, *"+" * self._skip("+")))

    def _test(self, scope: str) -> str:
        """Read a test, note its constraints and return the term that it binds."""
        braced = self._skip("{")
        term, constraints = "", []
        while not (self._skip("}") if braced else term or constraints):
            token = self._tokens.popleft()
            if token == "<<":
                constraints.append(("in", *sorted(iter(self._tokens.popleft, ">>"))))
            elif token in _RELATIONS:
                constraints.append((token, self._tokens.popleft()))
            elif token in ("@+", "@-") or term:
                constraints.append(("is", token))
            else:
                term = token
        term = term or self._fresh()
        for relation, *others in constraints:
            if relation in (">", ">="):
                self.facts.add((scope, *others, relation.replace(">", "<"), term))
                continue
            self.facts.add((scope, term, relation, *others))
            if relation in ("<>", "<=>"):
                self.facts.add((scope, *others, relation, term))
        return term

    def _value(self) -> Fact:
        value = [self._tokens.popleft()]
        while value.count("(") > value.count(")"):
            value.append(self._tokens.popleft())
        return tuple(value)

    def _action(self) -> None:
        if self._tokens[1] != "^":
            self._tokens.appendleft("(")
            self.facts.add(("then", *self._value()))
            return
        owner = self._tokens.popleft()
        while self._skip("^"):
            made = ("then", owner, "^", *self._value(), *self._value())
            if self._tokens[0] not in _PREFERENCES:
                self.facts.add((*made, "+"))
            while self._tokens[0] in _PREFERENCES:
                preference = self._tokens.popleft()
                unary = self._tokens[0] in _PREFERENCES | {"^", ")"}
                self.facts.add((*made, preference, *(() if unary else self._value())))
        self._tokens.popleft()
