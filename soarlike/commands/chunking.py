"""The commands that control chunking."""

from __future__ import annotations

from soarlike.commands.arguments import Arguments
from soarlike.commands.session import Session


def chunk(session: Session, arguments: Arguments) -> None:
    """chunk never: There is no chunking, so an agent that leaves it on refuses to run."""
    word = arguments.take("a setting, such as never").text
    if word in ("never", "off", "disabled", "--off", "--disable", "-d"):
        session.chunking = None
    elif word in _CHUNKING_ON:
        session.chunking = arguments
    arguments.words.clear()  # its other settings matter only while it is on


_CHUNKING_ON = (
    *("always", "on", "enabled", "all", "only", "flagged", "except", "unflagged"),
    *("--on", "--enable", "-e", "--only", "-o", "--except", "-E"),
)
