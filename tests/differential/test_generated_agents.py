"""Generated agents give the same decisions, memory and RL values here and on real Soar.

An agent is compared decision by decision, as far as Soar agrees with itself over other seeds and
other orders of the rules. Run as a script, this file searches further and shrinks what it finds:

    python tests/differential/test_generated_agents.py FIRST_SEED COUNT [KIND ...]
"""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict, namedtuple
from random import Random

import pytest

import soarlike

pytest.importorskip("soar_sml")

DECISIONS = 12
REORDERINGS = 14

Rule = namedtuple("Rule", "name conditions actions")
Snapshot = namedtuple("Snapshot", "decision memory values")

# Real Soar, in a process of its own because some agents crash it or never stop.

WORKER = """
import json, os, signal, sys
import soar_sml as sml

answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
kernel = sml.Kernel.CreateKernelInCurrentThread(True, 0)
for line in sys.stdin:
    signal.alarm(5)
    agent = kernel.CreateAgent("reference")
    heard, texts = [], []
    agent.RegisterForPrintEvent(sml.smlEVENT_PRINT, lambda *event: heard.append(event[-1]), None)
    for command in json.loads(line):
        result = agent.ExecuteCommandLine(command)
        texts.append("".join(heard) + result)
        heard.clear()
    kernel.DestroyAgent(agent)
    signal.alarm(0)
    print(json.dumps(texts), file=answers, flush=True)
"""


