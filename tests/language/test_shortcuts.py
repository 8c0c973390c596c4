"""What the reader remembers of earlier rules never changes how it reads a later one."""

import random
import re

import pytest

from soarlike import RuleError, SoarlikeError, bundled
from soarlike.errors import Source
from soarlike.language import grammar, phrases
from soarlike.language.lexer import tokenize
from soarlike.language.reader import Reader
from soarlike.language.script import commands

ODD_RULES = """
sp {a "doc" :default (state ^a (<b> ^c 1 -^d) ^<e> << 1 x >> + -^f.g {<h> > 2}) -(<b> ^i ^j <k>)
    -{(<b> ^k 1) {(^l) -(<b> ^m @+)}} --> (<b> ^operator <o> > <h>, = 3 - ^n.o (+ 1 <h>) - 2 ^p q)}
sp {b (state <s> ^a 1 2 -^b state) --> (write <s> (crlf)) (<s> ^(f 1) 2 ^c :d)}
"""


def bodies(text):
    rules = [it for it in commands(Source("rules", text)) if isinstance(it, list)]
    return [words[1] for words in rules if words[0].text == "sp"]


def tokens_of(body):
    return tokenize(body.source, body.start, body.end)


def test_a_rule_parses_by_phrases_as_it_does_whole_whether_right_or_wrong():
    draw = random.Random(0)
    texts = [path.read_text("utf-8") for path in bundled.rule_files().values()]
    usual, odd = (
        sorted({"".join(token.kind for token in tokens_of(it)) for it in bodies(text)})
        for text in ("\n".join(texts), ODD_RULES)
    )
    cases = [*usual, *odd]
    for _ in range(1200):
        kinds = draw.choice(draw.choice([usual, odd]))
        at = draw.randrange(len(kinds))
        slip = draw.choice([*"cnvsfd^-+.,=<r[]A(){}", "", "^c", "-^", "()", "{}", "(v)"])
        cases.append(kinds[:at] + slip + kinds[at + draw.randrange(2) :])
    trees = [grammar.parse("rule", kinds) for kinds in cases]
    assert 300 < sum(type(it).__name__ == "Mismatch" for it in trees) < len(trees) - 300
    for kinds, whole in zip(cases, trees, strict=True):
        assert repr(phrases.parse(kinds)) == repr(whole), kinds


FORMS = [
    "sp {$ (state <s> ^a $ ^operator <o> +) (<o> ^b $) --> (<s> ^operator <o> = $)}",
    "sp {$\n (state <s> ^a $\n ^operator <o> +) (<o> ^b $ $) (<s> ^c $) --> (<s> ^d 1)\n}",
    "sp { $ (state <s> ^a {$ <x>} ^b {<y> $} -^c $ ^d = $) # ^e $\n --> (<s> ^d $)}",
    "sp {$(state <s> ^a.b $^c $ +)(<s> ^|d|$)-->(<s> ^operator <s> =$)}",
    "sp {$ (state <s> ^a $ ' ^b $) --> (<s> ^operator <s> = $)}",
]
USUAL = ["a", "b", "1", "2.5"]
ODD = ["1.0", "-3", "+4", ".5", "1.", "1e5", "1.0e999", "b01", "|b1|", "|a b|", "|)|", "||", "é"]
ODD += ["state", ":f", "<x>", "<x>.y", ".y", "x.y", ">>.y", "<", "<> a", "-", "+", "-->", "@", ""]
ODD += [
    "a b",
    "a;b",
    "a,",
    "|a|.b",
    "|a|b",
    "a|b|",
    r"|\||",
    '"d"',
    "(^z 1)",
    "a\u2013b",
    "a\u200b",
]
ODD += ["a # c\n", "\u22121", "a\\\n", "a\t", "{ a }", "<< a >>", "^z", "-^z"]


def outcome(read, body):
    try:
        it = read(body)
    except RuleError as error:
        return str(error)
    return it.name, it.shape.rule, repr(it.constants), it.place


@pytest.mark.parametrize("form", FORMS)
def test_a_rule_like_earlier_ones_reads_as_its_tokens_do(form):
    draw = random.Random(0)
    by_text, by_tokens = Reader(), Reader()

    def word(hole):
        return draw.choice(ODD if draw.random() < 0.15 else USUAL if hole.start() > 5 else "rq")

    for _ in range(1500):
        for body in bodies(re.sub(r"\$", word, form)):
            expected = outcome(lambda it: by_tokens.read(tokens_of(it), it.place), body)
            assert outcome(by_text.read_text, body) == expected, body.text
    assert list(map(str, by_text.warnings)) == list(map(str, by_tokens.warnings))


def exported(count):
    form = "sp {r*$ (state <s> ^type state ^n $ ^operator <o> +) --> (<s> ^operator <o> = $.5)}"
    return [form.replace("$", str(number)) for number in range(count)]


def test_rules_that_fit_a_stencil_keep_their_own_names_values_and_places(agent):
    agent.command("\n".join(exported(9)))
    assert [(it.name, it.value) for it in agent.rl_rules] == [(f"r*{n}", n + 0.5) for n in range(9)]
    assert "r*7 replaces the rule of that name at <command>:8:5" in agent.command(
        "\n".join([*exported(9), exported(9)[7]])
    )


def test_an_error_among_many_like_rules_has_its_own_place(agent):
    rules = exported(9)
    rules[6] = rules[6].replace("6.5", "6.5e999")
    with pytest.raises(SoarlikeError, match="too large\n  <command>:7:"):
        agent.command("\n".join(rules))
    assert len(agent.rl_rules) == 6


def test_an_alias_for_sp_holds_for_every_rule_after_it(agent):
    first, second, third, fourth = exported(4)
    printed = agent.command("\n".join([first, second, "alias sp echo", third, fourth]))
    assert len(agent.rl_rules) == 2
    assert "r*2" in printed
    assert "r*3" in printed
