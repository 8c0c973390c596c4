"""Compares many generated agents with real Soar, and shrinks those that differ.

python -m tests.differential.search FIRST_SEED COUNT [KIND ...]
"""

import re
import sys

import soarlike

from .comparison import compare
from .generator import KINDS, Generator, listing
from .oracle import Soar


def smaller(settings, rules):
    for at in reversed(range(len(rules))):
        yield settings, rules[:at] + rules[at + 1 :]
    for at in range(2, len(settings)):
        yield settings[:at] + settings[at + 1 :], rules
    for at, rule in enumerate(rules):
        for field in ("conditions", "actions"):
            parts = getattr(rule, field)
            for gone in range(len(parts)):
                shorter = rule._replace(**{field: parts[:gone] + parts[gone + 1 :]})
                if is_sound(shorter):
                    yield settings, [*rules[:at], shorter, *rules[at + 1 :]]


def is_sound(rule):
    """Whether all conditions still hang from the state, and all numbers are still bound."""
    bound = {"<s>"}
    for condition in rule.conditions:
        variables = re.findall(r"<\w+>", condition)
        if variables[0] not in bound:
            return False
        if "-" not in condition.replace("reward-link", ""):
            bound.update(variables)
    used = re.findall(r"<(?:[vxo]\d+|s+|item|r)>", " ".join(rule.actions))
    return bool(rule.actions) and bound.issuperset(used)


def shrink(soar, agent):
    def differs(candidate):
        try:
            return compare(soar, *candidate, reorderings=4)[1] is not None
        except soarlike.SoarlikeError:
            return False

    skipped = 0
    while True:
        candidates = list(smaller(*agent))
        for step in range(len(candidates)):
            at = (skipped + step) % len(candidates)
            if differs(candidates[at]):
                agent, skipped = candidates[at], at
                break
        else:
            return agent


def search(first, count, kinds):
    soar = Soar()
    agents = decisions = differing = 0
    for seed in range(first, first + count):
        for kind in kinds:
            agent = Generator(seed, kind).agent()
            agreed, difference = compare(soar, *agent)
            agents += agreed > 0 or difference is not None
            decisions += agreed
            if difference is not None:
                differing += 1
                agent = shrink(soar, agent)
                print(f"# {kind} {seed}: {difference}, at decision {agreed + 1}")
                print(listing(*agent), flush=True)
    soar.close()
    print(f"# {agents} agents compared, {decisions} decisions agree, {differing} agents differ")


if __name__ == "__main__":
    search(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:] or KINDS)
