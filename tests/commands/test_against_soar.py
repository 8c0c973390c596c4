"""The same commands, given to soarlike and to Soar 9.6.5."""

import re

import pytest

sml = pytest.importorskip("soar_sml")

NO_DRAWS = "sp {prefer (state <s> ^operator <o> +) (<o> ^jug.volume 5) --> (<s> ^operator <o> >)}"


@pytest.fixture
def soar():
    kernel = sml.Kernel.CreateKernelInCurrentThread(True, 0)  # port 0: it does not listen
    agent = kernel.CreateAgent("reference")
    yield agent.ExecuteCommandLine
    kernel.Shutdown()


def where(command):
    """How far an agent has come: its next phase, its stack, and its jugs."""
    phase = re.search(r"Next phase:? +(\w+)", command("soar") + command("stats"))[1]
    stack = re.findall(r"\(.*\)", command("print --stack"))
    jugs = re.findall(r"\^(?:room|contents) \d", command("print --depth 2 s1"))
    return phase[:4], stack, sorted(jugs)


@pytest.mark.parametrize(
    "script",
    [
        "run 1; run 2; step; s; d 2",
        "run -p; run 3 --phase; run 1; run -p 2; run 1",
        "soar stop-phase input; run 1; run 1; soar stop-phase output; run 2",
        "soar stop-phase decision; run 1; run 1; run -p; run 2; run -p; run 0",
        "run 1; e; e; e; run 1; e; e",
        "pbreak room; run 5; run 5; pbreak -c room; run 2",
        "pbreak apply*fill; run 5; run 1 -p; run 5",
        "pbreak propose*init; run 3",
        "sp {i :interrupt (state <s> ^superstate nil) --> (<s> ^i 1)}; run 2",
        "sp {i :interrupt (state <s> ^jug.room 0) --> (<s> ^i 1)}; run 9; run 9",
        "max-nil-output-cycles 3; run -o; run 2 -o",
        "run 2; excise --all; run 1",
    ],
)
def test_a_run_stops_where_soar_stops(soar, agent, jugs_rules, script):
    rules = re.split(r"\n(?=sp )", jugs_rules.strip())
    for command in [*rules, NO_DRAWS, *script.split("; ")]:
        soar(command)
        agent.command(command)
        assert where(agent.command) == where(soar), command


@pytest.mark.parametrize("applies", [False, True])
@pytest.mark.parametrize("other", ["<b> +", "<b> + <b> -", "<b> + <b> <"])
def test_a_forced_operator_stays_as_long_as_in_soar(soar, agent, other, applies):
    rules = [
        f"sp {{offer (state <s> ^superstate nil) --> (<s> ^operator <a> + {other}) (<b> ^name b)}}",
        *["sp {do (state <s> ^operator.name b) --> (<s> ^room 1)}"] * applies,
    ]
    for command in [*rules, "run 2 -p", "select b1", "run 1", "run 1", "run 1"]:
        soar(command)
        agent.command(command)
        assert where(agent.command) == where(soar), command


def test_each_of_soars_aliases_is_known(soar, agent):
    theirs = set(re.findall(r"^(\S+) += ", soar("alias"), re.MULTILINE))
    ours = set(re.findall(r"^(\S+) = ", agent.command("alias"), re.MULTILINE))
    assert len(theirs) > 80
    assert theirs - ours == {"quit"}  # the shell's own


@pytest.mark.parametrize("command", ["rl", "epmem", "wm activation"])
def test_each_of_soars_settings_has_its_default_and_can_be_set_to_it(soar, agent, command):
    names = re.findall(r"^([a-z-]+):", soar(command), re.MULTILINE)
    assert len(names) > 5
    for name in names:
        value = soar(f"{command} --get {name}").strip()
        assert agent.command(f"{command} --get {name}") == value
        bare = value.removeprefix(f"{name} is").strip()
        agent.command(f'{command} --set {name} "{bare}"')


def test_each_setting_of_semantic_memory_is_soars(soar, agent):
    for name in re.findall(r"^([a-z-]+):", agent.command("smem"), re.MULTILINE):
        assert agent.command(f"smem --get {name}") == soar(f"smem --get {name}").strip()


def test_the_command_links_are_ignored_while_their_memories_are_off(soar, agent):
    rule = """sp {ask (state <s> ^smem.command <c> ^epmem.command <e>)
    --> (<c> ^query <q>) (<e> ^query <q>) (<q> ^a 1)}"""
    for command in (soar, agent.command):
        command(rule)
        command("run 2")
        assert not re.search("status|failure|success", command("print --depth 4 s1"))
    assert "no semantic or episodic memory" in agent.command("soar init; run 1")
