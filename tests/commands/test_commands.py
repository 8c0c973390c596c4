"""Settings, printing, running and excising."""

import pytest

from soarlike import CommandError

STACK = """
sp {outer (state <s> ^superstate nil) --> (<s> ^operator <o> +) (<o> ^name outer ^part.n 1)}
sp {inner (state <s> ^superstate.operator.name outer) --> (<s> ^operator <o> +) (<o> ^name inner)}
"""


@pytest.mark.parametrize(
    ("change", "query", "shown"),
    [
        ("rl --set learning-rate 0.25", "rl --get learning-rate", "0.25"),
        ("rl -s learning on", "rl -g learning", "on"),
        ("maxq --set discount-by steps", "maxq --get discount-by", "steps"),
        ("max-elaborations 7", "soar max-elaborations", "max-elaborations is 7"),
        ("max-goal-depth 7", "soar max-goal-depth", "max-goal-depth is 7"),
        ("gp-max 7", "soar max-gp", "max-gp is 7"),
        ("waitsnc --on", "soar wait-snc", "wait-snc is on"),
        ("soar stop-phase input", "soar stop-phase", "Stop before input"),
        ("set-stop-phase --after --decision", "soar stop-phase", "Stop before apply"),
        ("timers --off", "soar timers", "timers is off"),
        ("so max-el 5", "max-elaborations", "max-elaborations is 5"),
        ("dec ind -g", "inds", "epsilon-greedy"),
        ("default-wme-depth 3", "output print-depth", "print-depth is 3"),
        ("warnings -d", "output warnings", "warnings is off"),
        ("rl -s decay-mode logarithmic", "rl -g decay-mode", "log"),
        ("rl -s meta-learning-rate 0.5; rl -s meta off", "rl -g meta-learning-rate", "0.5"),
        ("rl -s apoptosis-thresh 3", "rl -g apoptosis-thresh", "-3"),
        (
            "smem --set base-decay 0.3; smem --init; smem -d",
            "smem -g base-decay",
            "base-decay is 0.3",
        ),
        (
            "epmem -s exclusions x; epmem -s exclusions smem",
            "epmem -g exclusions",
            "exclusions is epmem, x",
        ),
        ("wma -s decay-rate 0.8; wma -s activation off", "wm activation -g decay-rate", "-0.8"),
        ("svs --disable", "svs", "Spatial Visual System is disabled."),
        (
            "multi-attributes jug 3; multi-attributes x",
            "multi-attributes",
            "Value\tSymbol\n3\tjug\n10\tx",
        ),
        ("decide indifferent-selection --epsilon 0.5", "indifferent-selection --epsilon", "0.5"),
        ("indifferent-selection --boltzmann", "indifferent-selection", "boltzmann"),
        ("decide numeric-indifferent-mode --avg", "numeric-indifferent-mode", "avg"),
        ("world taxi", "world", "taxi"),
        ("reward-kinds a b; reward-kinds b c", "reward-kinds", "a b c"),
    ],
)
def test_a_setting_is_shown_as_set_and_survives_init(load, change, query, shown):
    assert load(change, "init-soar").command(query) == shown


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("prnt <s>", "Did you mean print"),
        ("rl --set lerning on", "Did you mean learning"),
        ("rl --set learning yes", "on or off"),
        ("rl --set learning-rate 2", "from 0 to 1"),
        ("rl --set learning-rate nan", "from 0 to 1"),
        ("rl --set learning-rate 0,5", "decimal point"),
        ("rl --set learning-rate", "needs"),
        ("indifferent-selection --temperature 0", "above 0"),
        ("soar max-elaborations 0", "from 1"),
        ("trace 6", "5"),
        ("run many", "many"),
        ("run -1", "-1"),
        ("print nothing", "nothing"),
        ("print Z9", "Z9"),
        ("excise nothing", "nothing"),
        ("popd", "pushd"),
        ("cd no-such-folder", "no-such-folder"),
        ("help prnt", "Did you mean print"),
        ("srand x", "whole number"),
        ("soar max 5", "max-elaborations or max-goal-depth"),
        ("rl --set discount 0.5", "Did you mean discount-rate?"),
        ("print -ifz <s>", "no option -ifz"),
        ("set x 1", "Tcl"),
        ("o-support-mode 4", "dropped"),
        ("smem --set page-size 3k", "page-size must be"),
        ("select wait", "identifier"),
        ("print 999", "timetag 999"),
        ("print (s1 io)", "not a pattern"),
        ("preferences s1 nothing", "no preferences"),
        ("wm add i2 ^x 1 +", "^operator"),
        ("production find (<s> ^x", "never closed"),
        ("output log --close", "no log"),
        ("alias -r nothing", "no alias"),
        ("alias loop time loop; loop", "deep"),
        ("wm", "one of add"),
    ],
)
def test_a_wrong_command_says_what_is_wrong(agent, command, says):
    with pytest.raises(CommandError) as caught:
        agent.command(command)
    assert says in caught.value.message + caught.value.hint
    assert caught.value.place.line == 1


@pytest.mark.parametrize(
    "command",
    [
        "smem --set learning on",
        "epmem --set learning on",
        "wm activation --set activation on",
        "svs --enable",
        "rl --set learning-policy off-policy-gq-lambda",
        "rl --set decay-mode delta-bar-delta",
        "rl --set apoptosis chunks",
        "rl --set update-log-path log.txt",
        "rl --trace",
        "smem --enable",
        "smem --add {(<a> ^b c)}",
        "epmem --print 1",
        "wma --history 1",
        "svs S1.scene.world",
        "print @1",
        "soar tcl on",
        "rete-net --save x",
        "save percepts --open x",
        "load-library x",
        "stats --rete",
        "firing-counts -j",
        "visualize viewer-launch on",
        "visualize smem",
    ],
)
def test_a_part_of_soar_that_is_not_there_is_an_error(agent, command):
    with pytest.raises(CommandError, match=r"soarlike (has no|does not have)") as caught:
        agent.command(command)
    assert "Did you mean" not in caught.value.hint


