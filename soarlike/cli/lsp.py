"""`soarlike lsp`: the language server, on standard input and output."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from prompt_toolkit import document
from prompt_toolkit.completion import CompleteEvent

from soarlike.check import Checker
from soarlike.cli.check import describe_world
from soarlike.cli.completion import CommandCompleter
from soarlike.commands.interpreter import execute
from soarlike.commands.session import Session
from soarlike.kernel.cycle import Kernel
from soarlike.tools.server.protocol import Server


def serve() -> None:
    # The protocol keeps standard output to itself. What a world prints goes to standard error.
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as protocol:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        server = Server(lambda: Checker(describe_world), _complete_as_the_shell_does)
        server.start_io(sys.stdin.buffer, protocol)


def _complete_as_the_shell_does(line: str, folder: Path) -> Iterator[tuple[str, int]]:
    session = Session(Kernel(0), execute)
    session.folders = [folder]
    completer = CommandCompleter(session, ())
    for found in completer.get_completions(document.Document(line), CompleteEvent()):
        yield found.text, -found.start_position
