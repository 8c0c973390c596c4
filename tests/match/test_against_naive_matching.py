"""The matcher and the value tables find what trying every element against every condition finds."""

import operator
import re
from collections import Counter, defaultdict, namedtuple
from random import Random

import pytest

import soarlike

# A field is a list of tests, each a relation and its operand; a variable is a string in <>.
Element = namedtuple("Element", "subject attribute value")
Negation = namedtuple("Negation", "conditions")

FEW = ["a", "b"]
MANY = [f"key{number}" for number in range(14)]
LINKS = ["left", "right"]
ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
PRINTED = re.compile(r"\(\d+: (\S+) \^(\S+) ([^\s)]+)\)")

# The naive matcher


def is_variable(term):
    return isinstance(term, str) and term.startswith("<")


def holds(relation, found, operand):
    if relation == "<<":
        return found in operand
    if relation == "<=>":
        return kind_of(found) == kind_of(operand)
    if relation in ORDERS:
        return kind_of(found) == kind_of(operand) != "identifier" and ORDERS[relation](
            found, operand
        )
    return (found == operand) == (relation == "=")


def kind_of(symbol):
    return "number" if isinstance(symbol, int) else "identifier" if symbol[0].isupper() else "word"


def matches(conditions, memory, outer):
    """Bind by the equalities, and only then apply relations and negations."""
    partial = [(outer, [])]
    for condition in conditions:
        if isinstance(condition, Element):
            fields = ([("=", condition.subject)], condition.attribute, condition.value)
            partial = [
                extended
                for bindings, waiting in partial
                for element in memory
                if bindings.get(condition.subject, element[0]) == element[0]
                and (extended := unify(fields, element, bindings, waiting))
            ]
    negations = [it for it in conditions if isinstance(it, Negation)]
    return [
        bindings
        for bindings, waiting in partial
        if all(holds(relation, found, bindings[variable]) for relation, found, variable in waiting)
        and not any(matches(it.conditions, memory, bindings) for it in negations)
    ]


def unify(fields, element, bindings, waiting):
    for tests, found in zip(fields, element, strict=True):
        for relation, operand in tests:
            if not is_variable(operand):
                if not holds(relation, found, operand):
                    return None
            elif relation != "=":
                waiting = [*waiting, (relation, found, operand)]
            elif operand not in bindings:
                bindings = {**bindings, operand: found}
            elif bindings[operand] != found:
                return None
    return bindings, waiting


# Generating rules and input


def bound_by(conditions):
    found = {}
    for it in conditions:
        if isinstance(it, Element):
            terms = [operand for relation, operand in it.attribute + it.value if relation == "="]
            found.update(dict.fromkeys(filter(is_variable, [it.subject, *terms])))
    return list(found)


