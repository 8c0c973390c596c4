"""Running by each unit, stopping, steering decisions, tracing, and commands from rules."""

import re

import pytest

from soarlike import CommandError, RunError

CHOICE = """
sp {offer (state <s> ^superstate nil) --> (<s> ^operator <a> + <b> +) (<a> ^name a) (<b> ^name b)}
"""
LESSON = """chunk always
sp {go (state <s> ^superstate nil -^done) --> (<s> ^operator <o> +) (<o> ^name go)}
sp {do (state <s> ^superstate <up>) (<up> ^operator.name go) --> (<up> ^done yes)}
"""


def once(actions):
    return f"sp {{once (state <s> ^superstate nil) --> {actions}}}"


def phase(agent):
    return agent.command("stats").split()[-1]


def test_running_by_elaborations_comes_to_the_same_as_running_straight(load, jugs_rules):
    whole, stepped = (load(jugs_rules, "trace 5") for _ in range(2))
    expected = whole.command("run 4").splitlines()
    seen = []
    while stepped.decisions < 4:
        seen += stepped.command("e").splitlines()
    assert seen == expected


def test_a_step_from_python_finishes_a_phase_that_was_paused(load, jugs_rules):
    send = "sp {send (state <s> ^jug.room 5 ^io.output-link <out>) --> (<out> ^room 5)}"
    assert load(jugs_rules, send, "run 1; run -e").step({}) == {"room": 5}


def test_running_by_output_stops_at_a_command_or_gives_up(load, jugs_rules):
    send = "sp {send (state <s> ^jug.contents > 0 ^io.output-link <out>) --> (<out> ^full yes)}"
    agent = load(jugs_rules, send, "run --output")
    assert (agent.decisions, phase(agent)) == (2, "input")
    agent.command("excise send; max-nil-output-cycles 4; run -o")
    assert agent.decisions == 6


def test_running_by_goal_stops_when_the_bottom_state_has_gone(load):
    agent = load(LESSON, "run 2; run --goal")
    assert "S2" not in agent.command("print --stack")
    assert agent.decisions == 2


@pytest.mark.parametrize("command", ["run", "run --forever", "r -f --self -i d"])
def test_a_run_with_no_length_goes_on_until_it_is_stopped(load, command):
    agent = load("sp {end (state <s> ^superstate.superstate.superstate nil) --> (halt)}")
    assert agent.command(command).endswith("This Agent halted.")


def test_a_break_stops_for_its_rule_alone_without_firing_it_again(load):
    twins = """sp {one (state <s> ^superstate.superstate nil ^impasse no-change) --> (write one)}
    sp {two (state <s> ^superstate.superstate nil ^impasse tie) --> (write one)}"""
    assert load(twins, "pbreak two; run 3").decisions == 3
    agent = load(twins, "pbreak one")
    assert agent.command("pbreak") == "one"
    assert agent.command("trace 0; run 3") == "Interrupt received: one matches."
    assert agent.command("run 1; production break --clear one; run 1") == "one"


def test_an_rl_rule_cannot_be_given_a_break(jugs):
    with pytest.raises(CommandError, match=":interrupt"):
        jugs.command("pbreak small")


def test_a_cycle_that_takes_too_long_stops_the_run(load):
    agent = load(once("(wait 2)"), "max-dc-time 1000")
    assert "max-dc-time" in agent.command("run 5")
    assert agent.decisions == 1


@pytest.mark.parametrize("seed", range(8))
def test_a_prediction_comes_true(load, jugs_rules, seed):
    agent = load(jugs_rules, "inds --boltzmann; soar stop-phase decision; run 2", seed=seed)
    predicted = agent.command("predict")
    assert f"O: {predicted} " in agent.command("run 1 --phase")


@pytest.mark.parametrize(
    ("preferences", "answer"),
    [
        ("<a> +", "A1"),
        ("<a> + <b> +", "tie"),
        ("<a> + <b> + <a> > <b> <b> > <a>", "conflict"),
        ("<a> ! <b> !", "constraint"),
        ("<a> + <a> -", "none"),
    ],
)
def test_predict_names_the_impasse(load, preferences, answer):
    assert load(once(f"(<s> ^operator {preferences})"), "run 2 -p").command("predict") == answer


@pytest.mark.parametrize("before", ["run 2 -p", "run 1"])
def test_select_settles_a_tie_once(load, before):
    agent = load(CHOICE, before)
    assert agent.command("select b1; select; predict").split()[-2:] == ["B1", "B1"]
    assert agent.command("run 1").endswith("O: B1 (b)")
    assert agent.command("select") == "No operator selected."


def test_selecting_what_is_not_proposed_warns_and_decides_as_usual(load):
    lines = load(CHOICE, "select o9").command("run 1").splitlines()
    assert "O9 is not proposed" in lines[0]
    assert lines[1].endswith("(operator tie)")


def test_elements_added_by_hand_match_and_can_be_removed(load):
    agent = load(
        "sp {copy (state <s> ^io.input-link.box.size <n>) --> (<s> ^size <n>)}; waitsnc on"
    )
    box = agent.command("add-wme i2 ^box *").removeprefix("Timetag: ")
    agent.command("aw i4 size -2.5; run 1")
    assert "^size -2.500000" in agent.command("print <s>")
    agent.command(f"remove-wme {box}; run 1")
    assert "^size" not in agent.command("print <s>")


