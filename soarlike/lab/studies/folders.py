"""Whose an experiment's folder is, so that one study never overwrites another."""

from __future__ import annotations

import json
import os
from pathlib import Path

from soarlike import bundled
from soarlike.commands.files import write_file
from soarlike.errors import CommandError
from soarlike.lab.studies.trial import FORMAT, digest

MARKER = "study.json"
OUR_NAMES = ("stored", "plots", "summary.json", "report.html")
OUR_TABLES = ("runs.csv", "curves.csv", "temperatures.csv", "variants.csv", "differences.csv")
_ELSEWHERE = "Choose another folder with --out, or move this one away."


def claim_folder(
    folder: Path, name: str, quick: bool, path: Path | None = None, text: str = ""
) -> None:
    """Make it this study's, unless that would overwrite anything else. A program has no file."""
    path = path and path.resolve()
    is_bundled = path is None or path.parent == bundled.folder("experiments")
    claim = {
        "format": FORMAT,
        "study": name,
        "quick": quick,
        "file": None if is_bundled else str(path),
        "text": digest(text),
    }
    if folder.exists() and not folder.is_dir():
        raise CommandError(f"{folder} is a file, not a folder")
    if (folder / MARKER).exists():
        _check_claim(folder, claim)
    elif taken := [it for it in (*OUR_NAMES, *OUR_TABLES) if (folder / it).exists()]:
        message = f"{folder / taken[0]} is not from this experiment, and would be overwritten"
        raise CommandError(message, hint=_ELSEWHERE)
    folder.mkdir(parents=True, exist_ok=True)
    write_file(folder / MARKER, json.dumps(claim, indent=2) + "\n")


def _check_claim(folder: Path, claim: dict[str, object]) -> None:
    try:
        old = json.loads((folder / MARKER).read_bytes())
        version, study, quick, file, text = (old[key] for key in claim)
    except (ValueError, KeyError, TypeError):
        raise CommandError(f"{folder / MARKER} is not from soarlike", hint=_ELSEWHERE) from None
    if version != FORMAT:
        message = f"{folder} holds results in format {version}, and this soarlike reads {FORMAT}"
        raise CommandError(message, hint=_ELSEWHERE)
    # A copy may mean other rule files by the same words, so it is another study. A move is not.
    has_moved = file is not None and not os.path.exists(file) and text == claim["text"]
    is_same = file == claim["file"] or has_moved
    if study != claim["study"] or not is_same:
        message = f"{folder} holds the results of another study, {file or study}"
        raise CommandError(message, hint=_ELSEWHERE)
    if quick != claim["quick"]:
        message = f"{folder} holds the {'quick' if quick else 'full'} version of {study}"
        raise CommandError(message, hint=_ELSEWHERE)
