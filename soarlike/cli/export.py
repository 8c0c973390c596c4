"""soarlike export."""

from __future__ import annotations

import sys
from pathlib import Path

from soarlike.cli.loading import load_agent
from soarlike.errors import CommandError


def export_agent(name: str, out: Path | None) -> None:
    agent = load_agent(name, None, sys.stderr.write)
    if out is not None and out.resolve() in {Path(it).resolve() for it in agent.sources}:
        hint = "An export has no comments. Give another file, such as exported.soar."
        raise CommandError(f"{out} is one of the agent's own files", hint=hint)
    text = agent.export(out)
    if out is None:
        sys.stdout.write(text)
