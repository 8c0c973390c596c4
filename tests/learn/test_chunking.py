"""What chunks do to an agent's later runs, and what `chunk` and `explain` say of them."""

import re

import pytest

from soarlike import CommandError

LARGER = """
chunk always
sp {top (state <s> ^superstate nil) --> (<s> ^a 7 ^b 4)}
sp {propose (state <s> ^superstate nil -^larger) --> (<s> ^operator <o> +) (<o> ^name compare)}
sp {copy (state <s> ^superstate <ss>) (<ss> ^operator.name compare ^a <a> ^b <b>)
    --> (<s> ^left <a> ^right <b>)}
sp {left (state <s> ^superstate <ss> ^right <r> ^left {<l> > <r>}) --> (<ss> ^larger <l>)}
sp {right (state <s> ^superstate <ss> ^left <l> ^right {<r> >= <l>}) --> (<ss> ^larger <r>)}
sp {done (state <s> ^larger <n>) --> (write |larger | <n>) (halt)}
"""


def compare(agent, a, b):
    agent.command(f"sp {{top (state <s> ^superstate nil) --> (<s> ^a {a} ^b {b})}}\nsoar init")
    return int(re.search(r"larger (-?\d+)", agent.command("run 10"))[1]), agent.decisions


def test_a_chunk_spares_the_substate_for_other_values_and_never_gives_a_wrong_answer(load):
    agent = load(LARGER)
    assert compare(agent, 7, 4) == (7, 2)
    assert compare(agent, 100, -3) == (100, 1)
    assert compare(agent, 2, 9) == (9, 2)
    assert compare(agent, 5, 5) == (5, 1)


def test_a_printed_chunk_does_the_same_in_another_agent(load):
    teacher = load(LARGER, "run 10")
    pupil = load(LARGER, "chunk never", teacher.command("print --chunks --full"))
    assert compare(pupil, 20, 1) == (20, 1)


def test_an_excised_chunk_is_learned_again(load):
    agent = load(LARGER, "run 10", "excise --chunks")
    assert compare(agent, 7, 4) == (7, 2)
    assert compare(agent, 7, 4) == (7, 1)


def test_a_new_chunk_does_not_make_its_result_a_second_time(load):
    agent = load(
        "chunk always",
        "sp {make (state <s> ^superstate <ss>) (<ss> ^superstate nil) --> (<ss> ^thing <t>)}",
        "run 3",
    )
    assert agent.command("print <ts>").count("^thing") == 1


def test_a_chunk_rests_on_the_support_that_an_element_had_when_it_was_tested(load):
    agent = load(
        "chunk always",
        "sp {top (state <s> ^superstate nil) --> (<s> ^early 1 ^late 1)}",
        "sp {first (state <s> ^superstate.early 1) --> (<s> ^ready yes)}",
        "sp {step (state <s> ^ready yes) --> (<s> ^half done)}",
        "sp {again (state <s> ^half done ^superstate.late 1) --> (<s> ^ready yes ^go yes)}",
        "sp {answer (state <s> ^go yes ^superstate <ss>) --> (<ss> ^answer yes)}",
        "run 2",
    )
    assert "(state <s1> ^early 1 ^late 1)" in agent.command("print --chunks --full")


def test_a_chunk_of_a_deep_copy_makes_a_copy(load):
    agent = load(
        "chunk always",
        "sp {top (state <s> ^superstate nil) --> (<s> ^box <b>) (<b> ^lid.colour red)}",
        "sp {copy (state <s> ^superstate <ss>) (<ss> ^box <b>) --> (<ss> ^copy (deep-copy <b>))}",
        "sp {check (state <s> ^box <b> ^copy {<c> <> <b>}) (<c> ^lid.colour red) --> (halt)}",
        "run 5",
        "soar init",
    )
    agent.run(5)
    assert (agent.halted, agent.decisions) == (True, 0)


def test_a_result_computed_from_an_object_of_the_substate_gets_a_justification(load):
    agent = load(
        "chunk always",
        "sp {make (state <s> ^superstate.superstate nil) --> (<s> ^bag <b>) (<b> ^x 1 2)}",
        "sp {count (state <s> ^bag <b> ^superstate <ss>) --> (<ss> ^count (set-count <b> x))}",
        "run 2",
    )
    assert "^count 2" in agent.command("print <ts>")
    assert agent.command("print --chunks") == ""


