"""The conditions and actions that generated rules are made of."""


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

    def constrain(self, attributes):
        """Bind a number and test it too, which a chunk must carry over to its own variables."""
        random = self.random
        subject, value = random.choice(self.states + self.objects), self.new("v")
        test = f"{random.choice(['<', '>', '<>', '<=', '>='])} {self.number()}"
        if random.random() < 0.3:
            test = f"<< {' '.join(random.sample('012', 2))} >>"
        self.conditions.append(f"({subject} ^{random.choice(attributes)} {{{value} {test}}})")
        self.numbers.append(value)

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
