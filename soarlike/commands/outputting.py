"""Commands that print text, and that say where text goes."""

from __future__ import annotations

import os
import re

from soarlike.commands.arguments import ON_OR_OFF, Arguments
from soarlike.commands.configuring import show
from soarlike.commands.files import resolve, write_file
from soarlike.commands.session import Session
from soarlike.errors import CommandError

MAX_CHANNEL = 100
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", '"': '"'}


def echo(session: Session, arguments: Arguments) -> None:
    """echo [--nonewline] WORD...: Print the words, with \\n and \\t as a line break and a tab."""
    texts = [word.text for word in arguments.rest()]
    ends_line = texts[:1] not in (["-n"], ["--nonewline"], ["--no-newline"])
    text = " ".join(texts if ends_line else texts[1:])
    text = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)
    session.console.write(text + "\n" * ends_line)


def output(session: Session, arguments: Arguments) -> None:
    """output [SETTING [VALUE]]: What is shown."""
    console = session.console
    show(session, console.settings)
    if console.muted_channels:
        console.line(f"agent-logs off: {' '.join(map(str, sorted(console.muted_channels)))}")


def agent_logs(session: Session, arguments: Arguments) -> None:
    """output agent-logs CHANNEL [on | off]: Whether what rules `log` on a channel is shown."""
    channel, muted = arguments.count("a channel", 0), session.console.muted_channels
    if channel > MAX_CHANNEL:
        raise CommandError(f"the channels go up to {MAX_CHANNEL}")
    if not arguments:
        session.console.line("off" if channel in muted else "on")
    elif arguments.choose(ON_OR_OFF, "value") == "on":
        muted.discard(channel)
    else:
        muted.add(channel)


def log(session: Session, arguments: Arguments) -> None:
    """output log [[--append] FILE | --add TEXT | --close]: Copy commands and output to a file."""
    console = session.console
    names = {"--append": "-A -e --existing", "--add": "-a", "--close": "-c -d -o --off --disable"}
    options, words = arguments.sort(names | {"--query": "-q"})
    if "--add" in options or "--close" in options:
        if console.log is None:
            raise CommandError("no log is open", hint="Open one with `output log FILE`.")
        if "--add" in options:
            console.record(" ".join(word.text for word in words) + "\n")
        else:
            console.log = None
    elif words or "--append" in options:
        arguments.words = words
        path = resolve(session, arguments.take("a file").text).absolute()
        arguments.finish()
        if console.log is not None:
            raise CommandError(f"the log {console.log} is open", hint="`output log --close` it.")
        write_file(path, "", "--append" in options)
        console.log = path
    else:
        console.line(f"Log file '{console.log}' open." if console.log else "Log file closed.")


def command_to_file(session: Session, arguments: Arguments) -> None:
    """output command-to-file [--append] FILE COMMAND...: Put what a command prints in a file."""
    appends = arguments.at_option() and bool(arguments.choose({"--append": "-a"}))
    path = resolve(session, arguments.take("a file").text)
    words = [arguments.take("a command"), *arguments.rest()]
    if not os.path.isdir(path.parent):  # found out before the command, which may be a long run
        raise CommandError(f"there is no folder {path.parent}")
    with session.console.divert() as printed:
        session.execute(session, words)
    write_file(path, "".join(printed), appends)
