"""What benchmarks/features.py times, and the files that it makes for that."""

from __future__ import annotations

import copy
import json
import math
import pickle
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NamedTuple

import rulefiles

import soarlike

# Every crate has a proposal and an RL rule, and the heights are one long chain of support.
DEPOT = """
rl --set learning on
soar max-elaborations 100000
gp {{crate (state <s> ^superstate nil) -->
   (<s> ^crate <k>) (<k> ^number [{numbers}] ^lid.shut yes)}}
gp {{value (state <s> ^operator <o> +) (<o> ^number [{numbers}]) --> (<s> ^operator <o> = 0)}}
sp {{floor (state <s> ^superstate nil) --> (<s> ^height 0)}}
sp {{stack (state <s> ^height {{<n> < {count}}}) --> (<s> ^height (+ <n> 1))}}
sp {{propose (state <s> ^crate <c>) (<c> ^number <n> -^open) -->
   (<s> ^operator <o> +) (<o> ^name open ^crate <c> ^number <n>)}}
sp {{apply (state <s> ^operator.crate <c>) --> (<c> ^open yes)}}
sp {{reward (state <s> ^reward-link <r>) --> (<r> ^reward.value 1)}}
sp {{never (state <s> ^crate <c>) (<c> ^number <n> ^lid.shut no) --> (write <n>)}}
"""
CLOCK = """
sp {start (state <s> ^superstate nil -^time) --> (<s> ^operator <o>) (<o> ^next 0)}
sp {tick (state <s> ^time <t>) --> (<s> ^operator <o>) (<o> ^next (+ <t> 1))}
sp {set (state <s> ^operator.next <n>) --> (<s> ^time <n>)}
sp {unset (state <s> ^operator.next <n> ^time {<t> <> <n>}) --> (<s> ^time <t> -)}
"""
# A substate sets the time, by a rule of its own for each, so that each gives a chunk.
LEARNING_CLOCK = """
chunk always
chunk naming-style numbered
explain all on
sp {{tick (state <s> ^superstate nil ^time <t> -^time > <t>) -->
   (<s> ^operator <o>) (<o> ^now <t>)}}
sp {{start (state <s> ^superstate nil) --> (<s> ^time 0)}}
sp {{forget (state <s> ^operator.now <t> ^time {{<old> < <t>}}) --> (<s> ^time <old> -)}}
gp {{set (state <s> ^superstate <up>) (<up> ^operator.now {{<t> [{numbers}]}}) -->
   (<up> ^time (+ <t> 1))}}
"""
ANSWER = """
sp {propose (state <s> ^io.input-link.step <t>) --> (<s> ^operator <o>) (<o> ^step <t>)}
sp {apply (state <s> ^operator.step <t> ^io.output-link <out>) --> (<out> ^answer.step <t>)}
sp {tidy (state <s> ^operator.step <t> ^io.output-link <out>) (<out> ^answer <a>) (<a> ^step < <t>)
   --> (<out> ^answer <a> -)}
"""
STUDY = """
world = "FrozenLake-v1"
agent = "tabular"
runs = {runs}
episodes = 20
evaluate.episodes = 1
[arms.bold]
settings.epsilon = 0.5
[arms.shy]
settings.epsilon = 0.1
"""
STARTS = [
    "--help",
    "run hello.soar",
    "shell hello.soar",
    "export hello.soar",
    "check hello.soar",
    "fmt --check hello.soar",
    "lsp < opening.lsp",
    "evaluate tabular --world FrozenLake-v1 --episodes 1",
    "train tabular --world FrozenLake-v1 --episodes 1",
    "plan blocks tower.pddl",
    "translate blocks tower.pddl",
]


class Feature(NamedTuple):
    """`given` prepares the agent. With no `python`, the shell's lines go to `Agent.command`."""

    name: str
    given: str = ""
    python: Callable[[soarlike.Agent], object] | None = None
    shell: Sequence[str] | None = None
    line: str | None = None


def numbers(count):
    return " ".join(map(str, range(count)))


