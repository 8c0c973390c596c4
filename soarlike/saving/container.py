"""The outside of a saved agent: a line that names the format's version, then gzipped JSON."""

from __future__ import annotations

import gzip
import io
import json
import re
import zlib
from typing import Any

from soarlike.commands.loading import SAVED_AGENT
from soarlike.errors import SavedAgentError
from soarlike.reading import MAX_SIZE, MEGABYTE, read_stream

VERSION = 1

_HEADER = re.compile(re.escape(SAVED_AGENT) + rb"(\d{1,9})\n")


def pack(document: dict[str, Any]) -> bytes:
    text = json.dumps(document, separators=(",", ":"), check_circular=False)
    if len(text) > MAX_SIZE:
        message = f"the agent is larger than {MAX_SIZE // MEGABYTE} MB, the limit of a saved one"
        raise SavedAgentError(message)
    return b"%s%d\n" % (SAVED_AGENT, VERSION) + gzip.compress(text.encode(), 3, mtime=0)


def unpack(data: bytes, name: str) -> dict[str, Any]:
    header = _HEADER.match(data)
    if header is None:
        if SAVED_AGENT.startswith(data[: len(SAVED_AGENT)]):
            raise damaged(name)
        hint = "`Agent.save` and `soarlike train` write one. A file of rules is read by `source`."
        raise SavedAgentError(f"{name} is not a saved agent", hint=hint)
    if int(header[1]) > VERSION:
        message = f"{name} has format {int(header[1])}, and this soarlike reads up to {VERSION}"
        raise SavedAgentError(message, hint="Upgrade soarlike to open it.")
    try:
        with gzip.open(io.BytesIO(data[header.end() :])) as stream:
            text = read_stream(stream, f"{name}, unpacked,", refusal=SavedAgentError)
        # The decoder notices Ctrl-C only when it calls a function in Python.
        document = json.loads(text, object_hook=lambda it: it, parse_float=lambda it: float(it))
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise damaged(name)
    return document


def damaged(name: str) -> SavedAgentError:
    hint = "Copy it again, as a binary file, from where it was saved."
    return SavedAgentError(f"{name} is cut off or damaged", hint=hint)
