"""Stepping, in both directions, gives the run that training gives."""

import base64
import filecmp
import io
import random
import threading

import gymnasium
import numpy as np
import pytest
from matplotlib.image import imread

import soarlike
from soarlike.lab.link import make_world
from soarlike.lab.training import train


def shown(view):
    return view["memory"], view["moments"], view["trace"]


def test_a_wave_is_one_round_of_firings(debug, counter):
    ask = debug(counter)
    ticks = [ask("forward", unit="wave")["moments"][-1] for _ in range(8)]
    fired = [
        (it["state"]["did"], [f["rule"] for f in it["news"].get("firings", [])]) for it in ticks
    ]
    assert fired == [
        ("input", []),
        ("propose", ["start"]),
        ("decision", []),
        ("apply", ["apply*start"]),
        ("apply", ["propose*add"]),
        ("apply", []),  # apply*start retracts
        ("output", []),
        ("input", []),
    ]
    assert ask("back", unit="decision")["moments"][-1]["state"]["at"] == 3
    assert ask("forward", unit="phase")["moments"][-1]["state"]["at"] == 6


@pytest.mark.parametrize(
    ("name", "world"), [("taxi-maxq", "taxi"), ("tabular", "gifts"), ("tabular", "FrozenLake-v1")]
)
def test_episodes_learn_what_training_learns(debug, name, world, tmp_path):
    trained = soarlike.Agent(0)
    trained.source(name)
    history = train(trained, world, 6)
    ask = debug(name, lambda: make_world(world))
    view = ask("run", unit="episode", count=6)
    assert [it[2] for it in view["curve"]["points"]] == history.returns
    ask.command(f"save agent {{{tmp_path / 'stepped'}}}")
    trained.command(f"save agent {{{tmp_path / 'trained'}}}")
    assert filecmp.cmp(tmp_path / "stepped", tmp_path / "trained", shallow=False)
    for command in ("goal", "stats", "print --depth 4 s1"):
        assert ask.command(command) == trained.command(command)


def test_an_agent_that_chunks_ends_as_it_does_when_run(debug, agent):
    agent.source("water-jug")
    agent.run(5000)
    ask = debug("water-jug")
    ask("decision", number=40)
    ask("back", unit="wave")
    assert ask("run", unit="decision", count=5000)["moments"][-1]["state"]["stop"].endswith(
        "halted."
    )
    assert ask.state()["decisions"] == agent.decisions
    assert ask.command("print --full --chunks") == agent.command("print --full --chunks") != ""
    assert "has halted" in ask("forward", unit="wave")["error"]


class Corridor(gymnasium.Env):
    """Slippery, and its prize grows with each episode."""

    observation_space = gymnasium.spaces.Discrete(4)
    action_space = gymnasium.spaces.Discrete(2)
    episodes = 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.episodes = 0, self.episodes + 1
        return 0, {}

    def step(self, action):
        self.place = max(0, self.place + (1 if action or self.np_random.random() < 0.3 else -1))
        return self.place, self.prize() * (self.place == 3) - 1, self.place == 3, False, {}

    def prize(self):
        return self.episodes


class Uncopyable(Corridor):
    def __init__(self):
        self.lock = threading.Lock()

    def prize(self):
        return 5


class Fickle(Uncopyable):
    def prize(self):
        return self.episodes


@pytest.mark.parametrize("world", [Corridor, Uncopyable])
def test_any_tick_is_the_same_when_it_is_reached_again(debug, world):
    ask, seen = debug("tabular", world), {}
    ask("decision", number=3)
    questions = f"print --rl; why; why-value {ask.command('print --rl').split()[0]}"
    for _ in range(12):
        ask("run", unit="decision", count=60)
        for _ in range(2):
            view = ask("forward", unit="wave")
            seen[view["last"]] = shown(view), ask.command(questions)
    assert len({it[1] for it in seen.values()}) > 10
    for tick in random.Random(0).sample(sorted(seen), len(seen)):
        view = ask("seek", at=tick, unit="wave")
        assert (shown(view), ask.command(questions)) == seen[tick]
        assert "error" not in view


def test_a_world_that_does_not_repeat_is_reported(debug):
    ask = debug("tabular", Fickle)
    ask("run", unit="episode", count=3)
    ask("seek", at=0, unit="wave")
    view = ask("run", unit="episode", count=3)
    assert "went differently" in view["error"]


