"""Each solution does what its exercise asks, and the agent that it starts from does not."""

import importlib
import math
from statistics import fmean

import pytest

import soarlike


@pytest.fixture
def ran(load):
    def ran(name, decisions=1, first="", seed=0):
        agent = load(f"source {name}", first, seed=seed)
        agent.run(decisions)
        return agent

    return ran


@pytest.fixture
def choices(load):
    """The name of each selected operator, or else the impasse."""

    def choices(name, decisions, seed=0):
        agent, made = load(f"source {name}", seed=seed), []
        agent.on("decision", made.append)
        agent.run(decisions)
        return [it.impasse or it.operator.split()[0] for it in made]

    return choices


@pytest.fixture
def corridor(course):
    course["Terminal"]().enter("$", "soarlike new escape --world corridor:Corridor")
    return importlib.import_module("corridor").Corridor()


def found(agent, path):
    return sorted(agent.memory.top.all(path))


def test_only_what_has_run_out_is_urgent(ran):
    assert found(ran("pantry"), "urgent") == []
    assert found(ran("urgent"), "urgent") == ["eggs"]


def test_the_cake_adds_only_what_is_missing(ran):
    assert found(ran("pantry"), "buy") == ["eggs", "milk"]
    assert found(ran("cake"), "buy") == ["eggs", "flour", "milk"]


def test_the_most_follows_the_counts(ran):
    rice = "sp {rice (state <s> ^superstate nil) --> (<s> ^item <r>) (<r> ^name rice ^count 21)}"
    assert found(ran("pantry"), "most") == []
    assert found(ran("most"), "most") == ["tea"]
    assert found(ran("most", first=rice), "most") == ["rice"]


def test_the_bell_is_withdrawn(choices):
    assert choices("stuck", 2) == ["ring", "operator no-change"]
    assert choices("ring", 2) == ["ring", "state no-change"]


def test_the_meter_counts_each_heating_once(ran):
    assert found(ran("kettle", 10), "meter") == []
    assert [found(ran("meter", count), "meter") for count in (2, 3, 10)] == [[0], [3], [12]]


def test_the_water_is_poured_before_the_halt(ran, choices):
    assert choices("pour", 10) == [*choices("kettle", 10), "pour"]
    agent = ran("pour", 10)
    assert agent.halted
    assert found(agent, "cup") == ["full"]


def test_the_longest_job_goes_first(choices):
    assert choices("breakfast", 1) == ["operator tie"]
    assert choices("longest", 3) == ["eggs", "tea", "toast"]


def test_the_slow_job_is_never_begun(choices):
    assert "eggs" in choices("any-order", 3)
    for seed in range(5):
        assert choices("late", 3, seed) == ["tea", "toast", "state no-change"]


def test_opposed_comparisons_conflict(choices):
    assert choices("quarrel", 1) == ["operator conflict"]


def test_the_pot_is_warmed_between_the_steps(choices):
    assert choices("tea", 10)[2:] == ["boil", "brew"]
    assert choices("warm-pot", 10)[2:] == ["boil", "warm-pot", "brew"]


@pytest.mark.parametrize(("name", "meets_heron"), [("frog", True), ("heron", False)])
def test_the_frog_avoids_the_heron(load, name, meets_heron):
    lines = []
    load(f"source {name}", output=lines.append).run(5000)
    stones = [int(word) for word in "".join(lines).split() if word.isdigit()]
    assert stones[-1] == 7
    assert (2 in stones) == meets_heron


@pytest.mark.parametrize(("name", "searches_again"), [("frog", True), ("wise-frog", False)])
def test_the_frog_remembers_its_way(ran, name, searches_again):
    agent, made = ran(name, 1000), []
    agent.command("soar init")
    agent.on("decision", made.append)
    agent.run(1000)
    assert agent.halted
    assert any(it.impasse for it in made) == searches_again


def test_chunking_no_longer_changes_the_bills(ran):
    def totals(name, first=""):
        orders = ran(name, 12, first).memory.top.all("order")
        return {order["table"]: order["total"] for order in orders}

    right = {1: 2 * 3, 2: 5 * 4, 3: 1 * 5, 4: 4 * 2}
    assert totals("offer")[2] == 24
    assert totals("offer", "chunk never") == totals("fair-offer") == right


def test_the_optimist_finds_the_far_cafe(ran, values, choices):
    assert "far" not in choices("cafe", 100)
    assert choices("optimist", 100)[-2:] == ["far", "home"]
    assert values(ran("optimist", 100))["value*far"] == pytest.approx(5)


