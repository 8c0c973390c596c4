"""The finished runs in an experiment's folder.

A run is one file, named by its fingerprint, that appears whole or not at all.
"""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from pathlib import Path

import numpy as np

from soarlike.commands.files import write_file
from soarlike.lab.studies.inputs import Inputs
from soarlike.lab.studies.trial import FORMAT, Record, digest

_ARRAYS = ("returns", "steps", "temperature_episodes", "temperatures")


class Store:
    def __init__(self, folder: Path, inputs: Inputs) -> None:
        self._runs = folder / "stored"
        self._inputs = inputs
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
        write_file(self._runs / f"{fingerprint}.npz", data.getvalue())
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
