def test_a_planning_agent_is_the_same_when_a_moment_is_reached_again(debug):
    ask = debug("nav-switch-planner")
    seen = []
    for _ in range(40):
        ask("forward", unit="decision")
        seen.append(ask.command("print --depth 3 s1"))
    for earlier in seen[-2:-6:-1]:
        ask("back", unit="decision")
        assert ask.command("print --depth 3 s1") == earlier
    assert len(set(seen)) > 20
    assert "go/straight" in seen[-1]