def test_the_temperature_gives_the_share_that_is_asked(ran):
    def share(name):
        return {it.name: it.probability for it in ran(name, 201).candidates()}["far"]

    assert share("cafe") == 0
    assert share("warm") == pytest.approx(1 / (1 + math.exp(-2)), abs=0.001)


def test_sarsa_goes_the_long_way_and_falls_less(load):
    def outcome(name):
        agent = load(f"source {name}")
        returns = soarlike.train(agent, "CliffWalking-v1", 150).returns
        falls = sum(it <= -100 for it in returns[50:])
        return soarlike.evaluate(agent, "CliffWalking-v1", 1).steps[0], falls

    (short, often), (long, seldom) = outcome("walker"), outcome("careful")
    assert short == 13 < long <= 20
    assert seldom < often / 2


def test_without_cooling_the_goals_stay_hot(load):
    def temperatures(name):
        agent = load(f"source {name}")
        soarlike.train(agent, "taxi-infinite", 5)
        return agent.temperatures

    assert temperatures("cab")["drive"] < 2
    assert temperatures("feverish") == {"root": 2, "drive": 2}


def test_the_toll_reaches_the_driver_alone(load):
    settings = """
        rl --set learning on; rl --set discount-rate 1
        sp {drive-first (state <s> ^operator <o> +) (<o> ^name drive) --> (<s> ^operator <o> >)}
    """

    def rewards(name):
        agent, made = load(f"source {name}", settings), []
        agent.on("update", made.append)
        # The taxi is told that it has moved to the toll, and from there to the red stop.
        for step, (x, y, cell) in enumerate([(0, 2, "none"), (1, 2, "none"), (0, 4, "red")]):
            taxi = {"x": x, "y": y, "cell": cell, "passenger": "red", "destination": "blue"}
            agent.step({"step": step, "legal": ["east"], **taxi})
        return [(it.goal, it.reward) for it in made]

    assert rewards("cab") == [("drive", -1), ("drive", -1), ("root", -2)]
    assert rewards("toll") == [("drive", -6), ("drive", -1), ("root", -2)]


def test_coaching_rules_out_wasted_actions(load, corridor):
    def outcome(name):
        agent, taken = load(f"source {name}"), set()

        def note(decision):
            taken.add((corridor.cell, corridor.key, decision.operator))

        with agent.on("decision", note):
            steps = sum(soarlike.train(agent, corridor, 20).steps)
        ruled_out = [
            (name == "use" and 0 < cell < 5) or (name == "left" and key)
            for cell, key, name in taken
        ]
        return steps, any(ruled_out)

    (slow, wasted), (quick, still_wasted) = outcome("escape"), outcome("coached")
    assert (wasted, still_wasted) == (True, False)
    assert quick < slow


@pytest.mark.parametrize(("name", "steps"), [("escape", 9), ("forgetful", 30)])
def test_only_an_agent_that_sees_the_key_gets_out(load, corridor, name, steps):
    agent = load(f"source {name}")
    soarlike.train(agent, corridor, 50, max_steps=30)
    assert soarlike.evaluate(agent, corridor, 1, max_steps=30).steps == [steps]


def test_one_action_in_five_slips_on_wax(corridor):
    def slips(world):
        moved = []
        for seed in range(500):
            world.reset(seed=seed)
            moved.append(world.step(1)[0]["cell"])
        return fmean(cell == 2 for cell in moved)

    assert slips(corridor) == 0
    assert slips(importlib.import_module("waxed").Waxed()) == pytest.approx(0.2, abs=0.05)


def test_the_higher_fee_puts_an_end_to_tasting(choices):
    assert choices("shopper", 10)[1:] == ["taste-yellow", "stop", "yellow"]
    assert choices("hasty", 10)[1:] == ["stop", "green"]


def test_the_budget_leaves_out_the_striped_melon(choices):
    assert choices("free", 10)[1:-2] == ["taste-yellow", "taste-green", "taste-striped"]
    assert choices("rationed", 10)[1:-2] == ["taste-yellow", "taste-green"]


@pytest.mark.parametrize(("name", "decisions"), [("free", 6), ("regular", 1)])
def test_only_exact_estimates_spare_the_second_visit_its_thought(ran, name, decisions):
    agent = ran(name, 10, "chunk always")
    agent.command("soar init")
    agent.run(10)
    assert (agent.halted, agent.decisions) == (True, decisions)
