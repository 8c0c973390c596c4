"""The commands why, why-not and why-value."""

from __future__ import annotations

import re

from soarlike.commands.arguments import Arguments
from soarlike.commands.loading import find_rule
from soarlike.commands.session import Session
from soarlike.commands.symbols import find_identifier, find_pattern, find_timetag, names_identifier
from soarlike.decide.goals import name_of
from soarlike.errors import CommandError, did_you_mean
from soarlike.explain import absences, decisions, support, values, wording
from soarlike.language.script import Word
from soarlike.memory.elements import Identifier, Wme

_MOST_ELEMENTS = 10
# The first attribute of a path such as io.input-link.heat.
_STEP = re.compile(r"([^\s.|]+)\.(?=\S)")


def why(session: Session, arguments: Arguments) -> None:
    """why [STATE | OPERATOR | TIMETAG | ID ^ATTRIBUTE [VALUE] | on | off]: Explain.

    Alone it explains the last decision or impasse. For a state it explains what is decided there,
    and for an element its support, back to the input. After `why on`, every decision and update
    is recorded as it is made.
    """
    kernel, recorder = session.kernel, session.tracer.recorder
    words = arguments.rest()
    text = " ".join(word.text for word in words)
    if text in ("on", "off"):
        recorder.is_asked = text == "on"
    elif not words:
        session.console.lines(decisions.last_decision(kernel, recorder.last()))
    elif text.isdecimal():
        session.console.lines(support.support(find_timetag(session, text, words[0].place)))
    elif names_identifier(text):
        session.console.lines(_identifier(session, find_identifier(session, text, words[0].place)))
    elif (selected := _selected_by_name(session, text)) is not None:
        session.console.lines(_identifier(session, selected))
    else:
        session.console.lines(_elements(session, text, words[0]))


def _selected_by_name(session: Session, name: str) -> Identifier | None:
    for goal in reversed(session.kernel.stack.goals()):
        operator = goal.selection.value if goal.selection else None
        if isinstance(operator, Identifier) and name_of(operator) == name:
            return operator
    return None


def _identifier(session: Session, it: Identifier) -> list[str]:
    kernel, recorded = session.kernel, session.tracer.recorder.last()
    for goal in kernel.stack.goals():
        is_selected = goal.selection is not None and goal.selection.value is it
        if is_selected or goal.state is it:
            accounts = [decisions.present(kernel, goal, goal.selection is not None)]
            if recorded is not None and recorded.goal is goal and recorded.chosen is not None:
                accounts = [recorded]
            if goal.selection is not None and goal.child is not None and not is_selected:
                accounts.append(decisions.present(kernel, goal))
            return [line for each in accounts for line in decisions.describe(kernel, each)]
    assert it.anchor is not None
    return support.support(it.anchor)


def _elements(session: Session, text: str, word: Word) -> list[str]:
    inside = text.removeprefix("(").removesuffix(")").strip()
    if "^" not in inside:
        raise CommandError(f"why does not know what {text} is", word.place, _meant(inside))
    subject, _, rest = map(str.strip, inside.partition("^"))
    subjects = [subject or _lowest_with(session, _first_attribute(rest))]
    while step := _STEP.match(rest):
        links = [wme for it in subjects for wme in _find(session, it, step[1], word)]
        if not links:
            break
        subjects = [it.value.text() for it in links if isinstance(it.value, Identifier)]
        rest = rest[step.end() :]
    wmes = [wme for it in dict.fromkeys(subjects) for wme in _find(session, it, rest, word)]
    if not wmes:
        others = [wme for it in subjects for wme in _find(session, it, "*", word)]
        hint = f"{_nearest(rest, others)} `why-not RULE` shows what stops a rule that makes it."
        raise CommandError(f"({inside}) is not in working memory", word.place, hint.strip())
    lines = [line for wme in wmes[:_MOST_ELEMENTS] for line in support.support(wme)]
    return lines + [f"And {len(wmes) - _MOST_ELEMENTS} more."] * (len(wmes) > _MOST_ELEMENTS)


def _first_attribute(path: str) -> str:
    return re.split(r"[.\s]", path)[0]


def _lowest_with(session: Session, attribute: str) -> str:
    """The lowest state that has this attribute, or else the bottom one."""
    for goal in reversed(session.kernel.stack.goals()):
        if any(it.attribute.text() == attribute for it in goal.state.elements()):
            return goal.state.text()
    return "<s>"


def _meant(text: str) -> str:
    first, _, rest = text.partition(" ")
    if first == "not":
        return f"Did you mean `why-not {rest or 'RULE'}`?"
    if rest and names_identifier(first):
        return f"An attribute starts with ^, as in `why {first} ^{rest}`."
    return "Name an element, as in `why S1 ^colour red`. For a rule or an operator, try why-not."


def _find(session: Session, subject: str, rest: str, word: Word) -> list[Wme]:
    """The value may be left out, and so may a proposal's +."""
    pattern = f"{subject} ^{rest}{' *' * (len(rest.split()) == 1)}"
    wmes = find_pattern(session, f"({pattern})", word.place)
    if wmes or pattern.endswith("+"):
        return wmes
    return find_pattern(session, f"({pattern} +)", word.place)


def _nearest(rest: str, others: list[Wme]) -> str:
    attribute = _first_attribute(rest)
    if same := [it for it in others if it.attribute.text() == attribute]:
        return f"There is {wording.listing(map(wording.element, same))}."
    return did_you_mean(attribute, dict.fromkeys(it.attribute.text() for it in others))


def why_not(session: Session, arguments: Arguments) -> None:
    """why-not RULE | OPERATOR: Show the first condition that fails, and what is nearest to it.

    For an operator's name or identifier, show why it is not proposed or not selected.
    """
    kernel = session.kernel
    for part in arguments.words:
        if part.text.startswith("^"):
            attribute = part.text[1:].rstrip(")").rpartition(".")[2]
            makers = absences.makers(kernel, attribute)
            hint = f"Ask it of a rule that makes ^{attribute}: {wording.listing(makers, 'or')}."
            hint = hint if makers else f"No rule's actions name ^{attribute}."
            raise CommandError(
                "why-not takes a rule or an operator, not an element", part.place, hint
            )
    word = arguments.take("a rule or an operator")
    if word.text.strip("|") in kernel.rules.by_name:
        session.console.lines(absences.rule_absent(kernel, find_rule(session, word)))
    else:
        session.console.lines(absences.operator_absent(kernel, word.text))


def why_value(session: Session, arguments: Arguments) -> None:
    """why-value RULE: Show an RL rule's last update, and where its reward came from."""
    word = arguments.take("an RL rule")
    rule = find_rule(session, word)
    if not rule.plan.is_rl:
        hint = "An RL rule has one action, of the form (<s> ^operator <o> = 0.5)."
        if rule.plan.is_template:
            hint = "It is a template. `print --rl` lists the rules that it has made."
        raise CommandError(f"{rule.name} is not an RL rule", word.place, hint)
    lesson = session.tracer.recorder.lessons.get(rule)
    session.console.lines(values.last_update(session.kernel, rule, lesson))
