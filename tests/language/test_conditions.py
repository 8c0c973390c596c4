"""What each form of condition matches."""

import pytest

FACTS = """
sp {facts (state <s> ^superstate nil)
--> (<s> ^n 1 2 3 ^mixed 1 1.0 one |1| ^word ant bee ^taken 2 ^box <a> <b> ^b1 b1 ^7 seven)
    (<a> ^name a ^size 1 ^lid <l>) (<l> ^colour red)
    (<b> ^name b ^size 2 ^open yes)}
"""


@pytest.mark.parametrize(
    ("conditions", "matches"),
    [
        ("^n <x>)", "1 2 3"),
        ("^n {<x> 2})", "2"),
        ("^n {2 <x>})", "2"),
        ("^n {<x> <> 2})", "1 3"),
        ("^n {<x> < 2})", "1"),
        ("^n {<x> <= 2})", "1 2"),
        ("^n {<x> > 2})", "3"),
        ("^n {<x> >= 2})", "2 3"),
        ("^n {<x> > 1.5 < 2.5})", "2"),
        ("^n {<x> = 3})", "3"),
        ("^n {<x> << 1 3 9 >>})", "1 3"),
        ("^n {<x> << 1 2 >> << 2 3 >>})", "2"),
        ("^n {<x> > <t>} ^taken <t>)", "3"),
        ("^n {<x> <t>} ^taken <t>)", "2"),
        ("^mixed {<x> <=> 5})", "1"),
        ("^mixed {<x> <=> 5.0})", "1.000000"),
        ("^mixed {<x> <=> word})", "1 one"),
        ("^mixed {<x> 1.0})", "1.000000"),
        ("^mixed {<x> >= 1})", "1 1.000000"),
        ("^word {<x> > ant})", "bee"),
        ("^<x> bee)", "word"),
        ("^{<x> << n taken word >>} 2)", "n taken"),
        ("^7 <x>)", "seven"),
        ("^b1 {<x> b1})", "B1"),
        ("^|B1| {<x> |B1|})", "B1"),
        ("^n <x> -^taken <x>)", "1 3"),
        ("-^taken <x>) (<s> ^n <x>)", "1 3"),
        ("^n <x>) -(<s> ^n > <x>)", "3"),
        ("^n <x> -^n)", ""),
        ("^box <b>) (<b> ^name <x> -^open)", "a"),
        ("^box <b>) (<b> ^name <x> -^lid.colour red)", "b"),
        ("^box <b>) (<b> ^name <x>) -(<b> ^size 2 ^open yes)", "a"),
        ("^n <x>) -{(<s> ^box <b>) (<b> ^size <x>)}", "3"),
        ("^n <x>) -{(<s> ^box <b>) (<b> ^size <x>) -{(<b> ^lid <l>) (<l> ^colour red)}}", "1 3"),
        ("^taken <x>) -{-{(<s> ^n <any>)}}", "2"),
        ("^box.lid.colour <x>)", "red"),
        ("^box.<x>.colour red)", "lid"),
        ("^box.<< size open >> <x>)", "1 2 yes"),
        ("^box (^size 2 ^name <x>))", "b"),
        ("^box (<b> ^lid (^colour <x>)))", "red"),
        ("^n 1 2 ^taken <x>)", "2"),
        ("^n 1 9 ^taken <x>)", ""),
        ("^box <a> {<b> <> <a>}) (<a> ^name a) (<b> ^name <x>)", "b"),
    ],
)
def test_a_condition_matches(written, conditions, matches):
    rule = f"sp {{show (state <s> {conditions} --> (write <x> | |)}}"
    assert sorted(written(FACTS + rule)) == matches.split()


def test_a_plus_matches_every_proposal_and_no_plus_the_selection(written):
    rules = """
    sp {propose (state <s> ^superstate nil)
    --> (<s> ^operator <b> + <a> + >) (<a> ^name a) (<b> ^name b)}
    sp {proposed (state <s> ^operator <o> +) (<o> ^name <n>) --> (write proposed- <n> | |)}
    sp {selected (state <s> ^operator.name <n>) --> (write selected- <n> | |)}"""
    assert sorted(written(rules, 2)) == ["proposed-a", "proposed-b", "selected-a"]


@pytest.mark.parametrize(
    ("constant", "value"),
    [
        ("12", 12),
        ("-12", -12),
        ("12.0", 12.0),
        ("-.5", -0.5),
        ("1.0e5", 100000.0),
        ("1e5", "1e5"),
        ("|12|", "12"),
        ("|two words|", "two words"),
        (r"|a\|b|", "a|b"),
        ("|{ # ; }|", "{ # ; }"),
        ("||", ""),
        ("b1", "B1"),
        ("|b1|", "b1"),
        ("map.txt", "map.txt"),
        ("crème", "crème"),
        ("水", "水"),
        (str(2**70), 2**70),
    ],
)
def test_a_constant_is_read_with_its_type(load, constant, value):
    agent = load(f"sp {{say (state <s> ^io.output-link <o>) --> (<o> ^said {constant})}}")
    assert repr(agent.step({})["said"]) == repr(value)


def test_a_dotted_constant_is_one_value_in_a_condition(load):
    agent = load(
        "sp {say (state <s> ^io <i>) (<i> ^input-link.f map.txt ^output-link <o>)"
        "--> (<o> ^found yes)}"
    )
    assert agent.step({"f": "map.txt"}) == {"found": "yes"}


def test_typeset_carets_and_dashes_are_read_outside_bars(written):
    caret, dash = "\u02c6", "\u2013"
    rule = f"sp {{a (state <s> {caret}superstate nil {dash}{caret}x) {dash}> (write |a{dash}b|)}}"
    assert written(rule) == [f"a{dash}b"]


def test_comments_and_documentation_are_skipped(written):
    rule = """# a comment with a { brace
    sp {a "Some words." # more
       (state <s> ^superstate nil) ;# and more
    --> (write done)}"""
    assert written(rule) == ["done"]


def test_a_state_needs_no_positive_test_and_a_rule_may_be_called_p1(written):
    assert written("sp {p1 (state <s> -^busy) --> (write idle)}") == ["idle"]
