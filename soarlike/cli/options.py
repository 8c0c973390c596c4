"""The arguments and options that several subcommands share, so that they are alike in all."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
from click import argument, option


class _Number(click.ParamType[float, str]):
    """Click's own ranges speak in formulas, such as 1<=x<=4096, in errors and in the help."""

    def __init__(self, name: str, read: Callable[[str], float], least: float, most: float) -> None:
        self.name, self._read, self._least, self._most = name, read, least, most

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        with suppress(ValueError):
            if self._least <= (number := self._read(value)) <= self._most:
                return number
        self.fail(f"{value} is not {self.name}.", param, ctx)


def whole(least: int, most: float = math.inf) -> _Number:
    upper = f" to {most:,}" if most < math.inf else ""
    return _Number(f"a whole number from {least}{upper}", int, least, most)


flag = partial(option, is_flag=True)
path = partial(option, type=click.Path(readable=False, path_type=Path))
count = partial(option, type=whole(1), metavar="N")
amount = partial(option, type=_Number("a number above 0", float, math.ulp(0), math.inf))

WORLDS = "A bundled world such as taxi, a Gymnasium id, or module:factory."
agent = argument("agent", help="A .soar file, a saved agent, or a bundled one such as tabular.")
world = option("--world", metavar="NAME", help=f"{WORLDS} By default, the agent's own.")
seed = option(
    "--seed",
    type=whole(0),
    metavar="S",
    help="The same seed gives the same run. By default 0, or a saved agent's own generator.",
)
max_steps = count("--max-steps", help="Cut episodes short. By default the world does, or 1000.")
masks = option("--masks/--no-masks", default=True, help="Heed the world's action masks.")
json = flag("--json", "as_json", help="Print the results as JSON.")
rules_out = path("--out", metavar="FILE.soar", help="Where they go. By default they are printed.")
domain = argument("domain", help="A PDDL file, or a bundled one such as blocks.")
problem = argument("problem", help="A PDDL file, or a bundled one such as blocks-6-0.")
trace = option(
    "--trace",
    type=whole(0, 5),
    metavar="L",
    help="From 0 to 5: 1 shows decisions, 3 firings, 4 elements.",
)
