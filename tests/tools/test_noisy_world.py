"""A world that prints leaves the language server's messages whole."""

import asyncio

SERVER = """
import os, gymnasium
from soarlike.cli.main import main

def noisy():
    print("Content-Length: 5\\r\\n\\r", flush=True)
    os.write(1, b"Content-Length: 5\\r\\n\\r\\n")
    return gymnasium.make("FrozenLake-v1")

gymnasium.register("Noisy-v0", noisy)
main()
"""


def test_what_a_world_prints_does_not_reach_the_editor(new_editor, tmp_path):
    with asyncio.Runner() as runner:
        editor = new_editor(runner, tmp_path / "a" / "b" / "c", ("-c", SERVER))
        text = "world Noisy-v0\nsp {a (state <s> ^io.input-link.observation 16) --> (halt)}"
        found = editor.type("agent.soar", text)
        editor.stop()
    assert [it.code for it in found] == ["never-made"]
