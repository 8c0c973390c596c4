"""Finds each command of a text by its name, and runs it."""

from __future__ import annotations

from collections.abc import Iterator

from soarlike.commands import chunking, configuring, declaring, loading, printing, running
from soarlike.commands.arguments import Arguments, located
from soarlike.commands.session import Command, Session
from soarlike.decide.cooling import Task
from soarlike.errors import CommandError, ManyErrors, RuleError, SoarlikeError, Source, did_you_mean
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.functions.registry import check_calls
from soarlike.language.script import Word, commands
from soarlike.settings import Settings

MAX_ERRORS = 20
_MISSING = {
    "smem": "semantic memory",
    "epmem": "episodic memory",
    "wma": "working memory activation",
    "svs": "spatial visual system",
}


def help_(session: Session, arguments: Arguments) -> None:
    """help [COMMAND]: Describe the commands, or one of them and its settings."""
    chosen = [_find(arguments.take("a command"))] if arguments else COMMANDS.values()
    for command in dict.fromkeys(chosen):
        usage, _, purpose = (command.__doc__ or "").partition(": ")
        session.console.line(f"{usage}\n    {purpose}")
    if len(chosen) > 1:
        return
    kernel = Kernel(0)  # a fresh one has the defaults
    groups: dict[Command, Settings] = {
        configuring.soar: kernel.limits,
        configuring.rl: kernel.learner.settings,
        configuring.decide: kernel.exploration,
        configuring.indifferent_selection: kernel.exploration,
        declaring.maxq: kernel.hierarchy,
        declaring.goal: Task(kernel.memory.operator, None, kernel.hierarchy.schedules),
    }
    for setting in groups.get(command, Settings()).by_name.values():
        default = f"; {setting.show()} by default" * (setting.show() != "nan")
        session.console.line(f"  {setting.name} ({setting.accepts()}{default})\n    {setting.help}")


COMMANDS: dict[str, Command] = {
    "sp": loading.sp,
    "gp": loading.gp,
    "source": loading.source,
    "load": loading.load,
    "pushd": loading.pushd,
    "popd": loading.popd,
    "cd": loading.cd,
    "excise": loading.excise,
    "multi-attributes": loading.multi_attributes,
    "production": loading.production,
    "run": running.run,
    "step": running.step,
    **dict.fromkeys(["init-soar", "init"], running.init_soar),
    **dict.fromkeys(["trace", "watch", "w"], running.trace),
    "stats": running.stats,
    "echo": running.echo,
    **dict.fromkeys(["print", "p"], printing.print_),
    "soar": configuring.soar,
    **dict.fromkeys(
        ["max-elaborations", "max-goal-depth", "gp-max", "waitsnc", "timers"], configuring.old_limit
    ),
    "rl": configuring.rl,
    "decide": configuring.decide,
    "indifferent-selection": configuring.indifferent_selection,
    "numeric-indifferent-mode": configuring.numeric_indifferent_mode,
    "srand": configuring.srand,
    **dict.fromkeys(["chunk", "learn"], chunking.chunk),
    "output": configuring.output,
    "goal": declaring.goal,
    "reward-kinds": declaring.reward_kinds,
    "maxq": declaring.maxq,
    "initial-value": declaring.initial_value,
    "world": declaring.world,
    **dict.fromkeys(["help", "?"], help_),
}


def execute(session: Session, source: Source) -> None:
    """Run commands until one fails. The rest are then only read, for their syntax errors."""
    remaining = commands(source)
    for command in remaining:
        try:
            if isinstance(command, RuleError):
                raise command
            _run(session, command)
        except SoarlikeError as error:
            first = error.errors if isinstance(error, ManyErrors) else [error]
            errors = [*first, *_syntax_errors(session, remaining)][:MAX_ERRORS]
            if len(errors) > 1:
                raise ManyErrors(errors) from None
            raise


def _run(session: Session, words: list[Word]) -> None:
    arguments = Arguments(words)
    command = _find(arguments.name)
    if command in (loading.sp, loading.gp, loading.excise, declaring.goal):
        session.is_checked = False
    with located(arguments.name.place):
        command(session, arguments)
    arguments.finish()


def _find(name: Word) -> Command:
    if name.text in COMMANDS:
        return COMMANDS[name.text]
    if name.text in _MISSING:
        raise CommandError(f"soarlike has no {_MISSING[name.text]}", name.place)
    hint = f"{did_you_mean(name.text, COMMANDS)} `help` lists the commands.".strip()
    if name.text[:1] in "(}^-":
        hint = "This looks like part of a rule. Check that each { before it has its }."
    raise CommandError(f"soarlike has no command {name.text[:40]}", name.place, hint)


def _syntax_errors(
    session: Session, remaining: Iterator[list[Word] | RuleError]
) -> Iterator[RuleError]:
    for command in remaining:
        if isinstance(command, RuleError):
            yield command
        elif command[0].text in ("sp", "gp"):
            try:
                check_calls(next(loading.read_rules(session, Arguments(command))).shape.rule)
            except RuleError as error:
                yield error
            except CommandError:
                continue  # it depends on a setting that was not made