class Soar:
    def __init__(self):
        self.process = None

    def run(self, commands):
        """What each command prints, or None if Soar dies."""
        if self.process is None:
            self.process = subprocess.Popen(
                [sys.executable, "-c", WORKER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
        print(json.dumps(commands), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            self.close()
        return json.loads(answer) if answer else None

    def close(self):
        if self.process is not None:
            self.process.communicate()
            self.process = None


# Generating agents


class Draft:
    """One rule in the making, for a state of some depth."""

    def __init__(self, random, depth):
        self.random = random
        self.states = ["<s>", "<ss>", "<sss>"][:depth]
        self.conditions = []
        self.actions = []
        self.numbers = []
        self.objects = []
        self.count = 0
        for state, above in zip(self.states, [*self.states[1:], "nil"], strict=True):
            if above != "nil" or random.random() < (0.95 if depth == 1 else 0.85):
                self.conditions.append(f"({state} ^superstate {above})")

    def new(self, letter):
        self.count += 1
        return f"<{letter}{self.count}>"

    def number(self):
        if self.numbers and self.random.random() < 0.4:
            return self.random.choice(self.numbers)
        return str(self.random.randrange(3))

    def test(self, attributes):
        random = self.random
        subject = random.choice(self.states + self.objects)
        attribute = random.choice(attributes)
        form = random.randrange(11)
        if form < 2:
            condition = f"({subject} ^{attribute} {self.number()})"
        elif form < 4:
            value = self.new("v")
            condition = f"({subject} ^{attribute} {value})"
            self.numbers.append(value)
        elif form < 5:
            relation = random.choice(["<", ">", "<>", "<=", ">="])
            condition = f"({subject} ^{attribute} {relation} {self.number()})"
        elif form < 7:
            condition = f"({subject} -^{attribute} {self.number()})"
        elif form < 8:
            condition = f"({subject} -^{random.choice([attribute, 'thing'])})"
        elif form < 9:
            thing = self.new("n")
            sign = random.choice(["", "", "-"])
            inner = f"({thing} {sign}^{attribute} {self.number()})"
            condition = f"-{{({subject} ^thing {thing}) {inner}}}"
        else:
            self.objects.append(self.new("x"))
            condition = f"({subject} ^{random.choice(['thing', 'part'])} {self.objects[-1]})"
        self.conditions.append(condition)

    def tests(self, counts, attributes):
        for _ in range(self.random.choice(counts)):
            self.test(attributes)

    def write(self, attributes, links, results):
        random = self.random
        subjects = self.states + self.objects if random.random() < results else ["<s>"]
        subject = random.choice(subjects)
        attribute = random.choice(attributes)
        form = random.randrange(10)
        if form < 2 and subject in self.states:
            thing = self.new("y")
            self.actions.append(f"({subject} ^{random.choice(links)} {thing})")
            self.actions.append(f"({thing} ^{attribute} {self.number()})")
        elif form < 4 and self.objects:
            self.actions.append(
                f"({subject} ^{random.choice(links)} {random.choice(self.objects)})"
            )
        else:
            self.actions.append(f"({subject} ^{attribute} {self.number()})")

    def change(self, state):
        """Replace a value, which is what keeps an agent moving."""
        attribute, old = self.random.choice("ab"), self.new("v")
        self.conditions.append(f"({state} ^{attribute} {old})")
        self.actions.append(f"({state} ^{attribute} {old} -)")
        self.actions.append(f"({state} ^{attribute} (mod (+ {old} 1) 3))")

    def proposed(self, state, name):
        operator = self.new("o")
        self.conditions.append(f"({state} ^operator {operator} +)")
        self.conditions.append(f"({operator} ^name {name})")
        return operator

    def selected(self, state, name):
        operator = self.new("o")
        self.conditions.append(f"({state} ^operator {operator})")
        self.conditions.append(f"({operator} ^name {name})")
        return operator

    def propose(self, state, name, marks=""):
        self.actions.append(f"({state} ^operator <new> + {marks})")
        self.actions.append(f"(<new> ^name {name})")


class Generator:
    """Applications write ^a, ^b and ^c. Elaborations write ^p, ^q and ^r, in that order."""

    def __init__(self, seed, kind):
        self.random = Random(f"{kind} {seed}")
        self.kind = kind
        self.rules = []
        self.settings = ["decide indifferent-selection --epsilon-greedy"]
        self.settings.append("decide indifferent-selection --epsilon 0")
        self.depth = 1 if kind == "flat" else self.random.choice([1, 2, 2, 2, 3, 3])
        self.learns = kind == "learning"
        self.results = self.random.choice([0.2, 0.6, 0.9])

    def agent(self):
        random = self.random
        top = Draft(random, 1)
        top.conditions = ["(<s> ^superstate nil)"]
        top.actions = ["(<s> ^a 0)", "(<s> ^b 1)", "(<s> ^thing <t>)", "(<t> ^a 1)"]
        self.add("start", top)
        for depth in range(1, self.depth + 1):
            names = [f"op{letter}{depth}" for letter in "uvw"[: random.choice([1, 2, 2, 3, 3])]]
            for name in names:
                self.operator(depth, name)
            for _ in range(random.randrange(5)):
                self.elaboration(depth)
            for _ in range(random.randrange(6 if self.kind == "preferences" else 2)):
                self.preference(depth, names)
            for _ in range(random.randrange(2, 7) if self.kind == "structures" else 0):
                self.structure(depth, names)
            for _ in range(random.randrange(1, 4) if self.learns else 0):
                self.reward(depth)
        if self.learns:
            self.learning_settings()
        return self.settings, self.rules

    def add(self, kind, draft):
        self.rules.append(Rule(f"{kind}*{len(self.rules)}", draft.conditions, draft.actions))

    def value(self):
        return round(self.random.uniform(-2, 2), 3)

    def operator(self, depth, name):
        random = self.random
        draft = Draft(random, depth)
        if random.random() < 0.8:
            state = random.choice(draft.states[-1:] + draft.states)
            if state == draft.states[-1]:
                draft.conditions.append(f"({state} ^{random.choice('ab')} <now>)")
            else:
                draft.conditions.append(f"({state} -^{random.choice('abc')} {draft.number()})")
        draft.tests([0, 0, 1], "abcpq")
        valued = random.random() < (0.3 if self.kind == "preferences" else 0.8)
        draft.propose("<s>", name, f"= {self.value()}" if valued else "")
        self.add("propose", draft)
        for _ in range(random.choice([1, 1, 2, 3] if depth == self.depth else [0, 0, 1, 2])):
            self.application(depth, name)
        for index in range(random.choice([0, 1, 1, 2, 3]) if self.learns else 0):
            draft = Draft(random, depth)
            operator = draft.proposed("<s>", name)
            draft.tests([1, 2] if index else [0, 0, 1], "abcpq")
            draft.actions.append(f"(<s> ^operator {operator} = {self.value()})")
            self.add("value", draft)

    def application(self, depth, name):
        random = self.random
        draft = Draft(random, depth)
        operator = draft.selected("<s>", name)
        draft.tests([0, 0, 1, 2], "abcpqr")
        for _ in range(random.choice([1, 1, 2])):
            form = random.randrange(12)
            if form < 5:
                draft.change(draft.states[-1] if form < 4 else random.choice(draft.states))
            elif form < 6:
                state = random.choice(draft.states + draft.objects)
                draft.actions.append(f"({state} ^{random.choice('abcp')} {draft.number()} -)")
            elif form < 7:
                state, old = random.choice(draft.states), draft.new("x")
                draft.conditions.append(f"({state} ^thing {old})")
                draft.actions.append(f"({state} ^thing {old} -)")
            elif form < 8 and random.random() < 0.3:
                draft.actions.append(f"({operator} ^c {draft.number()})")
            else:
                draft.write("abcc", ["thing"], self.results)
        self.add("apply", draft)

    def elaboration(self, depth):
        random = self.random
        draft = Draft(random, depth)
        rank = random.randrange(3)
        draft.tests([0, 1, 1, 2, 3], "aabbc" + "pq"[:rank] * 2)
        if depth > 1 and random.random() < 0.3:
            impasse = random.choice(["tie", "no-change", "no-change", "conflict"])
            draft.conditions.append(f"(<s> ^impasse {impasse})")
        if depth > 1 and random.random() < 0.3:
            draft.conditions.append("(<ss> ^operator <above>)")
        form = random.randrange(12)
        if form == 0:
            draft.actions.append(f"({random.choice(draft.states)} ^r {draft.number()} -)")
        elif form == 1 and depth > 1:
            draft.change(draft.states[-1])
        elif form == 2 and depth > 1 and not self.learns:
            # Soar would check the decision above before the new operator's RL rules fire.
            draft.propose("<ss>", f"op{random.choice('uvw')}{depth - 1}", random.choice(["", ">"]))
        else:
            draft.write("pqr"[rank], ["part"], self.results)
        self.add("elaborate", draft)

    def structure(self, depth, names):
        """Share, grow, lift and cut objects, operators among them, across levels."""
        random = self.random
        draft = Draft(random, depth)
        if random.random() < 0.5:
            operator = draft.selected(random.choice(["<s>", *draft.states]), "<name>")
            draft.objects += [operator] * (random.random() < 0.4)
        elif random.random() < 0.2:
            draft.objects.append(draft.proposed("<s>", random.choice(names)))
        links = []
        for _ in range(random.choice([0, 1, 1, 2])):
            owner, thing = random.choice(draft.states + draft.objects), draft.new("x")
            links.append(f"({owner} ^{random.choice(['thing', 'thing', 'part'])} {thing}")
            draft.conditions.append(links[-1] + ")")
            draft.objects.append(thing)
        draft.tests([0, 0, 1], "abcpq")
        for _ in range(random.choice([1, 1, 2])):
            owner = random.choice(draft.states + draft.objects)
            form = random.randrange(6)
            if form == 0 and links:
                draft.actions.append(random.choice(links) + " -)")
            elif form < 3 and draft.objects:
                link = random.choice(["thing", "part", "kept"])
                draft.actions.append(f"({owner} ^{link} {random.choice(draft.objects)})")
            elif form < 5:
                thing = draft.new("y")
                link = "kept" if links else random.choice(["thing", "part"])
                draft.actions += [f"({owner} ^{link} {thing})", f"({thing} ^a {draft.number()})"]
                if draft.objects and random.random() < 0.3:
                    draft.actions.append(f"({thing} ^kept {random.choice(draft.objects)})")
            else:
                draft.actions.append(f"({owner} ^{random.choice('cq')} {draft.number()})")
        self.add("build", draft)

    def preference(self, depth, names):
        random = self.random
        from_below = self.kind != "flat" and depth < 3 and random.random() < 0.35
        draft = Draft(random, depth + from_below)
        state = "<ss>" if from_below else "<s>"
        if from_below and random.random() < 0.7:
            operator = "<item>"
            draft.conditions += ["(<s> ^item <item>)", f"(<item> ^name {random.choice(names)})"]
        else:
            operator = draft.proposed(state, random.choice(names))
        if from_below and random.random() < 0.3:
            draft.conditions.append("(<s> ^operator <evaluation>)")
        draft.tests([0, 0, 1, 1, 2], "abcpqr")
        mark = random.choice([*"><><=-~!", "> %", "> %", "< %", "= %", f"= {self.value()}"])
        if "%" in mark:
            mark = mark.replace("%", draft.proposed(state, random.choice(names)))
        draft.actions.append(f"({state} ^operator {operator} {mark})")
        self.add("prefer", draft)

    def reward(self, depth):
        draft = Draft(self.random, depth)
        draft.conditions.append(f"({self.random.choice(['<s>', *draft.states])} ^reward-link <r>)")
        draft.tests([0, 1, 1], "abcpq")
        if self.random.random() < 0.2:
            draft.conditions.append("(<s> ^operator <any>)")
        draft.actions += ["(<r> ^reward <w>)", f"(<w> ^value {self.value()})"]
        self.add("reward", draft)

    def learning_settings(self):
        self.settings.append("rl --set learning on")
        for setting in [
            "learning-policy q-learning",
            "eligibility-trace-decay-rate 0.7",
            "eligibility-trace-tolerance 0.2",
            "discount-rate 0.5",
            "hrl-discount on",
            "temporal-extension off",
            "temporal-discount off",
            f"decay-mode {self.random.choice(['exp', 'log'])}",
        ]:
            if self.random.random() < 0.3:
                self.settings.append(f"rl --set {setting}")


KINDS = ["flat", "substates", "preferences", "structures", "learning"]


def rule_text(rule):
    conditions = " ".join(["(state <s> ^type state)", *rule.conditions])
    return f"sp {{{rule.name} {conditions} --> {' '.join(rule.actions)}}}"


# Observing

ELEMENT = re.compile(r"\(\d+: (\S+) \^(\S+) ([^\s)]+)( \+)?\)")
IDENTIFIER = re.compile(r"[A-Z]\d+")
DECISION = re.compile(r"^ *\d+:( +)(?:O: \w+|==>S: \w+) ?(\(.*\))?", re.MULTILINE)
RL_VALUE = re.compile(r"^(\S+) +(-?[\d.]+) (-?[\d.]+)", re.MULTILINE)
LOOK = ["run 1", "print --depth 100 --internal <s>", "print --rl"]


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
    for trace, memory, values in zip(texts[::3], texts[1::3], texts[2::3], strict=True):
        if "max-elab" in trace.lower().replace(" ", "-") or memory.count("\n") > 600:
            break
        learned = {name: (float(n), float(value)) for name, n, value in RL_VALUE.findall(values)}
        found.append(Snapshot(DECISION.findall(trace), up_to_renaming(memory), learned))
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


def listing(settings, rules):
    return "\n".join([*settings, *map(rule_text, rules)])


@pytest.fixture(scope="module")
def soar():
    reference = Soar()
    yield reference
    reference.close()


@pytest.mark.parametrize("kind", KINDS)
def test_generated_agents_behave_as_they_do_on_soar(soar, kind):
    seeds = range(25)
    compared = 0
    for seed in seeds:
        agent = Generator(seed, kind).agent()
        agreed, difference = compare(soar, *agent)
        assert difference is None, f"seed {seed}, decision {agreed + 1}:\n{listing(*agent)}"
        compared += agreed
    assert compared > len(seeds) * DECISIONS / 2


def test_exploring_agents_learn_what_they_do_on_soar_from_the_same_choices(soar):
    compared = 0
    for seed in range(12):
        agent = Generator(seed, "learning").agent()
        agreed, difference = compare_exploring(soar, *agent)
        assert difference is None, f"seed {seed}, decision {agreed + 1}:\n{listing(*agent)}"
        compared += agreed
    assert compared > 6 * DECISIONS


def search(first, count, kinds):
    soar = Soar()
    for seed in range(first, first + count):
        for kind in kinds:
            agent = Generator(seed, kind).agent()
            if compare(soar, *agent)[1] is not None:
                agent = shrink(soar, agent)
                agreed, difference = compare(soar, *agent)
                if difference is not None:
                    print(f"# {kind} {seed}: {difference}, at decision {agreed + 1}")
                    print(listing(*agent), flush=True)
    soar.close()


if __name__ == "__main__":
    search(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:] or KINDS)
