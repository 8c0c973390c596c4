"""A study that says nothing of its evaluation still measures what its agents can do."""

import gymnasium
import pytest

NO_LIMIT = "[arms.a]\n[evaluate]\nepisodes = 1"
WORDY = "sp {wordy (state <s> ^reward-link <r>) --> (<r> ^reward.value |<lots>|)}"


@pytest.fixture
def vigil():
    class Vigil(gymnasium.Env):
        """Pays 1 a step, and ends after 150."""

        observation_space = gymnasium.spaces.Discrete(3)
        action_space = gymnasium.spaces.Discrete(2)

        def reset(self, *, seed=None, options=None):
            self.steps = 0
            return 0, {}

        def step(self, action):
            self.steps += 1
            return 0, 1, self.steps == 150, False, {}

    return Vigil


@pytest.mark.parametrize(
    ("top", "own_limit", "steps"), [("", None, 150), ("max-steps = 120", None, 120), ("", 7, 7)]
)
def test_a_greedy_episode_lasts_as_one_of_training_does(run, vigil, top, own_limit, steps):
    vigil.greedy_steps = own_limit
    results = run(NO_LIMIT, f"runs = 1\nepisodes = 1\n{top}", worlds={"corridor": vigil})
    assert results.summary["arms"]["a"]["score"]["mean"] == steps
    limit = 1000 if steps == 150 else steps
    assert f"for at most {limit} steps" in results.report.read_text(encoding="utf-8")


def test_the_score_is_per_step_only_if_every_world_knows_its_best_rate(run, vigil, corridor):
    top, worlds = "runs = 1\nepisodes = 1", {"corridor": corridor, "vigil": vigil}
    assert run(top=top).summary["scoring"]["per"] == "step"
    mixed = run("[arms.a]\n[arms.b]\nworld = 'vigil'", top, worlds=worlds).summary
    assert (mixed["scoring"]["per"], mixed["arms"]["a"]["optimum"]) == ("episode", None)


def test_warnings_are_kept_with_the_runs_and_reported(run):
    arms = f"[arms.a]\n[arms.b]\ncommands = ['{WORDY}']"
    run(arms, "episodes = 1")
    results = run(arms, "episodes = 1")
    [warning] = results.warnings
    assert (results.ran, warning["arm"], warning["runs"]) == (0, "b", 2)
    assert "wordy gives the reward" in warning["text"]
    assert "&lt;lots&gt;" in results.report.read_text(encoding="utf-8")
