"""Finds conditions that contradict one another, and joins that multiply."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator

from soarlike.check.analysis import Analysis
from soarlike.check.findings import Finding
from soarlike.check.patterns import Field, Link, Scope
from soarlike.language.rules import Constant, Test, Variable

# Two lists are often joined on purpose, so that needs this many combinations to be a finding.
_MANY_PAIRS = 1000


def contradictions(analysis: Analysis) -> Iterator[Finding]:
    for firing in analysis.firings:
        scope = firing.pattern.scope
        for link in scope.links:
            if reason := _impossible(link, scope):
                term = link.attribute.constants[0] if link.attribute.constants else None
                message = f"{firing.name} never matches: {reason}"
                yield firing.finding("never-matches", term, message, "Change or take out one test.")


def _impossible(link: Link, scope: Scope) -> str:
    name = link.attribute.only
    if link.element.acceptable and name not in (None, "operator"):
        return "only an ^operator can be tested with +"
    bounds = [
        (relation, it.value)
        for relation, it in link.value.comparisons
        if not isinstance(it.value, str)
    ]
    for above, low in bounds:
        for below, high in bounds:
            if above in (">", ">=") and below in ("<", "<="):
                if low > high or (low == high and len(above + below) < 4):
                    return f"no number is both {above} {low} and {below} {high}"
    for test in link.element.value:
        if test.relation in ("<>", "<", ">") and Test("=", test.operands) in link.element.value:
            return "a value is compared with itself"
    for negation in scope.negations:
        if len(negation.links) == 1 and not (negation.negations or negation.states):
            other = negation.links[0]
            if name is not None and (other.subject, other.attribute.only) == (link.subject, name):
                if other.element.acceptable == link.element.acceptable:
                    if not other.element.subject_tests and _covers(other, link, scope):
                        return f"it needs ^{name} and also forbids it"
    return ""


def _covers(negated: Link, link: Link, scope: Scope) -> bool:
    """Whether every value that passes a positive test passes a negated one."""
    local = [
        test
        for test in negated.element.value
        if test.relation == "=" and isinstance(it := test.operands[0], Variable)
        if it.name not in scope.variables
    ]
    return all(it in link.element.value or it in local for it in negated.element.value)


def joins(analysis: Analysis) -> Iterator[Finding]:
    # The most values that one rule gives to an attribute of one object.
    sizes: dict[object, int] = {str(k): n for k, n in analysis.program.session.multi_valued.items()}
    for firing in analysis.firings:
        made = Counter(
            (it.subject.name, it.attribute.value)
            for it in firing.pattern.additions
            if isinstance(it.attribute, Constant)
        )
        for (_, name), count in made.items():
            sizes[name] = max(sizes.get(name, 0), count)
    for firing in analysis.firings:
        links = firing.pattern.scope.links
        repeats = Counter((it.subject, it.attribute.only) for it in links)
        lists = [
            it
            for it in links
            if it.attribute.only not in (None, "operator", "superstate")
            and max(sizes.get(it.attribute.only, 0), repeats[it.subject, it.attribute.only]) > 1
            and _is_free(it, links)
        ]
        size = math.prod(sizes.get(it.attribute.only) or 1 for it in lists)
        is_cubic = any(repeats[it.subject, it.attribute.only] > 2 for it in lists) or size >= 100
        if (len(lists) > 2 and is_cubic) or (len(lists) == 2 and size >= _MANY_PAIRS):
            counts = Counter(f"^{it.attribute.only}" for it in lists)
            names = " and ".join(f"{n} values of {it}" if n > 1 else it for it, n in counts.items())
            message = f"{firing.name} matches every combination of {names}: nothing ties them"
            mend = "Join them by a shared variable, narrow them by constants, or split the rule."
            yield firing.finding("join-multiplies", lists[-1].attribute.constants[0], message, mend)


def _is_free(link: Link, links: list[Link]) -> bool:
    """Whether no constant, and no variable from elsewhere, narrows the choice of a value."""
    below, inside = {link.value.variable}, [link]
    for other in links:
        if other is not link and other.subject in below:
            inside.append(other)
            below.add(other.value.variable)
    fields: list[Field] = [it.value for it in inside]
    shared = any(it.value.variable in below for it in links if it not in inside)
    shared |= any(test.relation in ("<", ">") for it in inside for test in it.element.value)
    return not (shared or any(it.constants for it in fields))
