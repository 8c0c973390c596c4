"""A history shows itself."""

import pytest
from matplotlib.figure import Figure

from soarlike import History

RISING = History([float(it) for it in range(20)], [2] * 20)


def test_it_sums_itself_up():
    assert repr(RISING) == "<History of 20 episodes: mean return 9.5, and 18.5 in the last 2>"


def test_its_rows_hold_each_goals_temperature():
    row = {"episode": 1, "return": 3, "steps": 2, "root.temperature": 0.5}
    assert History([3], [2], {"root": [0.5]}).rows() == [row]


def test_it_adds_its_moving_average_to_given_axes():
    axes = Figure().subplots()
    assert RISING.plot(ax=axes, label="ours") is axes.figure
    (line,) = axes.lines
    assert line.get_label() == "ours"
    assert line.get_xydata().tolist() == [[it, it - 1.5] for it in range(2, 21)]


@pytest.mark.parametrize("history", [RISING, History([1] * 30, [1] * 30), History([1], [1])])
def test_it_and_its_plot_are_pictures_in_a_notebook(history, tmp_path):
    figure = history.plot(tmp_path / "curve.png")
    for picture in history._repr_png_(), figure._repr_png_(), (tmp_path / "curve.png").read_bytes():
        assert picture.startswith(b"\x89PNG")


def test_an_empty_one_is_only_text():
    assert (repr(History()), History()._repr_png_()) == ("<History of no episodes>", None)
