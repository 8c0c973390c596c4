"""What is saved of each part of an agent. A change here needs a new format version.

The file holds what the theory speaks of: rules, elements, preferences, instantiations and goals.
The matcher's network is not in it, and is built anew from those.
"""

from __future__ import annotations

from collections.abc import Iterator

from soarlike.commands.deliberating import deliberator
from soarlike.commands.session import Session
from soarlike.commands.tracer import Tracer
from soarlike.decide.cooling import Hierarchy, Task
from soarlike.decide.goals import Goal
from soarlike.deliberation.deliberator import Deliberator
from soarlike.deliberation.gate import Gate
from soarlike.deliberation.learning import Hindsight, Ledger, Step
from soarlike.explain.recorder import Recorder
from soarlike.kernel.chunker import Chunker
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.deciding import Decider
from soarlike.kernel.elaboration import Elaborator
from soarlike.kernel.events import Events
from soarlike.kernel.functions.scene import Scene
from soarlike.kernel.input import Input, InputAttribute, InputObject
from soarlike.kernel.output import Output
from soarlike.kernel.rulebase import RuleBase
from soarlike.kernel.runs import Runs
from soarlike.kernel.updating import Updater
from soarlike.language import rules
from soarlike.learn import update
from soarlike.learn.chain import Chain
from soarlike.learn.chunking import records
from soarlike.learn.chunking.basis import Basis
from soarlike.learn.chunking.settings import ChunkSettings
from soarlike.learn.experience import Experience
from soarlike.learn.external import External, Externals
from soarlike.learn.learner import Learner
from soarlike.learn.routing import Router
from soarlike.match.tables import ValueTables
from soarlike.memory.elements import FormerSource, Identifier, Proposal, Wme
from soarlike.memory.preferences import Instantiation, Preference, Selection
from soarlike.memory.working import WorkingMemory
from soarlike.settings import Settings
from soarlike.teams.coordinator import Coordinator
from soarlike.teams.effectors import Effectors
from soarlike.teams.scheduler import Scheduler
from soarlike.teams.threads import ROOT, Roster, Thread

# The parts of rules, each with the arguments that make it.
SYNTAX: dict[type, str] = {
    rules.Variable: "name",
    rules.Constant: "value",
    rules.Blank: "index",
    rules.Test: "relation operands",
    rules.IsState: "subject",
    rules.Element: "subject subject_tests attribute value acceptable",
    rules.Negation: "conditions",
    rules.Call: "name arguments",
    rules.Make: "subject attribute value mark referent",
    rules.Rule: "conditions actions flags documentation",
}

# Records that are saved inside their one owner, each with the arguments that make it.
OWNED: dict[type, str] = {
    Basis: "name",
    InputObject: "identifier link",
    InputAttribute: "name",
    FormerSource: "source until",
    External: "group",
    update.Group: "part",
    Step: "",
    records.Record: "name ancestor generation blanked",
    records.FiringRecord: "number rule",
    records.ConditionRecord: "element matched is_ground maker",
}

_PREFERENCE = "referent instantiation action o_supported architectural clone is_void was_lifted"

