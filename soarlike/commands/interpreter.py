"""Finds each command of a text by its name or alias, and runs it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from soarlike.commands import helping, loading
from soarlike.commands.adding import add_rules
from soarlike.commands.arguments import Arguments, completions, located, untyped
from soarlike.commands.family import Family
from soarlike.commands.session import Command, Session
from soarlike.commands.table import AGENT_COMMANDS, NOT_IN_A_FIRING, ONLY_LOOK, ONLY_READ
from soarlike.errors import CommandError, ManyErrors, RuleError, SoarlikeError, Source
from soarlike.kernel.functions.registry import check_calls
from soarlike.language.script import Word, commands
from soarlike.settings import suggest

MAX_NESTING = 120
MOST_ERRORS = 100

_LIKE_A_RULE = re.compile(r"[^(]*+\(.*-->", re.S)

_WHY_UNKNOWN = {
    "exit quit": "It only ends the shell.",
    "q bye": "`exit` ends the shell.",
    "reload restart": "`source FILE` reads a file's rules again, and `soar init` starts afresh.",
    "undo back": "The shell cannot step back. The debugger, `soarlike debug FILE`, can.",
    "// /*": "A comment starts with #.",
    "soar> $": "That is a prompt. Type only what follows it.",
    "soarlike python": "That is for the terminal. Leave this shell with `exit` first.",
    "check train evaluate export new experiment plan fmt": (
        "That is for the terminal, with soarlike before it. Leave this shell with `exit` first."
    ),
    "set proc puts global if foreach for while expr namespace variable package eval": (
        "This looks like Tcl, which soarlike does not run."
    ),
    "o-support-mode attribute-preferences-mode soar8 save-backtraces explain-backtraces "
    "input-period edit-production": "Soar 9.6 has dropped it too. Remove the line.",
}
# These come last in the long list, where they stay on the screen.
_FIRST_STEPS = [
    "    To begin: `source FILE` loads rules, `run 1` takes a decision, `print s1` shows memory,",
    "    `why` explains the decision, `why-not RULE` shows what stops a rule, and `exit` leaves.",
]


def help_(session: Session, arguments: Arguments) -> None:
    """help [COMMAND [SUBCOMMAND]]: List the commands, or describe one and its settings."""
    if not arguments:
        session.console.lines(helping.overview(session, COMMANDS.values()) + _FIRST_STEPS)
        return
    asked = Arguments(arguments.rest())
    command = find_command(session, asked)
    if isinstance(command, Family) and asked:
        member = command.pick(session, asked)
        command = member if member in command.members.values() else command
    session.console.lines(helping.details(session, command))


def alias(session: Session, arguments: Arguments) -> None:
    """alias [NAME [WORD...] | --remove NAME]: List the aliases, or show, make or remove one."""
    aliases = session.aliases
    removes = arguments.at_option() and bool(arguments.choose({"--remove": "-r -d --disable"}))
    if not arguments and not removes:
        session.console.lines([f"{it} = {' '.join(aliases[it])}" for it in sorted(aliases)])
        return
    name = arguments.take("a name")
    if arguments and not removes:
        texts = [word.text for word in arguments.rest()]
        meaning = texts[0].split() + texts[1:]
        if not texts[0].strip():
            raise CommandError("an alias cannot be empty", name.place)
        aliases[name.text] = meaning
    elif name.text not in aliases:
        raise CommandError(f"there is no alias {name.text}", name.place, "`alias` lists them.")
    elif removes:
        del aliases[name.text]
    else:
        session.console.line(f'{name.text} = "{" ".join(aliases[name.text])}"')


COMMANDS: dict[str, Command] = {**AGENT_COMMANDS, "alias": alias, "help": help_}


def execute(session: Session, source: Source | list[Word]) -> None:
    """Run the commands of a text until one fails, or else the one that some words make.

    After a failure the rest of a text is only read, for its syntax errors.
    """
    if isinstance(source, list):
        _run(session, source)
        return
    remaining = commands(source)
    follows_rule = False
    for command in remaining:
        session.heed_ctrl_c()
        try:
            if isinstance(command, RuleError):
                raise command
            if session.depth == 0 and not session.open_files and session.console.log:
                _log_command(session, command)
            is_rule = len(command) == 2 and command[1].grouped and command[0].text == "sp"
            if is_rule and follows_rule:  # adding a rule changes nothing that `_run` looks at
                add_rules(session, command[1], False)
            else:
                follows_rule = is_rule and "sp" not in session.aliases
                _run(session, command)
            if not session.kernel.events.in_callback:
                session.kernel.brake.heed_ctrl_c()
        except SoarlikeError as error:
            first = error.errors if isinstance(error, ManyErrors) else [error]
            errors = [*first, *islice(_syntax_errors(session, remaining), MOST_ERRORS)]
            del errors[MOST_ERRORS:]
            if session.depth == 0:
                session.console.record("".join(f"error: {it}\n" for it in errors))
            if len(errors) > 1:
                raise ManyErrors(errors) from None
            raise


def _log_command(session: Session, words: list[Word]) -> None:
    first, last = words[0], words[-1]
    typed = first.source.text[first.start - first.grouped : last.end + last.grouped]
    session.console.end_line()
    session.console.record(f"soar> {typed}\n")


def _run(session: Session, words: list[Word]) -> None:
    arguments = Arguments(words)
    with located(arguments.name.place), nested(session):
        command = find_command(session, arguments)
        if asks_for_help(command, arguments):
            session.console.lines(helping.details(session, command))
            return
        if isinstance(command, Family):
            command = command.pick(session, arguments)
        if session.is_in_firing and command in NOT_IN_A_FIRING:
            raise CommandError(f"{arguments.name.text} cannot run while a rule fires")
        if command not in ONLY_LOOK:
            session.kernel.events.refuse_in_callback(f"give the command {arguments.name.text}")
        session.is_only_reading = command in ONLY_READ and not session.is_in_firing
        try:
            command(session, arguments)
        finally:
            session.is_only_reading = False
        arguments.finish()


@contextmanager
def nested(session: Session) -> Iterator[None]:
    if session.depth >= MAX_NESTING:
        raise CommandError(f"commands run one another more than {MAX_NESTING} deep")
    session.depth += 1
    try:
        yield
    finally:
        session.depth -= 1


def asks_for_help(command: Command, arguments: Arguments) -> bool:
    if len(arguments.words) != 1 or command in (alias, help_, COMMANDS["echo"]):
        return False
    word = arguments.words[0]
    marks = ("?", "--help", "help") if isinstance(command, Family) else ("?", "--help")
    return not word.grouped and word.text in marks


def find_command(session: Session, arguments: Arguments) -> Command:
    """The command that the name stands for. An alias's further words go before the arguments."""
    name, met = arguments.name.text, set()
    last = arguments.words[-1] if arguments else arguments.name
    has_only_a_rule = len(arguments.words) <= 1 and last.grouped
    while name in session.aliases and name not in met:
        met.add(name)
        name, *more = session.aliases[name]
        arguments.words[:0] = untyped(more)
    if has_only_a_rule and name not in ("sp", "gp", "echo", "production", "output"):
        _refuse_rule(arguments.name, last)
    if name in COMMANDS:
        return COMMANDS[name]
    found = completions(name, COMMANDS)
    reasons = [why for names, why in _WHY_UNKNOWN.items() if name in names.split()]
    if len(found) == 1 and not reasons:
        return COMMANDS[found[0]]
    if name[:1] in "(}^-":
        reasons.append("This looks like part of a rule. Check that each { before it has its }.")
    known = [*COMMANDS, *(it for it in session.aliases if len(it) > 2 and it not in met)]
    hint = reasons[0] if reasons else f"{suggest(name, known)} `help` lists the commands.".strip()
    raise CommandError(f"soarlike has no command {name[:40]}", arguments.name.place, hint)


def _refuse_rule(name: Word, last: Word) -> None:
    """A slip of the finger makes of sp another command, such as ps or p, or none at all."""
    if _LIKE_A_RULE.match(last.text):
        meant = "gp" if name is not last and name.text.lower().startswith("g") else "sp"
        found = "" if name is last else f", not {name.text[:40]}"
        hint = f"Write {meant} {{name conditions --> actions}}, with the {{ on the line of {meant}."
        raise RuleError(f"a rule starts with {meant}{found}", name.place, hint)


def _syntax_errors(
    session: Session, remaining: Iterator[list[Word] | RuleError]
) -> Iterator[RuleError]:
    for command in remaining:
        session.heed_ctrl_c()
        if isinstance(command, RuleError):
            yield command
        elif command[0].text in ("sp", "gp"):
            try:
                rule = loading.first_rule(session, Arguments(command), command[0].text == "gp")
                check_calls(rule.shape.rule)
            except RuleError as error:
                yield error
            except CommandError:
                continue  # it depends on a setting that was not made
