"""soarlike debug, and the replay that `soarlike run --record` writes."""

from __future__ import annotations

import copy
import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path

from soarlike.agent import Agent
from soarlike.cli.loading import is_saved, load_agent, warn
from soarlike.cli.worlds import open_world
from soarlike.commands.files import write_file
from soarlike.errors import CommandError
from soarlike.lab.link import World
from soarlike.lab.tape import Tape
from soarlike.tools.debugger.debugger import Subject
from soarlike.tools.debugger.replay import record


def debug_agent(
    name: str,
    world: str | None,
    seed: int | None,
    max_steps: int | None,
    masks: bool,
    learn: bool,
    port: int,
    browser: bool,
) -> None:
    from soarlike.tools.debugger.server import Server

    def world_of(agent: Agent) -> World | None:
        return open_world(world, agent, name) if world or agent.world else None

    load = partial(load_agent, name, seed, sys.stdout.write)
    subject = Subject(Path(name).stem, load, world_of, max_steps, masks, learn, not is_saved(name))
    server = Server(subject, port)
    print(f"Debugging {name} at {server.address}\nCtrl-C stops it.", flush=True)
    if browser:
        # A browser in the terminal does not return until it is closed.
        threading.Thread(target=webbrowser.open, args=[server.invitation], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.serve()


def write_replay(
    path: Path,
    agent: Agent,
    name: str,
    world: World | None,
    decisions: int | None,
    episodes: int | None,
    max_steps: int | None,
    masks: bool,
) -> Tape:
    """Record a copy of the agent, which does just what the agent itself is about to do.

    Returns what the world answered, for the agent to hear in its turn.
    """
    if path.suffix.lower() not in (".html", ".htm"):
        raise CommandError(f"a replay is a web page, so {path} should end in .html")
    tape, load = Tape(), partial(copy.deepcopy, agent)
    subject = Subject(
        Path(name).stem, load, lambda _: world, max_steps, masks, has_files=False, tape=tape
    )
    replay = record(subject, decisions, episodes)
    write_file(path, replay.html)
    which = "the first " * replay.is_cut_short
    warn(f"Recorded {which}{replay.decisions:,} decisions in {path}\n")
    tape.rewind()
    return tape