# The attributes that are set once everything has been made.
FIELDS: dict[type, str] = {
    Identifier: "anchor is_state learning command consulted",
    Wme: "source dependent",
    Proposal: "source dependent",
    Preference: _PREFERENCE,
    Selection: f"{_PREFERENCE} reasons",
    Instantiation: "level o_supported summarizes basis fired_at in_dependency_set",
    Basis: "matches negations states copied tested_quiescence tested_local_negation ancestor "
    "generation",
    InputObject: "attributes",
    InputAttribute: "constants objects",
    records.Record: "is_chunk decision state base origins rules constraints tested_local_negation "
    "duplicates firings constants",
    records.FiringRecord: "conditions negations actions variables",
    Goal: "state _listed listing reward_link selection last_selection is_bottom value task "
    "decided checked tables_seen table_matches interrupted first_persisted items results "
    "is_gated",
    Task: "place confidence rewards runs successes",
    Experience: "delegate caller gap below chosen_at_step has_chosen error_sum error_count "
    "subgoals_settled",
    Externals: "waiting",
    External: "level chosen_at_step gap",
    update.Group: "part names rules reward internal_reward eligibility",
    update.Record: "last_error last_reward all_reward largest_error natural_error",
    Kernel: "phase",
    WorkingMemory: "timetags sources_replaced _holds",
    ValueTables: "changes",
    RuleBase: "awaits_status has_team_rules _made_by_templates",
    Hierarchy: "top kinds in_use",
    Learner: "steps paid_to",
    Chain: "chosen_at_step",
    Deliberator: "last",
    Hindsight: "steps",
    Step: "rules target is_best cost favourite estimate",
    Ledger: "read_to read_at",
    Gate: "tallies",
    Router: "routed_to",
    Events: "halted decisions waves firings additions removals",
    Input: "_root _before",
    Output: "_link _commands new _taken additions",
    Scene: "constants_made",
    Chunker: "records counts _restarts _numbered _cycle _in_phase _duplicates",
    ChunkSettings: "singletons",
    records.Recording: "watched",
    Updater: "stale _depth",
    Decider: "forced",
    Elaborator: "paused_after",
    Runs: "_postponed _top_name top_outcome is_due",
    Thread: "parent children effectors arguments status priority reward has_news standing "
    "idle_since decided_at outcome",
    Roster: "spawned",
    Scheduler: "cursor phase cycles",
    Effectors: "seen ended common actions",
    Coordinator: "edges inexact choices inexact_choices",
    Session: "aliases sources multi_valued world",
    Recorder: "is_asked",
    Tracer: "level is_asked detail learning watched",
}


def fields(it: object) -> list[str]:
    return FIELDS.get(type(it), "").split()


def common_parts(session: Session) -> Iterator[tuple[str, object]]:
    """The parts that an agent has one of, by their names in the file."""
    kernel, scheduler = session.team.root, session.team.scheduler
    metalevel = deliberator(session)
    yield from {
        "rules": kernel.rules,
        "updates": kernel.learner.settings.record,
        "counts": kernel.events,
        "roster": scheduler.roster,
        "scheduler": scheduler,
        "effectors": scheduler.effectors,
        "coordinator": scheduler.coordinator,
        "deliberator": metalevel,
        "hindsight": metalevel.hindsight,
        "ledger": metalevel.ledger,
        "ledger chain": metalevel.ledger.chain,
        "ledger group": metalevel.ledger.chain.group,
        "gate": metalevel.gate,
        "commands": session,
        "trace": session.tracer,
        "why": session.tracer.recorder,
    }.items()
    yield from settings(session).items()


def own_parts(thread: Thread) -> Iterator[tuple[str, object]]:
    """Those that it has one of for each thread, or for each goal."""
    kernel = thread.kernel
    yield from {
        "thread": thread,
        "cycle": kernel,
        "memory": kernel.memory,
        "tables": kernel.tables,
        "learner": kernel.learner,
        "router": kernel.learner.router,
        "externals": kernel.learner.externals,
        "chain": kernel.learner.chain,
        "chain group": kernel.learner.chain.group,
        "standing": kernel.learner.standing,
        "input": kernel.input,
        "output": kernel.updater.output,
        "functions": kernel.scene,
        "updater": kernel.updater,
        "decider": kernel.decider,
        "elaborator": kernel.elaborator,
        "runs": kernel.runs,
    }.items()
    if thread.name == ROOT:  # whose records the other threads share
        yield "chunker", kernel.results.chunker
    for experience in kernel.learner.experiences:
        name = f"goal {experience.goal.level}"
        yield name, experience.goal
        yield f"{name} experience", experience
        yield f"{name} value", experience.value
        yield f"{name} completion", experience.completion


def settings(session: Session) -> dict[str, Settings]:
    kernel = session.kernel
    return {
        "soar": kernel.limits,
        "decide": kernel.exploration,
        "rl": kernel.learner.settings,
        "chunk": kernel.results.settings,
        "explain": kernel.results.chunker.recording,
        "maxq": kernel.hierarchy,
        "deliberation": deliberator(session).settings.group,
        "team": session.team.settings,
        "console": session.console.settings,
        "smem": session.smem,
        "epmem": session.epmem,
        "wma": session.activation,
        "visualize": session.drawing,
        **{f"task {name.text()}": task for name, task in kernel.hierarchy.tasks.items()},
    }
