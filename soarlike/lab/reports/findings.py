"""Gathers stored runs into their measures, each arm's ranking, and its best variant's curves."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soarlike.lab.history import window_over
from soarlike.lab.reports.estimates import censored_median
from soarlike.lab.studies.design import Scoring, Settings
from soarlike.lab.studies.planning import Plan
from soarlike.lab.studies.store import Store
from soarlike.lab.studies.trial import Record

CURVE_POINTS = 500

Measures = dict[str, Any]
Array = NDArray[Any]


@dataclass(frozen=True)
class Variant:
    """Each finished run's measures and each failed run's error, by seed."""

    number: int
    settings: Settings
    runs: dict[int, Measures]
    errors: dict[int, str]

    def measure(self, name: str) -> dict[int, float]:
        return {seed: run[name] for seed, run in self.runs.items() if run[name] is not None}

    def median_first_optimal(self) -> float | None:
        return censored_median([run["first_optimal"] for run in self.runs.values()])


@dataclass(frozen=True)
class Curves:
    """Thinned series, with a row for each seed. `averages` are moving averages, by measure."""

    seeds: list[int]
    episodes: Array
    averages: dict[str, Array]
    temperature_episodes: Array
    temperatures: dict[str, Array]
    maps: list[dict[str, Any]]


@dataclass(frozen=True)
class Finding:
    """An arm's variants, best first, and the curves of the best unless none of its runs ended.

    `warnings` counts the runs that gave each.
    """

    plan: Plan
    ranking: list[Variant]
    curves: Curves | None
    warnings: Counter[str]

    @property
    def best(self) -> Variant:
        return self.ranking[0]

    @property
    def label(self) -> str:
        return self.plan.arm.label


def window_for(plans: Sequence[Plan]) -> int:
    """The length of the moving average: shorter than usual only in a very short experiment."""
    return window_over(min(plan.arm.episodes for plan in plans))


def gather(
    plan: Plan, store: Store, errors: Mapping[str, str], window: int, scoring: Scoring
) -> Finding:
    variants: list[Variant] = []
    warnings: Counter[str] = Counter()
    for settings, trials in zip(plan.arm.variants, plan.trials, strict=True):
        variant = Variant(len(variants) + 1, settings, {}, {})
        for trial in trials:
            if record := store.load(trial.fingerprint):
                variant.runs[trial.seed] = _measures(record, window, scoring, trial.fingerprint)
                warnings.update(record.facts["warnings"])
            else:
                variant.errors[trial.seed] = errors.get(trial.fingerprint, "its file has gone")
        variants.append(variant)
    ranking = sorted(variants, key=_rank)
    stored = {seed: store.load(run["fingerprint"]) for seed, run in ranking[0].runs.items()}
    records = {seed: record for seed, record in stored.items() if record}
    return Finding(plan, ranking, _curves(records, window, scoring) if records else None, warnings)


def _rank(variant: Variant) -> tuple[float, ...]:
    # A mean over the survivors would flatter a setting that makes some runs diverge.
    if not variant.runs:
        return (math.inf,)
    return (
        len(variant.errors),
        -round(fmean(variant.measure("score").values()), 12),
        variant.median_first_optimal() or math.inf,
        -fmean(variant.measure("training_score").values()),
    )


def _scores(record: Record, scoring: Scoring) -> Array:
    return record.returns / record.steps if scoring.per == "step" else record.returns


def _measures(record: Record, window: int, scoring: Scoring, fingerprint: str) -> Measures:
    facts, scores = record.facts, _scores(record, scoring)
    every, random = facts["every_start"] or {}, facts["random_starts"] or {}
    if scoring.per == "episode":
        every, random = (it and it | {"score": it["return"]} for it in (every, random))
    last = scoring.last or window
    late = {"score": fmean(scores[-last:]), "return": fmean(record.returns[-last:])}
    bases = {"every start": every, "random starts": random, "late training": late}
    basis = "late training" if scoring.last else next(filter(bases.get, bases))
    headline = bases[basis]
    share = every.get("optimal_share")
    return {
        "score": headline["score"],
        "return": headline["return"],
        "scored_on": basis,
        "every_start_score": every.get("score"),
        "every_start_return": every.get("return"),
        "random_start_score": random.get("score"),
        "random_start_return": random.get("return"),
        "optimal_share": share,
        "optimal": None if share is None else share == 1,
        "first_optimal": facts["first_optimal"],
        "training_score": fmean(scores),
        "late_training_score": late["score"],
        "training_steps": int(record.steps.sum()),
        "cpu_seconds": round(facts["cpu_seconds"], 3),
        "fingerprint": fingerprint,
    }


def _curves(by_seed: Mapping[int, Record], window: int, scoring: Scoring) -> Curves:
    records = list(by_seed.values())
    first = records[0]
    count = len(first.steps)
    stride = math.ceil(count / CURVE_POINTS)
    multiples = np.arange(stride, count, stride)
    episodes = np.unique([window, *multiples[multiples > window], count])

    def averaged(series: Sequence[Array]) -> Array:
        sums = np.pad(np.cumsum(series, axis=1), ((0, 0), (1, 0)))
        return np.asarray((sums[:, episodes] - sums[:, episodes - window]) / window)

    averages = {
        "score": averaged([_scores(it, scoring) for it in records]),
        "return": averaged([it.returns for it in records]),
        "steps": averaged([it.steps for it in records]),
    }
    temperatures = {
        goal: np.array([it.temperatures[row] for it in records])
        for row, goal in enumerate(first.facts["goals"])
    }
    maps = first.facts["maps"]
    return Curves(list(by_seed), episodes, averages, first.temperature_episodes, temperatures, maps)
