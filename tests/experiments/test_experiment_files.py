"""Reading an experiment's file, and finding its mistakes before anything runs."""

from pathlib import Path

import pytest

from soarlike import SoarlikeError
from soarlike.lab.studies.design import combinations
from soarlike.lab.studies.reader import bundled_experiments, read_experiment


def test_an_arm_merges_settings_and_grids_and_appends_commands(write):
    top = 'commands = ["x"]\nsettings = { a = 1, root.b = 2 }\ngrid = { g = [1, 2], h = [0] }'
    arm = '[arms.a]\nepisodes = 7\ncommands = ["y"]\nsettings = { a = 3 }\ngrid = { h = [5] }'
    own, plain = read_experiment(write(arm + "\n[arms.b]", top)).arms
    assert (own.episodes, plain.episodes) == (7, 20)
    assert own.commands == ("x", "y")
    assert list(own.settings.items()) == [("root.b", 2), ("a", 3)]
    assert own.variants == ({"g": 1, "h": 5}, {"g": 2, "h": 5})


def test_points_are_variants_besides_the_grid(write):
    top = "points = [{ a = 1 }, { a = 9 }]\ngrid = { a = [1, 2] }"
    arms = read_experiment(write("[arms.a]\n[arms.b]\npoints = []\nsample = 0", top)).arms
    assert [arm.variants for arm in arms] == [({"a": 1}, {"a": 2}, {"a": 9}), ({},)]


def test_a_sample_of_a_huge_grid_is_fixed_and_grows_at_its_end():
    grid = {f"setting-{number}": list(range(10)) for number in range(30)}
    few, many = combinations(grid, 5), combinations(dict(reversed(grid.items())), 50)
    assert many[:5] == few
    assert len({tuple(it.values()) for it in many}) == 50


def test_quick_shrinks_everything_unless_told_how(write):
    top = "runs = 30\nepisodes = 5000\ngrid = { a = [1, 2, 3, 4] }"
    design = read_experiment(write(top=top), quick=True)
    assert (len(design.seeds), design.arms[0].episodes, len(design.arms[0].variants)) == (2, 100, 2)
    assert not design.evaluation.every_start
    told = "[arms.a]\n[quick]\nruns = 3\nepisodes = 9\nsample = 1\n[quick.evaluate]\nepisodes = 0"
    design = read_experiment(write(told, top), quick=True)
    assert (len(design.seeds), design.arms[0].episodes, len(design.arms[0].variants)) == (3, 9, 1)
    assert design.evaluation.episodes == 0


def test_a_byte_order_mark_is_tolerated(write):
    path = write(top="first-seed = 7")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
    assert list(read_experiment(path).seeds) == [7, 8]


@pytest.mark.parametrize("name", bundled_experiments())
def test_a_bundled_experiment_reads(name):
    assert read_experiment(name).arms
    assert read_experiment(name, quick=True).arms


@pytest.mark.parametrize(
    ("top", "rest", "line", "words"),
    [
        ("first_seed = 1", "[arms.a]", "first_seed", "Did you mean first-seed?"),
        ("", "[arms.a]\n# lable = 1\n[arms.b]\nlable = 'x'", "lable = 'x'", "Did you mean label?"),
        ("", "[arms.a]\n[quick]\nrun = 1", "run = 1", "Did you mean runs?"),
        ("", "[arms.a]\n[evaluate]\nmaps = 1", "maps", "takes true or false"),
        ("", "[arms.a]\nepisodes = true", "episodes = true", "takes a whole number"),
        ("runs = 0", "[arms.a]", "runs", "at least 1"),
        ("", "[arms]\na = 1", "a = 1", "takes a table"),
        ("", "[arms.a]\nlabel = oops", "label", "not TOML"),
        ("baseline = 'flta'", "[arms.flat]", "baseline", "Did you mean flat?"),
        ("", "[arms.a]\ngrid = { gate = [] }", "grid", "no values"),
        ("", "[arms.a]\nsettings = { gate = [true] }", "settings", "belong in a grid"),
        ("", "[arms.a]\nsettings = { temperature = nan }", "settings", "finite"),
        ("", "[arms.a]\n[arms.b.settings]\nlerning-rate = 1", "lerning", "mean learning-rate?"),
        ("", "[arms.a]\ngrid = { learning-rate = [1, 7] }", "grid", "in the arm a"),
        ("", "[arms.a]\nagent = 'taxi-mxq'", "agent = 'taxi", "Did you mean taxi-maxq?"),
        ("", "[arms.a]\nworld = 'taxy'", "world = 'taxy'", "Did you mean taxi?"),
        ("", "[arms.a]\nworld = 'this:Lake-v0'", "world = 'this", "colon"),
        ("title =\xa0'Pasted'", "[arms.a]", "title", "no-break space"),
        ("title = \u201cPasted\u201d", "[arms.a]", "title", "left double quotation mark"),
        ("score.per = 'epsiode'", "[arms.a]", "score", '"step" or "episode"'),
        ("", "[arms.a]\nworld = 'Pendulum-v1'", "world = 'Pend", "must be Discrete"),
        ("world = 'FrozenLake-v1'", "[arms.a]\n[evaluate]\ncheck-every = 5", "check", "optimum"),
    ],
)
def test_a_mistake_is_shown_at_its_line_before_anything_runs(run, top, rest, line, words):
    with pytest.raises(SoarlikeError) as caught:
        run(rest, top)
    place = caught.value.place
    assert words in str(caught.value)
    assert place.source.name.endswith("walk.toml")
    assert place.source.text.split("\n")[place.line - 1].startswith(line)
    assert not Path("runs").exists()


def test_a_wrong_command_names_its_arm(run):
    with pytest.raises(SoarlikeError, match=r"(?s)in the arm b.*learning-rate.*walk\.toml:8"):
        run("[arms.a]\n[arms.b]\ncommands = ['rl --set lerning-rate 1']")


def test_an_unknown_experiment_suggests_a_file(write):
    write()
    with pytest.raises(SoarlikeError, match=r"Did you mean walk\.toml"):
        read_experiment("study/wlak.toml")
