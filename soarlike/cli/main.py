"""The command line's options, and the one place where errors become text and an exit status.

Each command imports what it needs when it runs, so that none pays for the others.
"""

import gc
import io
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click
from click import IntRange, argument, option

from soarlike import __version__
from soarlike.errors import SoarlikeError

_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        cmd.short_help = (cmd.help or "").partition("\n")[0]  # or else it is cut short
        super().add_command(cmd, name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


_flag = partial(option, is_flag=True)
_path = partial(option, type=click.Path(readable=False, path_type=Path))
_count = partial(option, type=IntRange(1), metavar="N")

_WORLDS = "A bundled world such as taxi, a Gymnasium id, or module:factory."
_agent = argument("agent", help="A .soar file, a saved agent, or a bundled one such as tabular.")
_world = option("--world", metavar="NAME", help=f"{_WORLDS} By default, the agent's own.")
_seed = option(
    "--seed",
    type=IntRange(0),
    metavar="S",
    help="The same seed gives the same run. By default 0, or a saved agent's own generator.",
)
_max_steps = _count("--max-steps", help="Cut episodes short. By default the world does, or 1000.")
_masks = option("--masks/--no-masks", default=True, help="Heed the world's action masks.")
_json = _flag("--json", "as_json", help="Print the results as JSON.")
_domain = argument("domain", help="A PDDL file, or a bundled domain such as blocks.")
_problem = argument("problem", help="A PDDL file, or a bundled one such as blocks-6-0.")


def _show_version(context: click.Context, _: click.Parameter, is_wanted: bool) -> None:
    if is_wanted:
        from soarlike.kernel import cycle

        build = "uncompiled" if cycle.__file__.endswith(".py") else "compiled"
        print(f"soarlike {__version__} ({build})")
        context.exit()


@click.group(cls=_Commands, context_settings={"show_default": True})
@_flag(
    "--version",
    callback=_show_version,
    is_eager=True,
    expose_value=False,
    help="Show the version, and whether the kernel is compiled.",
)
def app() -> None:
    """A Soar-style cognitive architecture with hierarchical reinforcement learning."""


@app.command()
@_agent
@_world
@_count("--decisions", type=IntRange(1, 10**18), help="Stop after N decisions.")
@_seed
@option(
    "--trace", type=IntRange(0, 5), metavar="L", help="1 shows decisions, 3 firings, 4 elements."
)
@_masks
@_path("--record", metavar="FILE.html", help="Also write a replay that opens in any browser.")
def run(agent: str, **options: Any) -> None:
    """Run an agent and print what it writes.

    In a world, it plays one episode or N decisions.
    """
    from soarlike.cli.run import run_agent

    run_agent(agent, **options)


@app.command()
@_agent
@_world
@_count("--episodes", default=50_000, help="How long to train.")
@_seed
@_path("--out", metavar="DIR", help="For the agent and plot. By default, a new one in runs/.")
@_max_steps
@_masks
@_json
def train(agent: str, world: str | None, max_steps: int | None, masks: bool, **more: Any) -> None:
    """Train an agent, save it, score its greedy policy, and plot its learning."""
    from soarlike.cli.evaluate import Limits
    from soarlike.cli.train import train_agent

    sys.exit(train_agent(agent, world, limits=Limits(max_steps, masks), **more))


@app.command()
@_agent
@_world
@_count("--episodes", help="By default 100, or each start that the world lists.")
@_seed
@_max_steps
@_masks
@_json
def evaluate(
    agent: str, world: str | None, max_steps: int | None, masks: bool, **more: Any
) -> None:
    """Play greedily, with learning off, and print how well the agent did."""
    from soarlike.cli.evaluate import Limits, evaluate_agent

    evaluate_agent(agent, world, limits=Limits(max_steps, masks), **more)


@app.command()
@_agent
@_path("--out", metavar="FILE", help="Where they go. By default they are printed.")
def export(agent: str, out: Path | None) -> None:
    """Write an agent's settings and rules, with what they have learned, as .soar text."""
    from soarlike.cli.export import export_agent

    export_agent(agent, out)


@app.command()
@argument("name", help="The file is NAME.soar.")
@option("--world", required=True, metavar="NAME", help=_WORLDS)
def new(name: str, world: str) -> None:
    """Write a commented starter agent for a world's observations and actions."""
    from soarlike.cli.new import write_starter

    write_starter(name, world)


@app.command()
@argument("name", metavar="NAME|FILE", help="A .toml file, or a bundled experiment.")
@_path("--out", metavar="DIR", help="Where results go. By default, runs/NAME.")
@_count("--runs", type=IntRange(1, 10**6), help="Runs of each arm.")
@_count("--jobs", type=IntRange(1, 4096), help="Processes. By default, one per core.")
@_flag("--quick", help="Run a small version of it.")
@option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@option(
    "--world",
    multiple=True,
    metavar="NAME=module:factory",
    help="Add a world that the file may name.",
)
def experiment(
    name: str,
    out: Path | None,
    runs: int | None,
    jobs: int | None,
    quick: bool,
    cluster: str | None,
    world: tuple[str, ...],
) -> None:
    """Run an experiment, going on from its stored runs, and write tables, plots and a report."""
    from soarlike.cli.experiment import conduct

    sys.exit(conduct(name, out, runs, jobs, quick, cluster, list(world)))


@app.command()
@_domain
@_problem
@_flag("--optimal", help="Find a cheapest plan.")
@option(
    "--search",
    metavar="NAME",
    help="greedy, astar or bfs. With a hierarchy: angelic, satisficing or online.",
)
@option("--heuristic", metavar="NAME", help="ff, lmcut, hmax, blind or top.")
@option("--hierarchy", metavar="FILE", help="Search among its high-level actions.")
@option("--bound", type=IntRange(0), metavar="COST", help="Satisficing: take any plan within it.")
@_count("--budget", type=IntRange(0), help="Online: refinements before each action.")
@option("--time-limit", type=float, metavar="SECONDS", help="By the clock. By default, none.")
@option("--memory-limit", type=float, metavar="MB", help="By default, most of what is free.")
@_path("--picture", metavar="FILE.png", help="Draw a plan in the warehouse or nav-switch.")
@_json
def plan(
    domain: str,
    problem: str,
    optimal: bool,
    search: str | None,
    heuristic: str | None,
    hierarchy: str | None,
    bound: int | None,
    budget: int | None,
    time_limit: float | None,
    memory_limit: float | None,
    picture: Path | None,
    as_json: bool,
) -> None:
    """Solve a PDDL problem, and print the plan.

    The exit status is 0 with a plan, 11 if none exists, 12 if a hierarchy or bound allows none,
    22 when out of memory, 23 when out of time, and 34 for PDDL that is not supported.
    """
    from soarlike.cli import plan as planner
    from soarlike.planning.limits import Limits
    from soarlike.planning.solving import choose

    method = choose(optimal, search, heuristic, hierarchy is not None, bound, budget)
    files, limits = (domain, problem, hierarchy), Limits(time_limit, memory_limit)
    work = partial(planner.plan, files, method, limits, as_json, picture)
    sys.exit(planner.answering(work, as_json))


@app.command()
@_domain
@_problem
@argument("hierarchy", help="A hierarchy file, or a bundled one.")
@_count("--max-states", default=2000, help="Refuse a problem with more states.")
@_json
def check_hierarchy(
    domain: str, problem: str, hierarchy: str, max_states: int, as_json: bool
) -> None:
    """Check a hierarchy's descriptions on a small problem.

    The exit status is 3 if one is wrong.
    """
    from soarlike.cli import plan as planner

    work = partial(planner.check_hierarchy, domain, problem, hierarchy, max_states, as_json)
    sys.exit(planner.answering(work, as_json))


@app.command()
@_domain
@_problem
@option(
    "--control",
    default="look-ahead",
    metavar="NAME",
    help="What chooses: look-ahead, learning or none.",
)
@_path("--out", metavar="FILE.soar", help="Where they go. By default they are printed.")
def translate(domain: str, problem: str, control: str, out: Path | None) -> None:
    """Write a PDDL problem as rules, which run here and in Soar."""
    from soarlike.cli import plan as planner

    sys.exit(planner.answering(partial(planner.translate, domain, problem, control, out)))


@app.command()
@_agent
@_world
@_seed
@_masks
@option("--learn/--no-learn", default=True, help="In a world, turn learning on, as train does.")
@_count("--port", type=IntRange(0, 65535), default=0, help="With 0, any that is free.")
@option("--browser/--no-browser", default=True, help="Open the page in a browser.")
def debug(
    agent: str,
    world: str | None,
    seed: int | None,
    masks: bool,
    learn: bool,
    port: int,
    browser: bool,
) -> None:
    """Step through an agent's run in the browser, forward and back."""
    from soarlike.cli.debug import debug_agent

    debug_agent(agent, world, seed, masks, learn, port, browser)


@app.command()
@_agent
@_world
@_flag("--json", "as_json", help="Print the findings as JSON.")
def check(agent: str, world: str | None, as_json: bool) -> None:
    """Find mistakes in an agent without running it.

    The exit status is 1 if there are any.
    """
    from soarlike.cli.check import check_agent

    sys.exit(check_agent(agent, world, as_json))


@app.command()
@argument("agent", required=False, help="An agent to load first, as for run.")
@_seed
def shell(agent: str | None, seed: int | None) -> None:
    """Read Soar commands from the keyboard or a pipe. `help` lists them."""
    from soarlike.cli.shell import Shell

    sys.exit(Shell(seed).read_all(agent))


@app.command()
@argument(
    "files",
    nargs=-1,
    required=True,
    metavar="FILE...",
    help="Rule files or folders, or - for standard input.",
)
@_flag("--check", "only_checks", help="Write nothing. Exit with 1 if a file would change.")
@_flag("--follow", "follows", help="Take in what each file sources from its own folder.")
def fmt(files: tuple[str, ...], only_checks: bool, follows: bool) -> None:
    """Lay out rule files in one style. Their comments and meaning stay."""
    from soarlike.cli.fmt import format_files

    sys.exit(format_files(list(files), only_checks, follows))


@app.command()
@_flag("--stdio", hidden=True, expose_value=False)  # some editors' clients add it by themselves
def lsp() -> None:
    """Serve an editor by the Language Server Protocol, on standard input and output."""
    from soarlike.cli.lsp import serve

    serve()


def main() -> None:
    # Rule files are UTF-8 in any locale, and so is what goes through a pipe.
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", newline="")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except SoarlikeError as error:
        sys.stdout.flush()
        sys.exit(f"error: {error}")
    except MemoryError:
        sys.exit("error: the process has run out of memory")
    except OSError as error:
        where = f"{os.fspath(error.filename)}: " if error.filename else ""
        sys.exit(f"error: {where}{error.strerror or error}")
    finally:
        gc.freeze()  # to collect a large agent, only to exit, would take seconds
