"""Times `soarlike.train` on Gymnasium's Taxi-v4 beside C++ Soar with a lean driver.

Both run the same rules, in turns, each run in a process of its own. `tabular` is the bundled agent.
`listed` is that agent with its template replaced by a `gp` of all 3,000 rules, which suits Soar
better.
"""

import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import gymnasium
from peers import Row

import soarlike

TABLE = f"""excise tabular features*elaborate*copy
gp {{value (state <s> ^in.observation [{" ".join(map(str, range(500)))}] ^operator <o> +)
   (<o> ^name [0 1 2 3 4 5]) --> (<s> ^operator <o> = 0)}}"""

# Soar knows no episodes. With gaps off, an operator that has no RL rule ends one.
EPISODES_FOR_SOAR = """
rl --set learning on
rl --set temporal-extension off
sp {restart (state <s> ^in <in>) (<in> ^over 1 ^step <step>)
--> (<s> ^operator <o> + >) (<o> ^restart yes)}
sp {restart*send :i-support (state <s> ^operator.restart ^out <out>)
--> (<out> ^action.name restart)}
"""


def make_agent(kind, seed):
    agent = soarlike.Agent(seed)
    agent.source("tabular")
    if kind == "listed":
        agent.command(TABLE)
    return agent


def on_soarlike(kind, masks, episodes, seed):
    agent, env = make_agent(kind, seed), gymnasium.make("Taxi-v4")
    train = soarlike.train
    started = time.process_time()
    history = train(agent, env, episodes, masks=masks)
    return sum(history.steps), time.process_time() - started, history.returns


def on_soar(kind, masks, episodes, seed):
    import soar_sml as sml

    kernel = sml.Kernel.CreateKernelInCurrentThread(True, 0)  # opens no port
    kernel.SetAutoCommit(False)
    agent = kernel.CreateAgent("taxi")
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "rules.soar")
        rules.write_text(make_agent(kind, seed).export() + EPISODES_FOR_SOAR, encoding="utf-8")
        setup = ("trace 0", "soar timers off", f"decide set-random-seed {seed + 1}")
        for command in (*setup, f'source "{rules.as_posix()}"'):
            message = agent.ExecuteCommandLine(command)
            if not agent.GetLastCommandLineResult():
                sys.exit(f"{command}: {message}")
    env = gymnasium.make("Taxi-v4")
    env.reset(seed=seed)
    started = time.process_time()
    steps, returns = drive(
        agent, env, "feature" if kind == "tabular" else "observation", masks, episodes
    )
    return steps, time.process_time() - started, returns


def drive(agent, env, attribute, masks, episodes):
    """Change only the input that differs, and seed the world only once."""
    link = agent.GetInputLink()
    agent.SetOutputLinkChangeTracking(False)
    set_seen, set_step, set_reward, set_over = (
        link.CreateIntWME(name, 0).Update for name in (attribute, "step", "reward", "over")
    )
    legal = [link.CreateIntWME("legal", action) for action in range(6)]
    commit, run, output = agent.Commit, agent.RunSelfTilOutput, agent.GetOutputLink
    clock, returns, shown, shown_reward, shown_mask = 0, [], 0, 0, b"\1" * 6
    for _ in range(episodes):
        observation, info = env.reset()
        total = reward = 0
        is_over = False
        set_over(0)
        while True:
            clock += 1
            set_step(clock)
            if observation != shown:
                set_seen(shown := int(observation))
            if reward != shown_reward:
                set_reward(shown_reward := reward)
            if masks and (mask := info["action_mask"].tobytes()) != shown_mask:
                for action in range(6):
                    if mask[action] > shown_mask[action]:
                        legal[action] = link.CreateIntWME("legal", action)
                    elif mask[action] < shown_mask[action]:
                        legal[action].DestroyWME()
                shown_mask = mask
            if is_over:
                set_over(1)
            commit()
            run()
            if is_over:
                break
            name = output().GetChild(0).ConvertToIdentifier().GetParameterValue("name")
            observation, reward, terminated, truncated, info = env.step(int(name))
            is_over = terminated or truncated
            total += reward
        returns.append(total)
    return clock - episodes, returns


def measure(side, *arguments):
    """CPU microseconds for a step, and the mean return in the last tenth."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        steps, seconds, returns = process.submit(side, *arguments).result()
    return 1e6 * seconds / steps, statistics.fmean(returns[-max(1, len(returns) // 10) :])


def rows(runs):
    for kind in ("tabular", "listed"):
        for masks in (True, False):
            taken = [
                [*measure(on_soar, *task), *measure(on_soarlike, *task)]
                for task in [(kind, masks, 5000, seed) for seed in range(runs)]
            ]
            soar, theirs, ours, mine = map(statistics.median, zip(*taken, strict=True))
            if abs(theirs - mine) > 2:
                sys.exit(f"the late returns of {kind} differ: {theirs} and {mine}")
            yield Row(f"Taxi-v4, {kind}, masks {'on' if masks else 'off'}", soar, ours, "µs")
