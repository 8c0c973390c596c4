"""Agents in the middle of their work, and the commands that a user might give them."""

import re
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

from differential.generator import KINDS, Generator, listing

import soarlike

from . import samples
from .mutation import MARKS, NUMBERS, mutate_text

LOOK = [
    "print --depth 9 <ts>",
    "print --stack",
    "preferences <s> --wmes",
    "why",
    "matches",
    "stats",
]
RUNS = ["run 1", "run 1", "run 2", "run 5", "run 20", "run -p 1", "run -p 3", "run -e 1", "run -o"]
_BUNDLED = ["water-jug", "blocks-world", "towers-of-hanoi", "ham", "cliff", "peasants"]
_BUNDLED += ["peasants-tabular", "peasants-alisp", "nav-switch-maxq", "two-exits", "options"]
_WORLDS = {"CliffWalking-v1", "pddl", "taxi-infinite", "peasants", "peasants-corridor"}
_PATIENCE = 0.25


def ours():
    """The errors that may come out."""
    return suppress(soarlike.SoarlikeError)


@contextmanager
def stopping(agent):
    """An agent may run for ever. It has hung only if it does not stop when it is asked to."""
    signal.signal(signal.SIGALRM, lambda *_: agent.stop())
    signal.setitimer(signal.ITIMER_REAL, _PATIENCE, _PATIENCE / 10)
    try:
        with ours():
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def give(agent, command):
    """Returns what the command prints. The transcript is for whoever looks into a fault."""
    with Path("transcript").open("a", encoding="utf-8") as file:
        print(command, file=file)
    with stopping(agent):
        return agent.command(command)
    return ""


class Pause(Exception):  # noqa: N818
    """Leaves an agent in the middle of an episode."""


def play(random, agent):
    """A few steps in the agent's world, which may end with the episode or before it."""
    if agent.world not in _WORLDS:
        return
    steps = agent.steps + random.randint(1, 12)

    def pause(_):
        if agent.steps >= steps:
            raise Pause

    with stopping(agent), suppress(Pause), agent.on("decision", pause):
        soarlike.train(agent, agent.world, 1, max_steps=random.choice([2, 5, 30]))


def new_agent():
    """With limits that an agent which grows without end soon meets."""
    agent = soarlike.Agent(0, warnings=len)
    agent.command("soar max-wmes 20000; soar max-partial-matches 50000")
    return agent


def busy_agent(random, bundled=0.35):
    """A generated or a bundled agent that has run a little."""
    agent = new_agent()
    if random.random() < bundled:
        agent.source(random.choice(_BUNDLED))
    else:
        agent.command(listing(*Generator(random.randrange(10**6), random.choice(KINDS)).agent()))
        agent.command("soar max-elaborations 12; soar max-goal-depth 8")
    agent.command(random.choice(["", "why on", "explain all on", "trace 5"]))
    if agent.world:
        play(random, agent)
    else:
        for _ in range(random.randint(0, 3)):
            give(agent, random.choice(RUNS))
    return agent


def names_in(agent):
    """What commands could mention: identifiers, attributes, timetags, rules and threads."""
    memory = give(agent, "print --internal --depth 3 <s>; print --internal --depth 2 <ts>")
    rules = give(agent, "print --all").split()
    groups = [re.findall(it, memory) for it in (r"\b[A-Z]\d+", r"\^\S+", r"(\d+):", r"(\S+)\)")]
    threads = re.findall(r"[\w-]+", give(agent, "thread"))
    return [it for it in [*groups, groups[0], rules, rules[-9:], threads] if it]


def some_command(random, names):
    """A command with likely words in an unlikely order, or a changed one from the manual."""
    lines = samples.command_lines()
    way = random.random()
    if way < 0.15:
        return random.choice(lines)
    if way < 0.4:
        return mutate_text(random, random.choice(lines), lines)
    name, groups = random.choice(list(samples.vocabulary().items()))
    odd = [NUMBERS, NUMBERS[:7], MARKS, ["on", "off", "*", "<s>", "<o>", "<ts>", "out", "."]]
    pools = [*groups, *groups[:3], *names, *odd]
    words = [random.choice(random.choice(pools)) for _ in range(random.choice([0, 1, 1, 2, 2, 3]))]
    if random.random() < 0.15:
        words.append(random.choice(NUMBERS))
    return " ".join([name, *words])


def likely_command(random, names):
    """A command that is well formed, so that it reaches the agent."""
    identifiers, attributes, timetags, values, _, rules, latest, threads = (names + names[:1] * 8)[
        :8
    ]
    pools = {
        "ID": identifiers,
        "ATTRIBUTE": [*attributes, "^operator", "^reward-link", "^superstate", "^value"],
        "TIMETAG": timetags,
        "VALUE": [*values, *identifiers, "*", "*"],
        "RULE": random.choice([rules, latest]),
        "THREAD": threads,
        "FLAG": ["on", "off"],
        "NUMBER": NUMBERS[:11],
    }
    form = random.choice(_FORMS)
    return re.sub("[A-Z]{2,}", lambda it: random.choice(pools[it[0]]), form)


_FORMS = """
why; why ID; why ID; why TIMETAG; why ID ATTRIBUTE; why ID ATTRIBUTE VALUE; why FLAG; why on
why-not RULE; why-not RULE; why-not ID; why-not VALUE; why-value RULE; matches RULE --wmes; matches
excise RULE; excise --chunks; excise --rl; excise --never-fired; pbreak RULE; pwatch RULE; init
wm add ID ATTRIBUTE VALUE; wm add ID ATTRIBUTE VALUE +; wm remove TIMETAG; wm remove TIMETAG
preferences ID ATTRIBUTE --wmes; preferences ID --object; print RULE; print --tree --depth 4 ID
print --justifications --full; print --gds; print (ID ATTRIBUTE VALUE); select ID; predict
chunk always; chunk never; chunk only; chunk except; chunk bottom-only FLAG; chunk add-osk FLAG
explain all on; explain justifications on; explain chunk RULE; explain chunk 1; explain list-chunks
explain instantiation NUMBER; explain formation; explain identities; explain constraints; et; wt; es
rl --set learning FLAG; rl --set learning-policy q-learning; rl --set temporal-extension FLAG
rl --set eligibility-trace-decay-rate 0.5; inds --boltzmann; inds --epsilon 0.5; inds --softmax
team FLAG; team --set learner by-thread; team --set learner undecomposed; thread THREAD
team --set coordination FLAG; team --set max-table 1; goal VALUE --temperature 1; goal VALUE --top
reward-kinds VALUE; maxq --set gate FLAG; maxq --set discount-by steps; initial-value NUMBER
trace 5; trace 0; trace --rl; trace --backtracing; waitsnc FLAG; soar stop-phase input; memories
soar max-goal-depth NUMBER; soar max-elaborations NUMBER; multi-attributes VALUE 4; run --goal
visualize wm ID 3; save agent out.soar; source out.soar; save chunks out.soar; output log out
thread --last
"""
_FORMS = [it.strip() for it in re.split("[;\n]", _FORMS.strip())]
