"""The contents of summary.json, from which the report page is also made."""

from __future__ import annotations

import platform
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import soarlike
from soarlike.lab.reports.estimates import CONFIDENCE, estimate, paired_difference
from soarlike.lab.reports.findings import Finding, Variant
from soarlike.lab.studies.design import Design, overlay
from soarlike.lab.studies.trial import FORMAT, MOST_WARNINGS, SOURCE, digest

ESTIMATED = (
    "score",
    "return",
    "every_start_score",
    "random_start_score",
    "training_score",
    "late_training_score",
    "training_steps",
)
COMPARED = ("score", "return", "training_score", "first_optimal")
_LIBRARIES = ("gymnasium", "joblib", "matplotlib", "numpy", "scipy")


def summarize(design: Design, findings: Sequence[Finding], window: int) -> dict[str, Any]:
    named = {it.plan.arm.name: it for it in findings}
    return {
        "format": FORMAT,
        "name": design.name,
        "title": design.title,
        "description": design.description,
        "quick": design.quick,
        "seeds": list(design.seeds),
        "baseline": design.baseline,
        "evaluation": asdict(design.evaluation),
        "scoring": {**asdict(design.scoring), "unit": design.scoring.unit},
        "window": window,
        "intervals": f"{CONFIDENCE:.0%}, Student's t; differences are paired by seed",
        "versions": {
            "soarlike": soarlike.__version__,
            "source": SOURCE,
            "python": platform.python_version(),
            **{name: version(name) for name in _LIBRARIES},
        },
        "arms": {
            name: _arm(it, named[design.baseline_for(it.plan.arm)]) for name, it in named.items()
        },
        "failures": [
            {"arm": it.plan.arm.name, "variant": variant.number, "seed": seed, "error": error}
            for it in findings
            for variant in it.ranking
            for seed, error in variant.errors.items()
        ],
        "warnings": [
            {"arm": it.plan.arm.name, "text": text, "runs": runs}
            for it in findings
            for text, runs in it.warnings.most_common(MOST_WARNINGS)
        ],
        "experiment": design.text,
    }


def _arm(finding: Finding, baseline: Finding) -> dict[str, Any]:
    """An arm's own figures are those of its best variant."""
    arm, setup, best = finding.plan.arm, finding.plan.setup, finding.best
    files = setup.files.texts.items()
    return {
        "label": arm.label,
        "group": arm.group,
        "baseline": baseline.plan.arm.name,
        "agent": arm.agent,
        "rule_files": [{"name": it.rpartition("/")[2], "digest": digest(t)} for it, t in files],
        "world": setup.world,
        "optimum": finding.plan.optimum,
        "episodes": arm.episodes,
        "max_steps": arm.max_steps,
        "greedy_steps": finding.plan.greedy_steps,
        "commands": list(arm.commands),
        "settings": overlay(arm.settings, best.settings),
        "best_variant": best.number,
        "scored_on": next((run["scored_on"] for run in best.runs.values()), None),
        **_figures(best),
        "difference": None if finding is baseline else _differences(best, baseline.best),
        "variants": [
            {"rank": rank, "variant": it.number, "settings": it.settings, **_figures(it)}
            for rank, it in enumerate(finding.ranking, 1)
        ],
    }


def _figures(variant: Variant) -> dict[str, Any]:
    optimal = variant.measure("optimal")
    return {
        "runs": len(variant.runs),
        "failed": len(variant.errors),
        **{name: estimate(list(variant.measure(name).values())) for name in ESTIMATED},
        "optimal_runs": sum(optimal.values()) if optimal else None,
        "reached_optimum": len(variant.measure("first_optimal")),
        "median_first_optimal": variant.median_first_optimal(),
        "cpu_seconds": round(sum(variant.measure("cpu_seconds").values()), 3),
    }


def _differences(variant: Variant, baseline: Variant) -> dict[str, Any]:
    # A mean over only the runs that reached the optimum would favour the arm that seldom does.
    def is_whole(name: str) -> bool:
        return all(len(it.measure(name)) == len(it.runs) for it in (variant, baseline))

    return {
        name: paired_difference(variant.measure(name), baseline.measure(name))
        if is_whole(name)
        else None
        for name in COMPARED
    }
