"""Finds what a command's words name in working memory."""

from __future__ import annotations

import re

from soarlike.commands.session import Session
from soarlike.errors import CommandError, Place, Source
from soarlike.language.lexer import LIKE_AN_IDENTIFIER, NUMBER, STRING, tokenize
from soarlike.language.script import BARS
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import reachable

# Each state's place on the stack, by its name and by that of its operator.
_CONTEXT = {("<s>", "<o>"): -1, ("<ss>", "<so>"): -2, ("<sss>", "<sso>"): -3, ("<ts>", "<to>"): 0}
_FIELD = rf"({BARS}|[^\s()^|]+)"
_PATTERN = re.compile(rf"\(\s*{_FIELD}\s*\^\s*{_FIELD}\s+{_FIELD}(\s+\+)?\s*\)")


def identifiers(session: Session) -> list[Identifier]:
    return reachable([goal.state for goal in session.kernel.stack.goals()])


def all_elements(session: Session) -> list[Wme]:
    wmes = [wme for identifier in identifiers(session) for wme in identifier.elements()]
    return sorted(wmes, key=lambda wme: wme.timetag)


def names_identifier(text: str) -> bool:
    return bool(LIKE_AN_IDENTIFIER.fullmatch(text)) or any(text in names for names in _CONTEXT)


def find_identifier(session: Session, text: str, place: Place) -> Identifier:
    goals = session.kernel.stack.goals()
    for (state, operator), index in _CONTEXT.items():
        if text in (state, operator):
            goal = goals[index] if -index <= len(goals) else None
            if goal and text == state:
                return goal.state
            if goal and goal.selection and isinstance(goal.selection.value, Identifier):
                return goal.selection.value
            raise CommandError(f"there is no {text} now", place)
    if not names_identifier(text):
        raise CommandError(f"{text} is not an identifier, such as S1 or <s>", place)
    for identifier in identifiers(session):
        if identifier.text() == text.upper():
            return identifier
    raise CommandError(f"{text.upper()} is not in working memory", place)


def find_symbol(session: Session, text: str, place: Place) -> Symbol:
    """An identifier, or else a constant as a rule would read it. Any other text is a string."""
    if names_identifier(text):
        return find_identifier(session, text, place)
    symbols = session.kernel.memory.symbols
    if re.fullmatch(rf"{BARS}|[-+.\d][-+.\deE]*", text):
        tokens = tokenize(Source("<symbol>", text), 0, len(text))
        if len(tokens) == 1 and tokens[0].kind in (STRING, NUMBER):
            return symbols.constant(tokens[0].value)
    return symbols.string(text)


def find_timetag(session: Session, text: str, place: Place) -> Wme:
    for wme in all_elements(session):
        if str(wme.timetag) == text:
            return wme
    raise CommandError(f"no element has the timetag {text}", place)


def find_pattern(session: Session, text: str, place: Place) -> list[Wme]:
    """The elements that fit (ID ^ATTRIBUTE VALUE), or with a + the proposals that do."""
    found = _PATTERN.fullmatch(text)
    if found is None:
        hint = "Write (ID ^ATTRIBUTE VALUE), with * for any, as in (s1 ^operator * +)."
        raise CommandError(f"{text} is not a pattern", place, hint)
    subject = None if found[1] == "*" else find_identifier(session, found[1], place)
    attribute, value = (
        None if it == "*" else find_symbol(session, it, place) for it in (found[2], found[3])
    )
    return [
        wme
        for wme in all_elements(session)
        if subject in (None, wme.identifier)
        and attribute in (None, wme.attribute)
        and value in (None, wme.value)
        and wme.slot.holds_proposals == bool(found[4])
    ]