class Generator:
    """Variables are named for what they hold: <x> an object, <v> a number, <k> an attribute."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.count = 0
        self.earlier = [[]]

    def new(self, letter):
        self.count += 1
        return f"<{letter}{self.count}>"

    def rule(self):
        """Often the beginning of an earlier rule, or a copy with another constant."""
        random = self.random
        model = random.choice(self.earlier)
        if random.random() < 0.3 and model:
            conditions = [self.with_other_constant(it) for it in model]
        else:
            conditions = [it for it in model[: random.randrange(3)] if self.is_plain(it)]
            if any(
                it.subject not in ["<in>", *bound_by(conditions[:at])]
                for at, it in enumerate(conditions)
            ):
                conditions = []
            if random.random() < 0.12:
                conditions.append(Element(self.new("x"), [("=", "a")], [("=", self.number())]))
            conditions = self.conditions(conditions, ["<in>"], 0)
        self.earlier.append(conditions)
        return conditions

    def is_plain(self, condition):
        return isinstance(condition, Element) and all(
            relation == "=" or not is_variable(operand) for relation, operand in condition.value
        )

    def with_other_constant(self, condition):
        if isinstance(condition, Negation) or self.random.random() < 0.5:
            return condition
        value = [(r, self.number() if isinstance(it, int) else it) for r, it in condition.value]
        return condition._replace(value=value)

    def number(self):
        return self.random.randrange(self.random.choice([3, 3, 14]))

    def conditions(self, start, outer, depth):
        random = self.random
        conditions = list(start)
        for _ in range(random.choice([1, 1, 2] if depth or start else [1, 2, 3])):
            conditions.append(self.element(outer + bound_by(conditions)))
        known = outer + bound_by(conditions)
        numbers = [it for it in known if it[1] == "v"]
        for at, it in enumerate(conditions):
            last = it.value[0][1]
            if is_variable(last) and at >= len(start) and random.random() < 0.4:
                others = [other for other in known if other[1] == last[1] and other != last]
                if last in numbers:
                    others.append(self.number())
                relations = [*ORDERS, "<>", "<=>"] if last in numbers else ["<>"]
                if others:
                    test = (random.choice(relations), random.choice(others))
                    conditions[at] = it._replace(value=[*it.value, test])
        for _ in range(
            random.choice([0, 0, 1, 1, 2] if depth == 0 else [0, 0, 1] * (depth < 3) or [0])
        ):
            conditions.append(Negation(self.conditions([], known, depth + 1)))
        return conditions

    def element(self, known):
        random = self.random

        def variable(letter, reuse):
            old = [it for it in known if it[1] == letter]
            return random.choice(old) if old and random.random() < reuse else self.new(letter)

        objects = [it for it in known if it[1] in "xi"]
        subject = random.choice(objects + objects[-1:])
        form = random.randrange(10)
        if form < 3:
            links = [("<<", LINKS)] if form == 0 else [("=", random.choice(LINKS))]
            if form == 0:
                links.append(("=", self.new("k")))
            return Element(subject, links, [("=", variable("x", 0.15))])
        if form < 5:
            attribute = [("=", variable("k", 0.5))]
            attribute += random.choice([[], [("<>", "a")], [("<<", [*FEW, *MANY[:3]])]])
            fixed = [it for it in known if it[1] == "v"]
            return Element(subject, attribute, [("=", random.choice([*fixed, self.number()]))])
        attribute = [("=", random.choice(MANY if form == 5 else FEW))]
        choices = [self.number(), self.number(), "red"]
        value = random.choice(
            [
                [("=", self.number())],
                [("=", variable("v", 0.4))],
                [("=", variable("v", 0.4))],
                [("=", self.new("w")), ("<<", choices)],
            ]
        )
        return Element(subject, attribute, value)

    def values(self):
        size = self.random.choice([0, 1, 1, 1, 2, 2, 3, 13])
        if size == 13:
            return self.random.sample(range(14), self.random.randrange(9, 14))
        return [self.random.choice([self.number(), self.number(), "red"]) for _ in range(size)]

    def data(self, depth=0):
        data = {name: self.values() for name in FEW}
        if self.random.random() < 0.25:
            data.update({name: self.number() for name in MANY})
        for name in LINKS if depth < 2 else []:
            data[name] = [self.data(depth + 1) for _ in range(self.random.randrange(3 - depth))]
        return data

    def change(self, data, depth=0):
        random = self.random
        children = [child for name in LINKS for child in data.get(name, [])]
        form = random.randrange(8)
        if children and random.random() < 0.5:
            self.change(random.choice(children), depth + 1)
        elif form < 4:
            data[random.choice(FEW)] = self.values()
        elif form < 5:
            for name in random.sample(MANY, random.randrange(14)):
                data[name] = self.number() if data.get(name) is None else None
        elif depth < 2:
            data[random.choice(LINKS)] = [self.data(depth + 1) for _ in range(random.randrange(3))]


class Tables(Generator):
    """Many small objects under one link, and rules that look some of them up by a value."""

    def rule(self):
        random, key = self.random, self.new("v")
        conditions = [Element("<in>", [("=", "a")], [("=", key)]), *self.row(key)]
        if random.random() < 0.6:
            conditions += random.choice([[Negation(self.row(key))], self.row(key)])
        return conditions

    def row(self, key):
        random, row = self.random, self.new("x")
        tests = [[("=", key)], [("=", self.number())], [("=", self.new("w")), ("<", key)]]
        fields = [Element(row, [("=", name)], random.choice(tests)) for name in FEW]
        link = Element("<in>", [("=", "left")], [("=", row)])
        return [link, *random.sample(fields, random.choice([1, 1, 2]))]

    def data(self):
        count = self.random.choice([5, 8, 13])
        rows = [{name: self.number() for name in FEW} for _ in range(count)]
        return {"a": self.number(), "left": rows}

    def change(self, data):
        random = self.random
        form = random.randrange(8)
        if form < 3:
            data["a"] = self.number()
        elif form < 7:
            value = random.choice([None, data["a"], self.number(), [0, 1]])
            random.choice(data["left"])[random.choice(FEW)] = value
        else:
            data["left"] = (data["left"][:-2] + self.data()["left"])[: random.choice([1, 11, 14])]


def field_text(tests):
    parts = []
    for relation, operand in tests:
        if relation == "<<":
            parts.append(f"<< {' '.join(map(str, operand))} >>")
        else:
            parts.append(str(operand) if relation == "=" else f"{relation} {operand}")
    return parts[0] if len(parts) == 1 else f"{{ {' '.join(parts)} }}"


def conditions_text(conditions, random):
    parts = []
    for it in random.sample(conditions, len(conditions)):
        if isinstance(it, Negation):
            parts.append(f"-{{ {conditions_text(it.conditions, random)} }}")
        else:
            parts.append(f"({it.subject} ^{field_text(it.attribute)} {field_text(it.value)})")
    return " ".join(parts)


# Driving an agent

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
