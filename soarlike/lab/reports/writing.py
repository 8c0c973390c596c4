"""Writes an experiment's outputs from its stored runs."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from soarlike import templates
from soarlike.commands.files import write_file
from soarlike.lab.reports import wording
from soarlike.lab.reports.comparisons import grid_plot, score_plot, sweep_plot
from soarlike.lab.reports.curves import learning_plot, temperature_plot
from soarlike.lab.reports.drawing import house_style, rendered
from soarlike.lab.reports.findings import Finding, gather, window_for
from soarlike.lab.reports.maps import map_plot
from soarlike.lab.reports.summary import summarize
from soarlike.lab.reports.tables import tables
from soarlike.lab.studies.design import Design, spell
from soarlike.lab.studies.folders import OUR_TABLES
from soarlike.lab.studies.planning import Plan
from soarlike.lab.studies.store import Store

_OUR_PLOT = re.compile(
    r"(learning|scores|grids|temperatures|(learning|scores|maps|sweep)-[\w-]+)\.(png|svg)"
)


def write_outputs(
    folder: Path, design: Design, plans: Sequence[Plan], store: Store, errors: Mapping[str, str]
) -> dict[str, Any]:
    """Returns the summary. The numbers go first, so that no fault in a plot can cost them."""
    window = window_for(plans)
    findings = [gather(plan, store, errors, window, design.scoring) for plan in plans]
    summary = summarize(design, findings, window)
    text = json.dumps(summary, indent=2, ensure_ascii=False) + "\n"
    write_file(folder / "summary.json", text)
    for name, text in tables(findings, summary):
        write_file(folder / name, text)
    stems = _stems([arm.name for arm in design.arms])
    groups = _stems(list(dict.fromkeys(arm.group for arm in design.arms)))
    groups = {group: f"-{stem}" if group else "" for group, stem in groups.items()}
    plots = _write_plots(folder / "plots", _figures(findings, summary, stems, groups))
    page = _page(summary, plots, stems, groups)
    write_file(folder / "report.html", page)
    return summary


def _stems(names: Sequence[str]) -> dict[str, str]:
    """For each name, a part of a file's name that is safe, and its own on any file system."""
    stems: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^a-z0-9-]+", "-", name.lower())[:60].strip("-") or "arm"
        stems[name] = f"{stem}_{len(stems) + 1}" if stem in stems.values() else stem
    return stems


def _figures(
    findings: Sequence[Finding],
    summary: Mapping[str, Any],
    stems: Mapping[str, str],
    groups: Mapping[str, str],
) -> Iterator[tuple[str, Figure | None]]:
    unit = summary["scoring"]["unit"]
    for group, suffix in groups.items():
        peers = [it for it in findings if it.plan.arm.group == group]
        title = group or summary["title"]
        yield f"learning{suffix}", learning_plot(peers, title, summary["window"], unit)
        yield f"scores{suffix}", score_plot(peers, summary)
    yield "grids", grid_plot(findings, unit)
    yield "temperatures", temperature_plot(findings)
    for finding in findings:
        stem = stems[finding.plan.arm.name]
        yield f"maps-{stem}", map_plot(finding)
        yield f"sweep-{stem}", sweep_plot(finding, unit)


def _write_plots(folder: Path, figures: Iterator[tuple[str, Figure | None]]) -> set[str]:
    folder.mkdir(exist_ok=True)
    written = set()
    with house_style():
        for name, figure in figures:
            for kind, data in rendered(figure) if figure else ():
                write_file(folder / f"{name}.{kind}", data)
                written.add(name)
    # A plot of an arm that the file no longer has would pass for a result of this study.
    for path in list(folder.iterdir()):
        if _OUR_PLOT.fullmatch(path.name) and path.stem not in written:
            path.unlink()
    return written


def _page(
    summary: Mapping[str, Any], plots: set[str], stems: Mapping[str, str], groups: Mapping[str, str]
) -> str:
    page = templates.environment("soarlike.lab.reports").get_template("report.html.jinja")
    return page.render(
        **summary,
        plots=plots,
        stems=stems,
        groups=groups,
        say=wording,
        spell=spell,
        tables=OUR_TABLES,
    )