def tower(count):
    """Blocks on the table, to be made into pairs."""
    blocks = [f"b{it}" for it in range(count)]
    start = " ".join(f"(ontable {it}) (clear {it})" for it in blocks)
    goal = " ".join(f"(on {a} {b})" for a, b in zip(blocks[::2], blocks[1::2], strict=False))
    return f"""(define (problem pairs) (:domain blocks) (:objects {" ".join(blocks)} - block)
        (:init (handempty) {start}) (:goal (and {goal})))"""


def editing(text, edits):
    """What an editor sends: it opens a file, and asks for a hover and a completion at each edit."""
    document = {"uri": "untitled:agent"}
    at = {"textDocument": document, "position": {"line": 0, "character": 21}}
    opened = {"textDocument": {**document, "languageId": "soar", "version": 0, "text": text}}
    messages = [
        {"id": "first", "method": "initialize", "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": opened},
        {"id": "outline", "method": "textDocument/documentSymbol", "params": at},
    ]
    for n in range(1, edits + 1):
        change = {"text": f"sp {{new (state <s> ^a{n}) --> (halt)}}\n{text}"}
        changed = {"textDocument": {**document, "version": n}, "contentChanges": [change]}
        messages.append({"method": "textDocument/didChange", "params": changed})
        for it in "hover", "completion":
            messages.append({"id": f"{it}{n}", "method": f"textDocument/{it}", "params": at})
    messages += [{"id": "last", "method": "shutdown"}, {"method": "exit"}]
    bodies = [json.dumps({"jsonrpc": "2.0", **it}) for it in messages]
    return "".join(f"Content-Length: {len(it)}\r\n\r\n{it}" for it in bodies)


