"""Threads: how they spawn, end and hand over effectors, and choose together."""

import pytest

from soarlike import InputError, RunError

TWO = {"step": 0, "effectors": {"left": {"x": 1}, "right": {"x": 2}}}
IO = "(state <s> ^superstate nil ^in <in> ^out <out>)"
ECHO = """sp {echo (state <s> ^in <in>) (<in> ^step <step> ^x <x> ^parent)
--> (<s> ^operator <o> +) (<o> ^name (concat at- <x>) ^step <step>)}"""


def names(actions):
    return {effector: it["name"] for effector, it in actions.items()}


def holdings(agent):
    return {it.name: it.effectors for it in agent.threads}


def doors(agent):
    return {it.name: it.goals[0].operator.split()[0] for it in agent.threads if it.parent}


def test_each_thread_sees_and_moves_its_own_effector(load):
    agent = load("source team; source world", ECHO)
    assert names(agent.step(TWO)) == {"left": "at-1", "right": "at-2"}
    assert holdings(agent) == {"root": (), "left": ("left",), "right": ("right",)}
    later = {"step": 1, "effectors": {"right": {"x": 3}, "new": {"x": 4}}}
    assert names(agent.step(later)) == {"right": "at-3", "new": "at-4"}
    assert list(holdings(agent)) == ["root", "right", "new"]
    agent.end_episode(later)
    assert holdings(agent) == {"root": ()}
    assert names(agent.step(TWO)) == {"left": "at-1", "right": "at-2"}


def test_a_thread_hands_its_effector_over_and_ends(load):
    agent = load(
        "source team; source world",
        f"""sp {{give {IO} (<in> ^thread left ^effector <e>)
        --> (<out> ^give <c>) (<c> ^effector <e> ^to right)}}""",
        f"sp {{end {IO} (<in> ^thread left -^effector) --> (<out> ^end now)}}",
        f"""sp {{act {IO} (<in> ^thread right ^step ^seen.<e>.x <x>)
        --> (<out> ^action <a>) (<a> ^effector <e> ^name <x>)}}""",
    )
    assert names(agent.step(TWO)) == {"left": 1, "right": 2}
    assert holdings(agent) == {"root": (), "right": ("right", "left")}


def test_a_thread_that_returns_leaves_its_effector_to_its_parent(load):
    agent = load(
        "team on; source world; goal errand; rl --set learning on",
        f"""sp {{spawn {IO} (<in> ^thread root ^step 0 ^effector <e>)
        --> (<out> ^spawn <c>) (<c> ^effector <e> ^until 1)}}""",
        "sp {begin (state <s> ^superstate nil ^in.parent) --> (<s> ^goal errand)}",
        "sp {return (state <s> ^in.step <n> ^in.arguments.until <n>) --> (<s> ^outcome success)}",
        """sp {act (state <s> ^in <in>) (<in> ^step <step> ^thread <me> ^effector)
        --> (<s> ^operator <o> +) (<o> ^name <me> ^step <step>)}""",
    )
    actions = [agent.step({"step": it, "effectors": {"arm": {}}})["arm"]["name"] for it in range(3)]
    assert actions == ["thread-1", "root", "root"]
    assert "1 of 1 runs succeeded" in agent.command("goal")


def test_rules_come_and_go_in_every_thread(load):
    lines = []
    agent = load("source team; source world", ECHO, output=lines.append)
    agent.step(TWO)
    agent.command("sp {say (state <s> ^in <in>) (<in> ^x <x> ^step) --> (write <x>)}")
    agent.step(TWO | {"step": 1})
    agent.command("excise say")
    agent.step(TWO | {"step": 2})
    assert "".join(lines).split() == ["12"]