def test_a_learned_rl_rule_is_updated_and_not_learned_again_with_another_value(load, values):
    agent = load(
        "chunk always\nrl --set learning on\nrl --set learning-rate 0.5\nrl --set discount-rate 0",
        "sp {propose (state <s> ^superstate nil) --> (<s> ^operator <o> +) (<o> ^name wait)}",
        "sp {other (state <s> ^superstate nil) --> (<s> ^operator <o> + = -9) (<o> ^name no)}",
        "sp {value (state <s> ^non-numeric <o> ^superstate <ss>) --> (<ss> ^operator <o> = 1.0)}",
        "sp {pay (state <s> ^superstate nil ^reward-link <r>) --> (<r> ^reward.value 3)}",
        "sp {end (state <s> ^operator.name wait) --> (halt)}",
    )
    for expected in (2.0, 2.5):
        agent.command("soar init\nindifferent-selection --epsilon-greedy --epsilon 0\nrun 5")
        assert [it for name, it in values(agent).items() if "chunk" in name] == [expected]


def test_max_chunks_is_a_limit_for_each_phase_and_warns(load):
    rules = [
        f"sp {{make*{it} (state <s> ^superstate <ss>) (<ss> ^superstate nil) --> (<ss> ^{it} 1)}}"
        for it in "abc"
    ]
    agent = load("chunk always\nchunk max-chunks 2", *rules)
    assert "reached max-chunks (2)" in agent.command("run 2")
    assert "2 chunks" in agent.command("stats")


def test_chunk_interrupt_stops_the_run_and_names_the_chunk(load):
    agent = load(LARGER, "excise done", "chunk interrupt on")
    assert "chunk*left*t2-1" in agent.run(10)
    assert agent.decisions == 2


@pytest.mark.parametrize(
    ("commands", "names"),
    [
        ("learn --on", ["chunk*left*t2-1"]),
        ("learn -e; learn --off", []),
        ("chunk on; chunk naming-style numbered", ["chunk1"]),
        ("chunk flagged", []),
        ("chunk unflagged", ["chunk*left*t2-1"]),
    ],
)
def test_the_spellings_of_chunk(load, commands, names):
    agent = load(LARGER, "chunk never", commands, "run 10")
    assert agent.command("print --chunks").split() == names


def test_a_misspelt_setting_is_an_error_with_a_hint(agent):
    with pytest.raises(CommandError, match="Did you mean max-chunks"):
        agent.command("chunk max-chunsk 5")


def test_explain_names_the_rule_behind_each_condition_without_being_asked_first(load):
    text = load(LARGER, "run 10").command("explain chunk 1")
    assert "when left returned a result from S2 (operator no-change)" in text
    assert re.search(r"\^name compare\) +from copy", text)
    assert re.search(r"The test <c\d> > <c\d> comes from left", text)


def test_explain_shows_each_firing_once_it_records_them(load):
    agent = load(LARGER, "explain record left", "run 10")
    assert re.search(r"\(S2 \^right 4\) +made by i 2 \(copy\)", agent.command("explain formation"))
    assert re.search(r"\(S1 \^a 7\) +in a higher state", agent.command("explain instantiation 2"))
    identities = agent.command("explain identity")
    assert re.search(r"<l> +7 +is (<c\d>)", identities)[1] in re.search(r"<a> .*", identities)[0]


def test_explain_says_how_to_record_what_it_lacks(load):
    with pytest.raises(CommandError, match="explain record left"):
        load(LARGER, "run 10").command("explain instantiation 1")


SUM = """
chunk always
sp {add (state <s> ^superstate <top>) (<top> ^term <a> ^term {<b> > <a>} -^sum-of <a>)
    --> (<s> ^sum (+ <a> <b>))}
sp {return (state <s> ^sum <n> ^superstate <top>) --> (<top> ^sum <n>)}
sp {done (state <s> ^superstate nil ^sum <n>) --> (write |sum | <n>) (halt)}
"""


def test_chunks_that_differ_only_in_constants_each_give_their_own_result(load):
    agent = load(SUM)
    pairs = [(1, 2), (3, 10), (20, 100), (2, 30)]
    for decisions in (1, 0):
        for a, b in pairs:
            agent.command(f"sp {{top (state <s> ^superstate nil) --> (<s> ^term {a} {b})}}")
            assert f"sum {a + b}\n" in agent.command("soar init; run 5")
            assert agent.decisions == decisions
    assert "(<s1> ^sum 120)" in agent.command("print --chunks --full")
    assert "4 chunks" in agent.command("stats")


def test_a_written_rule_duplicates_a_chunk_only_if_its_values_are_the_same(load):
    agent = load(SUM, "sp {top (state <s> ^superstate nil) --> (<s> ^term 1 2)}", "run 5")
    text = re.sub(r"\{chunk\S+", "{mine", agent.command("print --chunks --full"))
    assert "duplicate" in agent.command(text)
    assert "duplicate" not in agent.command(text.replace("^sum 3", "^sum 4"))
