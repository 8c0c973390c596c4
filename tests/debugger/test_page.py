"""The page and the replay, in Chromium."""

import soarlike

PANELS = ["#goals", "#candidates", "#learning", "#memory", "#rules", "#picture", "#trace", "#where"]

MARKUP = "</script><img src=x onerror=document.title='run'><script>"
MARKED_UP = f"""
sp {{|<b>rule</b>| (state <s> ^superstate nil)
--> (<s> ^|<i>| |{MARKUP}| ^operator <o> +) (<o> ^name |<script>|) (write |{MARKUP}|)}}
"""


def panels(window):
    return {it: window.page.locator(it).text_content() for it in PANELS}


def test_stepping_marks_what_has_changed(serve, visit, counter):
    window = visit(serve(counter))
    window.press(*["ArrowRight"] * 4)
    assert window.decision == 4
    assert "^count 2:O" in window.rows("#memory .added")
    assert "^count 1:O" in window.rows("#memory .removed")
    assert window.rows("#rules .firings .what") == ["apply*add", "propose*add"]
    assert window.rows("#candidates .candidate") == ["✓ add O4 100%"]
    window.press("ArrowLeft", "w", "ArrowRight")
    assert window.decision == 3
    assert window.rows("#rules .what") == ["apply*add"]
    window.click("#rules .name")
    assert window.text(".source") == counter.read_text().splitlines()[4]
    assert "counter.soar:5" in window.text("#rules .tools")


def test_clicks_ask_why(serve, visit, counter):
    window = visit(serve(counter))
    window.enter("g", "4")
    window.click("#memory .added .element", "^count")
    assert "o-support from apply*add" in window.text(".answer")
    window.click("#trace .line", "2:")
    window.page.wait_for_selector(".answer:has-text('Decision 2:')")
    assert window.decision == 2
    window.click("#rules .retractions .name", "start")
    window.click("#rules .link", "why not?")
    assert "does not match" in window.text(".answer")


def test_a_long_answer_can_be_read_from_the_keyboard(serve, visit, counter):
    window = visit(serve(counter))
    window.enter("/", "help")
    window.press("7", "ArrowDown")
    assert window.page.locator("#answers").evaluate("it => it.scrollTop") > 20
    window.press("z")
    assert window.page.locator("#console-panel.zoomed").count() == 1


def test_an_errors_caret_stays_under_its_line(serve, visit, counter):
    window = visit(serve(counter))
    counter.write_text(counter.read_text().replace("(+ <n> 1))", "(+ <n> 1)"))
    window.press("r")
    lines = "it => (it.clientHeight / parseFloat(getComputedStyle(it).lineHeight)) | 0"
    assert window.page.locator("#notice").evaluate(lines) == len(window.text("#notice").split("\n"))


def test_a_breakpoint_a_reload_and_a_pause(serve, visit, counter):
    window = visit(serve(counter))
    window.enter("b", "rule notice*five")
    window.press("Space")
    assert (window.decision, window.text("#notice")) == (6, "Breakpoint: rule notice*five")
    counter.write_text(counter.read_text().replace("(+ <n> 1)", "(+ <n> 100)"))
    window.press("r")
    assert window.text("#notice") == "Reloaded: 1 production changed."
    counter.write_text(counter.read_text() + "sp {again (state <s> ^count 5) --> (<s> ^five yes)}")
    window.press("r")
    assert "again is ignored, as a duplicate" in window.text("#notice")
    window.enter("/", "run 2; print s1")
    window.page.wait_for_selector(".answer:has-text('^count 105')")
    window.page.keyboard.press("Space")
    window.page.wait_for_selector("#run:has-text('Pause')")
    window.press("Space")
    assert window.decision > 8
    assert window.text("#run") == "Run"


def test_back_and_forward_give_the_same_state_with_26000_rules(serve, visit, tmp_path):
    def learned():
        window.enter("/", "command-to-file values.txt print --rl")
        return hash((tmp_path / "values.txt").read_text())

    window = visit(serve("taxi-maxq"))
    window.enter("g", "1500")
    then, values = panels(window), learned()
    assert window.rows("#picture .legend .key") == ["taxi", "passenger", "destination"]
    assert window.page.locator("#picture .value").count() == 25
    assert window.page.locator("#curve .episode").count() > 20

    window.press("ArrowLeft")
    assert panels(window) != then
    window.press("ArrowRight")
    assert panels(window) == then

    window.press("Home")
    assert learned() != values
    window.enter("/", "run 1500")
    assert (panels(window), learned()) == (then, values)


