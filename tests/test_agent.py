"""The Python interface: input, output, errors and independence."""

import gc
import weakref
from types import MappingProxyType

import numpy as np
import pytest

import soarlike
from soarlike import InputError, RunError

TICK = """
sp {tick (state <s> ^io <io>) (<io> ^input-link.step <n> ^output-link <out>) --> (<out> ^tick <n>)}
soar wait-snc on
"""
ECHO = """
sp {echo (state <s> ^io <io>) (<io> ^input-link.x <x> ^output-link <out>) --> (<out> ^x <x>)}
"""


def sender(actions):
    return f"sp {{send (state <s> ^io.output-link <out>) --> {actions}}}"


@pytest.mark.parametrize(
    ("given", "seen"),
    [
        ("two words", "two words"),
        ("12", "12"),
        ("", ""),
        (-3, -3),
        (2**80, 2**80),
        (2.0, 2.0),
        (True, "true"),
        (False, "false"),
        (np.int8(4), 4),
        (np.uint64(2**63), 2**63),
        (np.float32(0.5), 0.5),
        (np.float64(0.1), 0.1),
        (np.bool_(True), "true"),
        (np.str_("a"), "a"),
        (np.array(7), 7),
        ([5, 5, None], 5),
        ({"a": {"b": 1}}, {"a": {"b": 1}}),
        ({1: 2}, {1: 2}),
        (MappingProxyType({"a": 1}), {"a": 1}),
        ({}, {}),
    ],
    ids=repr,
)
def test_an_input_reaches_the_rules(load, given, seen):
    assert repr(load(ECHO).step({"x": given})["x"]) == repr(seen)


@pytest.mark.parametrize("kind", [list, tuple, set, frozenset, np.array])
def test_a_collection_is_several_values(load, kind):
    assert sorted(load(ECHO).step({"x": kind([3, 1, 2])})["x"]) == [1, 2, 3]


@pytest.mark.parametrize("rest", [{}, {"x": None}, {"x": []}])
def test_none_or_a_missing_key_removes_the_element(load, rest):
    agent = load(TICK)
    agent.step({"step": 0, "x": {"y": 1}})
    agent.step({"step": 1, **rest})
    assert agent.command("print I2") == "(I2 ^step 1)"


def test_only_what_differs_is_changed(load):
    text = []
    watch = """
    sp {flat (state <s> ^io.input-link.x <v>) --> (write <v> | |)}
    sp {deep (state <s> ^io.input-link.box.y <v>) --> (write <v> | |)}"""
    agent = load(TICK, watch, output=text.append)
    agent.step({"step": 0, "x": ["a", "b"], "box": [{"y": "c"}, {"y": "d"}]})
    text.clear()
    agent.step({"step": 1, "x": ("e", "b"), "box": [{"y": "c", "z": 1}, {"y": "f"}]})
    assert sorted("".join(text).split()) == ["e", "f"]


def test_equal_values_of_other_types_are_changes(load):
    agent = load(ECHO)
    seen = [agent.step({"x": it})["x"] for it in (1, 1.0, True, "1", {"a": 1}, 1)]
    assert repr(seen) == repr([1, 1.0, "true", "1", {"a": 1}, 1])


def test_data_changed_in_place_is_noticed(load):
    agent, inputs = load(ECHO), {"x": [1]}
    agent.step(inputs)
    inputs["x"].append(2)
    assert agent.step(inputs) == {"x": 2}


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def test_dictionaries_nest_100_deep(load):
    assert load(TICK).step({"step": 0, "x": nested(100)}) == {"tick": 0}


def circular():
    data = {}
    data["self"] = data
    return data


