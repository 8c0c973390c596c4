"""soarlike export."""

from __future__ import annotations

import sys
from pathlib import Path

from soarlike.cli.loading import load_agent
from soarlike.errors import CommandError
from soarlike.saving import is_saved_agent


def export_agent(name: str, out: Path | None) -> None:
    if out is not None and out.is_file() and is_saved_agent(out):
        hint = "Exported rules hold less than it does. Give another file, such as learned.soar."
        raise CommandError(f"{out} is a saved agent", hint=hint)
    text = load_agent(name, None, sys.stderr.write).export(out)
    if out is None:
        sys.stdout.write(text)
