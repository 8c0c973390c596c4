"""soarlike export."""

from __future__ import annotations

import sys
from pathlib import Path

from soarlike.cli.loading import load_agent


def export_agent(name: str, out: Path | None) -> None:
    text = load_agent(name, None, sys.stderr.write).export(out)
    if out is None:
        sys.stdout.write(text)
