"""Writes a PDDL problem, and its hierarchy, as Soar rules. rules/pddl.soar gives the layout."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence

from soarlike import bundled
from soarlike.errors import CommandError, did_you_mean
from soarlike.language.lexer import spell
from soarlike.planning.hierarchy import GOAL, Formula, Hierarchy, Hla, Refinement, goal_facts
from soarlike.planning.limits import Limits
from soarlike.planning.loading import Model
from soarlike.planning.model import Action, Atom, Parameter, Problem, written
from soarlike.planning.reading.files import Given
from soarlike.planning.soar.writing import Rule, type_name

CONTROLS = {
    "look-ahead": "source look-ahead\nchunk always",
    "learning": "source pddl-learn",
    "none": "source pddl-play",
}
_DEPTH_LIMIT = 50
# The rules that fill in a large problem are split, so that each stays short.
_ATOMS_IN_A_RULE = 200


def translate(domain: Given, problem: Given, *, control: str = "look-ahead") -> str:
    """A PDDL problem as one file of standard Soar, with the libraries that it needs.

    `control` says what chooses among the actions: `"look-ahead"` with chunking, `"learning"`, or
    `"none"`, which leaves that to rules of your own.
    """
    if control not in CONTROLS:
        raise CommandError(f"no control is called {control}", hint=did_you_mean(control, CONTROLS))
    model = Model(domain, problem, None, Limits())
    return _with_libraries(f"{rules_for(model)}\n{CONTROLS[control]}\nsource pddl\n")


def _with_libraries(text: str) -> str:
    """Soar does not find files by name, so each library goes in the place of its `source`."""

    def library(line: re.Match[str]) -> str:
        return _with_libraries(bundled.rule_files()[line[1]].read_text(encoding="utf-8"))

    return re.sub(r"^source ([\w-]+)(\.soar)?$", library, text, flags=re.MULTILINE)


def rules_for(model: Model, is_flat: bool = False) -> str:
    """They need the library pddl, and with a hierarchy pddl-tasks, unless that is left out."""
    problem, hierarchy = model.problem, None if is_flat else model.hierarchy
    parts = [f"# The PDDL problem {problem.name}, in the domain {problem.domain.name}."]
    parts.append("# ---- Actions ----")
    names: list[str] = []
    for action in problem.domain.actions:
        names.append(action.name)
        repeat = names.count(action.name)
        name = action.name + f"*{repeat}" * (repeat > 1)
        parts.append(_proposal(problem, action, name, hierarchy is not None).text())
        parts += [_application(problem, action, name).text()] if action.effect else []
    if hierarchy is not None:
        parts += _hierarchy(problem, hierarchy)
    parts += ["# ---- The problem ----", *_problem(model)]
    return "\n\n".join(parts) + "\n"


def _call(name: str, parameters: Sequence[Parameter]) -> Atom:
    return name, *(it.name for it in parameters)


def _proposal(problem: Problem, action: Action, name: str, is_a_step: bool) -> Rule:
    rule = Rule(problem, problem.domain.name, "propose", name)
    own = [f"^name {spell(action.name)}", *rule.own_pairs(action.parameters)]
    move = rule.spelled(_call(action.name, action.parameters))
    rule.test("<s>", "^step <step>")
    if is_a_step:
        rule.test("<s>", "^todo <record>")
        rule.test("<record>", *own, "^label <label>")
    rule.require(Formula(action.precondition))
    rule.ranges(action.parameters)
    terms = [rule.number(it) for it in action.costs] if problem.has_costs else ["1"]
    if problem.has_costs and (action.fixed_cost or not terms):
        terms.append(str(action.fixed_cost))
    cost = terms[0] if len(terms) == 1 else f"(+ {' '.join(terms)})"
    context = ["^record <record>", "^label <label>"] if is_a_step else []
    rule.make("<s>", "^operator <o> +")
    rule.make("<o>", *own, f"^cost {cost}", "^step <step>", *context, f"^move {move}")
    return rule


def _application(problem: Problem, action: Action, name: str) -> Rule:
    rule = Rule(problem, problem.domain.name, "apply", name)
    rule.test("<s>", "^operator <o>", "^simulated <position>")
    rule.test("<o>", f"^name {spell(action.name)}", *rule.own_pairs(action.parameters), "^cost")
    for atom, holds in action.effect:
        rule.make("<position>", f"^holds {rule.spelled(atom)}{'' if holds else ' -'}")
    return rule


def _hierarchy(problem: Problem, hierarchy: Hierarchy) -> Iterator[str]:
    yield "# ---- High-level actions ----"
    goals = [f"goal {spell(name)} --rewards cost" for name in hierarchy.hlas]
    yield "\n".join(["reward-kinds cost", *goals, "soar max-goal-depth 1000"])
    name, *arguments = hierarchy.top
    own = f"^name {spell(name)}", f"^move {spell(written(hierarchy.top))}"
    rule = Rule(problem, problem.domain.name, "top", "propose")
    rule.test("<s>", "^superstate nil")
    rule.make("<s>", "^operator <o> +")
    rule.make("<o>", *own)
    yield rule.text()
    rule = Rule(problem, problem.domain.name, "top", "call")
    rule.flags.append(":i-support")
    rule.test("<s>", "^superstate nil", "^operator <o>")
    rule.test("<o>", *own)
    rule.make("<o>", "^call <call>")
    rule.make("<call>", *own, *rule.pairs(hierarchy.hlas[name].parameters, arguments), "^next none")
    yield rule.text()
    for hla in hierarchy.hlas.values():
        for refinement in hla.refinements:
            yield _choice(problem, hla, refinement).text()
            yield _layout(problem, hierarchy, hla, refinement).text()


def _choice(problem: Problem, hla: Hla, refinement: Refinement) -> Rule:
    name, parameters = f"{hla.name}/{refinement.name}", hla.parameters + refinement.parameters
    rule = Rule(problem, problem.domain.name, "propose", name)
    own = rule.own_pairs(parameters)
    rule.test("<s>", "^refining <call>", "^step <step>")
    rule.test("<call>", f"^name {spell(hla.name)}", *rule.own_pairs(hla.parameters))
    rule.require(refinement.precondition.and_also(Formula(refinement.implied)))
    rule.ranges(parameters)
    move = f"^move {rule.spelled(_call(name, parameters))}"
    rule.make("<s>", "^operator <o> +")
    rule.make("<o>", f"^name {spell(name)}", *own, "^refines <call>", "^step <step>", move)
    return rule


def _layout(problem: Problem, hierarchy: Hierarchy, hla: Hla, refinement: Refinement) -> Rule:
    name, parameters = f"{hla.name}/{refinement.name}", hla.parameters + refinement.parameters
    signatures = {it.name: it.parameters for it in problem.domain.actions}
    signatures |= {it.name: it.parameters for it in hierarchy.hlas.values()}
    rule = Rule(problem, problem.domain.name, "apply", name)
    rule.test("<s>", "^operator <o>", "^call <call>")
    rule.test("<o>", f"^name {spell(name)}", *rule.own_pairs(parameters), "^move <move>")
    records = [*(rule.variable(step[0]) for step in refinement.steps), "none"]
    rule.make("<call>", f"^at {records[0]}")
    for number, step in enumerate(refinement.steps, 1):
        is_again = step[0] == hla.name and number == len(refinement.steps)
        rule.make(
            records[number - 1],
            f"^name {spell(step[0])}",
            *rule.pairs(signatures[step[0]], step[1:]),
            *["^abstract yes"] * (step[0] in hierarchy.hlas),
            *["^again yes"] * is_again,
            f"^next {records[number]}",
            f"^move {rule.spelled(step)}",
            f"^label (concat <move> | {number}|)",
        )
    return rule


def _problem(model: Model) -> Iterator[str]:
    problem, fluents = model.problem, model.problem.fluents()
    known = [it for it in problem.facts if it[0] not in fluents]
    costs = {it[0] for action in problem.domain.actions for it in action.costs}
    numbers = {atom: it for atom, it in problem.numbers.items() if atom[0] in costs}
    # Chunks test this, so that they serve only where all that never changes is the same.
    constant = problem.domain.actions, problem.members, known, numbers, problem.goal
    digest = hashlib.sha256(repr((constant, problem.goal_parameters)).encode()).hexdigest()[:12]

    rule = Rule(problem, "pddl", "succeed")
    rule.test("<s>", "^step")
    rule.require(Formula(problem.goal))
    rule.ranges(problem.goal_parameters)
    rule.make("<s>", "^outcome success")
    yield rule.text()

    rule = Rule(problem, "pddl", "problem")
    rule.test("<s>", "^superstate nil")
    parts = [f"^{it} <{it}>" for it in ("problem", "start", "types", "known", "atoms")]
    rule.make("<s>", *parts, f"^depth-limit {_DEPTH_LIMIT}")
    rule.make("<problem>", f"^digest |{digest}|")
    start = model.task.holding(model.task.start)
    rule.make("<start>", *(f"^holds {spell(written(it))}" for it in start))
    for types in _types(model):
        name = spell(type_name(types))
        rule.make("<types>", *(f"^{name} {spell(it)}" for it in problem.objects(types)))
    yield rule.text()

    known += goal_facts(problem) if model.hierarchy else []
    yield from _tables(problem, "known", [*known, *numbers], numbers)
    yield from _tables(problem, "atoms", model.task.atoms, {})


def _types(model: Model) -> list[tuple[str, ...]]:
    """Each type, and each `either` of types that a rule may test."""
    scopes = [
        model.problem.goal_parameters,
        *(it.parameters for it in model.problem.domain.actions),
    ]
    for hla in model.hierarchy.hlas.values() if model.hierarchy else ():
        scopes.append(hla.parameters)
        for it in hla.refinements:
            scopes += [it.parameters, *(forall.parameters for forall in it.precondition.foralls)]
    plain = [(it,) for it in model.problem.members]
    return list(dict.fromkeys([*plain, *(it.types for scope in scopes for it in scope)]))


def _tables(
    problem: Problem, table: str, atoms: Sequence[Atom], numbers: Mapping[Atom, int]
) -> Iterator[str]:
    """Under ^known atoms go by their predicate, and under ^atoms by that and then their text."""
    groups: dict[str, list[Atom]] = {}
    for atom in sorted(atoms):
        groups.setdefault(atom[0], []).append(atom)
    for predicate, group in groups.items():
        for first in range(0, len(group), _ATOMS_IN_A_RULE):
            rule = Rule(problem, "pddl", table, predicate, *[str(first)] * bool(first))
            rule.test("<s>", "^superstate nil", f"^{table} <{table}>")
            holder = "<known>" if table == "known" else "<table>"
            if table == "atoms":
                rule.make("<atoms>", f"^{spell(predicate)} <table>")
            for at, atom in enumerate(group[first : first + _ATOMS_IN_A_RULE], 1):
                key = spell(predicate if table == "known" else written(atom))
                if len(atom) < 3 and atom not in numbers:
                    rule.make(holder, f"^{key} {spell(atom[1]) if atom[1:] else 'true'}")
                    continue
                signatures = (
                    problem.domain.functions if atom in numbers else problem.domain.predicates
                )
                value = [f"^value {numbers[atom]}"] if atom in numbers else []
                rule.make(holder, f"^{key} <a{at}>")
                rule.make(
                    f"<a{at}>",
                    *rule.pairs(signatures[predicate.removeprefix(GOAL)], atom[1:]),
                    *value,
                )
            yield rule.text()