@pytest.mark.parametrize(
    "bad",
    [
        float("nan"),
        float("-inf"),
        np.float32("nan"),
        1e300,
        10**400,
        10**5000,
        1j,
        b"bytes",
        object(),
        [1, [2]],
        [1, object()],
        {(1, 2): 3},
        nested(101),
        circular(),
    ],
    ids=lambda it: type(it).__name__,
)
def test_a_bad_input_is_an_error_and_the_agent_stays_usable(load, bad):
    agent = load(TICK)
    agent.step({"step": 0, "x": 1, "old": 1})
    with pytest.raises(InputError):
        agent.step({"step": 1, "new": 1, "x": bad})
    assert agent.step({"step": 2, "x": 1}) == {"tick": 2}
    assert agent.command("print I2") == "(I2 ^step 2 ^x 1)"


@pytest.mark.parametrize("inputs", [None, [1], "x"])
def test_the_input_must_be_a_dictionary(agent, inputs):
    with pytest.raises(InputError, match="dictionary"):
        agent.step(inputs)


@pytest.mark.parametrize(
    ("actions", "commands"),
    [
        ("(<out> ^beep 1 ^say hi)", {"beep": 1, "say": "hi"}),
        ("(<out> ^go.to.x 1.5)", {"go": {"to": {"x": 1.5}}}),
        ("(<out> ^go <g>)", {"go": {}}),
        ("(<out> ^go <a> <b>) (<a> ^n 1) (<b> ^n 1)", {"go": [{"n": 1}, {"n": 1}]}),
        ("(<out> ^go <g>) (<g> ^a <p> ^b <p>) (<p> ^n 1)", {"go": {"a": {"n": 1}, "b": {"n": 1}}}),
        ("(<out> ^go <g>) (<g> ^self <g> ^state <s>)", {"go": {"self": "G1", "state": "S1"}}),
    ],
)
def test_commands_come_back_as_data(load, actions, commands):
    assert load(sender(actions)).step({}) == commands


def test_a_command_is_returned_once_and_again_when_a_rule_adds_to_it(load):
    more = """sp {more (state <s> ^io <i>) (<i> ^input-link.step 2 ^output-link.go <g>)
    --> (<g> ^b 2)}"""
    agent = load(TICK, sender("(<out> ^go.a 1)"), more)
    assert [agent.step({"step": n}) for n in range(4)] == [
        {"tick": 0, "go": {"a": 1}},
        {"tick": 1},
        {"tick": 2, "go": {"a": 1, "b": 2}},
        {"tick": 3},
    ]


@pytest.mark.parametrize(
    ("rules", "says"),
    [
        ("", "no operator is selected"),
        ("sp {two (state <s> ^superstate nil) --> (<s> ^operator <a> + <b> +)}", "of S1 tie"),
        ("sp {a (state <s> ^superstate nil) --> (<s> ^operator <o>)}", "O1 stays selected"),
        ("soar wait-snc on", "no command in 200 decisions"),
        (sender("(halt)"), "halted"),
        (sender("(interrupt)"), "interrupted"),
        (sender("(<out> ^x (/ 1 0))"), "zero"),
    ],
)
def test_an_agent_with_no_command_says_why_and_can_be_mended(load, rules, says):
    agent = load(rules)
    with pytest.raises(RunError, match=says):
        agent.step({}, max_decisions=200)
    agent.command("excise --all; soar init" + ECHO)
    assert agent.step({"x": 1}) == {"x": 1}


def test_an_agent_that_had_nothing_to_do_answers_the_next_input(load):
    agent = load("""source world
    sp {go (state <s> ^superstate nil ^in.step <n>)
    --> (<s> ^operator <o> +) (<o> ^name go ^step <n>)}""")
    with pytest.raises(RunError):
        agent.step({})
    assert agent.step({"step": 1})["action"]["name"] == "go"


def test_a_command_that_comes_with_a_halt_is_returned(load):
    agent = load(sender("(<out> ^last word) (halt)"))
    assert agent.step({}) == {"last": "word"}
    with pytest.raises(RunError, match="halted"):
        agent.step({})


