def test_a_deliberation_learns_the_same_when_a_moment_is_reached_again(debug):
    ask, look = debug("selection-learner"), "print --rl; print --stack; print -d 3 s1; why"
    seen = []
    for _ in range(20):
        ask("forward", unit="decision")
        seen.append(ask.command(look))
    for earlier in reversed(seen[:-1]):
        ask("back", unit="decision")
        assert ask.command(look) == earlier
    assert all(it in "".join(seen) for it in ("It goes on", "It stops", "Deliberation made it"))
    for later in seen[1:]:
        ask("forward", unit="decision")
        assert ask.command(look) == later


def test_a_nested_observation_is_shown_by_the_paths_that_rules_test(debug):
    shown = dict(debug("selection-learner").state()["world"]["inputs"])
    assert (shown["options.a.failures"], shown["left"]) == ("0", "20")