def test_an_operator_stays_selected_in_its_no_change_impasse(serve, visit, tmp_path):
    path = tmp_path / "stuck.soar"
    path.write_text("sp {a (state <s> ^superstate nil) --> (<s> ^operator <o> +) (<o> ^name go)}")
    window = visit(serve(path))
    window.press("ArrowRight", "ArrowRight")
    assert window.rows("#goals .what") == ["top state → go", "operator no-change"]
    assert window.rows("#candidates .candidate") == ["✓ go O1 100%"]


def test_the_goal_stack_leaves_a_constant_that_lists_pairs_to_its_tooltip(serve, visit, tmp_path):
    path = tmp_path / "keyed.soar"
    path.write_text(
        "sp {a (state <s> ^superstate nil) --> (<s> ^operator <o> +)"
        "(<o> ^name go ^key |at=top shelf;in=hall;| ^trying |Hop to 5|)}"
    )
    window = visit(serve(path))
    window.press("ArrowRight")
    assert window.rows("#goals .what") == ["top state → go trying=Hop to 5"]
    assert "in=hall" in window.page.get_attribute("#goals .operator", "title")


def test_a_saved_agent_goes_on_from_where_it_was(serve, visit, counter, tmp_path):
    agent = soarlike.Agent(0)
    agent.source(counter)
    agent.run(50)
    agent.save(tmp_path / "saved.agent")
    window = visit(serve("saved.agent"))
    window.press("ArrowRight", "r")
    assert window.decision == 51
    assert "no rule files" in window.text("#notice")


def test_markup_in_an_agent_stays_text(serve, visit, cli, tmp_path):
    path = tmp_path / "<u>.soar"
    path.write_text(MARKED_UP)
    assert cli("run", path.name, "--decisions", "2", "--record", "replay.html").returncode == 0
    live = visit(serve(path))
    for window in live, visit((tmp_path / "replay.html").as_uri()):
        window.press("ArrowRight")
        window.click("#rules .name")
        assert f"^|<i>| |{MARKUP}|" in window.rows("#memory .added")
        assert MARKUP in window.text("#trace")
        assert MARKUP in window.text(".source")
        assert "<script>" in window.text("#goals")
        assert window.rows("#rules .what") == ["<b>rule</b>"]
        assert window.page.title().startswith("<u> ·")
        assert window.page.locator("img, i, u, main script").count() == 0
    live.enter("/", "print s1")
    assert MARKUP in live.text(".answer")


def test_a_replay_shows_what_the_debugger_shows(serve, visit, cli, tmp_path):
    arguments = "tabular", "--world", "gifts", "--seed", "3"
    plain = cli("run", *arguments, "--decisions", "12")
    recorded = cli("run", *arguments, "--decisions", "12", "--record", "replay.html")
    assert recorded.stderr == "Recorded 12 decisions in replay.html\n" + plain.stderr
    live = visit(serve(*arguments, "--no-learn"))
    replay = visit((tmp_path / "replay.html").as_uri())
    for keys in (["ArrowRight"] * 9, ["w", *["ArrowLeft"] * 2], ["p", "ArrowRight"], ["Home"]):
        live.press(*keys)
        replay.press(*keys)
        assert panels(replay) == panels(live)
    replay.press("End")
    assert replay.decision == 12


def test_a_replay_never_takes_the_place_of_a_rule_file(cli, counter):
    text = counter.read_text()
    done = cli("run", counter.name, "--decisions", "1", "--record", counter.name)
    assert (done.returncode, counter.read_text()) == (1, text)


def test_the_three_parts_of_a_value_and_where_a_reward_goes_after_a_return(serve, visit):
    window = visit(serve("two-exits"))
    window.enter("g", "5")
    assert window.rows("#learning .route") == [
        "\N{MINUS SIGN}1 cost on trip → outside S2 \N{MINUS SIGN}1"
    ]
    assert "external part" in window.text("#learning .update")
    window.enter("g", "8")
    assert window.rows("#candidates .parts")[0].replace("\N{MINUS SIGN}", "-") == "-2 | · | -1"
