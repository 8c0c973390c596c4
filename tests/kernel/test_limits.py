"""An agent that outgrows a limit is stopped, is told which rule did it, and can go on."""

import _thread
import copy
import re
import signal
import threading
import time
from random import Random

import pytest

from soarlike import InputError, RunError
from soarlike.kernel import cycle

from ..differential.generator import Generator, listing

SMALL = "soar max-partial-matches 3000\nsoar max-wmes 3000\nsoar wait-snc on"
ITEMS = f"sp {{items (state <s> ^superstate nil) --> (<s> ^n {' '.join(map(str, range(30)))})}}"
GREET = "sp {greet (state <s> ^n 7) --> (<s> ^greeted yes)}"
EXPLOSIONS = {
    "positive": "sp {boom (state <s> ^n <a> <b> <c> <d> <e> <f> <g>) --> (<s> ^seen <g>)}",
    "failing last": "sp {boom (state <s> ^n <a> <b> <c> <d> <e> {<f> > <e> < <e>}) --> (halt)}",
    "negated": "sp {boom (state <s> ^n 1) -{(<s> ^n <a> <b> <c> <d> {> <d> < <d>})} --> (halt)}",
    "any attribute": "sp {boom (state <s> ^<a> <b> ^<c> <d> ^<e> <f> ^<g> <h>) --> (write <h>)}",
    "looked up": """sp {propose (state <s> ^n {<n> < 2}) --> (<s> ^operator <o> +) (<o> ^n <n>)}
        sp {boom (state <s> ^operator <o> + ^n <a> <b> <c> <d> <e>) --> (<s> ^operator <o> = 1)}""",
}
FEEDERS = {
    "doubling": "sp {boom (state <s> ^thing <t>) --> (<s> ^thing <a> <b>) (<a> ^from <t>)}",
    "copying": "sp {boom (state <s> ^thing <t>) --> (<s> ^thing (deep-copy <s>))}",
    "applying": """sp {propose (state <s> ^thing <t> -^old <t>) --> (<s> ^operator <o> + =)
            (<o> ^on <t>)}
        sp {boom (state <s> ^operator.on <t>) --> (<s> ^old <t> ^thing <a> ^junk <j>)
            (<j> ^a 1 2 3 4 5 6 7 8 9)}""",
}


@pytest.mark.parametrize("kind", EXPLOSIONS)
@pytest.mark.parametrize("is_added_late", [False, True])
def test_a_join_that_explodes_is_named_and_the_run_goes_on_without_it(load, kind, is_added_late):
    agent = load(SMALL, ITEMS)
    agent.run(int(is_added_late))
    agent.command(f"{EXPLOSIONS[kind]}\n{GREET}")
    for _ in range(2):
        with pytest.raises(RunError, match="boom takes more than 3,000 partial matches") as caught:
            agent.run(3)
    assert "sp {boom" in str(caught.value)
    agent.command("excise boom")
    agent.run(2)
    assert "^greeted yes" in agent.command("print s1")
    assert not agent.halted


@pytest.mark.parametrize("kind", FEEDERS)
def test_a_rule_that_feeds_itself_is_named_and_the_agent_starts_afresh(load, kind):
    start = "sp {start (state <s> ^superstate nil) --> (<s> ^thing <t> ^n 7)}"
    agent = load(SMALL, "soar max-partial-matches 1000000", start, GREET, FEEDERS[kind])
    with pytest.raises(RunError, match="more than 3,000 elements, and boom has made"):
        agent.run()
    agent = copy.deepcopy(agent)
    agent.command("excise boom\nsoar init")
    agent.run(1)
    assert "^greeted yes" in agent.command("print s1")


def test_memory_that_only_changes_meets_no_limit(load):
    agent = load(
        "source water-jug\nchunk never", "soar max-partial-matches 2500\nsoar max-wmes 900"
    )
    assert agent.run(300) == ""
    assert int(re.search(r"(\d+) additions", agent.command("stats"))[1]) > 3 * 900


def test_matches_refuses_to_list_an_explosion(load):
    agent = load(SMALL, ITEMS)
    agent.run(1)
    agent.command(EXPLOSIONS["positive"])
    with pytest.raises(RunError, match="boom takes more than"):
        agent.command("matches boom")


def test_input_past_the_limit_is_refused(load):
    agent = load(SMALL, "sp {say (state <s> ^io.output-link <out>) --> (<out> ^hello.to you)}")
    with pytest.raises(InputError, match=r"the input . takes working memory past 3,000"):
        agent.step({"cell": [{"x": x, "y": 0} for x in range(1500)]})
    assert agent.step({"cell": [{"x": 1, "y": 0}]}) == {"hello": {"to": "you"}}