def test_an_exception_in_the_world_stops_the_run_with_its_message(debug):
    class Broken(Corridor):
        def prize(self):
            raise KeyError("prize")

    ask = debug("tabular", Broken)
    ask("run", unit="decision", count=50)
    assert ask.state()["stop"] == "error: the world raised KeyError: 'prize'"
    assert ask("back", unit="decision")["moments"][-1]["state"]["stop"] == ""


def test_a_command_that_changes_the_agent_is_a_step_of_its_own(debug, counter):
    ask = debug(counter)
    ask("decision", number=3)
    ask.command("wm add s1 ^colour red")
    ask("decision", number=6)
    ask("decision", number=3)
    assert "colour" not in ask.command("print s1")
    ask("forward", unit="decision")
    assert ask.state()["did"] == "change"
    ask("run", unit="decision", count=3)
    assert "^colour red ^count 4" in ask.command("print s1")


def test_only_a_change_forgets_the_future(debug, counter):
    ask = debug(counter)
    last = ask("decision", number=9)["last"]
    at = ask("decision", number=2)["moments"][-1]["state"]["at"]
    ask.command("help run; rl; echo hello; why")
    assert "error" in ask("command", text="nonsense")
    assert ask("look")["last"] == last
    assert ask("command", text="excise apply*add")["last"] == at + 1


def test_a_command_is_not_given_again_by_a_replay(debug, counter, tmp_path):
    ask, extra = debug(counter), tmp_path / "extra.soar"
    extra.write_text("sp {extra (state <s> ^count 2) --> (<s> ^seen yes)}")
    ask.command(f"source {{{extra}}}")
    extra.unlink()
    ask("decision", number=6)
    ask("seek", at=0, unit="wave")
    ask("run", unit="decision", count=4)
    assert "^seen yes" in ask.command("print s1")


def test_the_run_command_moves_the_world_too(debug):
    ask = debug("tabular", Corridor)
    view = ask("command", text="run 3; print s1")
    state = view["moments"][-1]["state"]
    assert (state["decisions"], state["world"]["steps"], view["rest"]) == (3, 2, "print s1")


def test_after_init_the_agent_sees_the_world_again(debug):
    ask = debug("tabular", Corridor)
    ask("decision", number=2)
    ask.command("init")
    ask("forward", unit="decision")
    assert ask.state()["goals"][0]["operator"] is not None


@pytest.mark.parametrize(
    ("text", "decisions"),
    [("rule notice*five", 6), ("rule *five", 6), ("operator add", 2), ("make count 3", 4)],
)
def test_a_breakpoint_stops_a_run_each_time_that_it_is_passed(debug, counter, text, decisions):
    ask = debug(counter)
    ask("break", text=text)
    for _ in range(2):
        assert ask("run", unit="decision", count=50)["notice"].startswith("Breakpoint")
        assert ask.state()["decisions"] == decisions
        ask("seek", at=0, unit="wave")
    ask("unbreak", text=ask("look")["breakpoints"][0])
    assert "notice" not in ask("run", unit="decision", count=50)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("rule aply*add", "rule apply*add"),
        ("impasse no-chnage", "impasse no-change"),
        ("operator strat", "operator start"),
    ],
)
def test_a_misspelt_breakpoint_gets_a_lead(debug, counter, wrong, right):
    ask = debug(counter)
    assert f"Did you mean {right.split()[1]}?" in ask("break", text=wrong)["notice"]
    assert "notice" not in ask("break", text=right)


def test_breakpoints_on_impasses_and_chunks(debug):
    ask = debug("water-jug")
    assert "Did you mean impasse?" in ask("break", text="impase")["error"]
    ask("break", text="impasse tie")
    assert (
        ask("run", unit="decision", count=99)["moments"][-1]["state"]["goals"][-1]["impasse"]
        == "operator tie"
    )
    ask("unbreak", text="impasse tie")
    ask("break", text="chunk")
    assert ask("run", unit="decision", count=999)["moments"][-1]["news"]["chunks"]


