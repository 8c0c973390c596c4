"""The command line's options, and the one place where errors become text and an exit status."""

import gc
import io
import os
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from soarlike import __version__
from soarlike.errors import SoarlikeError

app = typer.Typer(
    help="A Soar-style cognitive architecture with hierarchical reinforcement learning.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

AgentName = Annotated[
    str,
    typer.Argument(
        metavar="AGENT", help="A .soar file, a saved agent, or a bundled one such as tabular."
    ),
]
_WORLDS = "A bundled world such as taxi, a Gymnasium id, or module:factory."
WorldName = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"{_WORLDS} By default, the agent's own.")
]
Seed = Annotated[
    int | None,
    typer.Option(
        min=0,
        metavar="S",
        help="The same seed gives the same run. By default 0, or a saved agent's own generator.",
    ),
]
MaxSteps = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help="Cut episodes short. By default the world does, or 1000."
    ),
]
Masks = Annotated[bool, typer.Option(help="Heed the world's action masks.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from soarlike.kernel import cycle

        build = "uncompiled" if cycle.__file__.endswith(".py") else "compiled"
        print(f"soarlike {__version__} ({build})")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_show_version,
            is_eager=True,
            help="Show the version, and whether the kernel is compiled.",
        ),
    ] = False,
) -> None:
    pass


@app.command()
def run(
    agent: AgentName,
    world: WorldName = None,
    decisions: Annotated[
        int | None, typer.Option(min=1, max=10**18, metavar="N", help="Stop after N decisions.")
    ] = None,
    seed: Seed = None,
    trace: Annotated[
        int | None,
        typer.Option(min=0, max=5, metavar="L", help="1 shows decisions, 3 firings, 4 elements."),
    ] = None,
    masks: Masks = True,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Also write a replay that opens in any browser."),
    ] = None,
) -> None:
    """Run an agent and print what it writes. In a world, it plays one episode or N decisions."""
    from soarlike.cli.run import run_agent

    run_agent(agent, world, decisions, seed, trace, masks, record)


@app.command()
def train(
    agent: AgentName,
    world: WorldName = None,
    episodes: Annotated[int, typer.Option(min=1, metavar="N", help="How long to train.")] = 50_000,
    seed: Seed = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For the agent and plot. By default, a new one in runs/."),
    ] = None,
    max_steps: MaxSteps = None,
    masks: Masks = True,
    as_json: AsJson = False,
) -> None:
    """Train an agent, save it, score its greedy policy, and plot its learning."""
    from soarlike.cli.evaluate import Limits
    from soarlike.cli.train import train_agent

    limits = Limits(max_steps, masks)
    raise typer.Exit(train_agent(agent, world, episodes, seed, limits, out, as_json))


@app.command()
def evaluate(
    agent: AgentName,
    world: WorldName = None,
    episodes: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="By default 100, or each start that the world lists."
        ),
    ] = None,
    seed: Seed = None,
    max_steps: MaxSteps = None,
    masks: Masks = True,
    as_json: AsJson = False,
) -> None:
    """Play greedily, with learning off, and print how well the agent did."""
    from soarlike.cli.evaluate import Limits, evaluate_agent

    evaluate_agent(agent, world, episodes, seed, Limits(max_steps, masks), as_json)


@app.command()
def export(
    agent: AgentName,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where they go. By default they are printed."),
    ] = None,
) -> None:
    """Write an agent's settings and rules, with what they have learned, as .soar text."""
    from soarlike.cli.export import export_agent

    export_agent(agent, out)


@app.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file is NAME.soar.")],
    world: Annotated[str, typer.Option(metavar="NAME", help=_WORLDS)],
) -> None:
    """Write a commented starter agent for a world's observations and actions."""
    from soarlike.cli.new import write_starter

    write_starter(name, world)


@app.command()
def experiment(
    name: Annotated[
        str, typer.Argument(metavar="NAME|FILE", help="A .toml file, or a bundled experiment.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where results go. By default, runs/NAME.")
    ] = None,
    runs: Annotated[
        int | None, typer.Option(min=1, max=10**6, metavar="N", help="Runs of each arm.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=4096, metavar="N", help="Processes. By default, one per core."),
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Run a small version of it.")] = False,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    world: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=module:factory", help="Add a world that the file may name."),
    ] = None,
) -> None:
    """Run an experiment, going on from its stored runs, and write tables, plots and a report."""
    from soarlike.cli.experiment import conduct

    raise typer.Exit(conduct(name, out, runs, jobs, quick, cluster, world or []))


