"""A team in the debugger."""

import soarlike
from soarlike.tools.debugger.replay import record


def test_it_plays_as_training_does_and_goes_back(debug, load, tmp_path):
    path = tmp_path / "two.soar"
    path.write_text("source peasants\nworld peasants-corridor\n", encoding="utf-8")
    ask = debug(path)
    ask("run", unit="decision", count=20)
    assert ask.state()["decisions"] in (20, 21)
    earlier, why = ask.state(), ask.command("why")
    view = ask("run", unit="episode", count=1)
    history = soarlike.train(load(f"source {{{path}}}"), "peasants-corridor", 1)
    assert view["curve"]["points"][0][2] == history.returns[0]
    assert "error" not in ask("seek", unit="wave", at=earlier["at"])
    assert (ask.state(), ask.command("why")) == (earlier, why)


def test_the_page_draws_the_map_and_the_graph(serve, visit, tmp_path):
    window = visit(serve("peasants", "--world", "peasants-square"))
    window.press("ArrowRight")
    assert window.rows("#team-note")[0].endswith("1 edge")
    for panel, nodes in ("#graph", 3), ("#picture", 2):
        assert window.page.locator(f"{panel} .node").count() == nodes
        assert window.page.locator(f"{panel} .edge").count() == 1
    window.click("#picture .node[aria-label=peasant_0]")
    assert "^thread peasant_0" in window.rows("#memory .row")
    window.press("y")
    window.page.wait_for_selector(".answer:has-text('The thread peasant_0')")


def test_a_team_without_a_world_is_recorded(debug):
    replay = record(debug("two-doors").subject, None, 1)
    assert (replay.decisions, replay.is_cut_short) == (2, False)
