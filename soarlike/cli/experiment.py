"""soarlike experiment."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from rich import progress
from rich.console import Console

from soarlike.cli.worlds import import_factory, registered_id
from soarlike.errors import CommandError
from soarlike.lab.experiment import Progress, Results, run_experiment
from soarlike.lab.link import WorldFactory, make_world
from soarlike.lab.studies.design import spell
from soarlike.lab.studies.worlds import find_world

MOST_FAILURES = 5


def conduct(name: str, worlds: Sequence[str], **options: Any) -> int:
    """Returns the exit status."""
    factories = dict(map(_import_world, worlds))
    display = _Display()
    try:
        with display.bar:
            results = run_experiment(name, worlds=factories, progress=display.show, **options)
    except KeyboardInterrupt:
        print(display.farewell(), file=sys.stderr)
        raise
    for table in results.tables:
        print(table.title)
        _print_table(table.shown())
        print()
    if not results.tables:
        _print_arms(results.summary)
    print(f"Report: {results.report}", flush=True)
    for it in results.warnings:
        print(f"{it['arm']}, in {it['runs']} of its runs: {it['text']}", file=sys.stderr)
    _print_failures(results)
    return int(bool(results.failures))


class _Display:
    """A bar on a terminal. A log gets a line for each twentieth of the runs."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        self.bar = progress.Progress(
            progress.TextColumn("{task.description}"),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TextColumn("runs {task.fields[failed]}"),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            console=console,
            refresh_per_second=2,
            speed_estimate_period=3600,
            transient=True,
            disable=not console.is_terminal,
        )
        self._task = self.bar.add_task("Checking", total=None, failed="")
        self._last: Progress | None = None

    def show(self, now: Progress) -> None:
        failed = f"({now.failed} failed)" if now.failed else ""
        last, self._last = self._last, now
        if last is None or now.done == 0:
            stored = f", {now.reused} of them stored already" if now.folder else ""
            print(f"{now.total} runs{stored}.", file=sys.stderr)
            self.bar.reset(self._task, total=now.total, completed=now.done, failed="")
        elif self.bar.disable and now.done * 20 // now.total > last.done * 20 // now.total:
            print(f"{now.done}/{now.total} runs {failed}".rstrip(), file=sys.stderr)
        doing = "Running" if now.done < now.total else "Writing the report"
        self.bar.update(self._task, description=doing, completed=now.done, failed=failed)

    def farewell(self) -> str:
        if (last := self._last) is None:
            return "Stopped before any run began."
        if last.folder is None:
            return "Stopped."
        stored = f"{last.done - last.failed} of {last.total} runs stored in {last.folder}"
        return f"Stopped, with {stored}. The same command goes on from there."


def _import_world(option: str) -> tuple[str, WorldFactory]:
    name, _, target = option.partition("=")
    if not name or ":" not in target:
        hint = "For example: --world maze=my_worlds:Maze"
        raise CommandError(f"--world takes NAME=module:factory, not {option}", hint=hint)
    if known := registered_id(target):
        return name, find_world(known, {}).get(known, partial(make_world, known))
    return name, import_factory(target)


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")


def _print_arms(summary: Mapping[str, Any]) -> None:
    from soarlike.lab.reports import wording as say

    arms, is_checked = summary["arms"], summary["evaluation"]["check_every"] is not None
    rows = [["arm", "runs", "score", "95% interval", "difference", "optimal", "first optimal"]]
    digits = say.digits(summary["scoring"])
    for name, arm in arms.items():
        against = arm["difference"] and arm["difference"]["score"]
        difference = say.mean(against, digits, "+") + " *"[say.excludes_zero(against)]
        score = say.mean(arm["score"], digits), say.interval(arm["score"], digits)
        rows.append([name, str(arm["runs"]), *score])
        rows[-1] += [difference if arm["difference"] else "baseline", say.optimal(arm)]
        rows[-1].append(say.first_optimal(arm) if is_checked else "")
    columns = [it for it in zip(*rows, strict=True) if set(it[1:]) - {"", say.NOTHING}]
    _print_table(list(zip(*columns, strict=True)))
    if any(row[4].endswith("*") for row in rows):
        print("* The 95% interval of the difference, paired by seed, excludes zero.")
    for name, arm in arms.items():
        if len(variants := arm["variants"]) > 1 and arm["runs"]:
            print(f"Best of {len(variants)} for {name}: {spell(variants[0]['settings'])}")


def _print_failures(results: Results) -> None:
    for it in results.failures[:MOST_FAILURES]:
        arms = results.summary["arms"]
        variant = f", variant {it['variant']}" if len(arms[it["arm"]]["variants"]) > 1 else ""
        print(f"error: {it['arm']}{variant}, seed {it['seed']}: {it['error']}", file=sys.stderr)
    if results.failures:
        count = f"{len(results.failures)} of the runs failed"
        print(f"{count}; the report lists them. The same command retries them.", file=sys.stderr)
