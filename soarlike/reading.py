"""Reads users' files. No more than a limit is taken in, so a file may even be endless."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from soarlike.errors import CommandError, SoarlikeError

MEGABYTE = 2**20
# Of a rule file or a saved agent.
MAX_SIZE = 256 * MEGABYTE

# A carriage return after a backslash is part of a constant, unless a line feed follows.
LINE_END = re.compile(r"\r(?:\n|(?<!\\\r))|\n")

Path = str | os.PathLike[str]
Refusal = type[SoarlikeError]


def read_stream(
    stream: BinaryIO | io.BufferedIOBase,
    name: Path,
    limit: int = MAX_SIZE,
    refusal: Refusal = CommandError,
) -> bytes:
    """A piece at a time, so that Ctrl-C is noticed and a small file needs little memory."""
    data = io.BytesIO()
    while piece := stream.read(MEGABYTE):
        _check_size(data.tell() + len(piece), name, limit, refusal)
        data.write(piece)
    return data.getvalue()


def _check_size(size: int, name: Path, limit: int, refusal: Refusal) -> None:
    if size > limit:
        raise refusal(f"{name} is larger than {limit // MEGABYTE} MB, the limit")


def read_bytes(path: Path, limit: int = MAX_SIZE, refusal: Refusal = CommandError) -> bytes:
    try:
        with open(path, "rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, path, limit, refusal)
            return read_stream(file, path, limit, refusal)
    except OSError as error:
        raise refusal(f"cannot read {path}: {error.strerror}") from None


def decode(data: bytes, name: Path) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        hint = "Save it again with the encoding UTF-8."
        raise CommandError(f"{name} is not UTF-8 text, from line {line} on", hint=hint) from None


def plain(text: str) -> str:
    """Without a byte order mark, and with each line ending in a line feed alone."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return LINE_END.sub("\n", text) if "\r" in text else text


def read_text(path: Path, limit: int = MAX_SIZE) -> str:
    return plain(decode(read_bytes(path, limit), path))


@contextmanager
def within_memory(name: Path, refusal: Refusal = CommandError) -> Iterator[None]:
    """What a file holds can take many times its size, and so more than the process may have."""
    try:
        yield
    except MemoryError:
        raise refusal(f"there is not enough memory for {name}") from None
