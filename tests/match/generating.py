"""Random conditions and input, and the text of those conditions."""

from random import Random

from .naive import ORDERS, Element, Negation, is_variable

FEW = ["a", "b"]
MANY = [f"key{number}" for number in range(14)]
LINKS = ["left", "right"]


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