def test_an_error_in_the_output_callback_leaves_the_agent_usable(load):
    def refuse(text):
        if "1" in text:
            raise BrokenPipeError

    loud = "sp {loud (state <s> ^io.input-link.step <n>) --> (write <n>) (<s> ^heard <n>)}"
    agent = load(TICK, loud, output=refuse)
    with pytest.raises(BrokenPipeError):
        agent.step({"step": 1})
    assert agent.step({"step": 2}) == {"tick": 2}
    assert agent.command("print S1").count("^heard") == 1


@pytest.mark.parametrize("truncated", [False, True])
def test_the_end_of_an_episode_keeps_memory_and_applies_nothing(load, truncated):
    agent = load("""source world
    sp {go (state <s> ^in.step <n>) --> (<s> ^operator <o> +) (<o> ^name go ^step <n>)}
    sp {note (state <s> ^operator.step <n>) --> (<s> ^did <n>)}""")
    agent.step({"step": 0})
    agent.end_episode({"step": 1}, truncated)
    assert "O:" not in agent.command("print --stack")
    assert agent.step({"step": 2}) == {"action": {"name": "go", "step": 2}}
    assert agent.command("print S1").startswith("(S1 ^did 0 ^did 2 ")
    assert (agent.steps, agent.decisions) == (3, 2)


def test_writes_go_to_the_callback_in_a_step_and_to_the_result_of_a_command(load, capsys):
    text = []
    agent = load(sender("(<out> ^x 1) (write hello)"), output=text.append)
    agent.step({})
    agent.command("soar init")
    assert agent.command("run 1").split() == ["hello", "1:", "==>S:", "S2", "(state", "no-change)"]
    assert "".join(text).strip() == "hello"
    assert capsys.readouterr() == ("", "")


def test_greedy_restores_learning_after_an_error(load):
    agent = load("rl --set learning on")
    with pytest.raises(RunError), agent.greedy():
        agent.step({})
    assert agent.command("rl --get learning") == "on"


@pytest.mark.parametrize(
    "name", ["decisions", "steps", "halted", "temperatures", "world", "random"]
)
def test_the_properties_are_read_only(agent, name):
    getattr(agent, name)
    with pytest.raises(AttributeError):
        setattr(agent, name, 1)


def test_agents_share_nothing(load):
    dice = TICK.replace("^tick <n>", "^tick (rand-int 1000000) ^id (make-constant-symbol)")
    alone = load(dice)
    expected = [alone.step({"step": n}) for n in range(5)]
    one, other = load(dice), load(dice, "rl --set learning on; goal top --top", seed=1)
    for n in range(5):
        assert other.step({"step": n}) != expected[n]
        assert one.step({"step": n}) == expected[n]
    assert (one.command("rl --get learning"), one.temperatures) == ("off", {})


def test_a_dropped_agent_is_freed():
    def use():
        agent = soarlike.Agent()
        agent.command(TICK + "soar wait-snc off; source world")
        for n in range(20):
            agent.step({"step": n})
        return weakref.ref(agent.random)

    def objects_after(agents):
        generators = [use() for _ in range(agents)]
        gc.collect()
        assert [it() for it in generators] == [None] * agents
        return len(gc.get_objects())

    settled = objects_after(2)
    assert objects_after(10) - settled < 100


CLASSIC = """
sp {rooms (state <s> ^superstate nil) --> (<s> ^room <a> <b>) (<a> ^n 1 ^next <b>) (<b> ^n 2)}
sp {propose (state <s> ^io.input-link.wanted <n> ^room <r>) (<r> ^n <n>)
--> (<s> ^operator <o> +) (<o> ^name go ^to <r>)}
sp {apply (state <s> ^operator.to <r> ^io.output-link <out>) --> (<out> ^go.to <r>)}
"""


def test_a_command_is_not_new_again_when_an_object_that_it_points_to_changes(load):
    seen = "sp {seen (state <s> ^io.input-link.wanted 1 ^room <r>) (<r> ^n 2) --> (<r> ^seen yes)}"
    agent = load(CLASSIC, seen)
    assert agent.step({"wanted": 2}) == {"go": {"to": {"n": 2}}}
    assert agent.step({"wanted": 1})["go"]["to"]["n"] == 1