def test_removing_the_selected_operator_reopens_the_decision(jugs):
    jugs.command("step")
    jugs.command("rw " + re.search(r"\d+", jugs.command("wmes (s1 ^operator *)"))[0])
    assert jugs.choices == []
    assert "(fill)" in jugs.command("step")


def test_any_element_can_be_removed_and_the_run_goes_on(load, jugs_rules):
    for line in load(jugs_rules, "run 4").command("print -i -d 9 s1").splitlines():
        agent = load(jugs_rules, "rl -s learning on; run 4")
        agent.command(f"wm remove {line.strip(' (').partition(':')[0]}; run 3")
        assert agent.decisions == 7


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        (
            "trace 0 --user",
            [
                "Firing apply*init",
                "Firing room",
                "Firing room",
                "Retracting propose*init",
                "Firing propose*fill",
                "Firing propose*fill",
            ],
        ),
        ("trace 3 -u remove -p 0 -d 0 -o 0", []),
        ("trace 0; pwatch room", ["Firing room", "Firing room"]),
        ("trace 0; pw room; pw --disable", []),
        ("watch -N -p", ["--- Application Phase ---"]),
        (
            "w 0 -r; pw room",
            ["Firing room", "+ (A1 ^room 3 +) (room)", "Firing room", "+ (B1 ^room 5 +) (room)"],
        ),
        ("trace 0 -w; wm watch -a -t adds * room 5", ["=>WM: (B1 ^room 5)"]),
        ("trace 0 -w; watch-wmes -a -t removes o1 * *", ["<=WM: (O1 ^name init)"]),
        ("trace 5; output enabled off", []),
    ],
)
def test_each_topic_is_traced_by_itself(load, jugs_rules, setting, expected):
    trace = load(jugs_rules, "run 1", setting).command("run 1 --phase")
    assert re.sub(r"\(\d+: ", "(", trace).splitlines() == expected


def test_a_firing_is_traced_with_what_it_matched_and_made(load, jugs_rules):
    trace = load(jugs_rules, "trace 0 --fullwmes; pw propose*init").command("run 1")
    assert re.sub(r"\(\d+: ", "(", trace).splitlines() == [
        "Firing propose*init",
        " (S1 ^superstate nil)",
        " -->",
        " (S1 ^operator O1 +)",
        " (O1 ^name init +)",
    ]


def test_a_new_chunk_is_traced_by_name_or_whole(load):
    traces = [load(LESSON, f"watch 0 --learn {it}").command("run 3") for it in (0, 1, "fullprint")]
    assert traces[0] == ""
    assert re.fullmatch(r"Learning new rule chunk\S+", traces[1])
    assert traces[2] == traces[1] + "\n" + load(LESSON, "run 3").command("pc --full")


def test_an_update_is_traced_and_counted(load):
    agent = load("""rl --set learning on; trace 0 --rl
    sp {first (state <s> ^superstate nil -^n) --> (<s> ^operator <o> +)}
    sp {next (state <s> ^n 1) --> (<s> ^operator <o> +)}
    sp {value (state <s> ^operator <o> +) --> (<s> ^operator <o> = 1)}
    sp {pay (state <s> ^operator <o> ^reward-link <r> -^n) --> (<s> ^n 1) (<r> ^reward.value 5)}""")
    assert agent.command("run 2") == "RL update value 0 1 1 -> 1.5 0.97 2.47"
    assert agent.command("rl -S update-error; rl --stats global-reward").split() == ["4.9", "5"]
    assert agent.command("init; rl --stats").split()[-1] == "0"


def test_cmd_gives_what_a_command_prints_and_shows_nothing(load):
    agent = load(once("(write |<| (cmd |print -e| |(| <s> |^type *)|) |>|) (cmd stats)"), "trace 0")
    assert agent.command("run 1") == "<(S1 ^type state)\n>"


def test_cmd_can_change_a_setting_or_the_trace_and_stop_the_run(load):
    agent = load(once("(cmd rl --set learning on) (cmd trace 0) (cmd stop)"))
    assert agent.command("run 5; run 1; rl -g learning") == "Interrupt received.\non"


def test_text_in_cmd_cannot_begin_a_second_command(load):
    agent = load(once("(write (cmd echo |a; max-elaborations 1|))"), "trace 0")
    assert agent.command("run 1") == "a; max-elaborations 1"


@pytest.mark.parametrize(
    "command", ["run 1", "init", "excise once", "source x", "aw i2 x 1", "time step", "nonsense"]
)
def test_cmd_refuses_what_cannot_run_in_a_firing_and_the_rule_goes_on(load, command):
    agent = load(once(f"(cmd |{command}|) (<s> ^went on)"))
    with pytest.raises(RunError, match=r"while a rule fires|no command"):
        agent.run(1)
    assert "^went on" in agent.command("print s1")


def test_what_follows_a_run_starts_on_its_own_line(load):
    assert load(once("(write a)"), "trace 0").command("run 1; echo b") == "a\nb"


def test_chunking_can_be_configured_from_python(load):
    agent = load(LESSON, "chunk never")
    agent.configure("chunking", "always")
    agent.run(3)
    assert "1 chunks" in agent.command("stats")


def test_a_log_channel_can_be_muted(load):
    agent = load(once("(log 1 one) (log 2 two)"), "output agent-logs 1 off; trace 0")
    assert agent.command("run 1") == "two"
