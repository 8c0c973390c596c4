"""Finds attributes and values that rules test or remove, and that nothing makes."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from soarlike.check.analysis import Analysis
from soarlike.check.findings import Finding
from soarlike.check.inference import Firing
from soarlike.check.matching import Gap, compared
from soarlike.check.patterns import Link
from soarlike.check.spelling import mistaken_for, nearest
from soarlike.check.symbols import ANYWHERE, EVERYTHING, INPUT_LINK, OPEN
from soarlike.language.lexer import spell
from soarlike.language.rules import Constant, Expression

_MOST_LISTED = 8
# Slips of punctuation that make a legal constant, each with its mend.
_MISWRITTEN = {
    r"==": "To test for a value, write it with no sign before it.",
    r"=([<>])": r"Did you mean \1=?",
    r"([<>]=?|<>)(-?[\d.]+|<[\w-]+>)": r"A comparison needs a space: \1 \2.",
    r"<([\w-]+)|([\w-]+)>": r"A variable has both brackets: <\1\2>.",
    r"not": "To test for absence, write a minus sign, as in -^done.",
    r"and": "Tests need nothing between them. For two of one value, write {> 0 < 5}.",
    r"or": "To allow several values, write them as in << red green >>.",
}


def never_made(analysis: Analysis) -> Iterator[Finding]:
    for firing in analysis.firings:
        gaps = firing.gaps
        for gap in gaps:
            yield from _explain(analysis, firing, gap, f"so {firing.name} never matches", True)
        if firing.circle and not gaps and not firing.is_library:
            yield _circle(firing, *firing.circle)
        for _, _, inner in firing.negated:
            gaps = [*gaps, *inner]
            for gap in inner:
                yield from _explain(analysis, firing, gap, "so this negation tests nothing", False)
        failed = [gap.link for gap in gaps]
        for link, bound in firing.tests:
            if link not in failed and bound[link.subject]:
                yield from _idle_constants(analysis, firing, link, bound[link.subject])
        yield from _removals(analysis, firing)


def _explain(
    analysis: Analysis, firing: Firing, gap: Gap, effect: str, is_needed: bool
) -> Iterator[Finding]:
    graph, link = analysis.graph, gap.link
    values = graph.follow(gap.reached, link.attribute.allowed, EVERYTHING)[2]
    if not values and link.attribute.constants:
        term = link.attribute.constants[0]
        yield from _no_attribute(analysis, firing, gap.reached, term, effect)
    elif not analysis.symbols.meet(values, link.value.allowed) and link.value.constants:
        term = link.value.constants[0]
        beside = analysis.symbols.words(graph.attributes_on(gap.reached))
        yield from _no_value(analysis, firing, _named(link), values, term, effect, beside)
    elif is_needed and not (firing.is_library or _is_spare(analysis, firing)):
        yield _apart(analysis, firing, gap, values)


def _is_spare(analysis: Analysis, firing: Firing) -> bool:
    """Whether other rules of the same gp match. Not every combination in a table has to."""
    place = firing.written and firing.written.place
    return any(it.matches and it.written and it.written.place == place for it in analysis.firings)


def _no_attribute(
    analysis: Analysis, firing: Firing, subjects: int, term: Constant, effect: str
) -> Iterator[Finding]:
    graph, word = analysis.graph, str(term.value)
    known = analysis.symbols.words(graph.attributes_on(subjects))
    near = nearest(word, known)
    if firing.is_library and not _is_slip(analysis, word, known):
        return
    holders = graph.follow(EVERYTHING, analysis.symbols.constant(term.value), EVERYTHING)[0]
    # These may have any attribute, so they are no lead.
    holders &= ~(OPEN | analysis.symbols.named("result") | INPUT_LINK * (analysis.world is None))
    if near:
        analysis.explained |= {word, near}
        is_negation = word == f"-{near}"
        mend = f"Did you mean -^{spell(near)}?" if is_negation else _either(analysis, near, "^")
    elif holders and (path := _path_to(analysis, holders)) is not None:
        mend = f"From a state, it is at ^{'.'.join([*path, spell(term.value)])}."
    else:
        mend = "Add a rule that makes it, or take this out."
    where = " here" if holders else ""
    message = f"nothing creates ^{spell(term.value)}{where}, {effect}"
    yield firing.finding("never-made", term, message, mend)


def _no_value(
    analysis: Analysis,
    firing: Firing,
    attribute: str,
    values: int,
    term: Constant,
    effect: str,
    beside: Collection[str] = (),
) -> Iterator[Finding]:
    """`beside` are the attributes of the same object, since a forgotten ^ makes one a value."""
    word, known = str(term.value), analysis.symbols.values(values)
    words = analysis.symbols.words(values)
    if firing.is_library and not _is_slip(analysis, word, words):
        return
    alike = [it for it in known if it == term.value or str(it) == word]
    near = nearest(word, words) if isinstance(term.value, str) else None
    if alike:
        mend = f"Did you mean {spell(alike[0])}? Constants of different types are never equal."
    elif miswritten := _miswritten(word):
        mend = miswritten
    elif near:
        analysis.explained |= {word, near}
        mend = _either(analysis, near, "")
    elif 0 < len(known) <= _MOST_LISTED:
        mend = f"Test one that it can have: {', '.join(map(spell, known))}. Or make this one."
    else:
        mend = "Add a rule that makes it, or take this out."
    if word in beside:
        mend = f"Did you mean the attribute ^{spell(word)}? {mend}"
    message = f"nothing creates {attribute} {spell(term.value)} here, {effect}"
    yield firing.finding("never-made", term, message, mend)


def _miswritten(word: str) -> str | None:
    for pattern, mend in _MISWRITTEN.items():
        if found := re.fullmatch(pattern, word):
            return found.expand(mend)
    return None


def _either(analysis: Analysis, near: str, mark: str) -> str:
    """A word that is written only once is as likely to be the misspelt one."""
    mend = f"Did you mean {mark}{spell(near)}?"
    if analysis.words[near] == 1:
        maker = next(it for it in analysis.firings if near in it.pattern.words)
        if any(Constant(near) in it.expressions for it in maker.pattern.additions):
            mend += f" Or is it misspelt in {maker.name}?"
    return mend


def _is_slip(analysis: Analysis, word: str, known: list[str]) -> bool:
    """Whether a word is written only here, and is very like one that would have done."""
    return analysis.words[word] <= 1 and mistaken_for(word, known) is not None


def _apart(analysis: Analysis, firing: Firing, gap: Gap, values: int) -> Finding:
    link = gap.link
    subject, what = link.element.subject.name, _named(link)
    subject = "its object" if "*" in subject else subject
    mend = "Check that this test is on the right object, and agrees with the others."
    if not gap.reached & analysis.symbols.identifiers:
        reason = f"{subject} is always a constant, which has no attributes"
    elif values and not compared(analysis.symbols, link.value, values):
        reason = f"no value of {what} passes this comparison"
        known = analysis.symbols.values(values)[:_MOST_LISTED]
        mend = f"Compare it with what it can be, such as {', '.join(map(spell, known))}."
    else:
        what += "" if link.value.only is None else f" {spell(link.value.only)}"
        reason = f"nothing has this {what} and passes the rule's other tests as well"
    return firing.finding(
        "never-matches", _term(link), f"{firing.name} never matches: {reason}", mend
    )


def _circle(firing: Firing, gap: Gap, supplier: Firing) -> Finding:
    link = gap.link
    what = _named(link) + ("" if link.value.only is None else f" {spell(link.value.only)}")
    maker = (
        "this rule itself" if supplier is firing else f"{supplier.name}, which cannot fire first"
    )
    message = f"{firing.name} never matches: it waits for {what}, made by {maker}"
    return firing.finding(
        "never-matches", _term(link), message, f"Make the first {what} elsewhere."
    )


def _idle_constants(
    analysis: Analysis, firing: Firing, link: Link, subjects: int
) -> Iterator[Finding]:
    """Misspellings in << >> and after <>, which leave a rule able to match."""
    graph, symbols = analysis.graph, analysis.symbols
    for field in (link.attribute, link.value):
        terms = [it for relation, it in field.comparisons if relation == "<>"]
        terms += field.constants if len(field.constants) > 1 else []
        for term in [it for it in terms if isinstance(it.value, str)]:
            is_value = field is link.value
            if is_value:
                possible = graph.follow(EVERYTHING, link.attribute.allowed, EVERYTHING)[2]
                here = graph.follow(subjects, link.attribute.allowed, EVERYTHING)[2]
            else:
                possible, here = graph.attributes, graph.attributes_on(subjects)
            word = str(term.value)
            if symbols.meet(here, symbols.constant(word)) or possible & symbols.constant(word):
                continue
            if not mistaken_for(word, symbols.words(possible)):
                continue
            effect = "so naming it here has no effect"
            if is_value:
                yield from _no_value(analysis, firing, _named(link), possible, term, effect)
            else:
                yield from _no_attribute(analysis, firing, subjects, term, effect)


def _removals(analysis: Analysis, firing: Firing) -> Iterator[Finding]:
    effect = "so this removes nothing"
    for make in firing.pattern.removals:
        subjects, attributes, wanted = firing.triple(make)
        if subjects & ANYWHERE or not isinstance(make.attribute, Constant):
            continue
        values = analysis.graph.follow(subjects, attributes, EVERYTHING)[2]
        if not values:
            yield from _no_attribute(analysis, firing, subjects, make.attribute, effect)
        elif isinstance(make.value, Constant) and not analysis.symbols.meet(values, wanted):
            attribute = f"^{spell(make.attribute.value)}"
            yield from _no_value(analysis, firing, attribute, values, make.value, effect)


def _path_to(analysis: Analysis, targets: int) -> list[str] | None:
    """A shortest path of attributes from a state to one of some identifiers."""
    return next((path for path, here in analysis.paths if here & targets), None)


def _named(link: Link) -> str:
    name = link.attribute.only
    return "attribute" if name is None else f"^{spell(name)}"


def _term(link: Link) -> Expression:
    operands = [it for test in link.element.attribute for it in test.operands]
    return operands[0] if operands else link.element.subject