def test_an_agent_that_waits_for_status_complete_gets_it(load):
    clean = """sp {clean (state <s> ^operator ^io.output-link <out>) (<out> ^go <go>)
    (<go> ^status complete) --> (<out> ^go <go> -)}"""
    agent = load(CLASSIC, clean)
    for number in range(10):
        assert list(agent.step({"wanted": 1 + number % 2})["go"]) == ["to"]
    assert agent.command("print I3").count("^go") == 1


def test_each_object_in_a_command_is_read_once(load):
    ladder = " ".join(f"(<n{n}> ^left <n{n + 1}> ^right <n{n + 1}>)" for n in range(60))
    agent = load(f"sp {{a (state <s> ^io.output-link <out>) --> (<out> ^go <n0>) {ladder}}}")
    go = agent.step({})["go"]
    assert go["left"] is go["right"]


def test_an_exception_from_the_output_callback_loses_no_firing(load):
    failures = [KeyboardInterrupt()]

    def output(_):
        if failures:
            raise failures.pop()

    greet = "sp {greet (state <s> ^superstate nil) --> (write hello) (<s> ^greeted yes)}"
    agent = load(greet, CLASSIC, output=output)
    with pytest.raises(KeyboardInterrupt):
        agent.step({"wanted": 2})
    assert "^greeted yes" in agent.command("print s1")
    assert agent.step({"wanted": 1})["go"]["to"]["n"] == 1


def test_any_whole_number_can_be_a_seed_or_a_limit(load):
    agent = load(CLASSIC, seed=np.int64(3))
    assert agent.random.random() == load(seed=3).random.random()
    assert agent.step({"wanted": 2}, max_decisions=10**30)
    with pytest.raises(soarlike.CommandError, match="max_decisions"):
        agent.step({"wanted": 1}, max_decisions=1e6)


def test_initial_value_reaches_the_rules_that_a_template_makes_later(load, values):
    template = "sp {t :template (state <s> ^operator <o> +) --> (<s> ^operator <o> = 0)}"
    agent = load(CLASSIC, template, "initial-value 50")
    agent.step({"wanted": 2})
    assert values(agent) == {"rl*t*1": 50}


def test_a_stack_that_grows_too_deep_names_the_tie_that_began_it(agent):
    agent.command("sp {two (state <s> ^superstate nil) --> (<s> ^operator <a> + <b> +)}")
    assert agent.run().endswith("(100), since the operators of S1 tie.")


def test_partial_input_changes_only_what_it_names(load):
    agent = load("""
        sp {propose (state <s> ^io.input-link.step <n>) --> (<s> ^operator <o> +)}
        sp {show :i-support (state <s> ^operator <o> ^io <io>) (<io> ^input-link.room <room>
            ^output-link <out>) --> (<out> ^seen <room>)}""")
    room = {"door": "shut", "lamp": {"on": 1, "watts": 40}, "cat": "here"}
    assert agent.step({"step": 1, "room": room}) == {"seen": room}
    changes = {"step": 2, "room": {"lamp": {"on": 0}, "cat": None}}
    expected = {"door": "shut", "lamp": {"on": 0, "watts": 40}}
    assert agent.step(changes, partial=True) == {"seen": expected}
    agent.command("soar init")
    assert agent.step({"step": 3}, partial=True) == {"seen": expected}
    assert agent.step({"step": 4, "room": {"cat": "back"}}) == {"seen": {"cat": "back"}}
    agent.step({"step": 5, "room": [{"cat": "asleep", "door": "open"}, {"cat": "gone"}]})
    rooms = [{"cat": "gone"}]
    assert agent.step({"step": 6, "room": rooms}, partial=True) == {"seen": rooms[0]}
