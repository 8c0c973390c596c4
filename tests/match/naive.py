"""A matcher that tries every element against every condition."""

import operator
from collections import namedtuple

# A field is a list of tests, each a relation and its operand; a variable is a string in <>.
Element = namedtuple("Element", "subject attribute value")
Negation = namedtuple("Negation", "conditions")

ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


def is_variable(term):
    return isinstance(term, str) and term.startswith("<")


def holds(relation, found, operand):
    if relation == "<<":
        return found in operand
    if relation == "<=>":
        return kind_of(found) == kind_of(operand)
    if relation in ORDERS:
        return kind_of(found) == kind_of(operand) != "identifier" and ORDERS[relation](
            found, operand
        )
    return (found == operand) == (relation == "=")


def kind_of(symbol):
    return "number" if isinstance(symbol, int) else "identifier" if symbol[0].isupper() else "word"


def matches(conditions, memory, outer):
    """Bind by the equalities, and only then apply relations and negations."""
    partial = [(outer, [])]
    for condition in conditions:
        if isinstance(condition, Element):
            fields = ([("=", condition.subject)], condition.attribute, condition.value)
            partial = [
                extended
                for bindings, waiting in partial
                for element in memory
                if bindings.get(condition.subject, element[0]) == element[0]
                and (extended := unify(fields, element, bindings, waiting))
            ]
    negations = [it for it in conditions if isinstance(it, Negation)]
    return [
        bindings
        for bindings, waiting in partial
        if all(holds(relation, found, bindings[variable]) for relation, found, variable in waiting)
        and not any(matches(it.conditions, memory, bindings) for it in negations)
    ]


def unify(fields, element, bindings, waiting):
    for tests, found in zip(fields, element, strict=True):
        for relation, operand in tests:
            if not is_variable(operand):
                if not holds(relation, found, operand):
                    return None
            elif relation != "=":
                waiting = [*waiting, (relation, found, operand)]
            elif operand not in bindings:
                bindings = {**bindings, operand: found}
            elif bindings[operand] != found:
                return None
    return bindings, waiting
