"""Reads a PDDL domain."""

from __future__ import annotations

from lark import Token

from soarlike.errors import Source
from soarlike.planning.limits import Limits
from soarlike.planning.model import OBJECT, Action, Atom, Domain, Literal, Parameter
from soarlike.planning.reading.formulas import Reader, conjuncts, sections
from soarlike.planning.reading.syntax import Node, label, parse, parts, unsupported

TOTAL_COST = "total-cost"


def read_domain(source: Source, limits: Limits) -> Domain:
    tree = parse(source, "domain", limits)
    name = label(parts(sections(tree, "domain_def")[0])[1])
    domain = Domain(name, {OBJECT: []}, [], {}, {TOTAL_COST: ()}, [], {})
    reader = Reader(source, domain, None)
    for section in sections(tree, "derived_predicates"):
        raise unsupported("derived predicates", reader.place(parts(section)[0]))
    for section in sections(tree, "types"):
        for kind, parents in reader.typed_list(parts(section)[1], checks_types=False):
            domain.supertypes.setdefault(kind, []).extend(parents)
            for parent in parents:
                domain.supertypes.setdefault(parent, [])
    for section in sections(tree, "constants"):
        domain.constants.extend(reader.typed_list(parts(section)[1]))
    for section in sections(tree, "predicates"):
        _declare(reader, section, domain.predicates)
    for section in sections(tree, "functions"):
        _declare(reader, section, domain.functions)
    for section in sections(tree, "action_def"):
        limits.check()
        domain.actions.append(_action(reader, section))
    return domain


def _declare(reader: Reader, section: Node, known: dict[str, tuple[Parameter, ...]]) -> None:
    for it in parts(section)[1:]:
        if not isinstance(it, Token):
            name, variables = parts(it)
            signature = tuple(reader.typed_list(variables))
            if len(known.setdefault(label(name), signature)) != len(signature):
                raise reader.error(it, f"{name} is declared twice, with different arguments")
        elif it not in ("-", "number"):
            raise unsupported("object fluents", reader.place(it))


def _action(reader: Reader, section: Node) -> Action:
    _, name, *rest = parts(section)
    fields = reader.fields(rest, (":parameters", ":precondition", ":effect"))
    scope = reader.declared(fields)
    precondition = [reader.literal(it, scope) for it in conjuncts(fields.get(":precondition"))]
    effect: list[Literal] = []
    costs: list[int | Atom] = []
    for it in conjuncts(fields.get(":effect")):
        if label(it) == "num_effect":
            costs.append(_cost(reader, it, scope))
        else:
            effect.append(reader.literal(it, scope, is_effect=True))
    fixed = sum(it for it in costs if isinstance(it, int))
    functions = tuple(it for it in costs if not isinstance(it, int))
    return Action(label(name), scope, tuple(precondition), tuple(effect), fixed, functions)


def _cost(reader: Reader, node: Node, scope: tuple[Parameter, ...]) -> int | Atom:
    change, function, amount = parts(node)
    if change != "increase" or parts(function) != [TOTAL_COST]:
        raise reader.refusal(node)
    value = parts(amount)[0]
    if label(value) == "num_literal":
        if (cost := reader.number(parts(value)[0])) < 0:
            raise reader.error(value, "a cost cannot be negative")
        return cost
    if label(value) != "f_head" or parts(value) == [TOTAL_COST]:
        raise unsupported("arithmetic in action costs", reader.place(amount))
    return reader.call(value, scope, "function", reader.domain.functions)