def test_a_reward_is_shown_with_each_goal_that_takes_it(debug, tmp_path):
    path = tmp_path / "paid.soar"
    path.write_text("""
        rl --set learning on
        reward-kinds wage tip
        goal root --top --rewards wage
        sp {propose (state <s> ^goal root) --> (<s> ^operator <o> +) (<o> ^name work)}
        sp {value (state <s> ^operator <o> +) (<o> ^name work) --> (<s> ^operator <o> = 0)}
        sp {pay (state <s> ^operator.name work ^reward-link <l>)
            --> (<l> ^reward <a> <b>) (<a> ^kind wage ^value 3) (<b> ^kind tip ^value 1)}
    """)
    moments = debug(path)("decision", number=2)["moments"]
    rewards = [it for moment in moments for it in moment["news"].get("rewards", [])]
    assert {it["kind"]: it["shares"] for it in rewards} == {"wage": [["S1", "root", 3]], "tip": []}


def test_the_map_shows_the_values_of_the_moment_and_changes_nothing(debug):
    ask, untouched = (debug("tabular", lambda: make_world("gifts")) for _ in range(2))
    maps = []
    for number in (0, 300, 0):
        ask("decision", number=number)
        maps.append(ask("picture")["picture"]["map"])
    assert maps[0] == maps[2]
    assert maps[0]["pieces"][0] == ("robot", (1, 3))
    assert {round(it["lowest"]["value"], 6) for it in maps[0]["cells"]} == {10}
    ask("decision", number=400)
    untouched("decision", number=400)
    assert ask.command("print --rl") == untouched.command("print --rl")
    view, picture = ask("forward", unit="decision"), ask("picture")["picture"]["map"]
    here = next(it for it in picture["cells"] if (it["x"], it["y"]) == picture["pieces"][0][1])
    offered = view["moments"][-1]["state"]["candidates"]["S1"]
    assert here["lowest"]["value"] == max(it["value"] for it in offered)


def test_the_map_is_the_same_going_back_as_it_was_going_forward(debug):
    ask = debug("tabular", lambda: make_world("gifts"))
    other = debug("tabular", lambda: make_world("gifts"))
    for it in ask, other:
        it("decision", number=150)
    forward = []
    for _ in range(10):
        forward.append(other("picture"))
        for it in ask, other:
            it("forward", unit="decision")
    for picture in reversed(forward):
        ask("back", unit="decision")
        assert ask("picture") == picture


def test_the_map_of_a_hierarchy_follows_the_goals_under_way(debug, tmp_path):
    path = tmp_path / "errands.soar"
    path.write_text("""
        world gifts
        source world
        sp {propose (state <s> ^superstate nil)
            --> (<s> ^operator <a> + <b> +)
                (<a> ^name errand ^way east) (<b> ^name errand ^way west)}
        sp {east (state <s> ^operator <o> +) (<o> ^way east) --> (<s> ^operator <o> = 2)}
        sp {west (state <s> ^operator <o> +) (<o> ^way west) --> (<s> ^operator <o> = 1)}
        sp {move (state <s> ^superstate.operator.way <way> ^in.step <step>)
            --> (<s> ^operator <o> +) (<o> ^name <way> ^step <step>)}
    """)
    ask = debug(path)
    ask("run", unit="phase", count=2)
    offered = {it["operator"]: it["id"] for it in ask.state()["candidates"]["S1"]}
    ask.command(f"select {offered['errand way=west']}")
    ask("decision", number=3)
    cells = ask("picture")["picture"]["map"]["cells"]
    assert {(it["top"]["value"], *it["lowest"]["best"]) for it in cells} == {(2, "west")}


def test_a_rendered_picture_is_that_of_the_moment(debug):
    class Painted(Corridor):
        metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012

        def render(self):
            return np.zeros((1, self.place + 1, 3), np.uint8)

    ask = debug("tabular", Painted)
    ask("decision", number=12)
    places = []
    for _ in range(12):
        world = ask("back", unit="decision")["moments"][-1]["state"]["world"]
        places.append(int(dict(world["inputs"])["observation"]))
        picture = imread(io.BytesIO(base64.b64decode(ask("picture")["picture"]["image"])))
        assert picture.shape[1] == places[-1] + 1
    assert len(set(places)) > 1


def test_a_world_with_no_map_shows_its_rendering(debug):
    picture = debug("tabular", lambda: make_world("FrozenLake-v1"))("picture")["picture"]
    assert "image" in picture or picture["text"][1] == "S"


@pytest.mark.parametrize(
    "more", [{"do": "back"}, {"do": "seek", "at": "x", "unit": "wave"}, {"do": 1}]
)
def test_a_malformed_request_is_refused(debug, counter, more):
    assert "does not know" in debug(counter)(**more)["error"]
