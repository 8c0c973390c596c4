"""What is in working memory without any rule's doing: states, their links, and the input."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from soarlike.check import symbols as bits
from soarlike.check.graph import Graph
from soarlike.check.symbols import INPUT_LINK, NUMBER, OPEN, OUTPUT_LINK, STATES, TEXT, TOP, UNKNOWN
from soarlike.commands.session import Session
from soarlike.decide.cooling import Hierarchy
from soarlike.decide.goals import IMPASSES
from soarlike.language.lexer import Value, spell

Attributes: TypeAlias = "Mapping[str, Attributes | Collection[Value] | type]"

_SUBSTATES = {
    ("operator", "constraint-failure"): bits.CONSTRAINT_FAILURE,
    ("operator", "conflict"): bits.CONFLICT,
    ("operator", "tie"): bits.TIE,
    ("state", "no-change"): bits.STATE_NO_CHANGE,
    ("operator", "no-change"): bits.OPERATOR_NO_CHANGE,
}


@dataclass(frozen=True)
class WorldShape:
    """All that a world can put on the input link, and the names of its actions.

    `inputs` maps an attribute to more attributes, its constants, or `float`, `str` or `object`.
    """

    inputs: Attributes
    actions: Collection[Value] = ()


def provide(graph: Graph, hierarchy: Hierarchy, world: WorldShape | None) -> None:
    symbols = graph.symbols
    word, named = symbols.constant, symbols.named

    def add(subjects: int, attribute: str, values: int) -> int:
        graph.add(subjects, word(attribute), values)
        return values

    graph.add(OPEN, NUMBER | TEXT, UNKNOWN)
    add(STATES, "type", word("state"))
    add(TOP, "superstate", word("nil"))
    add(TOP, "reward-link", named("top reward-link"))
    add(bits.SUBSTATES, "superstate", STATES)
    add(bits.SUBSTATES, "reward-link", named("reward-link"))
    add(bits.SUBSTATES, "quiescence", word("t"))
    for attribute, impasse, choices in IMPASSES[1:]:
        state = _SUBSTATES[attribute, impasse]
        add(state, "attribute", word(attribute))
        add(state, "impasse", word(impasse))
        add(state, "choices", word(choices))
        if impasse != "no-change":
            add(state, "item-count", NUMBER)
            add(state, "non-numeric-count", NUMBER)
    # Rules written for Soar's long-term memories are not faulted for their answers.
    for memory in ("smem", "epmem"):
        link = add(STATES, memory, named(memory))
        add(link, "command", named(f"{memory} command"))
        graph.add(add(link, "result", named("result")), NUMBER | TEXT, UNKNOWN)
    add(named("epmem"), "present-id", NUMBER)
    if hierarchy.top:
        add(TOP, "goal", word(hierarchy.top.name.text()))

    io = add(TOP, "io", named("io"))
    add(io, "input-link", INPUT_LINK)
    add(io, "output-link", OUTPUT_LINK)
    if world is None:
        graph.add(INPUT_LINK, NUMBER | TEXT, UNKNOWN)
    else:
        _show(graph, INPUT_LINK, "input-link", world.inputs)


def _show(graph: Graph, subject: int, path: str, attributes: Attributes) -> None:
    symbols = graph.symbols
    for name, held in attributes.items():
        if isinstance(held, Mapping):
            values = symbols.named(f"{path}.{name}")
            _show(graph, values, f"{path}.{name}", held)
        elif isinstance(held, type):
            values = {str: TEXT, float: NUMBER}.get(held, TEXT | NUMBER)
        else:
            values = sum({symbols.constant(it) for it in held})
        graph.add(subject, symbols.constant(name), values)


def as_rules(session: Session) -> list[str]:
    """The elements that the architecture adds in answer to what rules make."""
    hierarchy = session.kernel.hierarchy
    rules = [
        """items (state <s> ^impasse <> no-change ^superstate.operator <o> +)
           --> (<s> ^item <o> ^non-numeric <o>)""",
        "status (state <s> ^io.output-link.<name> <c>) --> (<c> ^status complete error)",
        """answers (state <s> ^<< smem epmem >> <m>) (<m> ^command.<name> <cue> ^result <r>)
           --> (<r> ^success <cue> ^failure <cue> ^retrieved <cue>)""",
    ]
    if session.team.is_on():
        rules += [
            """arguments (state <s> ^io <io>) (<io> ^input-link <in> ^output-link.spawn.<a> <v>)
               --> (<in> ^arguments <arguments>) (<arguments> ^<a> <v>)""",
            """clashes (state <s> ^operator <o> +) (<o> ^claim <claim>)
                       (state <t> ^operator <rival> +) (<rival> ^claim <claim> ^<a> <v>)
               --> (<o> ^clash <c>) (<c> ^<a> <v> ^thread (concat <claim>) ^selected yes)""",
        ]
    if session.kernel.learner.metalevel_in_use() is not None:
        rules.append(
            """deliberation (state <s> ^deliberation ^item <o>)
               --> (<s> ^computations (+ 0 0) ^verdict <o> ^learned <l>)
                   (<l> ^item <o> ^value (+ 0 0) ^deviation (+ 0 0))"""
        )
    if hierarchy.in_use:
        rules.append("values (state <s> ^operator <o> +) --> (<o> ^subtask-value (+ 0 0))")
    if names := " ".join(spell(it.text()) for it in hierarchy.tasks):
        rules.append(
            f"""goals (state <s> ^attribute operator ^impasse no-change
                                ^superstate.operator.name {{<name> << {names} >>}})
                --> (<s> ^goal <name>)"""
        )
    return rules