def test_what_one_thread_chunks_serves_the_others(load):
    agent = load(
        "source team; source world; chunk always",
        """sp {think (state <s> ^superstate nil ^in.parent -^answer)
        --> (<s> ^operator <o> +) (<o> ^name think)}""",
        """sp {answer (state <s> ^superstate <top>) (<top> ^operator.name think ^in.x <x>)
        --> (<top> ^answer <x>)}""",
        """sp {act (state <s> ^answer <x> ^in.step <step>)
        --> (<s> ^operator <o> +) (<o> ^name <x> ^step <step>)}""",
    )
    decisions = []
    agent.on("decision", decisions.append)
    assert names(agent.step(TWO)) == {"left": 1, "right": 2}
    assert [it.thread for it in decisions if it.impasse] == ["left"]


@pytest.mark.parametrize(
    ("commands", "chosen"),
    [
        ("", {"ann": "front", "bob": "back"}),
        ("team --set max-table 1", {"ann": "front", "bob": "back"}),
        ("team --set coordination off", {"ann": "front", "bob": "front"}),
        (
            """sp {first (state <s> ^io.input-link.thread bob ^operator <o> +)
            --> (<o> ^priority 1)}
            excise apply*leave""",
            {"ann": "back", "bob": "front"},
        ),
        (
            """sp {never (state <s> ^io.input-link.thread ann ^operator <o> +)
            (<o> ^name front ^clash) --> (<s> ^operator <o> -)}""",
            {"ann": "back", "bob": "front"},
        ),
    ],
)
def test_two_threads_choose_their_doors(load, commands, chosen):
    agent, decided = load("source two-doors", commands), {}
    agent.on("decision", lambda it: it.operator and decided.setdefault(it.thread, it.operator))
    agent.run(4)
    assert {name: it.split()[0] for name, it in decided.items()} == chosen
    is_inexact = "of which 1 took best responses" in agent.command("thread")
    assert is_inexact == ("max-table" in commands)


def test_why_shows_both_sides_of_a_pair_factor(load):
    agent = load("source two-doors")
    agent.run(2)
    assert [it.neighbours for it in agent.threads] == [(), ("bob",), ("ann",)]
    agent.command("thread ann")
    words = " ".join(agent.why().split())
    assert "The thread ann chose jointly with bob, by variable elimination." in words
    assert "(back) own 0 pair factors -8 sum -8" in words
    assert "which it selected = -4 squeeze in ann = -4 squeeze in bob" in words


def test_boltzmann_selection_explores_and_still_avoids_a_clash(load):
    hot = "decide indifferent-selection --boltzmann --temperature 0.7"
    agents = [load("source two-doors", hot, seed=seed) for seed in range(25)]
    for agent in agents:
        agent.run(2)
    assert {tuple(doors(it).values()) for it in agents} == {("front", "back"), ("back", "front")}


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ("(<out> ^spwan <c>)", "the thread root gives the command .spwan"),
        ("(<out> ^spawn <c>) (<c> ^effector up)", "does not hold the effector up"),
        ("(<out> ^spawn <c>)", "more than max-threads"),
        ("(<out> ^give <c>) (<c> ^to nobody)", "which is no thread"),
        ("(<out> ^give <c>) (<c> ^to root)", "gives nothing"),
        ("(<out> ^spawn <c>) (<c> ^name ann bob)", "is not one constant"),
        ("(<out> ^action <c>) (<c> ^name go)", "has 2 effectors"),
        ("(<out> ^end now)", "root cannot end"),
        ("(<s> ^idle yes)", "the thread root gives left no action"),
    ],
)
def test_a_mistake_is_explained(load, actions, message):
    agent = load("team on; team --set max-threads 5; source world", f"sp {{a {IO} --> {actions}}}")
    with pytest.raises(RunError, match=message):
        agent.step(TWO)


def test_bad_input_is_refused_and_the_team_goes_on(load):
    agent = load("source team; source world", ECHO)
    with pytest.raises(InputError, match="needs a name and a dictionary"):
        agent.step({"effectors": {"left": 1}})
    with pytest.raises(InputError, match="left cannot have ended as True"):
        agent.step(TWO | {"ended": {"left": True}})
    assert len(agent.step(TWO)) == 2
