"""What is saved of each part of an agent. A change here needs a new format version.

The file holds what the theory speaks of: rules, elements, preferences, instantiations and goals.
The matcher's network is not in it, and is built anew from those.
"""

from __future__ import annotations

from collections.abc import Callable
from numbers import Integral
from operator import call
from types import GenericAlias
from typing import Any, NamedTuple

from soarlike.commands.notation import FULL_WMES, NO_WMES, TIMETAGS
from soarlike.commands.session import Session
from soarlike.commands.tracer import Tracer
from soarlike.commands.tracing import MAX_TRACE_LEVEL
from soarlike.decide.cooling import Hierarchy, Task
from soarlike.decide.goals import Goal
from soarlike.deliberation.deliberator import Deliberator
from soarlike.deliberation.gate import Gate
from soarlike.deliberation.learning import Hindsight, Ledger, Step
from soarlike.errors import Place
from soarlike.explain.recorder import Recorder
from soarlike.kernel.chunker import Chunker
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.deciding import Decider
from soarlike.kernel.elaboration import Elaborator
from soarlike.kernel.events import Events
from soarlike.kernel.functions.scene import Scene
from soarlike.kernel.input import Input, InputAttribute, InputObject
from soarlike.kernel.limits import PHASES
from soarlike.kernel.output import Output
from soarlike.kernel.rulebase import RuleBase
from soarlike.kernel.runs import Runs
from soarlike.kernel.updating import Updater
from soarlike.language.expansion import FLAGS
from soarlike.language.lexer import MAX_TOKENS, Value
from soarlike.language.rules import (
    Action,
    Blank,
    Call,
    Condition,
    Constant,
    Element,
    Expression,
    IsState,
    Make,
    Negation,
    Rule,
    Term,
    Test,
    Variable,
)
from soarlike.learn import news, update
from soarlike.learn.chain import Chain
from soarlike.learn.chunking import records
from soarlike.learn.chunking.basis import Basis
from soarlike.learn.chunking.settings import ChunkSettings
from soarlike.learn.experience import Experience
from soarlike.learn.external import External, Externals
from soarlike.learn.learner import Learner
from soarlike.learn.routing import Router
from soarlike.match import tokens
from soarlike.match.production import Production
from soarlike.match.steps import RELATIONS
from soarlike.match.tables import ValueTables
from soarlike.memory.elements import FormerSource, Identifier, Proposal, Wme
from soarlike.memory.preferences import UNARY, Instantiation, Preference, Selection
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import WorkingMemory
from soarlike.saving.kinds import fits, require
from soarlike.teams.coordinator import Coordinator
from soarlike.teams.effectors import Effectors
from soarlike.teams.scheduler import Scheduler
from soarlike.teams.threads import STATUSES, Roster, Thread

# The kind of value of each attribute, as `kinds.py` reads it. A key may hold several names.
Kinds = dict[str, object]

LEVEL = range(1_000_000)
_BITS = range(-(2**63), 2**63)
_PHASE = range(len(PHASES))
_FLAGS = GenericAlias(tuple, (frozenset(FLAGS), ...))

# The parts of rules, each with the arguments that make it.
SYNTAX: dict[type, Kinds] = {
    Variable: {"name": str},
    Constant: {"value": Value},
    Blank: {"index": range(MAX_TOKENS)},
    Test: {
        "relation": frozenset({*RELATIONS, "!@", "@-"}),
        "operands": tuple[Term, ...],
    },
    IsState: {"subject": Variable},
    Element: {
        "subject": Variable,
        "subject_tests": tuple[Test, ...],
        "attribute": tuple[Test, ...],
        "value": tuple[Test, ...],
        "acceptable": bool,
    },
    Negation: {"conditions": tuple[Condition, ...]},
    Call: {"name": str, "arguments": tuple[Expression, ...]},
    Make: {
        "subject": Variable,
        "attribute": Expression,
        "value": Expression,
        "mark": frozenset(UNARY),
        "referent": Expression | None,
    },
    Rule: {
        "conditions": tuple[Condition, ...],
        "actions": tuple[Action, ...],
        "flags": _FLAGS,
        "documentation": str,
    },
}

