"""Times steps with a large input of which three values change at each.

A world may say what has changed, or give the whole observation anew. Then Soar's driver must find
the changes itself, which it does a row at a time.
"""

import sys
from pathlib import Path
from random import Random

from peers import Row, Soar, in_turns, loaded, seconds_for

RULES = [f'source "{(Path(__file__).resolve().parent / "workloads/inputs.soar").as_posix()}"']
STEPS = 500


def observations(size, is_whole):
    """The first observation, and for each step the sensors that it shows."""
    random = Random(0)
    sensors = {f"s{at}": {"level": 0, "limit": 90, "zone": at % 7} for at in range(size)}
    first, later = sensors, []
    for _ in range(STEPS):
        changes = {f"s{random.randrange(size)}": {"level": random.randrange(100)} for _ in range(3)}
        if is_whole:
            changes = sensors = sensors | {it: sensors[it] | new for it, new in changes.items()}
        later.append(changes)
    return first, later


def on_soarlike(engine, first, is_whole):
    step = engine.agent.step
    step({"step": 0, "sensors": first})

    def play(later):
        for clock, sensors in enumerate(later, 1):
            answer = step({"step": clock, "sensors": sensors}, partial=not is_whole)
            assert answer["report"]["step"] == clock

    return play


def on_soar(engine, first, is_whole):
    agent, setters = engine.agent, {}
    tick = agent.GetInputLink().CreateIntWME("step", 0).Update
    group = agent.GetInputLink().CreateIdWME("sensors")
    for name, row in first.items():
        sensor = group.CreateIdWME(name)
        setters[name] = {key: sensor.CreateIntWME(key, it).Update for key, it in row.items()}
    agent.Commit()
    agent.RunSelfTilOutput()

    def play(later):
        shown = first
        for clock, sensors in enumerate(later, 1):
            tick(clock)
            for name, row in sensors.items():
                if not is_whole or row != shown[name]:
                    setters[name]["level"](row["level"])
            shown = sensors
            agent.Commit()
            agent.RunSelfTilOutput()
            report = agent.GetOutputLink().GetChild(0).ConvertToIdentifier()
            assert report.GetParameterValue("step") == str(clock)

    return play


def rows(runs):
    def microseconds(peer, is_whole, first, later):
        engine = loaded(peer, RULES)
        play = (on_soar if peer is Soar else on_soarlike)(engine, first, is_whole)
        seconds = seconds_for(play, later)
        hot.add(engine.command("print --internal <s>").count("^hot"))
        engine.close()
        return 1e6 * seconds / STEPS

    for is_whole in (False, True):
        for size in (300, 3000):
            hot = set()
            figures = in_turns(runs, microseconds, is_whole, *observations(size, is_whole))
            if len(hot) > 1:
                sys.exit(f"the two sides find different numbers of hot sensors: {hot}")
            given = "whole" if is_whole else "as changes"
            yield Row(f"{size:,} input objects, {given}", *figures, "µs")
