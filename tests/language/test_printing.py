"""Printing a rule and reading it again gives the same rule."""

import random

from soarlike.errors import Source
from soarlike.language.lexer import tokenize
from soarlike.language.printer import print_rule
from soarlike.language.reader import Reader
from soarlike.language.script import commands

CONSTANTS = ["1", "2", "2.0", "-1.5e-9", "|1|", "a", "|a b|", "|b1|", "b1", "|<x>|", "|<|", "|+|"]
CONSTANTS += ["m.t", r"|\||", "||", "|^a|", "|1.5|", "|}|", "é", r"|a\\|", "|#|", "|-|", "|<<|"]
ATTRIBUTES = ["p", "q", "|p.q|", "3", "|1.5|", "2.5"]


def random_rule(draw):
    def test():
        one, other = draw.choice(CONSTANTS), draw.choice(CONSTANTS)
        relation = draw.choice(["<>", "<", "<=", ">", ">=", "<=>"])
        forms = [one, "", f"{relation} {one}", f"{relation} <x>", f"<< {one} {other} >>"]
        return draw.choice([*forms, f"{{<> {one} {relation} {other}}}", "<x>"])

    def condition(depth=0):
        name = draw.choice(ATTRIBUTES)
        forms = [
            f"(<s> ^{name} {test()})",
            f"(<s> -^{name} {test()})",
            f"-(<s> ^{name} {test()} ^q {test()})",
            f"(<s> ^self.self.q {test()})",
            f"(<s> -^self.p {test()})",
            f"(<s> ^self (^{name} {test()}))",
            f"(<s> ^<< p q >> {test()})",
        ]
        if depth < 2 and draw.random() < 0.25:
            return f"-{{{condition(depth + 1)} {condition(depth + 1)}}}"
        return draw.choice(forms)

    flag = draw.choice(["", ":o-support", ":i-support", ":default", '"Some words."'])
    mark = draw.choice(["+", "+ >", "+ <", "+ =", "+ = 0.25", "!", "~", "-", "+ > <s>", "+ = <s>"])
    one = draw.choice(CONSTANTS)
    return f"""sp {{r {flag} (state <s> ^p <x>) {condition()} {condition()}
    --> (<s> ^operator <o> {mark}) (<o> ^made.of {one} ^{draw.choice(ATTRIBUTES)} <x>)
        (write (concat <x> / {one}) | |)}}"""


def test_a_printed_rule_does_the_same(load, written):
    fired = 0
    for seed in range(60):
        draw = random.Random(seed)
        elements = [f"^{it} {' '.join(draw.sample(CONSTANTS, 5))}" for it in ATTRIBUTES]
        facts = f"sp {{facts (state <s> ^type) --> (<s> ^self <s> {' '.join(elements)})}}\n"
        rule = random_rule(draw)
        printed = load(rule).command("print r")
        assert load(printed).command("print r") == printed, rule
        words = sorted(written(facts + rule, 2))
        assert sorted(written(facts + printed, 2)) == words, rule
        fired += bool(words)
    assert fired > 10


MARKS = [*"ab1.-+<>=|\\\"#;{}()[]^,!~@&:*/$' \n\té", "\u2013", "\u02c6", "state", "-->", "e5"]


class EveryForm:
    """Draws rules from the whole grammar. <s> and <x> are bound, and nothing else need match."""

    def __init__(self, seed):
        self.draw = random.Random(seed)

    def one(self, *forms):
        form = self.draw.choice(forms)
        return form() if callable(form) else form

    def some(self, form, fewest=1, most=3, between=" "):
        return between.join(form() for _ in range(self.draw.randint(fewest, most)))

    def quoted(self, mark="|"):
        text = self.some(lambda: self.one(*MARKS), 0, 4, "")
        return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark

    def constant(self):
        number = f"{self.draw.random() * 10 ** self.draw.randint(-20, 20):.17e}"
        return self.one(self.quoted, self.quoted, number, self.draw.choice(CONSTANTS), "impasse")

    def simple(self):
        relation = self.one("<>", "<", "<=", ">", ">=", "<=>", "=", "@", "!@")
        return self.one(
            *(self.constant, "<x>", "<y>", "@+", "@-"),
            lambda: f"{relation} {self.one(self.constant, '<x>')}",
            lambda: f"<< {self.some(self.constant, 0)} >>",
        )

    def test(self):
        return self.one(self.simple, self.simple, lambda: f"{{{self.some(self.simple)}}}")

    def value(self, depth):
        structured = [lambda: self.pattern(depth + 1)] * (depth < 2)
        return self.one(*[self.test] * 5, *structured) + self.one("", "", " +")

    def attribute(self, depth):
        path = self.some(lambda: self.one("p", "operator", self.test), between=" . ")
        return f"{self.one('', '', '-')}^{path} {self.some(lambda: self.value(depth), 0, 2)}"

    def pattern(self, depth):
        kind = self.one("", "", "", "", "state", "impasse")
        subject = self.one("<s>", "<x>", "<y>", "", "{<y> <> <s>}", "{<x> <y>}", "<> <x>")
        return f"({kind} {subject} {self.some(lambda: self.attribute(depth), 0, 2)})"

    def condition(self, depth=0):
        group = [lambda: f"{{{self.some(lambda: self.condition(depth + 1), 1, 2)}}}"] * (depth < 2)
        return self.one("", "-") + self.one(*[lambda: self.pattern(depth)] * 3, *group)

    def expression(self):
        return self.one(self.constant, self.constant, "<x>", "<s>", self.call)

    def call(self):
        name = self.one("+", "-", "*", "/", "@", "concat", "|odd name|", "f1")
        return f"({name} {self.some(self.expression, 0, 2)})"

    def preference(self):
        return self.one(*"+-!~<>=", lambda: f"{self.one(*'<>=')} {self.expression()}") + ","

    def make(self):
        if self.one(True, False):
            return "^operator " + self.some(lambda: f"<o> {self.some(self.preference, 0)}", 1, 2)
        path = self.some(lambda: self.one("p", "<new>", self.expression), between=" . ")
        return f"^{path} " + self.some(lambda: self.expression() + self.one("", " +", " -"))

    def rule(self):
        name = self.one("a*b", "p1", "a.b", ":a", "state", self.quoted)
        documentation = self.one("", lambda: self.quoted('"'))
        flags = self.some(
            lambda: self.one(":o-support", ":i-support", ":default", ":chunk", ":interrupt"), 0
        )
        actions = self.some(lambda: self.one(self.call, lambda: f"(<s> {self.some(self.make)})"), 0)
        conditions = "(state <s> ^p <x>) " + self.some(self.condition, 0, 2)
        return f"sp {{{name} {documentation} {flags} {conditions} --> {actions}}}"


def read(text):
    ((_, body),) = commands(Source("rule", text))
    definition = Reader().read(tokenize(body.source, body.start, body.end), body.place)
    return definition.name, definition.shape.fill(definition.constants)


def test_a_printed_rule_of_any_form_reads_back_as_the_same_rule():
    for seed in range(150):
        text = EveryForm(seed).rule()
        name, rule = read(text)
        assert read(print_rule(name, rule)) == (name, rule), text
