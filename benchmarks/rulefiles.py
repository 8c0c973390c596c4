"""Seeded rule files for benchmarks/loading.py."""

import itertools
import random
import re

HELLO = "sp {hello (state <s> ^superstate nil) --> (write |Hello, world.| (crlf)) (halt)}\n"
_SYLLABLES = ["ba", "co", "den", "fi", "gor", "la", "mi", "not", "pel", "ru", "sta", "tor"]


def patterns(count):
    """Three tables of a third each, for a count that is a multiple of 3,000."""
    places = " ".join(map(str, range(count // 3000)))
    five = "0 1 2 3 4"
    return f"""soar max-gp {count}
gp {{value*root
   (state <s> ^name root ^io.input-link <in> ^operator <o> +)
   (<in> ^place [{places}] ^passenger [red green yellow blue taxi] ^fuel [{five} 5 6 7 8 9]
         ^destination [red green yellow blue])
   (<o> ^name [get put refuel wait honk])
-->
   (<s> ^operator <o> = 0)}}
gp {{value*navigate
   (state <s> ^name navigate ^target [red green yellow blue station] ^in <in> ^operator <o> +)
   (<in> ^place [{places}] ^x [{five} 5 6 7 8 9] ^y [{five}] -^blocked)
   (<o> ^name move ^direction [north south east west])
-->
   (<s> ^operator <o> = 0)}}
gp {{value*errand
   (state <s> ^type state ^superstate.operator.name [get put] ^cargo <c> ^operator <o> +)
   (<c> ^place [{places}] ^weight [{" ".join(map(str, range(0, 1000, 10)))}])
   (<o> ^name [pickup putdown fillup navigate wait])
-->
   (<s> ^operator <o> = 0)}}
"""


def with_learned_values(text, count):
    """Exported rules, of which some have a value of their own, as after a short training.

    Soar's time to load grows faster than the number of distinct values, so more would flatter us.
    """
    chance = random.Random(1)
    learned = set(chance.sample(range(count), 3000))
    numbers = itertools.count()

    def value(zero):
        return f"= {chance.uniform(-20, 20):.15f})" if next(numbers) in learned else zero[0]

    return re.sub(r"= 0\)", value, text)


def varied(count):
    """Proposals, applications, comparisons and elaborations, few of which have the same form."""
    chance = random.Random(count)
    words = ["-".join(_word(chance) for _ in range(chance.choice((1, 1, 2)))) for _ in range(300)]
    return "\n".join(_Writer(chance, words).rule(number) for number in range(count))


def _word(chance):
    return "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3)))


class _Writer:
    def __init__(self, chance, words):
        self.chance, self.words = chance, words
        self.objects, self.values = [], []

    def word(self):
        return self.chance.choice(self.words)

    def some(self, make, counts):
        return " ".join(make() for _ in range(self.chance.choice(counts)))

    def pick(self, *weighted):
        weights, makers = zip(*weighted, strict=True)
        return self.chance.choices(makers, weights)[0]()

    def constant(self):
        return self.word() if self.chance.random() < 0.75 else str(self.chance.randint(0, 20))

    def bind(self, group):
        group.append(f"<{self.word()[:2]}{len(self.objects) + len(self.values)}>")
        return group[-1]

    def known(self):
        return self.chance.choice(self.values) if self.values else self.constant()

    def path(self):
        return ".".join(self.word() for _ in range(self.chance.choice((1, 1, 1, 1, 1, 2, 2, 3))))

    def comparison(self):
        return f"{self.chance.choice(('<>', '<>', '<', '>', '<=', '>='))} {self.known()}"

    def plain_test(self):
        return self.pick((5, self.constant), (3, self.known), (1, self.comparison))

    def attribute(self):
        return self.pick(
            (6, lambda: f"^{self.path()} {self.plain_test()}"),
            (5, lambda: f"^{self.path()} {self.bind(self.values)}"),
            (3, lambda: f"^{self.path()} {self.bind(self.objects)}"),
            (1, lambda: f"-^{self.path()} {self.some(self.plain_test, (0, 1))}".rstrip()),
            (0.6, lambda: f"^{self.word()} {{ {self.comparison()} {self.bind(self.values)} }}"),
            (0.5, lambda: f"^{self.word()} << {self.some(self.constant, (2, 3, 4))} >>"),
            (0.3, lambda: f"^{self.word()} ({self.some(self.attribute, (1, 2))})"),
            (0.3, lambda: f"^{self.path()} {self.some(self.plain_test, (2, 3))}"),
            (0.3, lambda: f"^{self.bind(self.values)} {self.plain_test()}"),
        )

    def expression(self):
        return self.pick(
            (5, self.constant),
            (5, self.known),
            (1, lambda: f"({self.chance.choice('+-*')} {self.known()} {self.expression()})"),
        )

    def made(self):
        return self.pick(
            (6, lambda: f"^{self.word()} {self.expression()}"),
            (1, lambda: f"^{self.word()} {self.known()} -"),
            (1, lambda: f"^{self.word()} {self.known()} - {self.expression()}"),
        )

    def conditions(self, first):
        lines = [f"(state <s> {first} {self.some(self.attribute, (1, 2, 2, 3))})"]
        for subject in self.objects:  # which grows meanwhile
            if len(lines) < 8:
                lines.append(f"({subject} {self.some(self.attribute, (1, 2, 2, 3, 4))})")
        if self.chance.random() < 0.08:
            lines.append(f"-{{(<s> ^{self.word()} <any>) (<any> ^{self.path()} {self.known()})}}")
        return lines

    def rule(self, number):
        name = self.word()
        kind = self.chance.choices(("propose", "apply", "compare", "elaborate"), (3, 4, 1, 3))[0]
        lines = self.conditions(
            {
                "propose": f"^name {self.word()}",
                "apply": f"^operator.name {name}",
                "compare": "^operator <o> + ^operator { <> <o> <p> } +",
                "elaborate": f"^superstate.{self.path()} {self.constant()}",
            }[kind]
        )
        lines.append("-->")
        if kind == "propose":
            lines.append(f"(<s> ^operator <o> {self.chance.choice(('+', '+ =', '+, =', '+ >'))})")
            lines.append(f"(<o> ^name {name} ^{self.word()} {self.expression()})")
        elif kind == "compare":
            lines.append(f"(<s> ^operator <o> {self.chance.choice(('> <p>', '< <p>', '-', '<'))})")
        else:
            for _ in range(self.chance.choice((1, 1, 2))):
                subject = self.chance.choice(["<s>", *self.objects])
                lines.append(f"({subject} {self.some(self.made, (1, 1, 2, 3))})")
        if self.chance.random() < 0.1:
            lines.append(f"(write (crlf) |{name}: | {self.some(self.known, (1, 2, 3))})")
        comment = f"# {self.some(self.word, (4, 8))}\n" * self.chance.choice((0, 1, 2))
        return comment + "\n   ".join([f"sp {{{kind}*{name}*{number}", *lines]) + "\n}\n"
