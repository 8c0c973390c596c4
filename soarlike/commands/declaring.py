"""The commands that Soar lacks: goals, kinds of reward, and the agent's world."""

from __future__ import annotations

from soarlike.commands.arguments import Arguments
from soarlike.commands.configuring import configure
from soarlike.commands.naming import reset_values
from soarlike.commands.session import Session
from soarlike.decide.cooling import INTERNAL, Task
from soarlike.errors import CommandError, did_you_mean
from soarlike.language.lexer import STRING, tokenize
from soarlike.language.script import Word
from soarlike.memory.symbols import Symbol


def goal(session: Session, arguments: Arguments) -> None:
    """goal [NAME [--top] [--rewards KIND...] [--SETTING VALUE]...]: Declare or change a goal."""
    hierarchy = session.kernel.hierarchy
    if not arguments:
        for task in hierarchy.tasks.values():
            session.console.line(_describe(session, task))
        return
    word = arguments.take("a name")
    name = _name(session, word, "goal")
    # The options go to a stand-in first, so that a command that is refused changes nothing.
    wanted = Task(name, word.place, hierarchy.schedules)
    options = []
    while arguments:
        options.append(
            arguments.choose(["--top", "--rewards", *(f"--{it}" for it in wanted.by_name)])
        )
        if options[-1] == "--rewards":
            wanted.rewards = [_declared_kind(session, it) for it in arguments.operands()]
        elif options[-1] != "--top":
            arguments.assign(wanted.find(options[-1].removeprefix("--")))
    task = hierarchy.tasks.get(name, wanted)
    is_top = "--top" in options
    if is_top and hierarchy.top not in (None, task):
        raise CommandError("only one goal can be the top goal", word.place)
    if "--rewards" in options:
        task.rewards = wanted.rewards
    for key, setting in wanted.by_name.items():
        if f"--{key}" in options:
            task.find(key).assign(setting.show())
    hierarchy.tasks[name] = task
    session.is_checked = False
    hierarchy.in_use = True
    if is_top:
        hierarchy.top = task
        session.team.root.runs.name_top()
        session.team.root.updater.update()


def declaration(session: Session, task: Task) -> str:
    """The command that would declare a goal as it stands."""
    words = ["goal", task.name.spelling(), *["--top"] * (task is session.kernel.hierarchy.top)]
    defaults = Task(task.name, None, task.schedule.options)
    for name, setting in task.by_name.items():
        words += [f"--{name}", setting.show()] * (setting.show() != defaults.find(name).show())
    words += ["--rewards"] * bool(task.rewards) + [kind.spelling() for kind in task.rewards]
    return " ".join(words)


def _describe(session: Session, task: Task) -> str:
    now = session.kernel.hierarchy.temperature(task)
    record = f"{task.successes} of {task.runs} runs succeeded"
    return f"{declaration(session, task)}  ;# at temperature {now:.6g}; {record}"


def _name(session: Session, word: Word, what: str) -> Symbol:
    """A name, read as a rule would read it."""
    tokens = tokenize(word.source, word.start, word.end)
    if len(tokens) != 1 or tokens[0].kind != STRING or word.text.startswith("-"):
        raise CommandError(f"{word.text} cannot be the name of a {what}", word.place)
    return session.kernel.memory.symbols.constant(tokens[0].value)


def _declared_kind(session: Session, word: Word) -> Symbol:
    kind, kinds = _name(session, word, "kind"), session.kernel.hierarchy.kinds
    if kind not in kinds:
        hint = (
            did_you_mean(word.text, [it.text() for it in kinds]) or "Declare it with reward-kinds."
        )
        if word.text == INTERNAL:
            hint = "A goal always receives the internal rewards on its own link."
        raise CommandError(f"no kind of reward is declared as {word.text}", word.place, hint)
    return kind


def reward_kinds(session: Session, arguments: Arguments) -> None:
    """reward-kinds [KIND...]: Declare kinds of reward."""
    hierarchy = session.kernel.hierarchy
    if not arguments:
        session.console.line(" ".join(kind.spelling() for kind in hierarchy.kinds))
    for kind in [_name(session, word, "kind") for word in arguments.operands()]:
        hierarchy.in_use = True
        if kind not in hierarchy.kinds and kind.value != INTERNAL:
            hierarchy.kinds.append(kind)


def maxq(session: Session, arguments: Arguments) -> None:
    """maxq [--get NAME | --set NAME VALUE]: Switch the parts of hierarchical learning."""
    configure(session, session.kernel.hierarchy, arguments)


def initial_value(session: Session, arguments: Arguments) -> None:
    """initial-value VALUE [PREFIX...]: Start RL rules anew from this value: all, or those named."""
    value = arguments.take("a value").text
    reset_values(session.kernel, value, [word.text for word in arguments.operands()] or [""])


def world(session: Session, arguments: Arguments) -> None:
    """world [NAME]: Name the world that `soarlike run` and `soarlike train` use by default."""
    if arguments:
        word = arguments.take("a name")
        if ":" in word.text:
            hint = f"Rules import no Python. On the command line, give --world {word.text}."
            raise CommandError("the name of a world cannot have a colon", word.place, hint)
        session.world = word.text
    else:
        session.console.line(session.world or "none")
