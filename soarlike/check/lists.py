"""Tells whether a rule matches once for each of several values, or picks one of them out."""

from __future__ import annotations

from soarlike.check.analysis import Analysis
from soarlike.check.inference import Firing
from soarlike.check.matching import Triple, overlap
from soarlike.check.operators import selected
from soarlike.check.patterns import Link, Scope
from soarlike.check.symbols import EVERYTHING, INPUT_LINK, members
from soarlike.language.rules import Variable

_ORDERS = ("<", "<=", ">", ">=")


class Lists:
    """A list is several values that one rule gives to one attribute, or a world's `^legal`."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        symbols = analysis.symbols
        # Each list, with all that the rule which makes it adds: its items as they begin.
        self._lists: list[tuple[Triple, list[Triple]]] = []
        # The attributes that rules work out, as against those that operators set.
        self._derived = 0
        # Those that an object can gain after it is made, in either way.
        self._later = 0
        for firing in analysis.firings:
            additions = firing.pattern.additions
            made = [firing.triple(it) for it in additions]
            slots: dict[object, list[Triple]] = {}
            for make, triple in zip(additions, made, strict=True):
                if make not in firing.pattern.proposals:
                    slots.setdefault((make.subject, make.attribute), []).append(triple)
                if make.subject.name not in firing.pattern.new:
                    self._later |= triple[1]
                    self._derived |= 0 if selected(firing) else triple[1]
            for triples in slots.values():
                items = sum({it[2] for it in triples if it[2].bit_count() == 1})
                if items.bit_count() > 1:
                    self._lists.append(((*triples[0][:2], items), made))
        if analysis.world:
            actions = sum({symbols.constant(it) for it in analysis.world.actions})
            self._lists.append(((INPUT_LINK, symbols.constant("legal"), actions), []))

    def ranged_over(self, firing: Firing) -> Link | None:
        """The test for a list of which several items can match a rule at once, if any."""
        scope = firing.pattern.scope
        for link in scope.links:
            if link.attribute.only is None or link.value.only is not None:
                continue
            if self._takes_pairs(firing, link):
                return link
            if _is_joined(scope, link) or _is_compared_with(scope, link):
                continue
            # Each <> may rule out one item.
            tests = [it for each in (link, *_below(scope, link)) for it in each.element.value]
            spared = sum(it.relation == "<>" for it in tests)
            for (subjects, attribute, items), start in self._lists:
                if subjects & firing.bound[link.subject] and attribute & link.attribute.allowed:
                    possible = members(items & firing.bound[link.value.variable])
                    if sum(self._fits(scope, link, 1 << it, start) for it in possible) > 1 + spared:
                        if not _is_exchanged(self._analysis, (subjects, attribute, items), start):
                            return link
        return None

    def _takes_pairs(self, firing: Firing, link: Link) -> bool:
        """Whether a rule takes any two different values of an attribute, in either order."""
        scope, slot = firing.pattern.scope, (link.subject, link.attribute.only)
        pair = [it for it in scope.links if (it.subject, it.attribute.only) == slot]
        if len(pair) != 2 or not any(
            it.relation == "<>" for one in pair for it in one.element.value
        ):
            return False
        for one in pair:
            if one.value.constants or _is_joined(scope, one):
                return False
            if firing.bound[one.value.variable].bit_count() < 2:
                return False
            for test in _below(scope, one):
                is_mark = test.attribute.allowed & self._later and not _is_threshold(test)
                if is_mark or _has_variable_order(test):
                    return False
        return _about(scope, pair[0]) == _about(scope, pair[1])

    def _fits(self, scope: Scope, link: Link, item: int, start: list[Triple]) -> bool:
        """Whether an item passes as it begins. A threshold is taken to be passed in time."""

        def has(test: Link) -> bool:
            wanted = item, test.attribute.allowed, test.value.allowed
            return any(overlap(it, wanted) for it in start)

        for test in _below(scope, link):
            if test.subject != link.value.variable:
                if test.value.constants:
                    return False
            elif not (has(test) or _is_threshold(test)):
                return False
        for negation in _about(scope, link):
            test, *more = negation.links
            if more or negation.negations or test.attribute.allowed & self._derived:
                return False
            if _has_variable_order(test) or (test.subject == link.value.variable and has(test)):
                return False
        return True


def shares_list(firing: Firing, link: Link, other: Firing) -> bool:
    """Whether another rule takes an item of a rule's list, and passes the rule's other tests."""
    scope, theirs = firing.pattern.scope, other.pattern.scope
    slot = link.element.subject, link.attribute.only
    taken = [it for it in theirs.links if (it.element.subject, it.attribute.only) == slot]
    if not taken or any(len(it.links) > 1 for it in theirs.negations):
        return False
    inside = [link, *_below(scope, link)]
    elements = [it.element for it in theirs.links]
    return scope.negations == _about(scope, link) and all(
        it in inside or it.element in elements for it in scope.links
    )


def _is_exchanged(analysis: Analysis, items: Triple, start: list[Triple]) -> bool:
    """Whether items both come and go, so that how the list begins says little of its length."""
    slot = items[0], items[1], EVERYTHING
    marks = {
        make.mark
        for firing in analysis.firings
        for make in firing.pattern.makes
        if overlap(made := firing.triple(make), slot) and (make.mark == "-" or made not in start)
    }
    return marks >= {"+", "-"}


def _below(scope: Scope, link: Link) -> list[Link]:
    """The tests on a link's value, and on what that leads to."""
    reached, found = {link.value.variable}, []
    for other in scope.links:
        if other is not link and other.subject in reached:
            found.append(other)
            reached.add(other.value.variable)
    return found


def _is_joined(scope: Scope, link: Link) -> bool:
    """Whether a value, or anything below it, must equal something else in the rule."""
    inside = [link, *_below(scope, link)]
    fields = [it.variable for each in scope.links for it in (each.attribute, each.value)]
    return any(fields.count(it.value.variable) > 1 for it in inside) or _has_variable_order(link)


def _is_compared_with(scope: Scope, link: Link) -> bool:
    """Whether another test is measured against a value, or against anything below it."""
    inside = {it.value.variable for it in [link, *_below(scope, link)]}
    return any(
        isinstance(it := test.operands[0], Variable) and scope.variables.get(it.name) in inside
        for each in scope.links
        for test in each.element.value
        if test.relation != "="
    )


def _is_threshold(link: Link) -> bool:
    return any(it[0] in _ORDERS for it in link.value.comparisons)


def _has_variable_order(link: Link) -> bool:
    return sum(it.relation in _ORDERS for it in link.element.value) > sum(
        it[0] in _ORDERS for it in link.value.comparisons
    )


def _about(scope: Scope, link: Link) -> list[Scope]:
    """The negations that may rule out some of a link's values and not others."""
    inside = {it.value.variable for it in [link, *_below(scope, link)]}

    def concerns(it: Link) -> bool:
        used = {it.subject, it.attribute.variable, it.value.variable}
        return bool(inside & used) or _has_variable_order(it)

    return [it for it in scope.negations if any(map(concerns, it.links))]
