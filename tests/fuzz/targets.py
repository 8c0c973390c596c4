"""One case for each kind of input. Each runs in an empty folder, where it leaves what it tried."""

import gzip
import json
import math
import tomllib
from pathlib import Path

import soarlike
from soarlike.check import check
from soarlike.cli.gathering import gather
from soarlike.lab.studies.planning import plan_arm
from soarlike.lab.studies.reader import read_experiment
from soarlike.tools.formatter import format_text

from . import samples
from .driving import (
    LOOK,
    RUNS,
    busy_agent,
    give,
    likely_command,
    names_in,
    new_agent,
    ours,
    play,
    some_command,
    stopping,
)
from .mutation import as_bytes, mutate_data, mutate_text

_SCALARS = [0, -1, 1, 2, 2**62, 10**30, 0.5, -0.5, 1e308, math.inf, math.nan, True, False]
_ODDITIES = [*_SCALARS, "", "x", "\0", "\n", "~x", "x" * 300, [], [[]], [0], ["x"], {}, {"x": 1}]
_TABLES = ["identifier", "element", "preference", "instantiation", "rule", "syntax"]
_REFERENCES = [{it: 0} for it in _TABLES]
_SAVED_ODDITIES = [*_ODDITIES, *_REFERENCES, *[None] * 6, {"list": []}, {"dict": []}, "\ud800"]
_SAVED_ODDITIES += [{"constant": 1}, {"constant": "x"}, {"list": [None]}, {"key": ["held"]}]


def rules(random):
    """Load, run, check and format. What loads must also read back from its export."""
    files = samples.rule_files()
    text = mutate_text(random, random.choice(files), files)
    Path("case.soar").write_bytes(as_bytes(random, text))
    agent = new_agent()
    agent.command("soar max-gp 300; soar max-elaborations 8; soar max-goal-depth 4")
    with stopping(agent):
        agent.source("case.soar")
        again, export = soarlike.Agent(0), agent.export("export.soar")
        with ours():
            again.source("export.soar")
        assert again.export() == export
    if names := give(agent, "print --all").split():
        give(agent, "run 3")
        agent = _copied(agent)
        give(agent, f"why-not {names[0]}")
    list(gather(text.splitlines(keepends=True)))
    with ours():
        format_text(text, "case.soar")
    if "gp" not in text or random.random() < 0.2:
        list(map(str, check("case.soar").findings))


def commands(random):
    """Single commands, mostly wrong, to an agent that has something to show."""
    agent = busy_agent(random, bundled=0.15)
    names = names_in(agent)
    lines = [some_command(random, names) for _ in range(60)]
    for line in lines:
        give(agent, line)
    with ours():
        format_text("\n".join(lines), "transcript")
    Path("case.soar").write_text("\n".join(lines), encoding="utf-8")
    list(map(str, check("case.soar").findings))


def sessions(random):
    """Commands that are mostly right, among runs, steps in a world and copies of the agent."""
    agent = busy_agent(random)
    names = names_in(agent)
    for _ in range(50):
        way = random.random()
        if way < 0.25:
            give(agent, random.choice(RUNS))
        elif way < 0.33:
            play(random, agent)
        elif way < 0.38:
            names = names_in(agent)
        elif way < 0.42:
            give(agent, "# copied")
            agent = _copied(agent)
        elif way < 0.44:
            give(agent, random.choice(samples.rule_files()).replace("gp {", "sp {"))
        elif way < 0.47:
            command = likely_command(random, names)
            give(agent, f"sp {{obey (state <s> ^superstate) --> (write (cmd |{command}|))}}")
        else:
            give(agent, (some_command if way < 0.55 else likely_command)(random, names))


def _copied(agent):
    """An agent may refuse to be saved, but what it saves must open."""
    try:
        agent.save("copy.agent")
    except soarlike.SoarlikeError:
        return agent
    return soarlike.Agent.load("copy.agent", warnings=len)


def hierarchies(random):
    """One of the three files is changed. Plan with them, check them, and make an agent of them."""
    texts = list(random.choice(samples.planning_files()))
    which = random.choice([0, 1, 2, 2, 2] if texts[2] else [0, 1])
    texts[which] = mutate_text(random, texts[which], samples.pddl_phrases())
    names = ["domain.pddl", "problem.pddl", "case.hierarchy"][: 3 if texts[2] else 2]
    for name, text in zip(names, texts, strict=False):
        Path(name).write_bytes(as_bytes(random, text))
    flat = [{}, {"optimal": True}, {"search": "bfs"}]
    angelic = [{}, {}, {"bound": 40}, {"budget": 5}, {"search": "astar", "heuristic": "top"}]
    options = {"hierarchy": names[2], **random.choice(angelic)} if texts[2] else random.choice(flat)
    with ours():
        result = soarlike.plan(*names[:2], time_limit=0.3, **options)
        if result.status == "out of time" or random.random() < 0.7:
            return
        if texts[2] and random.random() < 0.5:
            str(soarlike.planning.check_hierarchy(*names, max_states=30))
        agent = soarlike.Agent(0)
        give(agent, f"pddl {' '.join(names)} --time-limit 1")
        give(agent, f"source {random.choice(['pddl-plan', 'pddl-learn'])}; run 4")


def experiments(random):
    """The file is read and its arms are checked. Nothing is trained."""
    text = random.choice(samples.experiments())
    if random.random() < 0.4:
        text = mutate_text(random, text, samples.experiments())
    else:
        data = tomllib.loads(text)
        mutate_data(random, data, _ODDITIES)
        text = "".join(f"{json.dumps(key)} = {_toml(value)}\n" for key, value in data.items())
    Path("case.toml").write_bytes(as_bytes(random, text))
    for path in sorted(samples.ROOT.glob("experiments/*.soar")):
        Path(path.name).symlink_to(path)
    with ours():
        design = read_experiment("case.toml", quick=random.random() < 0.5)
        if random.random() < 0.15:  # loading an agent takes a hundred times as long as reading
            plan_arm(design, random.choice(design.arms), {}, {})


def _toml(it):
    if isinstance(it, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {_toml(v)}" for k, v in it.items()) + "}"
    if isinstance(it, list):
        return "[" + ", ".join(map(_toml, it)) + "]"
    return repr(it) if isinstance(it, float) else json.dumps(it, ensure_ascii=False)


def saved(random):
    """The content is changed and packed again, with a right checksum. What loads is then run."""
    busy_agent(random, bundled=0.2).save("whole.agent")
    header, _, packed = Path("whole.agent").read_bytes().partition(b"\n")
    content = gzip.decompress(packed)
    for _ in range(10 if len(content) < 200_000 else 2):
        document = json.loads(content)
        changes = mutate_data(random, document, _SAVED_ODDITIES)
        Path("transcript").write_text("".join(f"# {it!a}\n" for it in changes), encoding="utf-8")
        packed = gzip.compress(json.dumps(document).encode(), 1)
        Path("case.agent").write_bytes(header + b"\n" + packed)
        try:
            agent = soarlike.Agent.load("case.agent")
        except soarlike.SavedAgentError:
            continue
        names = names_in(agent)
        for command in [*LOOK, *(likely_command(random, names) for _ in range(2)), "run 6", *LOOK]:
            give(agent, command)
        play(random, agent)
        with ours():
            agent.export("export.soar")
            agent.save("again.agent")
        give(agent, "init; run 2")


TARGETS = {it.__name__: it for it in (rules, commands, sessions, hierarchies, experiments, saved)}
