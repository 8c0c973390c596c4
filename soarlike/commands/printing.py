"""The print command."""

from __future__ import annotations

from soarlike.commands.arguments import Arguments
from soarlike.commands.console import operator_line, state_line
from soarlike.commands.loading import RULE_CLASSES, find_rule, rules_of_class
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.language.lexer import LIKE_AN_IDENTIFIER
from soarlike.language.printer import print_rule
from soarlike.language.script import Word
from soarlike.match.production import Production
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.working import reachable

_OPTIONS = {
    **RULE_CLASSES,
    "--default": "-D --defaults",
    "--depth": "-d",
    "--full": "-f",
    "--internal": "-i",
    "--name": "-n",
    "--stack": "-s",
}
# Each state's place on the stack, by its name and by that of its operator.
_CONTEXT = {("<s>", "<o>"): -1, ("<ss>", "<so>"): -2, ("<sss>", "<sso>"): -3, ("<ts>", "<to>"): 0}
_WIDTH = 80


def print_(session: Session, arguments: Arguments) -> None:
    """print [--depth N] [--internal] ID | RULE | --stack | --all | --rl [--full]: Show things."""
    depth = 1
    options: list[str] = []
    targets: list[Word] = []
    while arguments:
        targets += arguments.operands()
        if arguments:
            options.append(arguments.choose(_OPTIONS))
            depth = arguments.count("the depth") if options[-1] == "--depth" else depth
    lines = _stack(session) if "--stack" in options else []
    classes = [option for option in options if option in RULE_CLASSES]
    for option in classes or ["--all"] * (not targets and not lines):
        lines += [_rule(it, "--full" in options) for it in rules_of_class(session, option)]
    for target in targets:
        identifier = _identifier(session, target)
        if identifier is None:
            lines.append(_rule(find_rule(session, target), "--name" not in options))
        else:
            lines += _objects(identifier, depth, "--internal" in options)
    if lines:
        session.console.line("\n".join(lines))


def _stack(session: Session) -> list[str]:
    lines = []
    for goal in session.kernel.stack.goals():
        lines += [state_line(goal), *([operator_line(goal)] if goal.selection else [])]
    return [f"      : {line}" for line in lines]


def _rule(production: Production, full: bool) -> str:
    if full:
        return print_rule(production.name, production.rule())
    if production.plan.is_rl:
        return f"{production.name}  {production.updates:.6f} {production.value():.6f}"
    return production.name


def _identifier(session: Session, word: Word) -> Identifier | None:
    """The identifier that a word names, or None if the word could be a rule's name."""
    goals = session.kernel.stack.goals()
    for (state, operator), index in _CONTEXT.items():
        if word.text in (state, operator):
            goal = goals[index] if -index <= len(goals) else None
            if goal and word.text == state:
                return goal.state
            if goal and goal.selection and isinstance(goal.selection.value, Identifier):
                return goal.selection.value
            raise CommandError(f"there is no {word.text} now", word.place)
    if word.text in session.kernel.rules.by_name or not LIKE_AN_IDENTIFIER.fullmatch(word.text):
        return None
    for identifier in reachable([goal.state for goal in goals]):
        if identifier.text() == word.text.upper():
            return identifier
    raise CommandError(f"{word.text.upper()} is not in working memory", word.place)


def _objects(start: Identifier, depth: int, internal: bool) -> list[str]:
    """Each object once, below the one by which it is nearest to the start."""
    below: dict[Identifier, list[Identifier]] = {start: []}
    levels = [[start]]
    while levels[-1] and len(levels) < depth:
        levels.append([])
        for owner in levels[-2]:
            for wme in _sorted(owner):
                for symbol in (wme.attribute, wme.value):
                    if isinstance(symbol, Identifier) and symbol not in below:
                        below[symbol] = []
                        below[owner].append(symbol)
                        levels[-1].append(symbol)
    lines: list[str] = []
    unprinted = [(start, "")]
    while unprinted:
        owner, indent = unprinted.pop()
        wmes = _sorted(owner)
        if internal:
            lines += [indent + wme.text() for wme in wmes]
        elif wmes or owner is start:
            lines += _wrapped(owner, wmes, indent)
        unprinted += [(child, indent[: _WIDTH // 2] + "  ") for child in reversed(below[owner])]
    return lines


def _sorted(owner: Identifier) -> list[Wme]:
    return sorted(owner.elements(), key=lambda wme: (wme.attribute.text(), wme.timetag))


def _wrapped(owner: Identifier, wmes: list[Wme], indent: str) -> list[str]:
    lines = [f"{indent}({owner.text()}"]
    for wme in wmes:
        text = (
            f" ^{wme.attribute.spelling()} {wme.value.spelling()}" + " +" * wme.slot.holds_proposals
        )
        if len(lines[-1]) + len(text) >= _WIDTH and "^" in lines[-1]:
            lines.append(indent + " " * (len(owner.text()) + 1))
        lines[-1] += text
    lines[-1] += ")"
    return lines
