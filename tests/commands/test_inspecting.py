"""Commands that show memory, preferences and matches."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import soarlike

RESULT = """
sp {go (state <s> ^superstate nil) --> (<s> ^operator <o> +) (<o> ^name go)}
sp {note (state <s> ^superstate <up>) (<up> ^operator.name go ^type <t>) --> (<up> ^seen <t>)}
"""


def untagged(text):
    return re.sub(r"\(\d+: ", "(", text).splitlines()


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        ("print (* ^volume 3)", ["(A1 ^contents 0 ^room 3 ^volume 3)"]),
        ("print --exact {(* ^volume *)}", ["(A1 ^volume 3)", "(B1 ^volume 5)"]),
        ("print -e (<s> ^operator * +)", ["(S1 ^operator O2 + ^operator O3 +)"]),
        ("print -e (s1 ^operator *)", []),
        ("wmes (* ^* b1)", ["(S1 ^jug B1)", "(O3 ^jug B1)"]),
        (
            "print -vd 2 o2",
            ["(<O2> ^jug <A1> ^name fill)", "  (<A1> ^contents 0 ^room 3 ^volume 3)"],
        ),
        ("output print-depth 2; p i1", ["(I1 ^input-link I2 ^output-link I3)"]),
        (
            "print o2 --tree --dep 2",
            [
                "(O2 ^jug A1)",
                "  (A1 ^contents 0)",
                "  (A1 ^room 3)",
                "  (A1 ^volume 3)",
                "(O2 ^name fill)",
            ],
        ),
        ("print -D", ["never"]),
        ("print -Fn never", ["<command>: never"]),
    ],
)
def test_print_shows_what_is_asked_for(jugs, command, lines):
    assert untagged(jugs.command(command)) == lines


def test_a_timetag_prints_its_object_or_only_itself(jugs):
    line = jugs.command("wmes (a1 ^volume *)")
    timetag = re.search(r"\d+", line)[0]
    assert jugs.command(f"print {timetag}") == jugs.command("print a1")
    assert jugs.command(f"print -i -d 0 {timetag}") == line


def test_the_stack_can_be_narrowed_to_states_or_operators(load):
    agent = load(RESULT, "run 2")
    assert re.findall(r"[SO]\d", agent.command("ps")) == ["S1", "O1", "S2"]
    assert re.findall(r"[SO]\d", agent.command("print -sS")) == ["S1", "S2"]
    assert re.findall(r"[SO]\d", agent.command("print --stack --operators")) == ["O1"]


def test_justifications_are_printed_and_counted(load):
    agent = load(RESULT.replace("^operator.name go ", ""), "soar stop-phase input; run 2")
    assert "^seen state" in agent.command("print -jf")
    assert agent.command(f"print {agent.command('print -j')}") == agent.command("print -jf")
    assert "+ 1 justifications" in agent.command("stats")


def test_the_dependency_set_is_printed_and_its_loss_traced(load):
    agent = load("""wm add i2 ^door open
    sp {look (state <s> ^superstate.superstate nil) --> (<s> ^operator <o> +)}
    sp {keep (state <s> ^operator <o> ^superstate.io.input-link.door <d>) --> (<s> ^door <d>)}
    run 3""")
    timetag = re.search(r"(\d+): I2 \^door open", agent.command("print --gds").split("S2", 1)[1])[1]
    assert "State S2" in agent.command(f"trace --gds; wm remove {timetag}")
    assert "S2" not in agent.command("print --stack")


def test_preferences_lists_each_kind_and_the_chances(jugs):
    assert jugs.command("preferences").splitlines() == [
        "Preferences for S1 ^operator:",
        "",
        "acceptables:",
        "  O2 (fill) +  :I",
        "  O3 (fill) +  :I",
        "",
        "numeric indifferents:",
        "  O3 (fill) = 3.000000 :I",
        "  O2 (fill) = 1.000000 :I",
        "",
        "selection probabilities:",
        "  O3 (fill) +  = 3 :I (75.00%)",
        "  O2 (fill) +  = 1 :I (25.00%)",
    ]


def test_preferences_gives_more_at_each_level(jugs):
    texts = [jugs.command(f"pref a1 ^room -{level}") for level in range(4)]
    assert "(A1 ^room 3)  :I" in texts[0]
    assert ["From room" in it for it in texts] == [False, True, True, True]
    assert texts[2].splitlines()[-1].split() == re.findall(r"\((\d+):", texts[3])
    assert "A1 ^volume 3)" in texts[3]


def test_preferences_of_an_object_and_of_the_links_to_it(jugs):
    assert "(A1 ^volume 3)  :O" in jugs.command("preferences --object a1")
    assert re.findall(r"From (.*)", jugs.command("pref a1 --names")) == [
        "apply*init",
        "propose*fill",
    ]


def test_matches_marks_the_first_condition_that_fails(jugs):
    assert jugs.command("matches never").splitlines() == [
        "   2 (state <s> ^jug <j>)",
        ">>>> (<j> ^volume 7)",
        "",
        "0 complete matches.",
    ]


def test_matches_shows_both_sides_of_the_join_that_fails(jugs):
    jugs.command("wm add i2 ^volume 7")
    left, right = jugs.command("matches --wmes never").split("Left")[1].split("Right")
    assert sorted(re.findall(r"jug (\w+)", left)) == ["A1", "B1"]
    assert "I2 ^volume 7" in right


@pytest.mark.parametrize(
    ("conditions", "count"),
    [
        ("(state <s> ^jug <j> ^jug <k>)", 4),
        ("(state <s> ^jug <j>) (<j> -^volume 3)", 1),
        ("(state <s> ^jug <j>) (<j> ^volume <v>) -{(<s> ^jug <k>) (<k> ^volume > <v>)}", 1),
        ("(state <s> ^name) -{(<s> ^jug <j>) -(<j> ^contents 0)}", 1),
        ("(state <s> ^name) (<x> ^name fill)", 2),
    ],
)
def test_matches_counts_what_then_fires(jugs, conditions, count):
    jugs.command(f"sp {{probe {conditions} --> (<s> ^probed yes)}}; multi-attributes volume")
    assert jugs.command("matches probe").endswith(f"\n{count} complete matches.")
    assert jugs.command("trace 0; run 1; step; fc probe").split() == [f"{count}:", "probe"]


def test_the_match_set_holds_what_the_next_wave_does(load, jugs_rules):
    agent = load(jugs_rules, "run 1")
    assert agent.command("matches -a") == "O Assertions:\n  apply*init  [S1]\nI Assertions:"
    agent.command("run 1 --elaboration")
    assert agent.command("matches").splitlines()[1:] == [
        "I Assertions:",
        "  room  [S1] (2)",
        "Retractions:",
        "  propose*init  [S1]",
    ]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("(<x> ^volume 7)", "never"),
        ("(<x> ^jug <y>)(<y> ^contents *)", "room apply*fill"),
        ("(<x> ^jug <x>)", "No matches."),
        ("{(<x> -^name)}", "propose*init"),
        ("--rhs (<x> ^operator <y> +) (<y> ^name fill)", "propose*fill"),
        ("-r (<x> ^contents 0 -)", "apply*fill"),
        ("-s (<x> ^room > 0)", "propose*fill (<x> -> <j>)"),
        ("--chunks (<x> ^jug *)", "No matches."),
    ],
)
def test_find_names_the_rules_that_fit_a_pattern(jugs, pattern, names):
    assert jugs.command(f"production find {pattern}").split() == names.split()


def test_firing_counts_rank_the_rules_until_init(jugs):
    assert jugs.command("firing-counts 2") == "     2:  room\n     2:  propose*fill"
    assert jugs.command("fc --user 0").split()[1::2] == ["apply*fill", "small", "large"]
    assert jugs.command("excise --never-fired") == "4 productions excised."
    assert jugs.command("init; fc --fired") == "Agent reinitialized."


def test_memory_usage_counts_partial_matches(jugs):
    assert jugs.command("memories never").split() == ["3:", "never"]  # one state, and two jugs


def test_looking_changes_nothing_about_a_run(load, jugs_rules):
    look = "predict; pref -w; pref -o s1; matches; matches large; memories; visualize wm; p -g"
    traces = []
    for extra in ("", look):
        agent = load(jugs_rules, "rl -s learning on; inds -b; trace 5", seed=4)
        traces.append([(agent.command(extra), agent.command("run -e"))[1] for _ in range(30)])
    assert traces[0] == traces[1]


AWKWARD = r"""<b>"x"</b> & ]> \N \ {y}"""


@pytest.mark.parametrize("form", ["record", "node"])
def test_text_in_a_drawing_stays_text(agent, form):
    spelling = "|" + AWKWARD.replace("\\", "\\\\") + "|"
    agent.command(f"wm add i2 ^{spelling} {spelling}; visualize memory-format {form}")
    graph = agent.command("visualize wm i1 2")
    assert "S1" not in graph
    assert "<b>&" not in graph
    assert graph.count("&lt;b&gt;&quot;x&quot;&lt;/b&gt; &amp;") == 2
    if shutil.which("dot"):
        drawn = subprocess.run(["dot", "-Tsvg"], input=graph, capture_output=True, text=True)
        assert drawn.stderr == ""
        assert list(ElementTree.fromstring(drawn.stdout).itertext()).count(spelling) == 2


def test_drawings_go_to_numbered_files_once_a_name_is_set(agent, folder):
    graph = agent.command("visualize wm")
    agent.command("visualize file-name wm; visualize wm; visualize wm")
    assert {it.name: it.read_text() for it in folder.iterdir()} == dict.fromkeys(
        ["wm_1.gv", "wm_2.gv"], graph + "\n"
    )


def test_a_name_or_timetag_means_what_it_does_now(load):
    agent = load("")
    link = agent.command("wm add i2 ^box *").split()[-1]
    inner = agent.command("wm add i4 ^lid *").split()[-1]
    agent.command("wm add i5 ^shut yes")
    assert agent.command("print i5") == "(I5 ^shut yes)"
    agent.command(f"wm remove {link}")
    for gone in ("print i4", "print i5", f"print {inner}", f"wm remove {link}"):
        with pytest.raises(soarlike.CommandError, match=r"not in working memory|no element has"):
            agent.command(gone)
    agent.command("wm add i2 ^old 1; soar init; wm add i2 ^new *; wm add i4 ^size 2")
    assert agent.command("print i2; print i4") == "(I2 ^new I4)\n(I4 ^size 2)"
    assert agent.command(f"print --exact {link}") == "(I2 ^new I4)"
