"""Compares an agent's run here with its run on real Soar, decision by decision.

That goes as far as Soar agrees with itself over other seeds and other orders of the rules.
"""

import re
from collections import Counter, defaultdict, namedtuple
from random import Random

import soarlike

from .chunks import rules_in
from .generator import rule_text

DECISIONS = 12
REORDERINGS = 14

Snapshot = namedtuple("Snapshot", "decision memory values chunks")

ELEMENT = re.compile(r"\(\d+: (\S+) \^(\S+) ([^\s)]+)( \+)?\)")
IDENTIFIER = re.compile(r"[A-Z]\d+")
DECISION = re.compile(r"^ *\d+:( +)(?:O: \w+|==>S: \w+) ?(\(.*\))?", re.MULTILINE)
RL_VALUE = re.compile(r"^(\S+) +(-?[\d.]+) (-?[\d.]+)", re.MULTILINE)
LEARNED = re.compile("chunk|justif")
LOOK = ["run 1", "print --depth 100 --internal <s>", "print --rl", "print --chunks --full"]


def commands(settings, rules, seed):
    opening = ["trace 1", f"decide set-random-seed {seed}", "soar max-elaborations 30"]
    return [*opening, *settings, *map(rule_text, rules), *LOOK * DECISIONS]


def up_to_renaming(text):
    """The elements, with each identifier replaced by a digest of its surroundings."""
    elements = ELEMENT.findall(text)
    colours = {name: 0 for it in elements for name in (it[0], it[2]) if IDENTIFIER.fullmatch(name)}
    for _ in range(4):
        around = defaultdict(list)
        for subject, attribute, value, mark in elements:
            around[subject].append(hash((attribute, colours.get(value, value), mark)))
            around[value].append(hash((colours[subject], attribute, mark, "in")))
        colours = {name: hash(tuple(sorted(around[name]))) for name in colours}
    return Counter((colours[s], a, colours.get(v, v), mark) for s, a, v, mark in elements)


def snapshots(texts):
    """One for each decision, until rules fail to settle."""
    found = []
    texts = texts[-len(LOOK) * DECISIONS :]
    for start in range(0, len(texts), len(LOOK)):
        trace, memory, values, chunks = texts[start : start + len(LOOK)]
        if "max-elab" in trace.lower().replace(" ", "-") or memory.count("\n") > 600:
            break
        learned = {name: (float(n), float(value)) for name, n, value in RL_VALUE.findall(values)}
        learned = {name: it for name, it in learned.items() if not LEARNED.match(name)}
        memory = up_to_renaming(memory)
        found.append(Snapshot(DECISION.findall(trace), memory, learned, rules_in(chunks)))
    return found


def disagreement(one, other):
    """The first decision at which two runs differ, and in what."""
    for index, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine.decision != theirs.decision:
            return index, "decision"
        if mine.memory != theirs.memory:
            return index, "memory"
        if mine.values.keys() != theirs.values.keys() or any(
            abs(a - b) > 3e-6
            for name in mine.values
            for a, b in zip(mine.values[name], theirs.values[name], strict=True)
        ):
            return index, "values"
        if mine.chunks != theirs.chunks:
            return index, "chunks"
    return None


def run_here(settings, rules, decisions, seed=1):
    agent = soarlike.Agent()
    script = commands(settings, rules, seed)
    unused = len(LOOK) * (DECISIONS - decisions)
    return [agent.command(it) for it in script[: len(script) - unused]] + [""] * unused


def reordered(rules, seed):
    random = Random(seed)
    rules = [it._replace(actions=random.sample(it.actions, len(it.actions))) for it in rules]
    return random.sample(rules, len(rules))


def compare(soar, settings, rules, reorderings=REORDERINGS):
    """How many decisions agree, and what differs at the next, unless Soar is in two minds."""
    texts = soar.run(commands(settings, rules, 1))
    loading = "" if texts is None else "".join(texts[: -len(LOOK) * DECISIONS]).lower()
    if texts is None or re.search("error|duplicate|warning", loading):
        return 0, None
    expected = snapshots(texts)
    ours = snapshots(run_here(settings, rules, len(expected)))[: len(expected)]
    found = disagreement(ours, expected)
    if found is None and len(ours) < len(expected):
        found = len(ours), "settling"
    if found is None:
        return len(expected), None
    for seed in range(2, 2 + reorderings):
        texts = soar.run(commands(settings, reordered(rules, seed), seed))
        again = [] if texts is None else snapshots(texts)[: found[0] + 1]
        if len(again) <= found[0] or disagreement(again, expected):
            return found[0], None
    return found


def follow(settings, rules, expected):
    """Run here with a seed for each decision that makes it Soar's choice, as far as one does."""
    seeds = []
    seen = []
    agent = None
    for wanted in expected:
        for seed in range(12):
            if agent is None:
                agent = soarlike.Agent()
                agent.command("\n".join(commands(settings, rules, 1)[: -len(LOOK) * DECISIONS]))
                for earlier in seeds:
                    agent.command(f"decide set-random-seed {earlier}\nrun 1")
            agent.command(f"decide set-random-seed {seed}")
            found = snapshots([agent.command(it) for it in LOOK])
            if found and (found[0].decision, found[0].memory) == (wanted.decision, wanted.memory):
                seeds.append(seed)
                seen += found
                break
            agent = None
        else:
            break
    return seen


def compare_exploring(soar, settings, rules):
    """With random choices, which is where Sarsa and Q-learning part."""
    settings = [*settings, "decide indifferent-selection --epsilon 0.9"]
    texts = soar.run(commands(settings, rules, 1))
    expected = [] if texts is None else snapshots(texts)
    ours = follow(settings, rules, expected)
    return disagreement(ours, expected) or (len(ours), None)
