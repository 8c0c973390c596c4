def test_a_deliberation_learns_the_same_when_a_moment_is_reached_again(debug):
    ask, look = debug("selection-learner"), "print --rl; print --stack; print --depth 3 s1"
    seen, reasons = [], ""
    for _ in range(20):
        ask("forward", unit="decision")
        seen.append(ask.command(look))
    for earlier in reversed(seen[:-1]):
        ask("back", unit="decision")
        assert ask.command(look) == earlier
        reasons += ask.command("why")
    assert "It goes on" in reasons
    assert "It stops" in reasons
    for later in seen[1:]:
        ask("forward", unit="decision")
        assert ask.command(look) == later