def test_texts_that_multiply_are_named_and_the_agent_starts_afresh(load):
    agent = load(
        SMALL,
        ITEMS,
        f"sp {{start (state <s> ^superstate nil) --> (<s> ^text {'a' * 900_000})}}",
        "sp {boom (state <s> ^text <t>) --> (<s> ^text (concat <t> a) (concat <t> b))}",
    )
    with pytest.raises(RunError, match="200,000,000 characters of text, and boom has made"):
        agent.run(1)
    agent.command(f"excise boom\nsoar init\n{GREET}")
    agent.run(2)
    assert "^greeted yes" in agent.command("print s1")


def test_text_that_doubles_is_refused(load):
    agent = load(
        "sp {start (state <s> ^superstate nil) --> (<s> ^text ab)}",
        "sp {boom (state <s> ^text <t>) --> (<s> ^text (concat <t> <t>))}",
    )
    with pytest.raises(RunError, match=r"boom skips an action.*longer than") as caught:
        agent.run(1)
    assert len(str(caught.value)) < 500


def history(agent, phases, chance=None):
    """Its firings and phases. With `chance`, the matcher is broken off again and again."""
    heard, ended, stops = [], [], 0
    agent.on("firing", lambda it: heard.append(it.rule))
    agent.on("phase", ended.append)
    while len(ended) < phases and not agent.halted:
        agent.command(
            f"soar max-partial-matches {chance.choice([1, 2, 3, 999]) if chance else 999}"
        )
        try:
            agent.command("run --phase")
        except RunError:
            stops += 1
    agent.command("soar max-partial-matches 999")
    return (heard, agent.decisions, agent.command("print --depth 50 s1")), stops


@pytest.mark.parametrize("kind", ["substates", "structures"])
def test_a_run_that_is_broken_off_goes_on_as_if_it_had_not_been(load, kind):
    all_stops = 0
    for seed in range(12):
        text = "soar max-elaborations 12\n" + listing(*Generator(seed, kind).agent())
        expected, _ = history(load(text), 30)
        found, stops = history(load(text), 30, Random(seed))
        assert found == expected, seed
        all_stops += stops
    assert all_stops > 10


@pytest.mark.parametrize("kind", ["positive", "looked up"])
def test_the_command_line_refuses_an_explosion_with_status_1(cli, tmp_path, kind):
    (tmp_path / "boom.soar").write_text("\n".join([SMALL, ITEMS, EXPLOSIONS[kind]]))
    done = cli("run", "boom.soar")
    assert done.returncode == 1
    assert done.stderr.startswith("error: matching boom takes more than 3,000 partial matches")


@pytest.mark.parametrize("go", ["run", "step"])
def test_ctrl_c_breaks_off_a_wave_of_slow_firings_and_the_next_run_finishes_it(agent, go):
    called = []

    def work(number):
        called.append(number)
        if len(called) == 1:
            signal.raise_signal(signal.SIGINT)
        if len(called) == 2:
            time.sleep(0.3)

    agent.add_action("work", work)
    agent.command(f"{ITEMS}\nsp {{slow (state <s> ^n <n>) --> (work <n>)}}")
    with pytest.raises(KeyboardInterrupt):
        getattr(agent, go)({"run": None, "step": {}}[go])
    assert len(called) <= 2
    agent.run(1)
    assert sorted(called) == list(range(30))


def test_a_ctrl_c_that_has_stopped_a_run_does_not_stop_what_follows(load):
    agent = load(SMALL, ITEMS)
    agent.add_action("press", lambda: signal.raise_signal(signal.SIGINT))
    agent.command("sp {press (state <s> ^n 7) --> (press)}")
    with pytest.raises(KeyboardInterrupt):
        agent.run()
    time.sleep(0.3)
    agent.command(f"sp {{pairs (state <s> ^n <a> <b>) --> (<s> ^sum (+ <a> <b>))}}\n{GREET}")
    agent.run(2)
    assert "^sum 58" in agent.command("print s1")


@pytest.mark.parametrize("go", ["run", "command", "step"])
def test_ctrl_c_breaks_off_a_match_that_would_take_minutes(load, go):
    numbers = " ".join(map(str, range(1300)))
    agent = load(
        f"soar wait-snc on\nsp {{items (state <s> ^superstate nil) --> (<s> ^n {numbers})}}",
        "sp {slow (state <s> ^n <a> <b> {<c> > <a> < <a> > <b>}) --> (halt)}",
    )
    if go == "step" and cycle.__file__.endswith(".py"):
        pytest.skip("uncompiled, a step has no handler to hold Ctrl-C back")
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(agent, go)({"run": None, "command": "run", "step": {}}[go])
    agent.command(f"excise slow\n{GREET}")
    agent.run(2)
    assert "^greeted yes" in agent.command("print s1")
