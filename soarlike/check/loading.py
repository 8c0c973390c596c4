"""Follows an agent's commands as far as they add rules or change settings, and no further."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from soarlike.check.findings import Finding
from soarlike.check.following import Follower
from soarlike.check.reading import Shelf, WrittenRule
from soarlike.commands import (
    chunking,
    configuring,
    declaring,
    deliberating,
    editing,
    loading,
    memories,
    planning,
    productions,
    teamwork,
    tracing,
)
from soarlike.commands.adding import redefinition
from soarlike.commands.arguments import Arguments
from soarlike.commands.session import Command
from soarlike.errors import CommandError, Place, RuleError, SoarlikeError, Source
from soarlike.language.script import NEXT_RULE, Word

# These change only the session that they are given. Any command that is not listed is passed over.
_HARMLESS: set[Command] = {
    configuring.rl,
    configuring.indifferent_selection,
    configuring.numeric_indifferent_mode,
    configuring.srand,
    chunking.chunk,
    chunking.learn,
    declaring.goal,
    declaring.reward_kinds,
    declaring.maxq,
    deliberating.deliberation,
    declaring.world,
    memories.smem,
    memories.epmem,
    memories.svs,
    memories.activation,
    productions.optimize_attribute,
    teamwork.team,
    tracing.trace,
}
_WORD = re.compile(r"(?<![<\w*-])[\w*][\w*-]*")


class Program(Follower):
    """What an agent's files would leave loaded, and what is wrong with them as text."""

    def __init__(self, shelf: Shelf, texts: Mapping[Path, str]) -> None:
        super().__init__(texts)
        self.rules: dict[str, WrittenRule] = {}
        self.findings: list[Finding] = []
        # Words that may name attributes made by unreadable rules, or by `wm add`.
        self.stray_words: set[str] = set()
        # The rules that `pddl` makes, which stand in no file.
        self.translations: list[Source] = []
        self.lacks_rules = False
        self.ever_learns = False
        self.world_place: Place | None = None
        self._shelf = shelf

    def load(self, name: str) -> None:
        try:
            self.follow(name, None)
        except SoarlikeError as error:
            self.lacks_files = True
            mend = error.hint or "Name a .soar file."
            place = Place(Source(name, ""), 0, 0)
            self.findings.append(Finding("command", place, error.message, mend))

    def fail(self, error: SoarlikeError, place: Place) -> None:
        code = "syntax" if isinstance(error, RuleError) else "command"
        mend = error.hint or "Correct it, or take it out: the file does not load past it."
        self.findings.append(Finding(code, error.place or place, error.message, mend))

    def stumble(self, error: SoarlikeError, source: Source, words: list[Word]) -> None:
        place = words[0].place if words else Place(source, 0, 0)
        self.fail(error, place)
        text = " ".join(it.text for it in words)
        if not words:
            self._lose(_around(error.place or place))
        elif "-->" in text or "^" in text:
            self._lose(text)

    def meet(self, command: Command, arguments: Arguments) -> None:
        session = self.session
        if command is loading.sp or command is loading.gp:
            self._add(arguments, command is loading.gp)
        elif command is productions.excise:
            self._excise(arguments)
        elif command is planning.pddl:
            self.translations.append(planning.translated(session, arguments))
            self.read(self.translations[-1])
        elif command is editing.add:
            self.stray_words.update(it.text.lstrip("^") for it in arguments.words[1:-1])
        elif command in _HARMLESS or isinstance(command, partial):  # the latter sets a setting
            if command is declaring.world and arguments:
                self.world_place = arguments.words[0].place
            command(session, arguments)
            arguments.finish()
            self.ever_learns |= session.kernel.learner.settings.find("learning").show() == "on"

    def _add(self, arguments: Arguments, is_gp: bool) -> None:
        words = list(arguments.words)
        if is_gp or len(words) != 1 or not words[0].grouped:
            # This refuses a gp that is too large, and a rule that is not in braces.
            loading.first_rule(self.session, arguments, is_gp)
        body = words[0]
        rules, doubts = self._shelf.read(body, is_gp)
        for doubt in doubts:
            place = doubt.place or body.place
            mend = doubt.hint or "Take it out."
            self.findings.append(Finding("doubtful", place, doubt.message, mend, rules[0].name))
        old = self.rules.get(rules[0].name)
        if old and (message := redefinition(old.name, old.place, body.place)):
            mend = "Give one of them another name, or take the first out."
            self.findings.append(Finding("replaced", rules[0].name_place, message, mend, old.name))
        self.rules.update({it.name: it for it in rules})

    def _excise(self, arguments: Arguments) -> None:
        options, names = productions.to_excise(arguments)
        for word in names:
            try:
                del self.rules[loading.rule_name(word, self.rules)]
            except CommandError:
                if not (self.lacks_rules or self.lacks_files):
                    raise
        for option in options:
            self.rules = {
                name: rule
                for name, rule in self.rules.items()
                if not loading.is_of_class(option, rule.definition.shape, 0)
            }

    def _lose(self, text: str) -> None:
        """Allow for whatever an unreadable rule may have been meant to make."""
        self.lacks_rules = True
        self.stray_words.update(_WORD.findall(text.partition("-->")[2] or text))


def _around(place: Place) -> str:
    """The text from the start of the rule that a place is in, up to the next rule."""
    text = place.source.text
    first = text.rfind("\n", 0, place.start) + 1
    while first and not NEXT_RULE.match(text, first):
        first = text.rfind("\n", 0, first - 1) + 1
    following = NEXT_RULE.search(text, first + 1)
    return text[first : following.start() if following else len(text)]
