"""What is kept of every tick that has been made, however long ago: a few bytes each."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from statistics import fmean

from soarlike.tools.debugger.moments import Data, finite
from soarlike.tools.debugger.run import DECISION, EPISODE, Run

_MOST_PRINTED = 400_000
_CURVE_POINTS = 200


class History:
    def __init__(self) -> None:
        # What each tick ended. The start counts as the end of everything.
        self.ended = bytearray([EPISODE])
        self._decision_ticks, self._decision_numbers = array("q"), array("q")
        self._episode_ticks, self._returns = array("q"), array("d")
        self._printed_ticks, self._printed = array("q"), list[str]()

    @property
    def last(self) -> int:
        return len(self.ended) - 1

    def add(self, run: Run, ended: int) -> None:
        self.ended.append(ended)
        if ended == DECISION:
            last = run.kernel.events.decisions
            self._decision_ticks.extend([run.at] * run.made)
            self._decision_numbers.extend(range(last - run.made + 1, last + 1))
        elif ended == EPISODE and run.stage is not None:
            self._episode_ticks.append(run.at)
            self._returns.append(run.stage.reward)
        if run.printed:
            self._printed_ticks.append(run.at)
            self._printed.append("".join(run.printed))
            if len(self._printed) > _MOST_PRINTED:
                del self._printed_ticks[: _MOST_PRINTED // 4], self._printed[: _MOST_PRINTED // 4]

    def agrees(self, run: Run, ended: int) -> bool:
        """Whether a tick that has been made again went as it did the first time."""
        if ended == EPISODE == self.ended[run.at] and run.stage is not None:
            return self._returns[bisect_right(self._episode_ticks, run.at) - 1] == run.stage.reward
        return ended == self.ended[run.at]

    def forget_after(self, tick: int) -> None:
        del self.ended[tick + 1 :]
        for ticks, column in (
            (self._decision_ticks, self._decision_numbers),
            (self._episode_ticks, self._returns),
            (self._printed_ticks, self._printed),
        ):
            kept = bisect_right(ticks, tick)
            del ticks[kept:], column[kept:]

    def before(self, tick: int, unit: int) -> int:
        """The last earlier tick that ended at least so much, or else the start."""
        return max(0, *(self.ended.rfind(it, 0, tick) for it in range(unit, EPISODE + 1)))

    def after(self, tick: int, unit: int) -> int | None:
        found = re.compile(b"[%c-%c]" % (unit, EPISODE)).search(self.ended, tick + 1)
        return found.start() if found else None

    def decision(self, number: int, near: int) -> int | None:
        """The tick of a decision. `soar init` starts the count again, so there may be several."""
        ticks, index = [], -1
        try:
            while True:
                index = self._decision_numbers.index(number, index + 1)
                ticks.append(self._decision_ticks[index])
        except ValueError:
            return min(ticks, key=lambda it: abs(it - near), default=None)

    def printed(self, tick: int, most: int) -> list[tuple[int, str]]:
        end = bisect_right(self._printed_ticks, tick)
        shown = slice(max(0, end - most), end)
        return list(zip(self._printed_ticks[shown], self._printed[shown], strict=True))

    def curve(self) -> Data:
        """The episodes' returns, in equal groups: last episode, its tick, mean, least and most."""
        count = len(self._returns)
        size = max(1, -(-count // _CURVE_POINTS))
        points = []
        for first in range(0, count, size):
            group = self._returns[first : first + size]
            last = first + len(group)
            numbers = map(finite, (fmean(group), min(group), max(group)))
            points.append([last, self._episode_ticks[last - 1], *numbers])
        return {"group": size, "points": points}
