"""An experiment's folder: whose it is, and the finished runs in it.

A run is one file, named by its fingerprint, that appears whole or not at all.
"""

from __future__ import annotations

import io
import json
import os
import uuid
import zipfile
import zlib
from pathlib import Path

import numpy as np

from soarlike import bundled
from soarlike.errors import CommandError
from soarlike.lab.studies.design import Design
from soarlike.lab.studies.inputs import Inputs
from soarlike.lab.studies.trial import FORMAT, Record, digest

MARKER = "study.json"
OUR_NAMES = ("stored", "plots", "summary.json", "report.html")
OUR_TABLES = ("runs.csv", "curves.csv", "temperatures.csv", "variants.csv", "differences.csv")
_ARRAYS = ("returns", "steps", "temperature_episodes", "temperatures")
_ELSEWHERE = "Choose another folder with --out, or move this one away."


class Store:
    def __init__(self, folder: Path, design: Design, inputs: Inputs) -> None:
        """Claim the folder for this experiment, unless that would overwrite anything else."""
        self._runs = folder / "stored"
        self._inputs = inputs
        path = design.path.resolve()
        is_bundled = path.parent == bundled.folder("experiments")
        claim = {
            "format": FORMAT,
            "study": design.name,
            "quick": design.quick,
            "file": None if is_bundled else str(path),
            "text": digest(design.text),
        }
        if folder.exists() and not folder.is_dir():
            raise CommandError(f"{folder} is a file, not a folder")
        if (folder / MARKER).exists():
            _check_claim(folder, claim)
        elif taken := [name for name in (*OUR_NAMES, *OUR_TABLES) if (folder / name).exists()]:
            message = f"{folder / taken[0]} is not from this experiment, and would be overwritten"
            raise CommandError(message, hint=_ELSEWHERE)
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / MARKER, json.dumps(claim, indent=2).encode() + b"\n")
        self._runs.mkdir(exist_ok=True)

    def save(self, fingerprint: str, record: Record) -> str | None:
        """Returns why the run cannot be counted, if it cannot."""
        kept = {"format": FORMAT, **record.facts}
        kept["inputs"] = self._inputs.stamp(kept.pop("files"), kept.pop("packages"))
        if changed := self._inputs.changed(kept["inputs"]):
            return f"{changed[0]} was not the same throughout the study"
        data = io.BytesIO()
        facts = np.frombuffer(json.dumps(kept).encode(), np.uint8)
        np.savez_compressed(data, facts=facts, **{it: getattr(record, it) for it in _ARRAYS})
        write_atomically(self._runs / f"{fingerprint}.npz", data.getvalue())
        return None

    def load(self, fingerprint: str) -> Record | None:
        """The stored run, or None if it is missing or damaged, or what it rests on has changed."""
        try:
            with np.load(io.BytesIO((self._runs / f"{fingerprint}.npz").read_bytes())) as data:
                facts = json.loads(data["facts"].tobytes())
                is_ours = facts["format"] == FORMAT and digest(facts["recipe"]) == fingerprint
                if not is_ours or self._inputs.changed(facts["inputs"]):
                    return None
                return Record(facts, *(data[name] for name in _ARRAYS))
        except (FileNotFoundError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error):
            return None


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


def write_atomically(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
