"""The Pygments lexer names each part of a rule, and loses no text."""

import re
import tomllib
from importlib.metadata import EntryPoint

from pygments.token import Comment, Error, Generic, Keyword, Name, Number, Operator, String

from soarlike import bundled
from soarlike.tools.highlighting import SoarLexer


def kinds(text):
    tokens = list(SoarLexer().get_tokens_unprocessed(text))
    assert "".join(piece for _, _, piece in tokens) == text
    assert all(text.startswith(piece, start) for start, _, piece in tokens)
    assert Error not in [kind for _, kind, _ in tokens]
    return {piece: kind for _, kind, piece in tokens}


def test_the_parts_of_a_rule():
    found = kinds(
        'gp {a*b "Says." :o-support (state <s> ^io.<link>.x {<x> <= -1.5} ^c [red 2nd]) # why\n'
        "--> (<s> ^n (+ <x> 1)) (write |}#|)}\nrl --set learning on\n"
    )
    expected = {
        Keyword: ["gp", "state", "-->"],
        Name.Function: ["a*b"],
        String.Doc: ['"Says."'],
        Name.Decorator: [":o-support"],
        Name.Variable: ["<s>", "<link>", "<x>"],
        Name.Attribute: ["io", "x", "c", "n"],
        Name.Constant: ["red", "2nd"],
        Operator: ["<="],
        Number: ["-1.5", "1"],
        Comment.Single: ["# why"],
        Name.Builtin: ["+", "write", "rl"],
        String: ["|}#|"],
        Name.Tag: ["--set"],
    }
    assert {
        kind: [it for it in words if found[it] is kind] for kind, words in expected.items()
    } == (expected)


def test_what_the_shell_prints_is_not_read_as_commands():
    found = kinds("soar> sp {a (state <s>)\n  --> (halt)}\nsoar> run\nan open { or |\nsoar> p s1\n")
    assert found["soar> "] is Generic.Prompt
    assert found["an open { or |\n"] is Generic.Output
    assert found["halt"] is found["run"] is found["p"] is Name.Builtin


def test_bundled_files_and_the_manual_have_no_error_tokens(checkout):
    texts = [path.read_text(encoding="utf-8") for path in bundled.rule_files().values()]
    for page in (checkout / "docs").glob("*.md"):
        text = page.read_text(encoding="utf-8")
        texts += re.findall(r"^```(?:soar\n|text\n(?=soar>))(.*?)^```", text, re.M | re.S)
    assert len(texts) > 30
    for text in texts:
        kinds(text)


def test_it_is_registered_for_soar_files(checkout):
    project = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    target = project["entry-points"]["pygments.lexers"]["soar"]
    lexer = EntryPoint("soar", target, "pygments.lexers").load()
    assert (lexer, lexer.aliases, lexer.filenames) == (SoarLexer, ["soar"], ["*.soar"])
