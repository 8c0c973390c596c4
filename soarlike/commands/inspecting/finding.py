"""Finds rules by a pattern of conditions or actions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from soarlike.commands.arguments import Arguments
from soarlike.commands.notation import kind_of
from soarlike.commands.session import Session
from soarlike.errors import CommandError, Place, RuleError, Source
from soarlike.language.lexer import VARIABLE, tokenize
from soarlike.language.rules import (
    Condition,
    Constant,
    Element,
    Expression,
    Make,
    Negation,
    Rule,
    Test,
    Variable,
)

_OPTIONS = {
    "--chunks": "-c",
    "--lhs": "-l",
    "--nochunks": "-n",
    "--rhs": "-r",
    "--show-bindings": "-s",
}
_ANY = Constant("*")

_Bindings = dict[Variable, Variable]
# Which field it is about, a relation or a kind of preference, and what stands after that.
_Claim = tuple[str, str, tuple[Expression, ...]]


class _Part(NamedTuple):
    """A condition or an action. A pattern's part fits if each of its claims is among another's."""

    kind: str
    claims: list[_Claim]


def find(session: Session, arguments: Arguments) -> None:
    """production find [--rhs] PATTERN: Name the rules that have these conditions, or actions.

    The variables may have other names, and * fits any attribute or value. --show-bindings adds
    the rule's names for them, and --chunks and --nochunks narrow the search.
    """
    options, words = arguments.sort(_OPTIONS)
    first = words[0] if words else arguments.take("a pattern, such as (<s> ^name *)")
    text = " ".join(word.text for word in words)
    sides = [it == "--rhs" for it in ("--lhs", "--rhs") if it in options] or [False]
    patterns = {side: _parts(_read(session, text, side, first.place), side) for side in sides}
    lines = []
    for rule in session.kernel.rules.by_name.values():
        if ("--nochunks" if kind_of(rule.plan.shape) == "chunks" else "--chunks") in options:
            continue
        searches = (_fit(patterns[side], _parts(rule.rule(), side), {}) for side in sides)
        bindings = next((it for search in searches for it in search), None)
        if bindings is not None:
            shown = bindings.items() if "--show-bindings" in options else ()
            lines.append(rule.name + "".join(f" ({a.name} -> {b.name})" for a, b in shown))
    session.console.lines(lines or ["No matches."])


def _read(session: Session, text: str, is_actions: bool, place: Place) -> Rule:
    """Read a pattern as one side of a rule, in which every variable is bound beforehand."""
    try:
        tokens = tokenize(Source("<pattern>", text), 0, len(text))
        names = dict.fromkeys(token.text for token in tokens if token.kind == VARIABLE)
        binder = f"(state <*> {' '.join(f'^* {name}' for name in names) or '^*'})"
        whole = f"pattern {binder} --> {text}" if is_actions else f"pattern {binder} {text} -->"
        source = Source("<pattern>", whole)
        found = session.kernel.rules.reader.read(tokenize(source, 0, len(whole)), place)
    except RuleError as error:
        raise CommandError(f"in the pattern, {error.message}", place, error.hint) from None
    rule = found.shape.fill(found.constants)
    own = [it for it in rule.conditions if getattr(it, "subject", None) != Variable("<*>")]
    return Rule(tuple(own), rule.actions)


def _parts(rule: Rule, of_actions: bool) -> list[_Part]:
    if not of_actions:
        return list(_conditions(rule.conditions, "+"))
    return [
        _Part(
            it.mark + "2" * (it.referent is not None),
            [
                (str(field), "=", (term,))
                for field, term in enumerate((it.subject, *it.expressions))
            ],
        )
        for it in rule.actions
        if isinstance(it, Make)
    ]


def _conditions(conditions: Sequence[Condition], sign: str) -> Iterator[_Part]:
    for it in conditions:
        if isinstance(it, Negation):
            yield from _conditions(it.conditions, "-")
        elif isinstance(it, Element):
            subject = (Test("=", (it.subject,)), *it.subject_tests)
            fields = {"subject": subject, "attribute": it.attribute, "value": it.value}
            claims: list[_Claim] = [
                (field, test.relation, test.operands)
                for field, tests in fields.items()
                for test in tests
            ]
            yield _Part(sign + "+" * it.acceptable, claims)
        else:
            yield _Part("state", [("subject", "=", (it.subject,))])


def _fit(pattern: list[_Part], parts: list[_Part], bindings: _Bindings) -> Iterator[_Bindings]:
    if not pattern:
        yield bindings
        return
    wanted = [claim for claim in pattern[0].claims if claim[1:] != ("=", (_ANY,))]
    for part in parts:
        if part.kind == pattern[0].kind:
            for more in _agree(wanted, part.claims, bindings):
                yield from _fit(pattern[1:], parts, more)


def _agree(wanted: list[_Claim], claims: list[_Claim], bindings: _Bindings) -> Iterator[_Bindings]:
    if not wanted:
        yield bindings
        return
    for claim in claims:
        if claim[:2] == wanted[0][:2] and len(claim[2]) == len(wanted[0][2]):
            more = dict(bindings)
            if all(_unify(a, b, more) for a, b in zip(wanted[0][2], claim[2], strict=True)):
                yield from _agree(wanted[1:], claims, more)


def _unify(wanted: Expression, found: Expression, bindings: _Bindings) -> bool:
    if isinstance(wanted, Variable):
        return isinstance(found, Variable) and bindings.setdefault(wanted, found) == found
    return wanted in (_ANY, found)
