"""Joins the files in `page/` into one document, which may load nothing else."""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
from pathlib import Path

from soarlike import templates
from soarlike.tools.debugger.moments import Data

_FOLDER = Path(__file__).with_name("page")
_PANELS = (
    "dom",
    "step",
    "goals",
    "memory",
    "rules",
    "learning",
    "world",
    "team",
    "curve",
    "console",
)


def document(name: str, recording: Data | None = None) -> str:
    """The live page, or with a recording a replay. That is base64, so it is never markup."""
    scripts = (*_PANELS, "live" if recording is None else "recorded", "controls")
    script = "".join((_FOLDER / f"{it}.js").read_text("utf-8") for it in scripts)
    style = (_FOLDER / "style.css").read_text("utf-8")
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    ) + "; connect-src 'self'" * (recording is None)
    packed = recording and gzip.compress(json.dumps(recording).encode(), mtime=0)
    page = templates.environment("soarlike.tools.debugger", "page").get_template("index.html.jinja")
    return page.render(
        name=name,
        policy=policy,
        script=script,
        style=style,
        recording=base64.b64encode(packed).decode() if packed else None,
    )


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
