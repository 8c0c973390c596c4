import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from soarlike.worlds.taxi import Start, TaxiEnv

START = Start(1, 2, "red", "blue", 7)


def frame(mode, start, *actions, finite_fuel=True):
    env = TaxiEnv(finite_fuel=finite_fuel, render_mode=mode)
    env.reset(options={"start": start})
    for action in actions:
        env.step(env.action_labels.index(action))
    return env.render()


def test_the_text_shows_the_whole_world():
    assert frame("ansi", START).splitlines() == [
        "  +-----------------------------+",
        "4 | pR  :     |     :     :  G  |",
        "3 |     :     |     :     :     |",
        "2 |     :[   ]:     :     :     |",
        "1 |     |     :  F  |     :     |",
        "0 |  Y  |     :     |  B* :     |",
        "  +-----------------------------+",
        "     0     1     2     3     4",
        "[ ] taxi, fuel 7/14",
        " p  passenger at red",
        " *  destination blue",
        "step 0, running",
    ]


def test_the_text_follows_the_passenger_into_the_taxi_and_out():
    start = Start(0, 4, "red", "red")
    riding = frame("ansi", start, "pickup", "south", finite_fuel=False)
    assert all(part in riding for part in ("3 |[p  ]", "passenger aboard", "fuel infinite"))
    arrived = frame("ansi", start, "pickup", "putdown")
    assert all(part in arrived for part in ("[pR*]", "passenger at red", "step 2, delivered"))


@pytest.mark.parametrize(
    "change",
    [{"x": 2}, {"y": 3}, {"fuel": 6}, {"passenger": "taxi"}, {"destination": "green"}],
)
def test_the_picture_shows_every_part_of_the_state(change):
    before, after = frame("rgb_array", START), frame("rgb_array", START._replace(**change))
    assert (after.shape, after.dtype) == ((672, 576, 3), np.uint8)
    assert not np.array_equal(before, after)


def test_the_picture_has_north_at_the_top_and_east_on_the_right():
    def taxi_position(x, y):
        picture = frame("rgb_array", START._replace(x=x, y=y))
        return np.argwhere((picture == (255, 180, 0)).all(axis=2)).mean(axis=0)

    down, right = taxi_position(3, 3) - taxi_position(1, 2)
    assert (down, right) == pytest.approx((-96, 192), abs=2)


def test_rendering_needs_a_known_mode_and_an_episode():
    assert frame(None, START) is None
    with pytest.raises(ValueError, match=r"ansi.*rgb_array"):
        TaxiEnv(render_mode="human")
    with pytest.raises(ResetNeeded):
        TaxiEnv(render_mode="ansi").render()
