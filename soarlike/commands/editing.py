"""The parts of `wm` that change working memory by hand, and watch it."""

from __future__ import annotations

from soarlike.commands.arguments import Arguments
from soarlike.commands.session import Session
from soarlike.commands.symbols import (
    find_identifier,
    find_symbol,
    find_timetag,
    names_identifier,
    note,
)
from soarlike.commands.tracer import Filter
from soarlike.errors import CommandError
from soarlike.language.script import Word
from soarlike.memory.elements import Identifier
from soarlike.memory.preferences import ACCEPTABLE, Preference
from soarlike.memory.symbols import Symbol

_ACTIONS = {
    "--add-filter": "-a",
    "--remove-filter": "-r",
    "--list-filter": "-l",
    "--reset-filter": "-R",
}


def add(session: Session, arguments: Arguments) -> None:
    """wm add ID ^ATTRIBUTE VALUE [+]: Add an element, as input does. * is a new identifier."""
    kernel = session.kernel
    subject, *words = _triple(arguments)
    owner = find_identifier(session, subject.text, subject.place)
    attribute, value = (_symbol(session, word, owner) for word in words)
    proposes = bool(arguments) and bool(arguments.choose(["+"], "preference"))
    arguments.finish()
    if (owner.is_state and attribute is kernel.memory.operator) != proposes:
        hint = "Propose one with `wm add S1 ^operator * +`, and `select` it."
        raise CommandError("a + goes with a state's ^operator, and with nothing else", hint=hint)
    preference = Preference(ACCEPTABLE, owner, attribute, value, None)
    preference.architectural = not proposes
    kernel.memory.add(preference)
    _update(session)
    if preference.wme is None:
        return
    if preference.wme.timetag:
        note(session, preference.wme)
    if not session.open_files:
        session.console.line(f"Timetag: {preference.wme.timetag}")


def remove(session: Session, arguments: Arguments) -> None:
    """wm remove TIMETAG: Remove an element, and the preferences for it."""
    word = arguments.take("a timetag")
    arguments.finish()
    wme, kernel = find_timetag(session, word.text, word.place), session.kernel
    goal = kernel.stack.at(wme.identifier.level)
    if goal.selection is not None and goal.selection.wme is wme:
        kernel.stack.deselect(goal)
    for preference in wme.preferences():
        kernel.memory.remove(preference)
    _update(session)


def _update(session: Session) -> None:
    session.tracer.subscribe()
    session.kernel.updater.update()


def _triple(arguments: Arguments) -> list[Word]:
    subject, attribute = arguments.take("an identifier"), arguments.take("an attribute")
    if attribute.text == "^":
        attribute = arguments.take("an attribute")
    elif attribute.text.startswith("^"):
        attribute = Word(attribute.source, attribute.start + 1, attribute.end, False)
    return [subject, attribute, arguments.take("a value")]


def _symbol(session: Session, word: Word, owner: Identifier) -> Symbol:
    if word.text == "*":
        return session.kernel.memory.serial("I").identifier(owner.level)
    return find_symbol(session, word.text, word.place)


def watch(session: Session, arguments: Arguments) -> None:
    """wm watch --add-filter [--type adds | removes] ID ATTRIBUTE VALUE: Narrow `trace --wmes`.

    * fits anything. --remove-filter takes the same words, and --list-filter and --reset-filter
    only a type.
    """
    action, kind = "--list-filter", "both"
    while arguments.at_option():
        option = arguments.choose(_ACTIONS | {"--type": "-t"})
        if option == "--type":
            kind = arguments.choose(["adds", "removes", "both"], "type")
        else:
            action = option
    tracer = session.tracer
    adds, removes = kind != "removes", kind != "adds"
    of_kind = [it for it in tracer.filters if (adds and it.adds) or (removes and it.removes)]
    if action == "--list-filter":
        session.console.lines([_filter_line(it) for it in of_kind])
    elif action == "--reset-filter":
        tracer.filters = [it for it in tracer.filters if it not in of_kind]
    else:
        wanted = Filter(tuple(_field(session, it) for it in _triple(arguments)), adds, removes)
        if action == "--remove-filter" and wanted not in tracer.filters:
            raise CommandError("there is no such filter", hint="`wm watch` lists them.")
        tracer.filters = [it for it in tracer.filters if it != wanted]
        tracer.filters += [wanted] * (action == "--add-filter")


def _field(session: Session, word: Word) -> str:
    """A filter may name an identifier that is yet to be made."""
    if word.text == "*" or (names_identifier(word.text) and word.text[0] != "<"):
        return word.text.upper()
    return find_symbol(session, word.text, word.place).spelling()


def _filter_line(it: Filter) -> str:
    subject, attribute, value = it.pattern
    kinds = " adds" * it.adds + " removes" * it.removes
    return f"wme filter: ({subject} ^{attribute} {value}){kinds}"
