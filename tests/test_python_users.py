"""Subclasses and warnings behave as they do elsewhere in Python."""

import warnings

import pytest

import soarlike

GREETER = """
soar wait-snc on
sp {propose (state <s> ^io.input-link.n <n>) --> (<s> ^operator <o> +) (<o> ^n <n>)}
sp {value (state <s> ^operator <o> +) --> (<s> ^operator <o> = 0)}
sp {greet (state <s> ^operator.n <n> ^io.output-link <out>) --> (<out> ^hi (exec who)) (write x)}
"""
SPINNER = """
soar wait-snc on
sp {flip (state <s> ^superstate nil -^on) --> (<s> ^on yes)}
"""


class Greeter(soarlike.Agent):
    def __init__(self, name):
        self.written, self.decided = [], []
        super().__init__(seed=3, output=self.written.append)
        self.add_action("who", lambda: name)
        self.listening = self.on("decision", self.decided.append)
        self.command(GREETER)


def test_a_subclass_is_loaded_with_its_own_arguments(tmp_path):
    saved = Greeter("ann")
    saved.configure("initial-value", 7)
    saved.save(tmp_path / "greeter.agent")
    loaded = Greeter.load(tmp_path / "greeter.agent", name="bob")
    assert [it.value for it in loaded.rl_rules] == [7]
    assert loaded.step({"n": 1}) == {"hi": "bob"}
    assert (loaded.written[0], len(loaded.decided)) == ("x", 1)
    loaded.listening.remove()
    loaded.run(2)
    assert len(loaded.decided) == 1


def test_a_warning_that_no_one_would_hear_is_pythons_once_for_each_agent(load):
    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("default")
        for _ in range(2):
            load(SPINNER).run(3)
    assert [it.category for it in given] == [soarlike.SoarlikeWarning] * 2
    assert str(given[0].message).startswith("reached max-elaborations (100)")


def test_a_warning_that_is_made_an_error_leaves_the_agent_whole(load):
    agent = load(SPINNER)
    with warnings.catch_warnings(action="error"), pytest.raises(soarlike.SoarlikeWarning):
        agent.run(3)
    agent.command("excise flip")
    assert agent.run(3) == ""


@pytest.mark.parametrize("sink", ["output", "warnings"])
def test_a_warning_that_is_heard_is_not_pythons_too(load, sink):
    text = []
    with warnings.catch_warnings(action="error"):
        load(SPINNER, **{sink: text.append}).run(1)
    assert "max-elaborations" in "".join(text)
