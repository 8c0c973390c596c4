"""The prompt at a terminal: editing over several lines, history and completion."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.filters import Condition, has_focus
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output

from soarlike.cli.completion import CommandCompleter
from soarlike.cli.gathering import left_open
from soarlike.cli.loading import warn
from soarlike.commands.session import Session


def entries(session: Session, exits: Sequence[str]) -> Iterator[str]:
    """What the user enters, until Ctrl-D. A rule is one entry, and so is a pasted text."""
    prompt: PromptSession[str] = PromptSession(
        "soar> ",
        prompt_continuation=lambda width, line, is_wrapped: "" if is_wrapped else "  ... ",
        multiline=True,
        key_bindings=_keys(),
        history=_history(),
        completer=CommandCompleter(session, exits),
        complete_while_typing=False,
        # When the output goes to a file, the prompt stays on the terminal.
        output=None if sys.stdout.isatty() else create_output(always_prefer_tty=True),
    )
    while True:
        try:
            yield prompt.prompt(handle_sigint=False)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _keys() -> KeyBindings:
    keys = KeyBindings()
    is_editing = has_focus("DEFAULT_BUFFER")

    @Condition
    def is_in_rule() -> bool:
        return "{" in left_open(get_app().current_buffer.document.text_before_cursor)

    @keys.add("enter", filter=is_editing)
    def enter(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if left_open(buffer.text + "\n"):
            buffer.insert_text("\n")
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter", filter=is_editing)
    def break_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    @keys.add("tab", filter=is_editing & is_in_rule)
    def indent(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("   ")

    return keys


def _history() -> History:
    path = _data_folder() / "history"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
    except OSError as error:
        warn(f"warning: the history will not be kept in {path}: {error.strerror}\n")
        return InMemoryHistory()
    return FileHistory(path)


def _data_folder() -> Path:
    if sys.platform in ("win32", "darwin"):
        return Path(click.get_app_dir("soarlike", roaming=False))
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "soarlike")
