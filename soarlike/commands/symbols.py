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
    return _elements_of(identifiers(session))


def _elements_of(owners: list[Identifier]) -> list[Wme]:
    wmes = [wme for identifier in owners for wme in identifier.elements()]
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
    name = text.upper()
    if name not in session.identifiers or not _is_present(session, session.identifiers[name]):
        session.identifiers = {it.text(): it for it in identifiers(session)}
    if name not in session.identifiers:
        raise CommandError(f"{name} is not in working memory", place)
    return session.identifiers[name]


def _is_present(session: Session, identifier: Identifier) -> bool:
    """Whether its anchors are elements all the way up to a state of the stack."""
    while not identifier.is_state and identifier.anchor and identifier.anchor.timetag:
        identifier = identifier.anchor.identifier
    return any(goal.state is identifier for goal in session.kernel.stack.goals())


def note(session: Session, wme: Wme) -> None:
    """Spare the commands that follow a search for a new element or its value."""
    if len(session.elements) > 2 * session.kernel.memory.size:  # most have gone
        session.identifiers, session.elements = {}, {}
    session.elements[str(wme.timetag)] = wme
    if isinstance(wme.value, Identifier):
        session.identifiers[wme.value.text()] = wme.value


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
    wme = session.elements.get(text)
    if wme is None or str(wme.timetag) != text or not _is_present(session, wme.identifier):
        session.elements = {str(it.timetag): it for it in all_elements(session)}
    if text not in session.elements:
        raise CommandError(f"no element has the timetag {text}", place)
    return session.elements[text]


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
        for wme in _elements_of([subject] if subject else identifiers(session))
        if attribute in (None, wme.attribute)
        and value in (None, wme.value)
        and wme.slot.holds_proposals == bool(found[4])
    ]
