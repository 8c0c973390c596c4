"""The arguments and options that several subcommands share, so that they are alike in all."""

from functools import partial
from pathlib import Path

import click
from click import IntRange, argument, option

flag = partial(option, is_flag=True)
path = partial(option, type=click.Path(readable=False, path_type=Path))
count = partial(option, type=IntRange(1), metavar="N")

WORLDS = "A bundled world such as taxi, a Gymnasium id, or module:factory."
agent = argument("agent", help="A .soar file, a saved agent, or a bundled one such as tabular.")
world = option("--world", metavar="NAME", help=f"{WORLDS} By default, the agent's own.")
seed = option(
    "--seed",
    type=IntRange(0),
    metavar="S",
    help="The same seed gives the same run. By default 0, or a saved agent's own generator.",
)
max_steps = count("--max-steps", help="Cut episodes short. By default the world does, or 1000.")
masks = option("--masks/--no-masks", default=True, help="Heed the world's action masks.")
json = flag("--json", "as_json", help="Print the results as JSON.")
domain = argument("domain", help="A PDDL file, or a bundled domain such as blocks.")
problem = argument("problem", help="A PDDL file, or a bundled one such as blocks-6-0.")
trace = option(
    "--trace", type=IntRange(0, 5), metavar="L", help="1 shows decisions, 3 firings, 4 elements."
)
