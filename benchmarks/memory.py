"""Shows that memory stays flat over long runs, and over many agents that are made and dropped."""

import sys

import psutil

import soarlike

DECISIONS = int(sys.argv[1]) if len(sys.argv) > 1 else 5_000_000
AGENTS = DECISIONS // 5000
MARKS = 5

# It learns, counts and returns results, all in one substate that never ends.
LASTING = """
rl --set learning on
sp {propose*work (state <s> ^superstate nil) --> (<s> ^operator.name work)}
sp {propose*begin (state <s> ^superstate.operator.name work -^count) --> (<s> ^operator.name begin)}
sp {apply*begin (state <s> ^operator.name begin) --> (<s> ^count 0)}
sp {propose*add (state <s> ^count <n>) --> (<s> ^operator <a> <b>) (<a> ^by 1) (<b> ^by 2)}
gp {value (state <s> ^operator <o> +) (<o> ^by [1 2]) --> (<s> ^operator <o> = 0)}
sp {reward :i-support (state <s> ^operator.by 1 ^reward-link <r>) --> (<r> ^reward.value 1)}
sp {apply*add (state <s> ^operator.by <by> ^count <n>) --> (<s> ^count <n> - (+ <n> <by>))}
sp {result (state <s> ^count 1000000 ^superstate <above>) --> (<above> ^passed yes)}
"""


def taxi():
    agent = soarlike.Agent(0)
    agent.source("taxi-maxq")
    for mark in range(1, MARKS + 1):
        while agent.decisions < DECISIONS * mark // MARKS:
            soarlike.train(agent, "taxi", 100)
        yield


def lasting():
    agent = soarlike.Agent(0)
    agent.command(LASTING)
    for _ in range(MARKS):
        assert agent.run(DECISIONS // MARKS) == ""
        yield


def agents():
    for _ in range(MARKS):
        for seed in range(AGENTS // MARKS):
            agent = soarlike.Agent(seed)
            agent.command(LASTING)
            agent.run(200)
        yield


WORK = {
    f"`taxi-maxq`, learning for {DECISIONS:,} decisions": taxi,
    f"{DECISIONS:,} decisions of learning in one substate": lasting,
    f"{AGENTS:,} such agents made, run for 200 decisions and dropped": agents,
}

if __name__ == "__main__":
    marks = [f"{100 * mark // MARKS}%" for mark in range(1, MARKS + 1)]
    print(f"| Megabytes of the process, at | {' | '.join(marks)} |\n{'| --- ' * (MARKS + 1)}|")
    for name, work in WORK.items():
        sizes = [f"{psutil.Process().memory_info().rss / 2**20:.1f}" for _ in work()]
        print(f"| {name} | {' | '.join(sizes)} |", flush=True)
