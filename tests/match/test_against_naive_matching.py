"""The matcher and the value tables find what trying every element against every condition finds."""

import re
from collections import Counter, defaultdict

import pytest

import soarlike

from .generating import LINKS, Generator, Tables, bound_by, conditions_text
from .naive import matches

PRINTED = re.compile(r"\(\d+: (\S+) \^(\S+) ([^\s)]+)\)")

STATE = "(state <s> ^superstate nil ^io <io>) (<io> ^input-link <in>)"
ACKNOWLEDGE = """
sp {propose (state <s> ^superstate nil ^io.input-link.tick <t>) --> (<s> ^operator <o> +)}
sp {apply (state <s> ^operator <o> ^io <io>) (<io> ^input-link.tick <t> ^output-link <out>)
    --> (<out> ^done.at <t>)}
sp {clear (state <s> ^operator <o> ^io <io>) (<io> ^input-link.tick <t> ^output-link <out>)
    (<out> ^done <d>) (<d> ^at <> <t>) --> (<out> ^done <d> -)}
"""


def symbol(text):
    return int(text) if text.lstrip("-").isdigit() else text


def printed_memory(agent):
    text = agent.command("print --depth 100 --internal <s>")
    return [tuple(map(symbol, it)) for it in PRINTED.findall(text)]


def show(agent, data):
    """Run on an input. Returns all of memory, the part that is input, and the input link."""
    agent.step({**data, "tick": f"tick{agent.steps}"})
    memory = printed_memory(agent)
    link = next(value for _, attribute, value in memory if attribute == "input-link")
    inside = {link}
    for _ in range(2):
        inside |= {value for at, attribute, value in memory if at in inside and attribute in LINKS}
    return memory, [it for it in memory if it[0] in inside], link


def recorded(memory):
    """Each rule's matches, from the structures that its instantiations support."""
    fields = defaultdict(dict)
    for subject, attribute, value in memory:
        fields[subject][attribute] = value
    found = defaultdict(Counter)
    for _, attribute, record in memory:
        if attribute == "match":
            name = fields[record].pop("rule")
            pairs = ((f"<{key[3:]}>", value[2:]) for key, value in fields[record].items())
            found[name][frozenset(pairs)] += 1
    return found


def recording_rule(name, conditions, random):
    fields = [f"^of-{it[1:-1]} (concat is {it})" for it in bound_by(conditions) if it != "<in>"]
    actions = f"(<s> ^match <m>) (<m> ^rule {name} {' '.join(fields)})"
    return f"sp {{{name} {STATE} {conditions_text(conditions, random)} --> {actions}}}"


def naive_records(conditions, inputs, link):
    return Counter(
        frozenset((name, str(value)) for name, value in bindings.items() if name != "<in>")
        for bindings in matches(conditions, inputs, {"<in>": link})
    )


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("kind", [Generator, Tables])
def test_matches_stay_right_as_memory_and_rules_change(kind, seed):
    generator = kind(seed)
    random = generator.random
    agent = soarlike.Agent(seed=0)
    agent.command(ACKNOWLEDGE)
    rules = {}
    data = generator.data()
    for turn in range(14):
        for _ in range(random.choice([0, 1, 2]) if turn else 5):
            name = f"rule-{random.randrange(10)}"
            if name in rules and random.random() < 0.5:
                agent.command(f"excise {name}")
                del rules[name]
            else:
                rules[name] = generator.rule()
                agent.command(recording_rule(name, rules[name], random))
        for _ in range(random.randrange(4)):
            generator.change(data)
        memory, inputs, link = show(agent, data)
        found = recorded(memory)
        assert found.keys() <= rules.keys()
        for name, conditions in rules.items():
            assert found[name] == naive_records(conditions, inputs, link), agent.command(
                f"print {name}"
            )


@pytest.mark.parametrize("kind", [Generator, Tables])
def test_matches_stay_right_when_the_matcher_is_broken_off(kind):
    stops = 0
    for seed in range(100, 106):
        generator = kind(seed)
        random = generator.random
        agent = soarlike.Agent(seed=0)
        agent.command(ACKNOWLEDGE)
        rules = {}
        data = generator.data()
        for _ in range(8):
            agent.command(f"soar max-partial-matches {random.randrange(1, 12)}")
            for _ in range(3):
                name = f"rule-{random.randrange(6)}"
                rules[name] = generator.rule()
                agent.command(recording_rule(name, rules[name], random))
                generator.change(data)
                try:
                    agent.step({**data, "tick": f"try{random.random()}"})
                except soarlike.RunError as error:
                    stops += "partial matches" in error.message
            agent.command("soar max-partial-matches 9000")
            memory, inputs, link = show(agent, data)
            for name, conditions in rules.items():
                assert recorded(memory)[name] == naive_records(conditions, inputs, link), seed
    assert stops > 50


def update_counts(agent):
    lines = agent.command("print --rl").splitlines()
    return {line.split()[0]: float(line.split()[1]) for line in lines if line.startswith("value")}


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", [Generator, Tables])
def test_an_rl_rule_is_credited_exactly_when_a_rule_with_its_conditions_matches(kind, seed):
    generator = kind(1000 + seed)
    random = generator.random
    agent = soarlike.Agent(seed=0)
    agent.command(ACKNOWLEDGE + "rl --set learning on\nrl --set temporal-extension off")
    data = generator.data()
    matching = set()
    for turn in range(12):
        for _ in range(random.choice([0, 1]) if turn else 6):
            number = random.randrange(10)
            if f"value-{number}" in update_counts(agent):
                agent.command(f"excise value-{number}\nexcise rule-{number}")
                matching.discard(number)
                continue
            # The last test keeps two rules from being duplicates.
            conditions = generator.rule()
            text = f"{STATE} (<s> ^operator <o> +) {conditions_text(conditions, random)}"
            text += f" (<o> -^never {number})"
            agent.command(f"sp {{value-{number} {text} --> (<s> ^operator <o> = 0)}}")
            agent.command(f"sp {{rule-{number} {text} --> (<s> ^matching {number})}}")
        for _ in range(random.randrange(4)):
            generator.change(data)
        before = update_counts(agent)
        memory, _, _ = show(agent, data)
        credited = {name for name, count in update_counts(agent).items() if count > before[name]}
        assert credited == {f"value-{number}" for number in matching}
        matching = {value for _, attribute, value in memory if attribute == "matching"}
