"""Each subcommand's options and help.

Each imports what it needs when it runs, so that none pays for the others.
"""

import sys
from typing import Any

from click import argument, command, option

from soarlike.cli import options


@command()
@options.agent
@options.world
@options.count("--decisions", help="Stop after N decisions.")
@options.count("--episodes", help="Stop after N episodes. By default 1, without --decisions.")
@options.seed
@options.trace
@options.max_steps
@options.masks
@options.path(
    "--record", metavar="FILE.html", help="Also write a replay that opens in any browser."
)
def run(agent: str, **more: Any) -> None:
    """Run an agent and print what it writes."""
    from soarlike.cli.run import run_agent

    run_agent(agent, **more)


@command()
@options.agent
@options.world
@options.count("--episodes", default=50_000, help="How long to train.")
@options.seed
@options.path(
    "--out", metavar="DIR", help="For the agent and plot. By default, a new one in runs/."
)
@options.max_steps
@options.masks
@options.json
def train(agent: str, world: str | None, max_steps: int | None, masks: bool, **more: Any) -> None:
    """Train an agent, save it, score its greedy policy, and plot its learning."""
    from soarlike.cli.evaluate import Limits
    from soarlike.cli.train import train_agent

    train_agent(agent, world, limits=Limits(max_steps, masks), **more)


@command()
@options.agent
@options.world
@options.count("--episodes", help="By default 100, or each start that the world lists.")
@options.seed
@options.trace
@options.max_steps
@options.masks
@options.json
def evaluate(
    agent: str, world: str | None, max_steps: int | None, masks: bool, **more: Any
) -> None:
    """Play greedily, with learning off, and print how well the agent did."""
    from soarlike.cli.evaluate import Limits, evaluate_agent

    evaluate_agent(agent, world, limits=Limits(max_steps, masks), **more)


@command()
@options.agent
@options.rules_out
def export(agent: str, **more: Any) -> None:
    """Write an agent's settings and rules, with what they have learned, as .soar text."""
    from soarlike.cli.export import export_agent

    export_agent(agent, **more)


@command()
@argument("name", help="The file is NAME.soar.")
@option("--world", required=True, metavar="NAME", help=options.WORLDS)
def new(name: str, world: str) -> None:
    """Write a commented starter agent for a world's observations and actions."""
    from soarlike.cli.new import write_starter

    write_starter(name, world)


@command()
@argument("name", metavar="NAME|FILE", help="A .toml file, or a bundled experiment.")
@options.path("--out", metavar="DIR", help="Where results go. By default, runs/NAME.")
@options.count("--runs", type=options.whole(1, 10**6), help="Runs of each arm.")
@options.count("--jobs", type=options.whole(1, 4096), help="Processes. By default, one per core.")
@options.flag("--quick", help="Run a small version of it.")
@option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@option(
    "--world",
    "worlds",
    multiple=True,
    metavar="NAME=module:factory",
    help="Add a world that the file may name.",
)
def experiment(name: str, **more: Any) -> None:
    """Run an experiment, going on from its stored runs, and write tables, plots and a report."""
    from soarlike.cli.experiment import conduct

    sys.exit(conduct(name, **more))


@command()
@options.domain
@options.problem
@options.flag("--optimal", help="Find a cheapest plan.")
@option(
    "--search",
    metavar="NAME",
    help="greedy, astar or bfs. With a hierarchy: angelic, satisficing or online.",
)
@option("--heuristic", metavar="NAME", help="ff, lmcut, hmax, blind or top.")
@option("--hierarchy", metavar="FILE", help="Search among its high-level actions.")
@option(
    "--bound", type=options.whole(0), metavar="COST", help="Satisficing: take any plan within it."
)
@options.count("--budget", type=options.whole(0), help="Online: refinements before each action.")
@options.amount("--time-limit", metavar="SECONDS", help="By the clock. By default, none.")
@options.amount("--memory-limit", metavar="MB", help="By default, most of what is free.")
@options.path("--picture", metavar="FILE.png", help="Draw a plan in the warehouse or nav-switch.")
@options.json
def plan(**given: Any) -> None:
    """Solve a PDDL problem, and print the plan.

    The exit status is 0 with a plan, 11 if none exists, 12 if a hierarchy or bound allows none,
    22 when out of memory, 23 when out of time, and 34 for PDDL that is not supported.
    """
    from soarlike.cli import plan as planner

    sys.exit(planner.answering(planner.plan, **given))


@command()
@options.domain
@options.problem
@argument("hierarchy", help="A hierarchy file, or a bundled one.")
@options.count("--max-states", default=2000, help="Refuse a problem with more states.")
@options.json
def check_hierarchy(**given: Any) -> None:
    """Check a hierarchy's descriptions on a small problem.

    The exit status is 3 if one is wrong.
    """
    from soarlike.cli import plan as planner

    sys.exit(planner.answering(planner.check_hierarchy, **given))


@command()
@options.domain
@options.problem
@option(
    "--control",
    default="look-ahead",
    metavar="NAME",
    help="What chooses: look-ahead, learning or none.",
)
@options.rules_out
def translate(**given: Any) -> None:
    """Write a PDDL problem as rules, which run here and in Soar."""
    from soarlike.cli import plan as planner

    sys.exit(planner.answering(planner.translate, **given))


@command()
@options.agent
@options.world
@options.seed
@options.max_steps
@options.masks
@option("--learn/--no-learn", default=True, help="In a world, turn learning on, as train does.")
@options.count("--port", type=options.whole(0, 65535), default=0, help="With 0, any that is free.")
@option("--browser/--no-browser", default=True, help="Open the page in a browser.")
def debug(agent: str, **more: Any) -> None:
    """Step through an agent's run in the browser, forward and back."""
    from soarlike.cli.debug import debug_agent

    debug_agent(agent, **more)


@command()
@options.agent
@options.world
@options.flag("--json", "as_json", help="Print the findings as JSON.")
def check(agent: str, world: str | None, as_json: bool) -> None:
    """Find mistakes in an agent without running it.

    The exit status is 1 if there are any.
    """
    from soarlike.cli.check import check_agent

    sys.exit(check_agent(agent, world, as_json))


@command()
@argument("agent", required=False, help="An agent to load first, as for run.")
@options.seed
def shell(agent: str | None, seed: int | None) -> None:
    """Read Soar commands from the keyboard or a pipe. `help` lists them."""
    from soarlike.cli.shell import Shell

    sys.exit(Shell(seed).read_all(agent))


@command()
@argument(
    "files",
    nargs=-1,
    required=True,
    metavar="FILE...",
    help="Rule files or folders, or - for standard input.",
)
@options.flag("--check", "only_checks", help="Write nothing. Exit with 1 if a file would change.")
@options.flag("--follow", "follows", help="Take in what each file sources from its own folder.")
def fmt(files: tuple[str, ...], only_checks: bool, follows: bool) -> None:
    """Lay out rule files in one style. Their comments and meaning stay."""
    from soarlike.cli.fmt import format_files

    sys.exit(format_files(list(files), only_checks, follows))


# Some editors' clients add --stdio by themselves.
@command()
@options.flag("--stdio", hidden=True, expose_value=False)
def lsp() -> None:
    """Serve an editor by the Language Server Protocol, on standard input and output."""
    from soarlike.cli.lsp import serve

    serve()


# In the order that the help lists them.
ALL = (
    run,
    train,
    evaluate,
    export,
    new,
    experiment,
    plan,
    check_hierarchy,
    translate,
    debug,
    check,
    shell,
    fmt,
    lsp,
)
