"""What slows soarlike itself: rules and memory that play no part, watching, and not compiling."""

import os
import statistics
import subprocess
import sys
from pathlib import Path

import taxi
from peers import Soarlike, loaded, seconds_for

HERE = Path(__file__).resolve().parent
LEARNER = [
    f'source "{(HERE / "workloads/templates.soar").as_posix()}"',
    "sp {size (state <s> ^superstate nil) --> (<s> ^size 30)}",
]
DECISIONS = 2000


def idle_rules(count):
    """Some want another operator, some another attribute, and some are RL rules for other cells."""
    forms = (
        "sp {{idle*{0} (state <s> ^operator.name other-{0} ^cell <n>) --> (<s> ^did <n>)}}",
        "sp {{idle*{0} (state <s> ^clock ^thing-{1} {0}) --> (<s> ^saw yes)}}",
        "sp {{idle*{0} (state <s> ^cell -{0}1 ^operator <o> +) --> (<s> ^operator <o> = 0)}}",
    )
    text = "\n".join(forms[it % 3].format(it, it % 1000) for it in range(count))

    def add(agent):
        agent.command(text)
        assert len(agent.rules) > count

    return add


def idle_memory(count):
    """Objects with a number each, which all hang from the state."""

    def add(agent):
        agent.command(f"""
            sp {{store (state <s> ^superstate nil) --> (<s> ^store.at 1)}}
            sp {{grow (state <s> ^store <it>) (<it> ^at {{<n> <= {count // 4}}})
            --> (<s> ^store <a> <b>) (<a> ^at (* <n> 2)) (<b> ^at (+ 1 (* <n> 2)))}}
            run 1""")
        assert len(agent.memory.elements) > count

    return add


def commands(text):
    return lambda agent: agent.command(text)


def listening(*events, then_cancel=False):
    def listen(agent):
        for subscription in [agent.on(event, lambda _: None) for event in events]:
            if then_cancel:
                subscription.remove()

    return listen


def on_and_off(agent):
    listening("phase", "firing", "decision", "update", then_cancel=True)(agent)
    agent.command("trace 5; why on; run 5; why off; trace 0")


BURDENS = {
    "100 rules that do not match": idle_rules(100),
    "100,000 rules that do not match": idle_rules(100_000),
    "100,000 elements that do not change": idle_memory(100_000),
    "tracing, `why` and events, turned on and off again": on_and_off,
    "`trace 1`": commands("trace 1"),
    "`trace 5`": commands("trace 5"),
    "`why on`": commands("why on"),
    "a callback at each decision": listening("decision"),
    "a callback at each firing": listening("firing"),
}


def learner(prepare=None):
    engine = loaded(lambda: Soarlike(output=len), LEARNER)  # with no output, nothing is traced
    if prepare:
        prepare(engine.agent)
    engine.run(DECISIONS // 5)
    return engine


def factors(runs):
    """For each burden, the time of a decision with it over the time without."""
    for name, prepare in BURDENS.items():
        plain, burdened = learner(), learner(prepare)
        ratios = [
            seconds_for(burdened.run, DECISIONS) / seconds_for(plain.run, DECISIONS)
            for _ in range(3 * runs)
        ]
        yield name, statistics.median(ratios)
    # The checkout's own folder holds the source, which is the uncompiled build.
    source = os.environ | {"PYTHONPATH": str(HERE.parent)}
    version = [sys.executable, "-P", "-m", "soarlike", "--version"]
    assert "(uncompiled)" in subprocess.check_output(version, env=source, text=True)
    task = "soarlike", HERE / "agents/flat.soar", 0, 500
    slow, fast = taxi.measure(*task, env=source), taxi.measure(*task)
    yield "the uncompiled build, on the flat taxi", slow["microseconds"] / fast["microseconds"]
