"""The formatter gives the house style, and changes neither rules nor comments."""

import random
import re

import pytest

from soarlike import Agent, RuleError, bundled
from soarlike.errors import Source
from soarlike.language.script import commands
from soarlike.tools.formatter import format_text, script

TIDY = """\
# A header.

rl --set learning   on  # aligned by its author

sp {propose*move
   "Moves about."
   :i-support
   # Only at the top.
   (state <s> ^superstate nil ^io.input-link <in>)  # the world
   (<in> ^x {<x> > 0} ^colour << red green >>
        -^wall |a  # b|)
  -{(<s> ^done <d>)
   -(<d> ^by me)}
-->
   (<s> ^operator <o> + =)
   (<o> ^name move ^to (+ <x>
                          1))}

sp {short (state <s> ^a.{<b> <> c}.d 1) --> (<s> ^e 1 - ^f 2)}
gp {values
   (state <s> ^x [1 2] ^y cell-[a b] ^operator <o> +)
-->
   (<s> ^operator <o> = 0)}
"""
MESSY = """

   # A header.\t



  rl --set learning   on  # aligned by its author

sp  { propose*move "Moves about." :i-support
# Only at the top.
\t( state <s>^superstate   nil ^ io.input-link <in> ) # the world
(<in>
 ^x { <x> > 0 } ^colour <<  red green >>
- ^wall |a  # b|
) - {
(<s> ^done <d>)
- (<d> ^by me) }

  -->(<s> ^operator <o> + =)(<o> ^name move ^to (+ <x>
1))
}
sp {  short (state <s> ^a.{ <b> <> c }.d 1)-->(<s> ^e 1 -^f 2) }
gp {values (state <s> ^x [ 1  2 ] ^y cell-[a b] ^operator <o> +)
--> (<s> ^operator <o> = 0)}


"""


def rules_of(text):
    agent = Agent(warnings=lambda _: None)
    agent.command(text)
    return agent.command("print --all --full")


def test_a_messy_file_gets_the_house_style():
    assert format_text(MESSY) == TIDY
    assert format_text(TIDY) == TIDY
    assert rules_of(MESSY) == rules_of(TIDY)


@pytest.mark.parametrize("path", bundled.rule_files().values(), ids=lambda path: path.name)
def test_a_bundled_file_is_formatted(path):
    text = path.read_text(encoding="utf-8")
    assert format_text(text) == text


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_endings_and_the_byte_order_mark_stay(ending):
    formatted = format_text("\ufeff" + MESSY.replace("\n", ending))
    assert formatted == "\ufeff" + TIDY.replace("\n", ending)


def test_a_long_line_breaks_before_an_attribute():
    tests = " ".join(f"^attribute-{n} <value-{n}>" for n in range(6))
    assert format_text(f"sp {{long (state <s> {tests}) --> (halt)}}").splitlines() == [
        "sp {long",
        "   (state <s> ^attribute-0 <value-0> ^attribute-1 <value-1> ^attribute-2 <value-2>",
        "              ^attribute-3 <value-3> ^attribute-4 <value-4> ^attribute-5 <value-5>)",
        "-->",
        "   (halt)}",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment\n",
        'sp "quoted (state <s>)   --> (write |\\"|)"  # stays\necho after\n',
        "echo one; echo two\n",
        "echo a \\\n   b\n",
        "echo a \\ \necho b\n",
        "gp {a (state <s>) --> [(halt) (interrupt)] }\n",
        "smem --add {\n      (<a> ^b   c)\n}\n",
        "sp {a\n   (state <s>)  ;# as in Tcl\n-->\n   (write |two  \n\n\n lines|)  # last}\n}\n",
        "gp {a\n   (state <s> [^b\\ 1   ^c\\ 2] ^d [|x  y|  z])\n-->\n   (halt)}\n",
        "sp {a\n   (state <s> ^a 100 ^b 2\n              ^c 3   ^d 4)\n-->\n   (halt)}\n",
    ],
)
def test_what_might_matter_is_left_alone(text):
    assert format_text(text) == text


def test_a_gp_of_a_million_rules_is_formatted_without_making_them():
    tests = " ".join(f"^{name} [0 1 2 3 4 5 6 7 8 9]" for name in "abcdef")
    assert format_text(f"gp {{big (state <s> {tests}) --> (halt)}}").count("\n") == 5


def test_every_syntax_error_is_reported_with_its_place():
    with pytest.raises(RuleError) as raised:
        format_text("sp {a (state <s> --> (halt)}\nsp {b (state <s>)\n", "two.soar")
    assert re.findall(r"two.soar:(\d)", str(raised.value)) == ["1", "2"]


@pytest.mark.parametrize("command", ["sp", "gp"])
def test_a_layout_that_changed_a_rule_would_be_refused(monkeypatch, command):
    wrong = command + " {a (state <s> ^b c) --> (<s> ^d e -)}"
    monkeypatch.setattr(script, "lay_out", lambda *_: wrong)
    with pytest.raises(RuleError, match="would change what this means"):
        format_text(wrong.replace(" -)", ")"))


@pytest.mark.parametrize("seed", range(40))
def test_any_spaces_and_comments_between_tokens_are_safe(seed):
    chance = random.Random(seed)
    rules = TIDY[TIDY.index("sp {") :].replace("|a  # b|", "|a|")
    words = re.sub(r"#.*", "", rules).replace("Moves about", "Moves").split()
    text = ""
    for word, following in zip(words, [*words[1:], "sp"], strict=True):
        gaps = [" ", " ", "   ", "\t", "\n", "\n\n\n", f" # {len(text)}\n", f"\n#{len(text)} {{\n"]
        gap = "\n" if following in ("sp", "gp") else chance.choice(gaps)
        text += word + (" " if word in ("sp", "gp") else gap)
    formatted = format_text(text)
    assert format_text(formatted) == formatted
    assert re.findall(r"#.*", formatted) == re.findall(r"#.*", text)
    assert rules_of(formatted) == rules_of(text)


def test_the_conformance_agents_keep_their_rules(checkout):
    folder = checkout.parent / "shared" / "conformance" / "agents"
    if not folder.is_dir():
        pytest.skip("the conformance suite is not beside the project")
    for path in sorted(folder.rglob("*.soar")):
        text = path.read_text(encoding="utf-8")
        formatted = format_text(text, str(path))
        if formatted == text:
            continue
        assert format_text(formatted) == formatted, path
        assert re.sub(r"\s", "", formatted) == re.sub(r"\s", "", text), path
        assert printed_rules(formatted) == printed_rules(text), path


def printed_rules(text):
    """Only the rules are loaded, since the other commands would run agents and write files."""
    agent = Agent(warnings=lambda _: None)
    agent.command("soar max-gp 1000000")
    for words in commands(Source("", text)):
        if words[0].text in ("sp", "gp"):
            agent.command(f"{words[0].text} {{{words[1].text}}}")
    return agent.command("print --all --full")


def test_the_example_in_the_manual(checkout):
    page = (checkout / "docs" / "editors.md").read_text(encoding="utf-8")
    before, after = re.findall(r"^```soar\n(.*?)^```", page, re.M | re.S)
    assert format_text(before) == after
