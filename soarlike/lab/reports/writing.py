"""Writes an experiment's outputs from its stored runs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from soarlike.lab.studies.design import Design
from soarlike.lab.studies.planning import Plan
from soarlike.lab.studies.store import Store


def write_outputs(
    folder: Path, design: Design, plans: Sequence[Plan], store: Store, errors: Mapping[str, str]
) -> dict[str, Any]:
    return {"failures": [{"error": error} for error in errors.values()]}