def files(n):
    varied = rulefiles.varied(10 * n)
    return {
        "hello.soar": rulefiles.HELLO,
        "varied.soar": varied,
        "depot.soar": DEPOT.format(numbers=numbers(30 * n), count=30 * n),
        "clock.soar": CLOCK,
        "chunks.soar": LEARNING_CLOCK.format(numbers=numbers(10 * n + 1)),
        "answer.soar": ANSWER,
        "tower.pddl": tower(round(math.sqrt(40 * n))),
        "study.toml": STUDY.format(runs=max(2, n // 2)),
        "opening.lsp": editing(rulefiles.HELLO, 0),
        "editing.lsp": editing(varied, 2),
    }


def each(command, count):
    return [command.format(it + 1) for it in range(count)]


def export(agent):
    agent.export("out.soar")


def watch(agent, decisions):
    with agent.on("decision", id), agent.on("firing", id):
        agent.run(decisions)


def allocate(count):
    from soarlike.deliberation import Contract, allocate

    tree = Contract("0", lambda t: t / (t + 1))
    for it in range(1, count):
        tree = Contract(str(it), lambda t, given: given * t / (t + 1), [tree])
    allocate(tree, 100)


def features(n):
    """The sizes in the names are for an `n` of 10."""
    return [*with_rules(n), *running(10 * n), *in_the_depot(30 * n), *learning(n), *planning(n)]


def with_rules(n):
    given, typed = "source varied.soar", rulefiles.varied(10 * n)
    return [
        Feature("make 100 agents", "", lambda _: [soarlike.Agent().steps for _ in range(10 * n)]),
        Feature("source 100 varied rules", shell=[given], line="shell varied.soar"),
        Feature("rules: type them in", "echo", shell=[typed]),
        Feature("rules: check", line="check varied.soar"),
        Feature("rules: fmt", line="fmt --check varied.soar"),
        Feature("rules: lsp, two edits with hover and completion", line="lsp < editing.lsp"),
        Feature("rules: print", given, shell=["print --all --full"]),
        Feature("rules: export", given, export, ["save agent out.soar"], "export varied.soar"),
        Feature("rules: production find", given, shell=["production find (<s> ^name *)"]),
        Feature("rules: deepcopy", given, copy.deepcopy),
        Feature("rules: excise all", given, shell=["excise --all"]),
    ]


def running(few):
    given, line, some, many = "source clock.soar", "run clock.soar --decisions", 10 * few, 100 * few
    return [
        Feature(
            "run 10,000 decisions",
            given,
            lambda it: it.run(many),
            [f"trace 0; run {many}"],
            f"{line} {many}",
        ),
        Feature(
            "run 1, 1,000 times",
            given,
            lambda it: [it.run(1) for _ in range(some)],
            ["run 1"] * some,
        ),
        Feature("1,000 short commands", given, shell=["print s1", "rl -g learning"] * (some // 2)),
        Feature("events of 1,000 decisions", given, lambda it: watch(it, some)),
        Feature(
            "trace 4 of 1,000 decisions",
            given,
            shell=[f"trace 4; run {some}"],
            line=f"{line} {some} --trace 4",
        ),
        Feature("record 100 decisions", line=f"{line} {few} --record out.html"),
        Feature(
            "step 1,000 times",
            "source answer.soar",
            lambda it: [it.step({"step": t}) for t in range(some)],
        ),
        Feature(
            "explain each of 100 chunks",
            f"source chunks.soar; run {2 * few + 2}",
            shell=each("explain chunk{}", few),
        ),
    ]


def in_the_depot(crates):
    given, saved, top = "source depot.soar; why on; run 3", "depot.agent", f"S1 ^height {crates}"

    def there(name, python=None, shell=None, line=None):
        return Feature(f"depot: {name}", given, python, shell, line)

    return [
        Feature("start a depot of 300 crates", shell=[given], line="run depot.soar --decisions 3"),
        there("check", line="check depot.soar"),
        there("save", lambda it: it.save(saved)),
        there("load", lambda _: soarlike.Agent.load(saved), line=f"shell {saved}"),
        there("pickle and unpickle", lambda it: pickle.loads(pickle.dumps(it))),
        there("export", export, ["save agent out.soar"], "export depot.soar"),
        there("RL rules", lambda it: it.rl_rules, ["print --rl"]),
        there("firing counts", lambda it: it.rules, ["firing-counts"]),
        there("all of memory", lambda it: it.memory.top.to_dict(), ["print --depth 9 s1"]),
        there("visualize", shell=["visualize wm s1 9"]),
        there("matches", shell=["matches never --wmes", "matches propose --wmes"]),
        there("preferences", lambda it: it.candidates(), ["preferences s1 operator --names"]),
        there("why", lambda it: (it.why(), it.why(top)), ["why", f"why {top}"]),
        there("why-not", lambda it: it.why_not("never"), ["why-not never"]),
        there("why-value of each rule", shell=each("why-value value*{}", crates)),
        there("print each crate", shell=each("print k{}", crates)),
        there("wm add to each crate", shell=each("wm add k{} ^mark *", crates)),
        there("excise each RL rule", shell=each("excise value*{}", crates)),
        there("init", shell=["soar init"]),
    ]


def learning(n):
    def playing(name, verb, agent, world, episodes):
        def python(it):
            getattr(soarlike, verb)(it, world, episodes)

        line = f"{verb} {agent} --world {world} --episodes {episodes}"
        return Feature(name, f"source {agent}; echo {verb}", python, line=line)

    def experiment(_):
        soarlike.run_experiment("study.toml", out="from-python", jobs=1)

    line = "experiment study.toml --jobs 1"
    return [
        playing("train 200 episodes of FrozenLake", "train", "tabular", "FrozenLake-v1", 20 * n),
        playing("evaluate 200 episodes", "evaluate", "tabular", "FrozenLake-v1", 20 * n),
        playing("deliberate in 50 episodes", "evaluate", "selection", "selection", 5 * n),
        playing("train a team of 15 for an episode", "train", "peasants", "peasants", n // 10 or 1),
        Feature("allocate among 10 contracts", "", lambda _: allocate(n)),
        Feature("an experiment of 10 short runs", "", experiment, line=line),
        Feature("experiment: the report alone", "", experiment, line=line),
    ]


def planning(n):
    def call(name, *files):
        return lambda _: getattr(import_module("soarlike.planning"), name)(*files)

    blocks = "blocks", "tower.pddl"
    grid = "nav-switch", f"nav-switch-{round(math.sqrt(n))}", "nav-switch"
    return [
        Feature(
            "plan with 800 ground actions",
            "",
            lambda _: soarlike.plan(*blocks),
            line="plan blocks tower.pddl",
        ),
        Feature(
            "translate that", "", call("translate", *blocks), line="translate blocks tower.pddl"
        ),
        Feature(
            "check-hierarchy on 9 cells",
            "",
            call("check_hierarchy", *grid),
            line=f"check-hierarchy {' '.join(grid)}",
        ),
    ]
