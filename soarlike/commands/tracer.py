"""Turns the kernel's events into Soar's trace."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from soarlike.commands import notation
from soarlike.commands.console import Console
from soarlike.commands.notation import NO_WMES, kind_of, preference_text
from soarlike.decide.goals import Goal, describe
from soarlike.explain.recorder import Recorder
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.events import Observer
from soarlike.language.printer import print_rule
from soarlike.learn.news import Change
from soarlike.match.production import Production
from soarlike.memory.elements import Proposal, Wme
from soarlike.memory.preferences import MATCHED, Instantiation, Preference
from soarlike.teams.team import Team


class Topic(NamedTuple):
    flags: str
    # The trace level that turns it on, or 0, and the level of the events that it needs.
    level: int
    events: int
    help: str


TOPICS = {
    "decisions": Topic("-d", 1, 1, "Each new operator and state."),
    "phases": Topic("-p", 2, 2, "The start of each phase."),
    "gds": Topic("-g", 2, 4, "A state that goes because its goal dependency set has changed."),
    "consistency": Topic("-o", 2, 4, "A decision that its preferences no longer support."),
    "default": Topic("-D --defaults --default-productions", 3, 3, "Firings of :default rules."),
    "user": Topic("-u --user-productions", 3, 3, "Firings of ordinary rules."),
    "chunks": Topic("-c", 3, 3, "Firings of chunks."),
    "justifications": Topic("-j", 3, 3, "Retractions of justifications."),
    "templates": Topic("-T --template", 3, 3, "Firings of templates."),
    "waterfall": Topic("-W", 3, 3, "Firings that wait for a higher state's."),
    "wmes": Topic("-w", 4, 4, "Elements that come and go. `wm watch` narrows them."),
    "preferences": Topic("-r", 5, 5, "The preferences of the firings that are traced."),
    "indifferent-selection": Topic("-i", 0, 2, "The values of operators before a draw."),
    "rl": Topic("-R", 0, 0, "Each update: expected current reward, future reward and value."),
}


class Filter(NamedTuple):
    """Changes to the elements that fit a pattern. Each field is a spelling, or * for any."""

    pattern: tuple[str, ...]
    adds: bool
    removes: bool

    def passes(self, wme: Wme, added: bool) -> bool:
        fields = zip(self.pattern, (wme.identifier, wme.attribute, wme.value), strict=True)
        is_wanted = self.adds if added else self.removes
        return is_wanted and all(text in ("*", symbol.spelling()) for text, symbol in fields)


class Tracer(Observer):
    def __init__(self, team: Team, console: Console, obey: Callable[[list[str]], str]) -> None:
        self._team = team
        self._console = console
        self._obey = obey
        self.level = 1
        self.topics = {"decisions"}
        # Until it is asked for, only the run command traces decisions, and Python's runs do not.
        self.is_asked = False
        self.is_run_command = False
        self.detail = NO_WMES
        # What is shown of a new chunk: nothing (0), its name (1) or all of it (2).
        self.learning = 0
        self.watched: dict[str, None] = {}
        self.filters: list[Filter] = []
        self.recorder = Recorder(team)
        # The rule whose match was last taken up, and whether it was shown.
        self._in_hand: Production | None = None
        self._is_shown = False

    @property
    def _kernel(self) -> Kernel:
        return self._team.shown().kernel

    def subscribe(self) -> None:
        """Have the kernel report no more than what is traced."""
        is_on = self._console.shows_runs()
        levels = [TOPICS[it].events for it in self.topics if self._traces(it)]
        levels += [3] * bool(self.watched)
        if self.detail != NO_WMES and max(levels, default=0) >= 3:
            levels.append(5)
        self._kernel.events.level = max(levels, default=0) if is_on else 0
        self._kernel.events.trace_level = self.level if self.is_asked or self.is_run_command else 0
        self.recorder.connect(is_on and self._traces("decisions"))
        record = self._kernel.learner.settings.record
        record.listen("trace", self._updated if is_on and "rl" in self.topics else None)

    def _traces(self, topic: str) -> bool:
        is_held_back = topic == "decisions" and not (self.is_asked or self.is_run_command)
        return topic in self.topics and not is_held_back

    def _say(self, topic: str, text: str) -> None:
        if self._traces(topic):
            self._console.line(text)

    def wrote(self, text: str) -> None:
        if self._console.writes.on and self._console.shows_runs():
            self._console.write(text)

    def logged(self, channel: int, text: str) -> None:
        if channel not in self._console.muted_channels and self._console.shows_runs():
            self._console.write(text)

    def commanded(self, words: list[str]) -> str:
        return self._obey(words)

    def warned(self, text: str) -> None:
        self._console.warned(text)

    def learned(self, production: Production) -> None:
        if self.learning and self._console.shows_runs():
            self._console.line(f"Learning new rule {production.name}")
            if self.learning > 1:
                self._console.line(print_rule(production.name, production.rule()))

    def decided(self, number: int, goal: Goal) -> None:
        line = notation.operator_line(goal) if goal.selection else notation.state_line(goal)
        thread = f"  [{self._team.shown().name}]" if self._team.is_on() else ""
        self._say("decisions", f"{number:6}: {line}{thread}")

    def phase_began(self, name: str) -> None:
        self._say("phases", f"--- {'Application' if name == 'apply' else name.title()} Phase ---")

    def weighed(self, candidates: list[Proposal]) -> None:
        exploration = self._kernel.exploration
        for it in candidates:
            value = f"Value ({exploration.mode.show().title()}) = {exploration.value(it):.6f}"
            self._say("indifferent-selection", f"Candidate {describe(it.value)}:   {value}")

    def undoing(self, goal: Goal) -> None:
        if goal.selection is not None:
            self._removing(f"Operator {describe(goal.selection.value)}", "its preferences changed")
        elif goal.child is not None:
            self._removing(f"State {goal.child.state.text()}", "its impasse is over")

    def _removing(self, what: str, why: str, topic: str = "consistency") -> None:
        self._say(topic, f"        REMOVING: {what}, since {why}")

    def _follows(self, production: Production | None) -> bool:
        if production is None:
            return "justifications" in self.topics
        return kind_of(production.plan.shape) in self.topics or production.name in self.watched

    def taking_up(self, instantiation: Instantiation) -> None:
        self._in_hand = production = instantiation.production
        fires = instantiation.status == MATCHED
        # As in Soar, a retraction that takes nothing back goes unmentioned.
        self._is_shown = self._follows(production) and (fires or bool(instantiation.first_made))
        if not self._is_shown:
            return
        name = production.name if production else "a justification"
        lines = [f"{'Firing' if fires else 'Retracting'} {name}"]
        if self.detail != NO_WMES:
            lines += notation.match_lines(notation.matched(instantiation.token), self.detail)
            lines.append(" -->")
        self._console.lines(lines)
        preference = None if fires else instantiation.first_made
        while preference is not None:
            self._show_preference(preference, "-", name)
            preference = preference.sibling

    def held_back(self, production: Production) -> None:
        self._say("waterfall", f"*** Waterfall: {production.name} waits for a higher state")

    def fired(self, production: Production) -> None:
        if production.plan.is_tabled and self._follows(production):
            self._console.line(f"Firing {production.name}")

    def retracted(self, production: Production) -> None:
        """Outside a wave, rules retract because their state has gone."""
        if production is not self._in_hand and self._follows(production):
            self._console.line(f"Retracting {production.name}")
        self._in_hand = None

    def preferred(self, preference: Preference) -> None:
        if self._is_shown and self._in_hand is not None:
            self._show_preference(preference, "+", self._in_hand.name)

    def _show_preference(self, preference: Preference, sign: str, maker: str) -> None:
        if self.detail != NO_WMES:
            self._console.line(f" {preference_text(preference)}")
        else:
            self._say("preferences", f"{sign} {preference_text(preference)} ({maker})")

    def element_changed(self, wme: Wme, added: bool) -> None:
        if not self.filters or any(it.passes(wme, added) for it in self.filters):
            self._say("wmes", f"{'=>' if added else '<='}WM: {wme.text()}")
        if added:
            return
        if wme.dependent is not None and wme.dependent.is_state:
            why = f"its goal dependency set has lost {wme.text()}"
            self._removing(f"State {wme.dependent.text()}", why, "gds")
        if wme.slot.holds_proposals:
            selection = self._kernel.stack.at(wme.identifier.level).selection
            if selection and selection.identifier is wme.identifier:
                if selection.value is wme.value:
                    self._removing(f"Operator {wme.value.text()}", "it is no longer proposed")

    def _updated(self, change: Change) -> None:
        rule, current, future = change.rule, change.old_current, change.old_future
        before = f"{current:g} {future:g} {current + future:g}"
        now = rule.current_reward, rule.future_reward
        self._say("rl", f"RL update {rule.name} {before} -> {now[0]:g} {now[1]:g} {sum(now):g}")