# Records that are saved inside their one owner, each with the arguments that make it.
OWNED: dict[type, Kinds] = {
    Basis: {"name": str},
    InputObject: {"identifier": Identifier, "link": Preference},
    InputAttribute: {"name": Symbol},
    FormerSource: {"source": Preference, "until": int},
    External: {"group": update.Group},
    update.Group: {"part": str},
    Step: {},
    records.Record: {"name": str, "ancestor": str, "generation": int, "blanked": Rule},
    records.FiringRecord: {"number": int, "rule": str},
    records.ConditionRecord: {"element": Element, "matched": str, "is_ground": bool, "maker": int},
}

_PREFERENCE: Kinds = {
    "referent": Symbol | None,
    "instantiation": Instantiation | None,
    "action": Make | None,
    "o_supported architectural is_void was_lifted": bool,
    "clone": Preference | None,
}

# The attributes that are set once everything has been made.
FIELDS: dict[type, Kinds] = {
    Identifier: {
        "anchor": Wme | None,
        "is_state": bool,
        "learning command": int,
        "consulted": _BITS,
    },
    Wme: {"source": Preference | None, "dependent": Identifier | None},
    Proposal: {"source": Preference | None, "dependent": Identifier | None},
    Preference: _PREFERENCE,
    Selection: {**_PREFERENCE, "reasons": list[Preference]},
    Instantiation: {
        "level": LEVEL,
        "o_supported in_dependency_set": bool,
        "summarizes": Production | None,
        "basis": Basis | None,
        "fired_at": int,
    },
    Basis: {
        "matches": list[tuple[Element, Wme]],
        "negations": list[tuple[Negation, tokens.Gate]],
        "states": list[tuple[str, Symbol]],
        "copied": list[Wme],
        "tested_quiescence tested_local_negation": bool,
        "ancestor": str,
        "generation": int,
    },
    InputObject: {"attributes": dict[object, InputAttribute]},
    InputAttribute: {"constants": list[Preference], "objects": list[InputObject]},
    records.Record: {
        "is_chunk tested_local_negation": bool,
        "decision duplicates": int,
        "state base": str,
        "origins": list[str],
        "rules": dict[str, int],
        "constraints": list[tuple[str, str]],
        "firings": list[records.FiringRecord],
        "constants": list[Value],
    },
    records.FiringRecord: {
        "conditions": list[records.ConditionRecord],
        "negations": list[tuple[Negation, bool]],
        "actions": list[Action],
        "variables": dict[str, tuple[str, str, bool]],
    },
    Goal: {
        "state reward_link": Identifier,
        "_listed": Preference,
        "listing": Wme,
        "selection last_selection": Selection | None,
        "is_bottom interrupted is_gated": bool,
        "value": float,
        "task": Task | None,
        "decided checked tables_seen first_persisted": int,
        "table_matches": list[object],
        "items": dict[tuple[Symbol, Symbol], Preference] | None,
        "results": list[Preference],
    },
    Task: {
        "place": Place | None,
        "confidence": float,
        "rewards": list[Symbol],
        "runs successes": int,
    },
    Experience: {
        "delegate caller gap below chosen_at_step error_count": int,
        "has_chosen subgoals_settled": bool,
        "error_sum": float,
    },
    Externals: {"waiting": list[External]},
    External: {"level": LEVEL, "chosen_at_step gap": int},
    update.Group: {
        "part": str,
        "names": tuple[str, str | None] | None,
        "rules": list[Production],
        "reward internal_reward": float,
        "eligibility": dict[Production, float],
    },
    news.Record: {"last_error last_reward all_reward largest_error natural_error": float},
    Kernel: {"phase": _PHASE},
    WorkingMemory: {"timetags sources_replaced": int, "_holds": dict[Preference, Preference]},
    ValueTables: {"changes": int},
    RuleBase: {"awaits_status has_team_rules": bool, "_made_by_templates": int},
    Hierarchy: {"top": Task | None, "kinds": list[Symbol], "in_use": bool},
    Learner: {"steps paid_to": int},
    Chain: {"chosen_at_step": int},
    Deliberator: {
        "last": tuple[Symbol, int, tuple[float, tuple[float, float] | None, bool]] | None
    },
    Hindsight: {"steps": dict[Identifier, list[Step]]},
    Step: {
        "rules": list[Production],
        "target": float | None,
        "is_best": bool,
        "cost estimate": float,
        "favourite": Symbol | None,
    },
    Ledger: {"read_to read_at": int},
    Gate: {"tallies": dict[Production, tuple[int, float, float]]},
    Router: {"routed_to": int},
    Events: {"halted": bool, "decisions waves firings additions removals": int},
    Input: {"_root": InputObject, "_before": dict[object, object] | None},
    Output: {
        "_link": Identifier,
        "_commands": dict[int, Wme],
        "new": dict[Wme, None],
        "_taken": list[Wme],
        "additions": int,
    },
    Scene: {"constants_made": int},
    Chunker: {
        "records": dict[str, records.Record],
        "counts": dict[str, int],
        "_restarts _numbered _cycle _in_phase": int,
        "_duplicates": dict[Production, int],
    },
    ChunkSettings: {"singletons": dict[str, tuple[str, str]]},
    records.Recording: {"watched": dict[str, None]},
    Updater: {"stale": Identifier | None, "_depth": LEVEL},
    Decider: {"forced": str | None},
    Elaborator: {"paused_after": int},
    Runs: {
        "_postponed": list[Instantiation],
        "_top_name": Preference | None,
        "top_outcome": int,
        "is_due": bool,
    },
    Thread: {
        "parent": str | None,
        "children effectors": list[str],
        "arguments": dict,
        "status": range(len(STATUSES)),
        "priority": float,
        "reward": object,
        "has_news": bool,
        "standing idle_since decided_at outcome": int,
    },
    Roster: {"spawned": int},
    Scheduler: {"cursor cycles": int, "phase": _PHASE},
    Effectors: {"seen ended common actions": dict},
    Coordinator: {
        "edges": list[tuple[str, str]],
        "inexact": list[str],
        "choices inexact_choices": int,
    },
    Session: {
        "aliases": dict[str, list[str]],
        "sources": dict[str, str],
        "multi_valued": dict[str, Integral],
        "world": str | None,
    },
    Recorder: {"is_asked": bool},
    Tracer: {
        "level": range(MAX_TRACE_LEVEL + 1),
        "is_asked": bool,
        "detail": frozenset({NO_WMES, TIMETAGS, FULL_WMES}),
        "learning": int,
        "watched": dict[str, None],
    },
}


class Field(NamedTuple):
    name: str
    key: str
    fits: Callable[[Any], bool]


def _listed(kinds: Kinds) -> list[Field]:
    return [
        Field(name, name.lstrip("_"), fits(kind))
        for names, kind in kinds.items()
        for name in names.split()
    ]


_FIELDS = {owner: _listed(kinds) for owner, kinds in FIELDS.items()}
_ARGUMENTS = {owner: [*map(fits, kinds.values())] for owner, kinds in (SYNTAX | OWNED).items()}


def fields(it: object) -> list[Field]:
    return _FIELDS.get(type(it), [])


def make(kind: type, arguments: list[object]) -> Any:
    tests = _ARGUMENTS[kind]
    require(len(arguments) == len(tests) and all(map(call, tests, arguments)), kind.__name__)
    return kind(*arguments)