@pytest.mark.parametrize(
    "command", ["excise --ll", "rl --set epsilon 0.1", "soar max-chunks 5", "exit", "proc f {} {}"]
)
def test_no_guess_is_made_at_a_word_that_means_something_else(agent, command):
    with pytest.raises(CommandError) as caught:
        agent.command(command)
    assert "Did you mean" not in caught.value.hint


def test_a_trace_that_is_not_there_is_a_warning_and_the_file_goes_on(agent):
    assert agent.command("watch --backtracing; echo on").splitlines()[::2] == [
        "warning: soarlike does not have Soar's trace --backtracing",
        "on",
    ]


def test_an_alias_takes_further_words_and_can_be_removed(load):
    agent = load("alias say echo a", 'alias both "say b"', "alias echo echo >")
    assert agent.command("both c; alias both") == '> a b c\nboth = "say b"'
    with pytest.raises(CommandError, match="no command say"):
        agent.command("unalias say; both")


def test_an_error_in_an_alias_is_shown_where_the_alias_is_used(load):
    with pytest.raises(CommandError) as caught:
        load("alias deep print --depth many").command("echo\n  deep")
    assert str(caught.value.place) == "<command>:2:3"


def test_echo_reads_escapes_and_can_leave_the_line_open(agent):
    assert agent.command(r"echo -n a\tb; echo c\nd") == "a\tbc\nd"


def test_semicolons_comments_and_grouping(agent):
    assert agent.command('echo a; echo {b; c} ;# no\n# no\necho "d  e"') == "a\nb; c\nd  e"


@pytest.mark.parametrize(
    ("name", "begins"),
    [("<s>", "(S3"), ("<ss>", "(S2"), ("<sss>", "(S1"), ("<ts>", "(S1"), ("s1", "(S1")],
)
def test_print_names_the_states(load, name, begins):
    assert load(STACK, "run 4").command(f"p {name}").startswith(begins)


@pytest.mark.parametrize(
    ("decisions", "name", "operator"),
    [(3, "<o>", "inner"), (3, "<so>", "outer"), (3, "<to>", "outer"), (4, "<sso>", "outer")],
)
def test_print_names_the_operators(load, decisions, name, operator):
    assert f"^name {operator}" in load(STACK, f"run {decisions}").command(f"print {name}")


def test_print_goes_to_the_depth_asked(load):
    agent = load(STACK, "step")
    assert "^n 1" not in agent.command("print <o>")
    assert "^n 1" in agent.command("print --depth 2 <o>")


def test_the_trace_shows_each_decision_at_its_depth(load):
    assert load(STACK, "trace 1").command("run 3").splitlines() == [
        "     1:    O: O1 (outer)",
        "     2:    ==>S: S2 (operator no-change)",
        "     3:       O: O2 (inner)",
    ]


def test_each_trace_level_shows_more(load):
    lengths = [len(load(STACK, f"watch {n}").command("run 3").splitlines()) for n in range(6)]
    assert lengths == sorted(set(lengths))


@pytest.mark.parametrize(("setting", "applied"), [("", False), ("soar stop-phase input", True)])
def test_run_stops_before_the_stop_phase(load, setting, applied):
    apply = "sp {a (state <s> ^operator.name outer) --> (write applied)}"
    assert ("applied" in load(STACK, apply, setting).command("run 1")) == applied


def test_run_can_go_by_phases(load):
    agent = load(STACK, "run 2 --phase")
    assert agent.decisions == 0
    agent.command("run 1 --phase")
    assert agent.decisions == 1


@pytest.mark.parametrize(
    ("what", "left"),
    [("a v", "t"), ("--rl", "a t"), ("--templates", "a v"), ("--all", "")],
)
def test_excise_removes_what_it_names(load, what, left):
    agent = load("""sp {a (state <s> ^x) --> (<s> ^y 1)}
    sp {v (state <s> ^operator <o> +) --> (<s> ^operator <o> = 0)}
    sp {t :template (state <s> ^operator <o> + ^x <x>) --> (<s> ^operator <o> = 0)}""")
    agent.command(f"production excise {what}")
    assert sorted(it.split()[0] for it in agent.command("print --all").splitlines()) == left.split()


def test_multi_attributes_does_not_change_what_matches(written):
    rules = """multi-attributes n 50; production optimize-attribute m
    sp {a (state <s> ^type) --> (<s> ^n 1 2 ^m 2 3)}
    sp {b (state <s> ^n <x> ^m <x>) --> (write <x>)}"""
    assert written(rules) == ["2"]


def test_writes_and_warnings_can_be_hidden(load):
    rule = "sp {a (state <s> ^superstate nil) --> (write hello)}\n"
    assert load(rule, "output agent-writes off").command("trace 0; run 1") == ""
    assert load("output warnings off").command(rule * 2) == ""


@pytest.mark.parametrize("command", ["srand 5", "decide set-random-seed 5"])
def test_seeding_repeats_the_draws(load, command):
    assert load(command, seed=1).random.random() == load(command, seed=2).random.random()


def test_every_command_that_help_lists_has_its_own_help(agent):
    usages = [line for line in agent.command("help").splitlines() if not line.startswith(" ")]
    assert len(usages) > 50
    for usage in usages:
        assert usage in agent.command(f"? {usage.split()[0]}")
