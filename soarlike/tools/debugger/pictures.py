"""Draws the world: as a map with the agent's policy if it offers one, or else as it renders."""

from __future__ import annotations

import base64
import io
import re
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from soarlike.agent import Agent, inside
from soarlike.commands.rehearsal import rehearsing
from soarlike.errors import SoarlikeError
from soarlike.lab.link import Link, World, offered
from soarlike.tools.debugger.moments import Data, finite
from soarlike.tools.debugger.run import Run
from soarlike.tools.debugger.stage import Stage
from soarlike.views.decisions import Decision
from soarlike.views.events import Phase
from soarlike.worlds.atlas import Atlas

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_HIGHLIGHT = re.compile(r"\x1b\[(?:\d+;)*4\d(?:;\d+)*m(.)")


class Sitting(NamedTuple):
    """A world to draw, and a run whose agent is the one to draw, but for some rules' values."""

    run: Run
    stage: Stage
    values: dict[str, float]
    goals: list[Data]
    # The same for two sittings only if the user has changed nothing between them.
    era: object


def pursuits(goals: list[Data]) -> list[str]:
    """The operators that substates are carrying out, from the top down."""
    return list(takewhile(bool, (it["operator"] for it in goals[:-1])))


class Painter:
    def __init__(self) -> None:
        # A copy of the agent, which is asked for its choices so that the run is left alone.
        self._twin: Agent | None = None
        self._twin_of: object = None
        self._ties: dict[int, list[str]] = {}
        # The operators that the twin is held to, from the top state down.
        self._pursued: list[str] = []

    def paint(self, sitting: Sitting) -> Data:
        spare = sitting.stage.kept()
        if (describe := offered(spare.world, "scene") or offered(spare.world, "atlas")) is None:
            return _rendering(spare.world)
        atlas: Atlas = describe()
        title, starts = next(iter(atlas.views.items()))
        cells: list[Data] = [{"x": x, "y": y} for x, y in starts]
        pursued = pursuits(sitting.goals)
        is_team = sitting.run.session.team.is_on()
        if spare.is_copied and not is_team:
            try:
                twin = self._copy_of(sitting)
                link = Link(twin, spare.world, spare.masks)
                for cell, start in zip(cells, starts.values(), strict=True):
                    free = self._probe(twin, link, start, [])
                    held = self._probe(twin, link, start, pursued) if pursued else free
                    if free and held:
                        cell |= {"top": free[0], "lowest": held[-1]}
            except SoarlikeError:  # an agent that does not act yet has no policy to show
                self._twin = None
        return {
            "team" if is_team else "map": {
                "title": title,
                "pursued": [it.split()[0] for it in pursued],
                "cells": cells,
                "arrows": list(atlas.arrows.items()),
                "walls": list(atlas.walls),
                "landmarks": list(atlas.landmarks.items()),
                "pieces": list(atlas.pieces.items()),
            }
        }

    def _copy_of(self, sitting: Sitting) -> Agent:
        """Copying many rules is slow, so while they are the same only their values are copied."""
        run, values, era = sitting.run, sitting.values, sitting.era
        rules = run.kernel.rules.by_name
        if self._twin is None or self._twin_of != (era, len(rules)):
            self._twin, self._twin_of = run.checkpoint().restore_agent(), (era, len(rules))
            inside(self._twin).session.console.last_resort = None
            self._twin.on("decision", self._note_ties)
            self._twin.on("phase", partial(self._hold, self._twin))
        for name, own in inside(self._twin).kernel.rules.by_name.items():
            if name in values:
                own.reset(values[name])
            elif (it := rules.get(name)) is not None:
                own.current_reward, own.future_reward = it.current_reward, it.future_reward
                own.internal_reward, own.success = it.internal_reward, it.success
        return self._twin

    def _probe(self, twin: Agent, link: Link, start: object, pursued: list[str]) -> list[Data]:
        self._pursued = pursued
        twin.random.seed(0)
        with twin.greedy(), rehearsing():
            action, choices = link.probe(start)
        return [
            {"level": level, "value": finite(it.value), "best": self._ties.get(level) or [action]}
            for level, it in enumerate(choices, 1)
        ]

    def _hold(self, twin: Agent, phase: Phase) -> None:
        if phase.name == "propose":
            kernel = inside(twin).kernel
            level = kernel.stack.bottom.level
            wanted = self._pursued[level - 1 : level]
            same = [it.id for it in twin.candidates() if it.operator in wanted] if wanted else []
            is_open = kernel.stack.bottom.selection is None
            kernel.decider.forced = str(same[0]) if same and is_open else None

    def _note_ties(self, decision: Decision) -> None:
        if decision.operator is not None:
            eligible = [it for it in decision.candidates if it.eligible]
            best = max(it.value for it in eligible)
            self._ties[decision.level] = [
                it.name for it in eligible if it.value == best and it.name
            ]


def _rendering(world: World) -> Data:
    """Pictures often need a package that is not installed. The page then has the observation."""
    inner: Any = world.unwrapped
    before = getattr(inner, "render_mode", None)  # a PettingZoo environment may have neither
    for mode, encode in ("rgb_array", _image), ("ansi", _text):
        if mode in getattr(inner, "metadata", {}).get("render_modes", ()):
            inner.render_mode = mode
            try:
                with suppress(Exception):
                    return encode(inner.render())
            finally:
                inner.render_mode = before
    return {}


def _image(pixels: Any) -> Data:
    from matplotlib.image import imsave

    file = io.BytesIO()
    imsave(file, pixels, format="png")
    return {"image": base64.b64encode(file.getvalue()).decode()}


def _text(text: str) -> Data:
    """Gymnasium's text worlds mark the agent by a background colour. The odd parts had one."""
    return {"text": [_COLOUR_CODE.sub("", part) for part in _HIGHLIGHT.split(text)]}
