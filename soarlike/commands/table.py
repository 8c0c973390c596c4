"""The commands by name, and what else is known of each."""

from __future__ import annotations

from collections.abc import Callable

from soarlike.commands import (
    asking,
    chunking,
    configuring,
    declaring,
    deliberating,
    editing,
    explaining,
    files,
    loading,
    memories,
    outputting,
    planning,
    productions,
    running,
    saving,
    teamwork,
    tracing,
)
from soarlike.commands.family import Family
from soarlike.commands.inspecting import drawing, finding, matches, preferences, printing
from soarlike.commands.naming import GROUPS
from soarlike.commands.session import Command, Session
from soarlike.decide.cooling import Task
from soarlike.settings import Settings

_NO_RETE = "`save agent` writes the rules as text, and `source` reads them."
_NO_PERCEPTS = "Record the inputs in Python, and give them to Agent.step again."
_EXPLAIN = "`explain` shows as text how a chunk came about."

AGENT_COMMANDS: dict[str, Command] = {
    "sp": loading.sp,
    "gp": loading.gp,
    "load": Family(
        None,
        {"file": loading.source},
        lacking={
            "rete-network": _NO_RETE,
            "percepts": _NO_PERCEPTS,
            "library": "A file never runs a program.",
        },
    ),
    "save": Family(
        None,
        {"agent": saving.save_agent, "chunks": saving.save_chunks},
        lacking={"rete-network": _NO_RETE, "percepts": _NO_PERCEPTS},
    ),
    "run": running.run,
    "soar": Family(
        configuring.soar,
        {"init": running.init_soar, "stop": running.stop, "version": running.version},
        GROUPS["soar"].of,
    ),
    "why": asking.why,
    "why-not": asking.why_not,
    "why-value": asking.why_value,
    "trace": tracing.trace,
    "stats": running.stats,
    "print": printing.print_,
    "preferences": preferences.preferences,
    "production": Family(
        productions.production,
        {
            "matches": matches.matches,
            "excise": productions.excise,
            "find": finding.find,
            "firing-counts": productions.firing_counts,
            "memory-usage": productions.memory_usage,
            "watch": productions.watch,
            "break": productions.break_,
            "optimize-attribute": productions.optimize_attribute,
        },
    ),
    "wm": Family(
        None,
        {
            "add": editing.add,
            "remove": editing.remove,
            "watch": editing.watch,
            "activation": memories.activation,
        },
    ),
    "visualize": Family(
        drawing.visualize,
        {"wm": drawing.draw_memory},
        GROUPS["visualize"].of,
        {
            "smem": "There is no semantic memory.",
            "epmem": "There is no episodic memory.",
            "identity_graph": _EXPLAIN,
            "ebc_analysis": _EXPLAIN,
        },
    ),
    "decide": Family(
        configuring.decide,
        {
            "indifferent-selection": configuring.indifferent_selection,
            "numeric-indifferent-mode": configuring.numeric_indifferent_mode,
            "set-random-seed": configuring.srand,
            "select": configuring.select,
            "predict": configuring.predict,
        },
        spellings={"set-random-seed": "srand"},
    ),
    "rl": configuring.rl,
    "chunk": chunking.chunk,
    "learn": chunking.learn,
    "explain": explaining.explain,
    "goal": declaring.goal,
    "reward-kinds": declaring.reward_kinds,
    "maxq": declaring.maxq,
    "deliberation": deliberating.deliberation,
    "initial-value": declaring.initial_value,
    "team": teamwork.team,
    "thread": teamwork.thread,
    "world": declaring.world,
    "pddl": planning.pddl,
    "smem": memories.smem,
    "epmem": memories.epmem,
    "svs": memories.svs,
    "echo": outputting.echo,
    "output": Family(
        outputting.output,
        {
            "log": outputting.log,
            "command-to-file": outputting.command_to_file,
            "agent-logs": outputting.agent_logs,
        },
        GROUPS["console"].of,
    ),
    "debug": Family(
        None,
        {"time": running.time_, "allocate": running.allocate},
        lacking={"internal-symbols": "", "port": "soarlike listens on no port."},
    ),
    "cd": files.cd,
    "pushd": files.pushd,
    "popd": files.popd,
    "pwd": files.pwd,
    "dirs": files.dirs,
    "ls": files.ls,
}

# The settings of the commands that are no family with settings of its own.
SETTINGS: dict[Command, Callable[[Session], Settings]] = {
    configuring.rl: GROUPS["rl"].of,
    configuring.decide: GROUPS["decide"].of,
    configuring.indifferent_selection: GROUPS["decide"].of,
    chunking.chunk: GROUPS["chunk"].of,
    explaining.explain: GROUPS["explain"].of,
    declaring.maxq: GROUPS["maxq"].of,
    deliberating.deliberation: GROUPS["deliberation"].of,
    teamwork.team: GROUPS["team"].of,
    declaring.goal: lambda session: Task(
        session.kernel.memory.operator, None, session.kernel.hierarchy.schedules
    ),
    memories.smem: GROUPS["smem"].of,
    memories.epmem: GROUPS["epmem"].of,
    memories.activation: GROUPS["wma"].of,
}

# A wave of firings relies on the rules, the goals and working memory staying as they are.
NOT_IN_A_FIRING: set[Command] = {
    loading.sp,
    loading.gp,
    loading.source,
    planning.pddl,
    productions.excise,
    running.run,
    running.init_soar,
    editing.add,
    editing.remove,
    declaring.goal,
    declaring.reward_kinds,
    teamwork.team,
}

# These change nothing, whatever their arguments, so a callback in Python may give them.
ONLY_LOOK: set[Command] = {
    asking.why,
    asking.why_not,
    asking.why_value,
    printing.print_,
    preferences.preferences,
    matches.matches,
    productions.firing_counts,
    running.stats,
    teamwork.thread,
}

# These can take long, and touch nothing of the agent, so Ctrl-C may end them at any point.
ONLY_READ: set[Command] = {
    printing.print_,
    finding.find,
    drawing.draw_memory,
    productions.firing_counts,
    saving.save_agent,
    saving.save_chunks,
}
