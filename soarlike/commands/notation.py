"""How Soar writes states, preferences and matches, for the trace and for commands alike."""

from __future__ import annotations

from soarlike.decide.goals import IMPASSES, Goal, describe
from soarlike.language.shapes import Shape
from soarlike.match.tokens import Token
from soarlike.memory.elements import Wme
from soarlike.memory.preferences import MARKS, Preference

# How much is shown of the elements that a rule has matched.
NO_WMES, TIMETAGS, FULL_WMES = "--nowmes", "--timetags", "--wmes"


def state_line(goal: Goal) -> str:
    attribute, impasse, _ = IMPASSES[goal.impasse]
    cause = f" ({attribute} {impasse})" if impasse else ""
    return f"{'   ' * (goal.level - 1)}==>S: {goal.state.text()}{cause}"


def operator_line(goal: Goal) -> str:
    assert goal.selection is not None
    return f"{'   ' * goal.level}O: {describe(goal.selection.value)}"


def preference_text(preference: Preference) -> str:
    words = [preference.identifier.text(), "^" + preference.attribute.spelling()]
    words += [preference.value.spelling(), MARKS[preference.kind]]
    words += [preference.referent.spelling()] if preference.referent else []
    return f"({' '.join(words)}{'  :O ' * preference.o_supported})"


def matched(token: Token) -> list[Wme]:
    """The elements of a match, first to last, without those that only the matcher knows."""
    return [wme for wme in reversed(token.matched()) if wme.identifier.level > 0]


def match_lines(wmes: list[Wme], detail: str) -> list[str]:
    """An element that has left working memory has no timetag any more."""
    if detail == TIMETAGS:
        return [" " + " ".join(str(wme.timetag or "gone") for wme in wmes)]
    texts = [it.text() if it.timetag else it.text().replace("0", "gone", 1) for it in wmes]
    return [f" {text}" for text in texts] if detail == FULL_WMES else []


def kind_of(shape: Shape) -> str:
    """Which of Soar's classes a rule is in: chunks, templates, default or user."""
    flags = shape.rule.flags
    for flag, kind in ((":template", "templates"), (":chunk", "chunks"), (":default", "default")):
        if flag in flags:
            return kind
    return "user"
