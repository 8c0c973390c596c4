"""Runs one agent in the taxi world on one architecture, and prints the measurements as JSON.

Usage: drivers.py soar|soarlike AGENT.soar EPISODES SEED

Both sides get the same world, which answers a command with the next input. After an episode's
last input, any command begins the next episode.
"""

import json
import sys
import time
from pathlib import Path

from soarlike.worlds.taxi import TaxiEnv


class World:
    def __init__(self, seed):
        self.taxi = TaxiEnv()
        self.actions = {name: index for index, name in enumerate(TaxiEnv.action_labels)}
        self.labels = list(TaxiEnv.observation_labels.items())
        self.scores = []
        self.clock = self.steps = self.episode_steps = self.episode_reward = 0
        self.is_over = False
        self.first = self.describe(self.taxi.reset(seed=seed)[0], 0)

    def describe(self, inputs, reward):
        for key, words in self.labels:
            inputs[key] = words[inputs[key]]
        inputs["step"] = self.clock
        inputs["reward"] = reward
        return inputs

    def answer(self, command):
        self.clock += 1
        if self.is_over:
            self.scores.append(self.episode_reward / self.episode_steps)
            self.steps += self.episode_steps
            self.episode_steps = self.episode_reward = 0
            self.is_over = False
            return self.describe(self.taxi.reset()[0], 0)
        observation, reward, terminated, truncated, _ = self.taxi.step(self.actions[command])
        self.is_over = terminated or truncated
        self.episode_steps += 1
        self.episode_reward += reward
        return self.describe(observation, reward)


def load_soarlike(path, seed):
    from soarlike import Agent

    agent = Agent(seed=seed)
    agent.source(path)

    def play(world, episodes):
        inputs = world.first
        while len(world.scores) < episodes:
            inputs = world.answer(agent.step(inputs)["action"]["name"])
        return agent.decisions

    return play


def load_soar(path, seed):
    import soar_sml as sml

    kernel = sml.Kernel.CreateKernelInCurrentThread(True, 0)  # opens no port
    kernel.SetAutoCommit(False)
    agent = kernel.CreateAgent("taxi")
    setup = ("trace 0", "soar timers off", f"decide set-random-seed {seed + 1}")
    for command in (*setup, f'source "{path.resolve().as_posix()}"'):
        message = agent.ExecuteCommandLine(command)
        if not agent.GetLastCommandLineResult():
            sys.exit(f"{command}: {message}")

    def play(world, episodes):
        link = agent.GetInputLink()
        setters = [
            (link.CreateIntWME if isinstance(value, int) else link.CreateStringWME)(
                key, value
            ).Update
            for key, value in world.first.items()
        ]
        shown = world.first.values()
        agent.SetOutputLinkChangeTracking(False)
        while len(world.scores) < episodes:
            agent.Commit()
            agent.RunSelfTilOutput()
            action = agent.GetOutputLink().GetChild(0).ConvertToIdentifier()
            values = world.answer(action.GetParameterValue("name")).values()
            for setter, old, new in zip(setters, shown, values):  # noqa: B905
                if old != new:
                    setter(new)
            shown = values
        return agent.GetDecisionCycleCounter()

    play.kernel = kernel  # the agent lives only as long as its kernel
    return play


def measure(side, path, episodes, seed):
    play = {"soar": load_soar, "soarlike": load_soarlike}[side](path, seed)
    world = World(seed)
    started = time.process_time()
    decisions = play(world, episodes)
    seconds = time.process_time() - started
    last = world.scores[-max(1, episodes // 10) :]
    return {
        "microseconds": 1e6 * seconds / world.steps,
        "decisions_per_step": decisions / world.steps,
        "late_score": sum(last) / len(last),
    }


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))))
