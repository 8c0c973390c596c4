"""Small agents learn the chunks written beside them, here and, where it is installed, on Soar."""

import pytest

import soarlike

from .chunks import rules_in
from .oracle import Soar

TOP = """sp {top (state <s> ^superstate nil) -->
    (<s> ^x 3 ^y 5 ^z 3 ^box <b>) (<b> ^colour red ^size 2)}"""
SUB = "(state <s> ^superstate <ss>) (<ss> ^superstate nil)"
CHOOSE = f"""sp {{propose {SUB} --> (<s> ^operator <a> + ^operator <b> +)
    (<a> ^name a) (<b> ^name b)}}
sp {{apply {SUB} (<s> ^operator.name a) --> (<ss> ^done yes)}}"""
PREFER_A = "(state <s> ^superstate.y 5 ^operator <o> +) (<o> ^name a) --> (<s> ^operator <o>"
TWICE = f"""sp {{copy {SUB} (<ss> ^x <x>) --> (<s> ^seen <x>)}}
sp {{answer {SUB} (<s> ^seen <a>) (<ss> ^x <b>) --> (<ss> ^one <a> ^two <b>)}}"""

CASES = {
    "a value that is only passed on becomes a variable": (
        f"""sp {{copy {SUB} (<ss> ^x <x>) --> (<s> ^seen <x>)}}
        sp {{answer {SUB} (<s> ^seen <v>) --> (<ss> ^answer <v>)}}""",
        ["(state <s> ^superstate nil ^x <x>) --> (<s> ^answer <x>)"],
    ),
    "a value that is tested stays a constant": (
        f"""sp {{copy {SUB} (<ss> ^x <x>) --> (<s> ^seen <x>)}}
        sp {{answer {SUB} (<s> ^seen 3) --> (<ss> ^answer yes)}}""",
        ["(state <s> ^superstate nil ^x 3) --> (<s> ^answer yes)"],
    ),
    "equal values that nothing compares stay apart": (
        f"sp {{answer {SUB} (<ss> ^x <x> ^z <z>) --> (<ss> ^one <x> ^two <z>)}}",
        ["(state <s> ^superstate nil ^x <x> ^z <z>) --> (<s> ^one <x> ^two <z>)"],
    ),
    "tests in the substate constrain the chunk": (
        f"""sp {{copy {SUB} (<ss> ^x {{<x> << 1 3 4 >>}} ^y <y>) --> (<s> ^a <x> ^b <y>)}}
        sp {{answer {SUB} (<s> ^a {{<a> << 3 4 9 >>}} ^b > <a>) --> (<ss> ^answer <a>)}}""",
        ["(state <s> ^superstate nil ^x {<x> << 3 4 >>} ^y {<y> > <x>}) --> (<s> ^answer <x>)"],
    ),
    "a comparison with a constant is turned round": (
        f"""sp {{copy {SUB} (<ss> ^y <y>) --> (<s> ^b <y> ^limit 4)}}
        sp {{answer {SUB} (<s> ^b <b> ^limit < <b>) --> (<ss> ^answer <b>)}}""",
        ["(state <s> ^superstate nil ^y {<y> > 4}) --> (<s> ^answer <y>)"],
    ),
    "a function in the result is kept": (
        f"sp {{answer {SUB} (<ss> ^x <x> ^y <y>) --> (<ss> ^sum (+ <x> (* <y> 2)))}}",
        ["(state <s> ^superstate nil ^x <x> ^y <y>) --> (<s> ^sum (+ <x> (* <y> 2)))"],
    ),
    "a function on the way fixes its arguments": (
        f"""sp {{add {SUB} (<ss> ^x <x> ^y <y>) --> (<s> ^sum (+ <x> <y>))}}
        sp {{answer {SUB} (<s> ^sum <n>) --> (<ss> ^answer <n>)}}""",
        ["(state <s> ^superstate nil ^x 3 ^y 5) --> (<s> ^answer 8)"],
    ),
    "a negation above is kept and one in the substate is not": (
        f"""sp {{answer {SUB} (<s> -^stop) (<ss> ^x <x> -^limit <x>)
            -{{(<ss> ^box <b>) (<b> ^size <x>)}} --> (<ss> ^answer <x>)}}""",
        [
            """(state <s> ^superstate nil ^x <x> -^limit <x>) -{(<s> ^box <b>) (<b> ^size <x>)}
            --> (<s> ^answer <x>)"""
        ],
    ),
    "local negations can be refused": (
        f"""chunk allow-local-negations off
        sp {{answer {SUB} (<s> -^stop) --> (<ss> ^answer yes)}}""",
        [],
    ),
    "a returned object comes with its parts": (
        f"""sp {{build {SUB} (<ss> ^box.colour <c>) --> (<s> ^note <n>) (<n> ^colour <c>)}}
        sp {{answer {SUB} (<s> ^note <n>) --> (<ss> ^note <n>)}}""",
        [
            """(state <s> ^superstate nil ^box <b>) (<b> ^colour <c>)
            --> (<s> ^note <n>) (<n> ^colour <c>)"""
        ],
    ),
    "an earlier result reached through the substate is repaired": (
        f"""sp {{build {SUB} --> (<s> ^note <n>) (<ss> ^note <n>)}}
        sp {{sign (state <s> ^note <n> ^superstate.x 3) --> (<n> ^signed yes)}}""",
        [
            "(state <s> ^superstate nil) --> (<s> ^note <n>)",
            "(state <s> ^superstate nil ^x 3 ^note <n>) --> (<n> ^signed yes)",
        ],
    ),
    "two tests of one element are one condition": (
        TWICE,
        ["(state <s> ^superstate nil ^x <x>) --> (<s> ^one <x> ^two <x>)"],
    ),
    "without singletons they stay two": (
        "chunk automatically-create-singletons off\n" + TWICE,
        ["(state <s> ^superstate nil ^x <a> ^x <b>) --> (<s> ^one <a> ^two <b>)"],
    ),
    "a singleton can be declared": (
        "chunk automatically-create-singletons off\nchunk singleton state x constant\n" + TWICE,
        ["(state <s> ^superstate nil ^x <x>) --> (<s> ^one <x> ^two <x>)"],
    ),
    "the preference that chose an operator counts": (
        f"{CHOOSE}\nsp {{prefer {PREFER_A} >)}}",
        ["(state <s> ^superstate nil ^y 5) --> (<s> ^done yes)"],
    ),
    "so does the RL rule that chose it": (
        f"""{CHOOSE}\nsp {{value*a {PREFER_A} = 9)}}
        sp {{value*b (state <s> ^superstate.z ^operator <o> +) (<o> ^name b)
            --> (<s> ^operator <o> = 0)}}""",
        ["(state <s> ^superstate nil ^y 5) --> (<s> ^done yes)"],
    ),
    "unless that is turned off": (
        f"chunk add-osk off\n{CHOOSE}\nsp {{prefer {PREFER_A} >)}}",
        ["(state <s> ^superstate nil) --> (<s> ^done yes)"],
    ),
    "quiescence prevents a chunk": (
        f"sp {{answer {SUB} (<s> ^quiescence t) --> (<ss> ^answer yes)}}",
        [],
    ),
    "an item is the superstate's proposal, and a number makes an RL rule": (
        """sp {propose (state <s> ^superstate nil) --> (<s> ^operator <a> + ^operator <b> +)
            (<a> ^name a) (<b> ^name b)}
        sp {value (state <s> ^item <o> ^superstate <ss>) (<o> ^name a)
            --> (<ss> ^operator <o> = 0.5)}""",
        ["(state <s> ^operator <o> +) (<o> ^name a) --> (<s> ^operator <o> = 0.500000)"],
    ),
    "a result from two states down is learned at each": (
        f"""sp {{pass {SUB} (<ss> ^x <x>) --> (<s> ^top <ss> ^seen <x>)}}
        sp {{answer (state <s> ^superstate <m>) (<m> ^top <t> ^seen <v>) --> (<t> ^answer <v>)}}""",
        [
            "(state <s> ^top <t> ^seen <v>) --> (<t> ^answer <v>)",
            "(state <s> ^superstate nil ^x <x>) --> (<s> ^answer <x>)",
        ],
    ),
    "or only at the lower": (
        f"""chunk bottom-only on
        sp {{pass {SUB} (<ss> ^x <x>) --> (<s> ^top <ss> ^seen <x>)}}
        sp {{answer (state <s> ^superstate <m>) (<m> ^top <t> ^seen <v>) --> (<t> ^answer <v>)}}""",
        ["(state <s> ^top <t> ^seen <v>) --> (<t> ^answer <v>)"],
    ),
    "or only where it is asked for": (
        f"""chunk only
        sp {{pass {SUB} (<ss> ^x <x>) --> (<s> ^top <ss> ^seen <x>) (force-learn <s>)}}
        sp {{answer (state <s> ^superstate <m>) (<m> ^top <t> ^seen <v>) --> (<t> ^answer <v>)}}""",
        ["(state <s> ^superstate nil ^x <x>) --> (<s> ^answer <x>)"],
    ),
    "a result that tests a proposal rests on the prohibitions beside it": (
        f"""sp {{propose {SUB} --> (<s> ^operator <a> + <b> +) (<a> ^name a) (<b> ^name b)}}
        sp {{forbid (state <s> ^superstate.y 5 ^operator <o> +) (<o> ^name a)
            --> (<s> ^operator <o> ~ ^forbidden yes)}}
        sp {{wait {SUB} --> (<s> ^one yes)}}
        sp {{wait*more (state <s> ^one yes) --> (<s> ^two yes)}}
        sp {{answer {SUB} (<s> ^two yes ^operator <o> +) (<o> ^name b) --> (<ss> ^answer yes)}}""",
        ["(state <s> ^superstate nil ^y 5) --> (<s> ^answer yes)"],
    ),
    "a rule that matches many times teaches one chunk": (
        f"sp {{answer {SUB} (<ss> ^box <b>) (<b> ^<name> <v>) --> (<ss> ^part <v>)}}",
        ["(state <s> ^superstate nil ^box <b>) (<b> ^<name> <v>) --> (<s> ^part <v>)"],
    ),
}


def here(commands):
    agent = soarlike.Agent(seed=0)
    return [agent.command(it) for it in commands]


def on_soar(commands):
    pytest.importorskip("soar_sml")
    soar = Soar()
    try:
        return soar.run(commands)
    finally:
        soar.close()


@pytest.mark.parametrize("engine", [here, on_soar])
@pytest.mark.parametrize("case", CASES)
def test_an_agent_learns_these_chunks(engine, case):
    rules, chunks = CASES[case]
    commands = [it.strip() for it in rules.replace("\n", " ").replace("sp {", "\nsp {").split("\n")]
    settings = ["chunk " + it for it in commands[0].split("chunk ")[1:]]
    script = ["chunk always", *settings, TOP, *commands[1:], "run 3", "print --chunks --full"]
    expected = "\n".join(f"sp {{chunk {it}}}" for it in chunks)
    assert rules_in(engine(script)[-1]) == rules_in(expected)
