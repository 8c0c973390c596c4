"""Random agents of several kinds, each from a seed."""

from collections import namedtuple
from random import Random

from .drafts import Draft

Rule = namedtuple("Rule", "name conditions actions flags", defaults=[""])


class Generator:
    """Applications write ^a, ^b and ^c. Elaborations write ^p, ^q and ^r, in that order."""

    def __init__(self, seed, kind):
        self.random = Random(f"{kind} {seed}")
        self.flagging = Random(seed)
        self.kind = kind
        self.rules = []
        self.settings = ["decide indifferent-selection --epsilon-greedy"]
        self.settings.append("decide indifferent-selection --epsilon 0")
        self.depth = 1 if kind == "flat" else self.random.choice([1, 2, 2, 2, 3, 3])
        if kind == "chunking":
            self.depth = self.random.choice([2, 2, 3])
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
            for _ in range(random.randrange(2, 6) if self.kind == "chunking" and depth > 1 else 0):
                self.inference(depth)
        if self.learns:
            self.learning_settings()
        if self.kind == "chunking":
            self.chunking_settings()
        return self.settings, self.rules

    def add(self, kind, draft):
        name, flags = f"{kind}*{len(self.rules)}", ""
        if kind in ("apply", "elaborate", "infer") and self.flagging.random() < 0.06:
            flags = self.flagging.choice([":o-support ", ":i-support "])
        self.rules.append(Rule(name, draft.conditions, draft.actions, flags))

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

    def inference(self, depth):
        """Copy a number or an object into the substate, or out of it, perhaps by a function."""
        random = self.random
        draft = Draft(random, depth)
        rank = random.randrange(3)
        for _ in range(random.choice([1, 1, 2])):
            state, value = random.choice(draft.states), draft.new("v")
            attribute = random.choice("pq"[:rank] if state == "<s>" and rank else "ab")
            draft.conditions.append(f"({state} ^{attribute} {value})")
            draft.numbers.append(value)
        draft.tests([0, 0, 1], "ab" + "pq"[:rank])
        if random.random() < 0.5:
            draft.constrain("ab" + "pq"[:rank])
        if random.random() < 0.05:
            draft.conditions.append("(<s> ^quiescence t)")
        value = random.choice(draft.numbers)
        if random.random() < 0.2:
            value = f"(mod (+ {value} {draft.number()}) 3)"
        subject = random.choice(draft.states) if rank == 2 else "<s>"
        draft.actions.append(f"({subject} ^{'pqr'[rank]} {value})")
        if random.random() < 0.1:
            draft.actions.append(f"({random.choice(['dont-learn', 'force-learn'])} <s>)")
        self.add("infer", draft)

    def chunking_settings(self):
        self.settings.append(f"chunk {self.random.choice(['always'] * 6 + ['only', 'except'])}")
        for setting in [
            "bottom-only on",
            "add-osk off",
            "allow-local-negations off",
            "automatically-create-singletons off",
        ]:
            if self.random.random() < 0.15:
                self.settings.append(f"chunk {setting}")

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


KINDS = ["flat", "substates", "preferences", "structures", "learning", "chunking"]


def rule_text(rule):
    conditions = " ".join(["(state <s> ^type state)", *rule.conditions])
    return f"sp {{{rule.name} {rule.flags}{conditions} --> {' '.join(rule.actions)}}}"


def listing(settings, rules):
    return "\n".join([*settings, *map(rule_text, rules)])
