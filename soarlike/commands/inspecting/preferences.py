"""The preferences command."""

from __future__ import annotations

from soarlike.commands import symbols
from soarlike.commands.arguments import Arguments
from soarlike.commands.inspecting.objects import sorted_elements
from soarlike.commands.notation import FULL_WMES, TIMETAGS, match_lines, matched
from soarlike.commands.session import Session
from soarlike.decide.goals import Goal, describe
from soarlike.decide.semantics import NO_IMPASSE
from soarlike.errors import CommandError
from soarlike.language.script import Word
from soarlike.memory import preferences as kinds
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.preferences import Preference

_NONE, _NAMES = "--none", "--names"
_DETAILS = {_NONE: "-0 -n", _NAMES: "-1 -N", TIMETAGS: "-2 -t", FULL_WMES: "-3 -w"}
_HEADINGS = {
    kinds.ACCEPTABLE: "acceptables",
    kinds.REQUIRE: "requires",
    kinds.REJECT: "rejects",
    kinds.PROHIBIT: "prohibits",
    kinds.INDIFFERENT: "unary indifferents",
    kinds.BEST: "bests",
    kinds.WORST: "worsts",
    kinds.BINARY_INDIFFERENT: "binary indifferents",
    kinds.BETTER: "betters",
    kinds.WORSE: "worses",
    kinds.NUMERIC: "numeric indifferents",
}


def preferences(session: Session, arguments: Arguments) -> None:
    """preferences [ID [ATTRIBUTE]] [--object] [--names | --timetags | --wmes]: Show support.

    By default it shows the preferences for the bottom state's operator, and each candidate's
    chance. For another identifier it shows what supports the links to it, or with --object its
    own elements. --names adds the rules, and --timetags and --wmes what they matched.
    """
    detail, is_whole = _NONE, False
    words: list[Word] = []
    while arguments:
        if arguments.at_option() or arguments.words[0].text in ("-0", "-1", "-2", "-3"):
            option = arguments.choose(_DETAILS | {"--object": "-o"})
            is_whole |= option == "--object"
            detail = option if option in _DETAILS else detail
        else:
            words.append(arguments.take("an identifier"))
    arguments.words = words[2:]
    arguments.finish()
    owner = session.kernel.stack.bottom.state
    if words:
        owner = symbols.find_identifier(session, words[0].text, words[0].place)
    if is_whole:
        lines = _object(session, owner, detail)
    elif len(words) > 1:
        lines = _slot(session, owner, words[1], detail)
    elif owner.is_state:
        lines = _operators(session, session.kernel.stack.at(owner.level), detail)
    else:
        links = [wme for wme in symbols.all_elements(session) if wme.value is owner]
        lines = [
            it for wme in links for it in (f"Support for {wme.text()}", *_support(wme, detail))
        ]
    session.console.lines(lines)


def _slot(session: Session, owner: Identifier, word: Word, detail: str) -> list[str]:
    attribute = symbols.find_symbol(session, word.text.removeprefix("^"), word.place)
    if owner.is_state and attribute is session.kernel.memory.operator:
        return _operators(session, session.kernel.stack.at(owner.level), detail)
    name = f"{owner.text()} ^{attribute.spelling()}"
    records = [wme for wme in reversed(owner.records()) if wme.attribute is attribute]
    if not records:
        raise CommandError(f"there are no preferences for {name}", word.place)
    listed = [(it.kind, _entry(it, detail)) for wme in records for it in _oldest_first(wme)]
    return _by_kind(name, listed)


def _object(session: Session, owner: Identifier, detail: str) -> list[str]:
    lines = []
    attribute = None
    for wme in sorted_elements(owner):
        if not (owner.is_state and wme.attribute is session.kernel.memory.operator):
            if wme.attribute is not attribute:
                attribute = wme.attribute
                lines.append(f"Support for {owner.text()} ^{attribute.spelling()}:")
            lines += _support(wme, detail)
    if owner.is_state:
        lines += _operators(session, session.kernel.stack.at(owner.level), detail)
    return lines


def _operators(session: Session, goal: Goal, detail: str) -> list[str]:
    kernel = session.kernel
    records = [wme for wme in reversed(goal.state.records()) if wme.slot is goal.proposals]
    listed = [(it.kind, _entry(it, detail)) for wme in records for it in _oldest_first(wme)]
    outcome = kernel.decider.preview(goal)
    for rule, proposal in zip(kernel.tables.rules, kernel.tables.valued, strict=True):
        entry = [f"  {describe(proposal.value)} = {rule.value():.6f} :I"]
        listed.append((kinds.NUMERIC, entry + [f"    From {rule.name}"] * (detail != _NONE)))
    lines = _by_kind(f"{goal.state.text()} ^operator", listed)
    if outcome.impasse == NO_IMPASSE:
        lines += ["", "selection probabilities:"]
        chances = kernel.decider.chances(goal, outcome.candidates)
        for it, chance in zip(outcome.candidates, chances, strict=True):
            source = it.source or it.first_preference  # in mid-wave it may not be in memory yet
            assert source is not None
            value = f"= {kernel.exploration.value(it):g} {_how_long(source)}"
            lines.append(f"  {describe(it.value)} +  {value} ({chance:.2%})")
            lines += _origin(source, detail)
    return lines


def _by_kind(name: str, listed: list[tuple[int, list[str]]]) -> list[str]:
    lines = [f"Preferences for {name}:"]
    for wanted, heading in _HEADINGS.items():
        if entries := [line for kind, entry in listed if kind == wanted for line in entry]:
            lines += ["", f"{heading}:", *entries]
    return lines


def _oldest_first(wme: Wme) -> list[Preference]:
    return wme.preferences()[::-1]


def _support(wme: Wme, detail: str) -> list[str]:
    return [line for preference in _oldest_first(wme) for line in _entry(preference, detail)]


def _entry(it: Preference, detail: str) -> list[str]:
    if it.wme is not None and it.wme.slot.holds_proposals:
        referent = "" if it.referent is None else describe(it.referent)
        maker = it.instantiation.production if it.instantiation else None
        if maker is not None and maker.plan.is_rl:
            referent = f"{maker.value():.6f}"
        text = f"{describe(it.value)} {kinds.MARKS[it.kind]} {referent}"
    else:
        mark = " -" * (it.kind == kinds.REJECT)
        text = f"({it.identifier.text()} ^{it.attribute.spelling()} {it.value.spelling()}{mark}) "
    return [f"  {text} {_how_long(it)}", *_origin(it, detail)]


def _how_long(preference: Preference) -> str:
    if preference.architectural:
        return "(architecture or input)"
    return ":O" if preference.o_supported else ":I"


def _origin(preference: Preference, detail: str) -> list[str]:
    maker = preference.instantiation
    if detail == _NONE or maker is None or preference.architectural:
        return []
    name = maker.production.name if maker.production else "a justification"
    return [f"    From {name}", *(f"    {it}" for it in match_lines(matched(maker.token), detail))]
