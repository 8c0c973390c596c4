"""The CSV files: one observation a row, one variable a column."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from soarlike.lab.reports.findings import Finding
from soarlike.lab.studies.design import overlay

Row = Mapping[str, Any]


def tables(findings: Sequence[Finding], summary: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    keys = ("arm", "variant", "seed")
    yield "runs.csv", _csv(keys, list(_runs(findings)))
    yield "variants.csv", _csv(("arm", "variant"), list(_variants(summary)))
    compared = ("arm", "baseline", "measure", "n", "mean", "low", "high")
    yield "differences.csv", as_csv(compared, _differences(summary))
    yield "curves.csv", as_csv((*keys, "episode", "score", "return", "steps"), _curves(findings))
    columns = (*keys, "episode", "goal", "temperature")
    yield "temperatures.csv", as_csv(columns, _temperatures(findings))


def _runs(findings: Sequence[Finding]) -> Iterator[Row]:
    for finding in findings:
        arm = finding.plan.arm
        for variant in sorted(finding.ranking, key=lambda it: it.number):
            settings = _setting_columns(overlay(arm.settings, variant.settings))
            for seed in sorted([*variant.runs, *variant.errors]):
                yield {
                    "arm": arm.name,
                    "variant": variant.number,
                    "seed": seed,
                    "best": variant is finding.best,
                    **variant.runs.get(seed, {}),
                    "error": variant.errors.get(seed),
                    **settings,
                }


def _variants(summary: Mapping[str, Any]) -> Iterator[Row]:
    for name, arm in summary["arms"].items():
        for variant in arm["variants"]:
            row = {"arm": name}
            for key, value in variant.items():
                if key in ("score", "return", "training_score"):
                    bounds = {key: "mean", f"{key}_low": "low", f"{key}_high": "high"}
                    row |= {column: value and value[part] for column, part in bounds.items()}
                elif not key.endswith(("_score", "_steps", "settings")):
                    row[key] = value
            yield row | _setting_columns(variant["settings"])


def _setting_columns(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {f"setting.{name}": value for name, value in settings.items()}


def _differences(summary: Mapping[str, Any]) -> Iterator[Sequence[object]]:
    for name, arm in summary["arms"].items():
        for measure, it in (arm["difference"] or {}).items():
            if it:
                yield name, arm["baseline"], measure, it["n"], it["mean"], it["low"], it["high"]


def _curves(findings: Sequence[Finding]) -> Iterator[Sequence[object]]:
    for finding in findings:
        if curves := finding.curves:
            for row, seed in enumerate(curves.seeds):
                series = [values[row].round(6).tolist() for values in curves.averages.values()]
                for point in zip(curves.episodes.tolist(), *series, strict=True):
                    yield finding.plan.arm.name, finding.best.number, seed, *point


def _temperatures(findings: Sequence[Finding]) -> Iterator[Sequence[object]]:
    for finding in findings:
        if curves := finding.curves:
            run = finding.plan.arm.name, finding.best.number
            episodes = curves.temperature_episodes.tolist()
            kept = sorted({*range(0, len(episodes), len(episodes) // 200 or 1), len(episodes) - 1})
            for row, seed in enumerate(curves.seeds):
                for goal, values in curves.temperatures.items():
                    for at in kept:
                        yield *run, seed, episodes[at], goal, float(f"{values[row, at]:.6g}")


def _csv(first: Sequence[str], rows: Sequence[Row]) -> str:
    names = dict.fromkeys([*first, *(name for row in rows for name in row)])
    columns = sorted(names, key=lambda name: (name.startswith("setting."), name == "error"))
    return as_csv(columns, ([row.get(name) for name in columns] for row in rows))


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    # A spreadsheet would run such text as a formula.
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value
