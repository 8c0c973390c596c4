"""Decides whether a result earns a chunk, and puts the chunk in production memory."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.goals import Goal, GoalStack
from soarlike.kernel.events import Events
from soarlike.kernel.functions.registry import GENERALIZING
from soarlike.kernel.rulebase import RuleBase
from soarlike.language.shapes import Definition
from soarlike.learn.chunking.backtrace import Backtrace
from soarlike.learn.chunking.basis import Basis, name_of
from soarlike.learn.chunking.draft import Draft, Part
from soarlike.learn.chunking.identities import Analysis
from soarlike.learn.chunking.mould import Mould
from soarlike.learn.chunking.outline import Outline
from soarlike.learn.chunking.records import Record, Recording
from soarlike.learn.chunking.repair import can_act, dangling, repair
from soarlike.learn.chunking.settings import NEVER, ChunkSettings
from soarlike.learn.chunking.writing import write
from soarlike.match.growth import matches_of
from soarlike.match.production import Production
from soarlike.match.rete import Rete
from soarlike.memory.preferences import Instantiation
from soarlike.memory.symbols import SymbolTable

LEARNED: Final = "Chunks learned"
REPAIRED: Final = "Chunks that needed repair"
NEGATED: Final = "Chunks that ignore a negation in the substate"
DUPLICATE: Final = "Not learned: a duplicate"
QUIESCENCE: Final = "Not learned: tested ^quiescence t"
LOCAL_NEGATION: Final = "Not learned: a negation tested the substate"
UNGROUNDED: Final = "Not learned: tested nothing in a higher state"
UNLINKED: Final = "Not learned: needs an object of the substate"
MAX_CHUNKS: Final = "Not learned: reached max-chunks"
MAX_DUPES: Final = "Not learned: reached max-dupes"
_COUNTS: Final = [
    *(LEARNED, REPAIRED, NEGATED, DUPLICATE, QUIESCENCE),
    *(LOCAL_NEGATION, UNGROUNDED, UNLINKED, MAX_CHUNKS, MAX_DUPES),
]
_MOST_MOULDS: Final = 2000
_IMPASSE_NAMES: Final = ("", "*Failure", "*Conflict", "*Tie", "*StateNoChange", "*OpNoChange")


@final
class Lesson:
    """The reasoning behind some results, summed up as a rule."""

    def __init__(
        self, analysis: Analysis, draft: Draft, terms: list[Part], mould: Mould, basis: Basis
    ) -> None:
        self.analysis: Final = analysis
        self.draft: Final = draft
        self.terms: Final = terms
        self.mould: Final = mould
        self.basis: Final = basis
        self.constants: Final = mould.fill(draft, terms, basis)
        # Set if the rule has become a chunk, or duplicates one.
        self.chunk: Production | None = None
        self.is_duplicate = False


@final
class Chunker:
    def __init__(
        self,
        symbols: SymbolTable,
        stack: GoalStack,
        rete: Rete,
        rules: RuleBase,
        events: Events,
        like: Chunker | None = None,
    ) -> None:
        """One that is `like` another shares its settings and its records."""
        self.settings: Final[ChunkSettings] = ChunkSettings() if like is None else like.settings
        self.recording: Final[Recording] = Recording() if like is None else like.recording
        self.records: dict[str, Record] = {} if like is None else like.records
        self.counts: dict[str, int] = dict.fromkeys(_COUNTS, 0) if like is None else like.counts
        self._symbols: Final = symbols
        self._stack: Final = stack
        self._rete: Final = rete
        self._rules: Final = rules
        self._events: Final = events
        self._moulds: Final[dict[object, Mould]] = {}
        self._restarts = 0
        self._numbered = 0
        # The decision cycle as Soar counts it, and how much has been learned in this phase.
        self._cycle: i64 = 1
        self._in_phase: i64 = 0
        self._duplicates: dict[Production, int] = {}

    def is_on(self) -> bool:
        return self.settings.when.index != NEVER

    def restart(self) -> None:
        self._restarts += 1
        self._cycle = 0
        self.counts = dict.fromkeys(_COUNTS, 0)

    def begin_phase(self, applying: bool) -> None:
        cycle = self._events.decisions + (0 if applying else 1)
        if cycle != self._cycle:
            self._duplicates.clear()
        self._cycle = cycle
        self._in_phase = 0

    def admits(self, maker: Instantiation) -> bool:
        """Whether its results are traced. If not, they last only as long as their substate."""
        rule = maker.production
        if self._in_phase >= self.settings.max_chunks.value:
            if self._in_phase == self.settings.max_chunks.value:
                self._in_phase += 1
                self._events.warn(
                    f"warning: reached max-chunks ({self.settings.max_chunks.value}), "
                    "so further results in this phase last only as long as their substates"
                )
            self.refuse(MAX_CHUNKS)
        elif rule is not None and self._duplicates.get(rule, 0) >= self.settings.max_dupes.value:
            self.counts[MAX_DUPES] += 1
        else:
            return True
        return False

    def refuse(self, reason: str) -> None:
        self.counts[reason] += 1
        if self.settings.warning_interrupt.on:
            self._events.interruption = f"Chunking issue detected. {reason}."

    def dismiss(self, maker: Instantiation, backtrace: Backtrace) -> Basis | None:
        """The basis of a justification that no chunk can come of, so that it needs no analysis."""
        goal = backtrace.goal
        is_wanted = self._is_wanted(goal)
        is_barren = backtrace.tested_quiescence or (goal.level == 2 and not is_wanted)
        if not is_barren or self.recording.justifications.on:
            return None
        self.counts[QUIESCENCE] += 1 if is_wanted else 0
        basis = self._basis(maker, backtrace)
        basis.name = self._name(basis, goal, False)
        return basis

    def learn(self, maker: Instantiation, backtrace: Backtrace) -> Lesson:
        """Sum up the reasoning, and add it as a chunk if that is wanted and safe."""
        goal = backtrace.goal
        analysis = Analysis(backtrace, self.settings, self._symbols, GENERALIZING)
        draft = Draft(analysis)
        is_chunk = self._is_wanted(goal) and self._is_sound(analysis, draft, goal)
        basis = self._basis(maker, backtrace)
        basis.tested_local_negation = draft.tested_local_negation
        outline = Outline(draft)
        mould = self._mould(draft, outline, is_chunk)
        lesson = Lesson(analysis, draft, outline.terms, mould, basis)
        basis.name = self._name(basis, goal, is_chunk)
        if is_chunk:
            self._add(lesson, maker)
        if lesson.chunk is not None or (self.recording.justifications.on and not is_chunk):
            self._record(lesson, maker, goal)
        return lesson

    def _mould(self, draft: Draft, outline: Outline, is_chunk: bool) -> Mould:
        """One that serves only certain constants is kept under those too."""
        key: object = is_chunk, outline.key()
        mould = self._moulds.get(key)
        if mould is not None and not mould.is_general:
            key = key, outline.constants()
            mould = self._moulds.get(key)
        if mould is None:
            if len(self._moulds) >= _MOST_MOULDS:
                self._moulds.clear()
            mould = self._moulds[key] = write(draft, outline.terms, is_chunk)
        return mould

    def _is_wanted(self, goal: Goal) -> bool:
        return self.settings.allows(goal.state) and (
            goal.is_bottom or not self.settings.bottom_only.on
        )

    def _is_sound(self, analysis: Analysis, draft: Draft, goal: Goal) -> bool:
        if analysis.backtrace.tested_quiescence:
            self.counts[QUIESCENCE] += 1
            return False
        if draft.tested_local_negation and not self.settings.local_negations.on:
            self.refuse(LOCAL_NEGATION)
            return False
        loose = dangling(draft, goal.level)
        is_linked = not loose or (repair(draft, loose, goal) and not dangling(draft, goal.level))
        is_linked = is_linked and can_act(draft)
        if loose or not is_linked:
            self.refuse(REPAIRED if is_linked else UNLINKED)
        return is_linked

    def _basis(self, maker: Instantiation, backtrace: Backtrace) -> Basis:
        older = maker.basis or Basis(name_of(maker))
        record = self.records.get(older.name)
        basis = Basis("")
        basis.tested_quiescence = backtrace.tested_quiescence
        basis.ancestor = older.ancestor if record is None else record.ancestor
        basis.generation = (older.generation if record is None else record.generation) + 1
        return basis

    def _name(self, basis: Basis, goal: Goal, is_chunk: bool) -> str:
        prefix = "chunk" if is_chunk else "justify"
        self._in_phase += 1 if is_chunk else 0
        stem = prefix
        if self.settings.naming.index == 0:
            generation = f"x{basis.generation}" if basis.generation > 1 else ""
            impasse = _IMPASSE_NAMES[goal.impasse if goal.level > 2 else 0]  # as Soar has it
            run = f"{self._restarts + 1}-" if self._restarts else ""
            stem = f"{prefix}{generation}*{basis.ancestor}{impasse}*t{run}{self._cycle}-"
        else:
            self._numbered += 1
        number = max(self._in_phase, 1) if self.settings.naming.index == 0 else self._numbered
        while (name := f"{stem}{number}") in self._rules.by_name or name in self.records:
            number += 1
        return name

    def _add(self, lesson: Lesson, maker: Instantiation) -> None:
        rules, name, mould = self._rules, lesson.basis.name, lesson.mould
        if mould.shape is None:
            mould.shape = rules.reader.shape(mould.rule)
            mould.rule = mould.shape.rule
        twin = rules.add(Definition(name, mould.shape, lesson.constants, None))
        if twin is not None:
            lesson.is_duplicate = True
            self.counts[DUPLICATE] += 1
            if twin.name in self.records:
                self.records[twin.name].duplicates += 1
            if maker.production is not None:
                self._duplicates[maker.production] = self._duplicates.get(maker.production, 0) + 1
            return
        lesson.chunk = rules.by_name[name]
        self.counts[LEARNED] += 1
        self.counts[NEGATED] += 1 if lesson.basis.tested_local_negation else 0
        self._events.observer.learned(lesson.chunk)
        if self._events.listener is not None:
            self._events.listener.learned(lesson.chunk)
        if self.settings.interrupt.on:
            self._events.interruption = f"Learned a new rule: {name}."

    def _record(self, lesson: Lesson, maker: Instantiation, goal: Goal) -> None:
        basis = lesson.basis
        record = Record(basis.name, basis.ancestor, basis.generation, lesson.mould.rule)
        record.constants, record.origins = lesson.constants, lesson.mould.origins(lesson.draft)
        record.is_chunk = lesson.chunk is not None
        record.decision, record.state = self._cycle, goal.description()
        record.base = name_of(maker)
        record.summarize(lesson.analysis, lesson.draft)
        self.records[record.name] = record
        if self.recording.all.on or basis.ancestor in self.recording.watched:
            record.detail(lesson.analysis, lesson.draft)
            if self.settings.explain_interrupt.on:
                self._events.interruption = f"Learned a rule that is recorded: {record.name}."

    def first_match(self, lesson: Lesson, chunk: Production) -> Instantiation | None:
        """The new chunk's match of the very elements that it was learned from."""
        wanted = {wme for _, wme in lesson.basis.matches}
        for match in matches_of(self._rete, chunk):
            if all(it in wanted or it.identifier.level == 0 for it in match.token.matched()):
                locations = chunk.plan.variables
                if all(
                    locations[term.name].read(match.token) is term.symbol
                    for term in lesson.terms
                    if term.is_variable and term.is_bound
                ):
                    return match
        return None
