"""The Tetris experiment: an agent that has learned when to look deeper, against fixed habits.

A run trains one agent, and has piece sequences of its own, which every player then meets. So the
runs' means are independent, and their spread covers the luck of both training and pieces.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from soarlike.agent import Agent
from soarlike.lab.deliberation.tetris_players import Game, Habit, agent_games
from soarlike.lab.reports.drawing import INK, WIDTH, colour, titled
from soarlike.lab.reports.estimates import Estimate, estimate
from soarlike.lab.scripted import Order, Part, Plot, Table
from soarlike.lab.training import train

LEARNED, EQUAL, HIGH = "learned", "random, equal cost", "high stack"
# A look to depth 4 takes more time than any limit allows.
DEPTHS = {f"depth {it}": Habit(it) for it in (1, 2, 3)}
RANDOM = {f"random, {it:.0%}": Habit(chance=it) for it in (0.1, 0.2, 0.4)}
HABITS = {**DEPTHS, **RANDOM, HIGH: Habit(room=1)}
# From never looking to always looking one piece ahead.
SWEEP = {"depth 1": 0.0, **{name: it.chance for name, it in RANDOM.items()}, "depth 2": 1.0}


class Design(NamedTuple):
    limits: tuple[int, ...]
    runs: int
    training: int
    games: int

    def seeds(self, run: int) -> range:
        return range(run * self.games, (run + 1) * self.games)


FULL = Design((4000, 8000, 16000), runs=8, training=400, games=400)
QUICK = Design((1000,), runs=2, training=2, games=3)

# For each time limit and player, the mean game of each run.
Results = dict[int, dict[str, list[Game]]]


def conduct(order: Order) -> Iterator[Part]:
    design = QUICK if order.quick else FULL
    design = design._replace(runs=order.runs or design.runs)
    results = _results(order, design)
    yield "When to look deeper in Tetris"
    yield (
        f"Each of {design.runs} agents trains for {design.training:,} games of tetris-timed."
        f" At each time limit it then plays {design.games:,} new piece sequences greedily, and the"
        " other players meet the same ones. A fixed depth falls back when time is short."
        " Random deepening looks to depth 2 with a fixed chance, which at equal cost is set so that"
        " it uses the time that the agents do. High stack looks when the favourite placement leaves"
        " one free row or none. Intervals are 95% t intervals over the runs, and a lead is paired."
    )
    if order.quick:
        yield "A quick run shows the form of the report. Its agents have had no time to learn."
    yield Plot("lines", "Lines against time used, for each player and limit", _plot(results))
    columns = "limit", "player", "lines", "low", "high", "time used", "looks"
    columns_of_lead = "agents' lead", "lead low", "lead high"
    rows = [_row(limit, name, players) for limit, players in results.items() for name in players]
    yield Table("results", "Means of a game", columns + columns_of_lead, rows, digits=1)
    for limit, players in results.items():
        yield _verdict(limit, players)


def _results(order: Order, design: Design) -> Results:
    runs = range(design.runs)
    found = order.each(partial(_run, design), runs)
    results = {
        limit: {name: [it[limit][name] for it in found] for name in (LEARNED, *HABITS)}
        for limit in design.limits
    }
    habits = {limit: _at_equal_cost(players) for limit, players in results.items()}

    def at_equal_cost(run: int) -> dict[int, Game]:
        return {limit: _mean(it.games(limit, design.seeds(run))) for limit, it in habits.items()}

    for means in order.each(at_equal_cost, runs):
        for limit, mean in means.items():
            results[limit].setdefault(EQUAL, []).append(mean)
    return results


def _run(design: Design, run: int) -> dict[int, dict[str, Game]]:
    agent = Agent(seed=run)
    agent.source("tetris")
    train(agent, "tetris-timed", design.training)
    players = {LEARNED: partial(agent_games, agent)} | {n: it.games for n, it in HABITS.items()}
    return {
        limit: {name: _mean(play(limit, design.seeds(run))) for name, play in players.items()}
        for limit in design.limits
    }


def _at_equal_cost(players: dict[str, list[Game]]) -> Habit:
    times = np.maximum.accumulate([_mean(players[name]).time for name in SWEEP])
    return Habit(chance=float(np.interp(_mean(players[LEARNED]).time, times, [*SWEEP.values()])))


def _mean(games: list[Game]) -> Game:
    return Game(*np.mean(games, axis=0).tolist())


def _lines(runs: list[Game], less: list[Game] | None = None) -> Estimate:
    others = [it.lines for it in less] if less else [0.0] * len(runs)
    found = estimate([it.lines - other for it, other in zip(runs, others, strict=True)])
    assert found is not None
    return found


def _row(limit: int, name: str, players: dict[str, list[Game]]) -> list[str | float | None]:
    own, mean = _lines(players[name]), _mean(players[name])
    lead = _lines(players[LEARNED], players[name])
    leads = [None] * 3 if name == LEARNED else [lead["mean"], lead["low"], lead["high"]]
    return [limit, name, mean.lines, own["low"], own["high"], round(mean.time), mean.looks, *leads]


def _verdict(limit: int, players: dict[str, list[Game]]) -> str:
    groups: dict[str, list[str]] = {"beat": [], "cannot be told from": [], "lose to": []}
    ahead, level, behind = groups.values()
    for name in (*HABITS, EQUAL):
        lead = _lines(players[LEARNED], players[name])
        (ahead if (lead["low"] or 0) > 0 else behind if (lead["high"] or 0) < 0 else level).append(
            name
        )
    findings = [f"They {verb}: {'; '.join(names)}." for verb, names in groups.items() if names]
    lines = _mean(players[LEARNED]).lines
    return " ".join(
        [f"With {limit:,} units of time the agents clear {lines:.1f} lines.", *findings]
    )


def _plot(results: Results) -> Figure:
    figure = Figure((WIDTH, 4.2))
    panels = figure.subplots(1, len(results), sharey=True, squeeze=False)[0]
    for panel, (limit, players) in zip(panels, results.items(), strict=True):
        _draw(panel, players, [*SWEEP], "random, at 10%, 20% and 40%", color="0.65", marker=".")
        for marker, name in zip("s^v", DEPTHS, strict=True):
            _draw(panel, players, [name], name, color=INK, marker=marker)
        for number, name in enumerate((LEARNED, EQUAL, HIGH)):
            _draw(panel, players, [name], name, color=colour(number), marker="oDX"[number])
        panel.set(title=f"Limit of {limit:,}", xlabel="time used", xlim=(0, 1.05 * limit))
        panel.set_xticks(np.linspace(0, limit, 5))
    panels[0].set(ylabel="lines", ylim=(0, None))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return titled(figure, "Lines in a game, with 95% intervals")


def _draw(
    panel: Axes, players: dict[str, list[Game]], names: list[str], label: str, **style: Any
) -> None:
    lines = [_lines(players[name]) for name in names]
    panel.errorbar(
        [_mean(players[name]).time for name in names],
        [it["mean"] for it in lines],
        [(it["high"] or it["mean"]) - it["mean"] for it in lines],
        label=label,
        linestyle="-" if names[1:] else "none",
        elinewidth=1,
        **style,
    )
