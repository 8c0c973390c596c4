"""The record of some episodes, which can show itself."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from statistics import fmean
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# The most episodes in a learning curve's moving average.
WINDOW = 200


def window_over(episodes: int) -> int:
    return max(1, min(WINDOW, episodes // 10))


@dataclass(repr=False)
class History:
    """What happened in each episode: its return, its steps, and then each goal's temperature.

    In a notebook it displays as its learning curve.
    """

    returns: list[float] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)
    temperatures: dict[str, list[float]] = field(default_factory=dict)
    cpu_seconds: float = field(default=0.0, compare=False)

    @property
    def scores(self) -> list[float]:
        """Each episode's reward per step."""
        return [reward / steps for reward, steps in zip(self.returns, self.steps, strict=True)]

    @property
    def window(self) -> int:
        """The episodes in a moving average: a tenth of them, up to 200."""
        return window_over(len(self.returns))

    def rows(self) -> list[dict[str, float]]:
        """A row for each episode, as `pandas.DataFrame` takes them."""
        return [
            {"episode": at + 1, "return": reward, "steps": steps}
            | {f"{goal}.temperature": series[at] for goal, series in self.temperatures.items()}
            for at, (reward, steps) in enumerate(zip(self.returns, self.steps, strict=True))
        ]

    def plot(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        ax: Axes | None = None,
        label: str | None = None,
    ) -> Figure:
        """Draw the returns and their moving average, and save the figure if given a `path`.

        The worst 2% of episodes may fall below the axis. Given `ax`, it adds only the moving
        average there, under `label`, to compare several runs.
        """
        from soarlike.lab.plots import plot_returns

        return plot_returns(self, path, ax, label)

    def __repr__(self) -> str:
        count = len(self.returns)
        if not count:
            return "<History of no episodes>"
        mean = f"mean return {fmean(self.returns):.4g}"
        if self.window > 1:
            mean += f", and {fmean(self.returns[-self.window :]):.4g} in the last {self.window}"
        return f"<History of {count:,} episode{'s' * (count > 1)}: {mean}>"

    def _repr_png_(self) -> bytes | None:
        from soarlike.lab.plots import as_png

        return as_png(self.plot()) if self.returns else None
