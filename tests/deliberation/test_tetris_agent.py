import csv
from collections import defaultdict
from statistics import fmean

import gymnasium
import pytest

import soarlike
from soarlike.lab.deliberation.tetris_players import Habit, agent_games
from soarlike.worlds.tetris import TimedTetrisEnv


def tetris(*commands):
    agent = soarlike.Agent(seed=0)
    agent.source("tetris")
    for command in commands:
        agent.command(command)
    return agent


def biased(amount):
    return f"""sp {{bias (state <s> ^operator <c> +) (<c> ^name look)
               --> (<s> ^operator <c> = {amount})}}"""


@pytest.mark.parametrize(("bias", "depth"), [(-1, 1), (1, 2)])
def test_never_and_always_looking_are_the_fixed_depths(bias, depth):
    games = agent_games(tetris(biased(bias)), 1200, range(4))
    assert games == Habit(depth).games(1200, range(4))
    assert all(bool(it.looks) == (depth == 2) for it in games)


def test_a_looks_value_is_its_mean_gain_less_its_share_of_the_time():
    earned = defaultdict(list)

    class Watched(gymnasium.Wrapper):
        def reset(self, **arguments):
            self.seen, info = super().reset(**arguments)
            return self.seen, info

        def step(self, action):
            before, (self.seen, *rest) = self.seen, super().step(action)
            if action == self.env.look:
                (first, second), looks = before["shortlist"], before["time"] / before["look-time"]
                situation = min(first["room"], 2), first["score"] - second["score"] >= 3
                scores = [float(it["score"]) for it in self.seen["shortlist"]]
                earned[*situation, int(looks**0.5)].append(max(scores) - scores[0] - 7 / looks)
            return self.seen, *rest

    agent = tetris()
    soarlike.train(agent, Watched(TimedTetrisEnv(5, 5, time=3000)), episodes=15)
    learned = sorted((it.updates, it.value) for it in agent.rl_rules if it.updates)
    expected = sorted((len(it), fmean(it)) for it in earned.values())
    assert [count for count, _ in learned] == [count for count, _ in expected]
    assert [it for _, it in learned] == pytest.approx([it for _, it in expected])
    assert min(it for _, it in learned) < 0 < max(it for _, it in learned)


def test_a_game_cut_short_in_a_deliberation_leaves_the_next_unharmed():
    agent = tetris(biased(100), "decide indifferent-selection --epsilon 0")
    soarlike.train(agent, "tetris-timed", episodes=3, max_steps=1)
    assert agent_games(agent, 600, range(2)) == Habit(2).games(600, range(2))


def test_habits_look_as_often_as_they_say():
    def looks(habit):
        return sum(it.looks for it in habit.games(10**4, range(6)))

    assert 0 == looks(Habit(1)) < looks(Habit(chance=0.1)) < looks(Habit(2)) / 2
    assert 0 < looks(Habit(room=0)) < looks(Habit(room=2))


def test_the_experiment_compares_the_agents_with_every_habit(cli, tmp_path):
    assert cli("experiment", "tetris", "--quick").returncode == 0
    [table] = tmp_path.rglob("results.csv")
    rows = {it["player"]: it for it in csv.DictReader(table.read_text().splitlines())}
    assert {"learned", "depth 1", "depth 2", "depth 3", "random, equal cost"} < set(rows)
    shallow = fmean(it.lines for it in Habit(1).games(int(rows["depth 1"]["limit"]), range(6)))
    assert float(rows["depth 1"]["lines"]) == pytest.approx(shallow)
    lead = float(rows["learned"]["lines"]) - shallow
    assert float(rows["depth 1"]["agents' lead"]) == pytest.approx(lead)
