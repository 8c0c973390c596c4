"""Writes up a scripted experiment."""

from __future__ import annotations

import json
from importlib import import_module
from pathlib import Path
from typing import Any

from soarlike import templates
from soarlike.commands.files import write_file
from soarlike.lab.reports.drawing import house_style, rendered
from soarlike.lab.reports.tables import as_csv
from soarlike.lab.scripted import SCRIPTED, Order, Plot, Table


def write_up(name: str, order: Order, folder: Path) -> tuple[list[Table], dict[str, Any]]:
    """Conduct it, and write each part as it comes. Returns its tables and its summary."""
    parts = []
    with house_style():
        for part in import_module(SCRIPTED[name]).conduct(order):
            parts.append(part)
            if isinstance(part, Table):
                write_file(folder / f"{part.name}.csv", as_csv(part.columns, part.rows))
            elif isinstance(part, Plot):
                for kind, data in rendered(part.figure):
                    write_file(folder / f"{part.name}.{kind}", data)
    tables = [it for it in parts if isinstance(it, Table)]
    summary = {
        it.name: [dict(zip(it.columns, row, strict=True)) for row in it.rows] for it in tables
    }
    write_file(folder / "summary.json", json.dumps(summary, indent=1))
    page = templates.environment("soarlike.lab.reports").get_template("page.html.jinja")
    write_file(folder / "report.html", page.render(title=parts[0], parts=parts[1:]))
    return tables, summary