Domain = Annotated[
    str, typer.Argument(metavar="DOMAIN", help="A PDDL file, or a bundled domain such as blocks.")
]
Problem = Annotated[
    str, typer.Argument(metavar="PROBLEM", help="A PDDL file, or a bundled one such as blocks-6-0.")
]


@app.command()
def plan(
    domain: Domain,
    problem: Problem,
    optimal: Annotated[bool, typer.Option("--optimal", help="Find a cheapest plan.")] = False,
    search: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="greedy, astar or bfs. With a hierarchy: angelic, satisficing or online.",
        ),
    ] = None,
    heuristic: Annotated[
        str | None, typer.Option(metavar="NAME", help="ff, lmcut, hmax, blind or top.")
    ] = None,
    hierarchy: Annotated[
        str | None, typer.Option(metavar="FILE", help="Search among its high-level actions.")
    ] = None,
    bound: Annotated[
        int | None,
        typer.Option(min=0, metavar="COST", help="Satisficing: take any plan within it."),
    ] = None,
    budget: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Online: refinements before each action.")
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="By the clock. By default, none.")
    ] = None,
    memory_limit: Annotated[
        float | None, typer.Option(metavar="MB", help="By default, most of what is free.")
    ] = None,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="FILE.png", help="Draw a plan in the warehouse or nav-switch."),
    ] = None,
    as_json: AsJson = False,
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
    raise typer.Exit(planner.answering(work, as_json))


@app.command()
def check_hierarchy(
    domain: Domain,
    problem: Problem,
    hierarchy: Annotated[
        str, typer.Argument(metavar="HIERARCHY", help="A hierarchy file, or a bundled one.")
    ],
    max_states: Annotated[
        int, typer.Option(min=1, metavar="N", help="Refuse a problem with more states.")
    ] = 2000,
    as_json: AsJson = False,
) -> None:
    """Check a hierarchy's descriptions on a small problem. The exit status is 3 if one is wrong."""
    from soarlike.cli import plan as planner

    work = partial(planner.check_hierarchy, domain, problem, hierarchy, max_states, as_json)
    raise typer.Exit(planner.answering(work, as_json))


@app.command()
def translate(
    domain: Domain,
    problem: Problem,
    control: Annotated[
        str, typer.Option(metavar="NAME", help="What chooses: look-ahead, learning or none.")
    ] = "look-ahead",
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE.soar", help="Where they go. By default they are printed."),
    ] = None,
) -> None:
    """Write a PDDL problem as rules, which run here and in Soar."""
    from soarlike.cli import plan as planner

    raise typer.Exit(planner.answering(partial(planner.translate, domain, problem, control, out)))


@app.command()
def debug(
    agent: AgentName,
    world: WorldName = None,
    seed: Seed = None,
    masks: Masks = True,
    learn: Annotated[
        bool, typer.Option(help="In a world, turn learning on, as train does.")
    ] = True,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="By default, any that is free.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Step through an agent's run in the browser, forward and back."""
    from soarlike.cli.debug import debug_agent

    debug_agent(agent, world, seed, masks, learn, port, browser)


@app.command()
def check(
    agent: AgentName,
    world: WorldName = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Find mistakes in an agent without running it. The exit status is 1 if there are any."""
    from soarlike.cli.check import check_agent

    raise typer.Exit(check_agent(agent, world, as_json))


@app.command()
def shell(
    agent: Annotated[
        str | None, typer.Argument(metavar="[AGENT]", help="An agent to load first, as for run.")
    ] = None,
    seed: Seed = None,
) -> None:
    """Read Soar commands from the keyboard or a pipe. `help` lists them."""
    from soarlike.cli.shell import Shell

    raise typer.Exit(Shell(seed).read_all(agent))


@app.command()
def fmt(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Rule files or folders, or - for standard input."),
    ],
    only_checks: Annotated[
        bool, typer.Option("--check", help="Write nothing. Exit with 1 if a file would change.")
    ] = False,
    follows: Annotated[
        bool, typer.Option("--follow", help="Take in what each file sources from its own folder.")
    ] = False,
) -> None:
    """Lay out rule files in one style. Their comments and meaning stay."""
    from soarlike.cli.fmt import format_files

    raise typer.Exit(format_files(files, only_checks, follows))


@app.command()
def lsp(
    # Some editors' clients add this option by themselves.
    _stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,
) -> None:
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
