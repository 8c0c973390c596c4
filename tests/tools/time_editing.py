"""Times the language server on 1,000 rules, from an editor's side. Run it as a script."""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from conftest import Editor
from lsprotocol import types as lsp

TASK = """
sp {{task-{n}*elaborate (state <s> ^superstate nil) --> (<s> ^box-{n} <b>) (<b> ^size-{n} {n})}}
sp {{task-{n}*propose
   (state <s> ^box-{n} <b>)
   (<b> ^size-{n} <size> -^done-{n})
-->
   (<s> ^operator <o> + =)
   (<o> ^name task-{n} ^box <b> ^amount (+ <size> 1))}}
sp {{task-{n}*apply
   (state <s> ^operator <o>)
   (<o> ^name task-{n} ^box <b> ^amount <amount>)
-->
   (<b> ^done-{n} <amount>)}}
sp {{task-{n}*tell (state <s> ^box-{n}.done-{n} <amount>) --> (write <amount> (crlf))}}
"""


def main(editor):
    text = "".join(TASK.format(n=n) for n in range(250))
    times = {}

    def timed(what, act, *arguments):
        start = time.perf_counter()
        answer = act(*arguments)
        times.setdefault(what, []).append(time.perf_counter() - start)
        return answer

    timed("open", editor.type, "agent.soar", text)
    for n in range(100, 120):
        edited = text.replace(f"^size-{n} <size>", f"^siz§-{n} <size>")
        assert timed("findings", editor.type, "agent.soar", edited)
        where = editor.document("agent.soar"), editor.cursors["agent.soar"]
        assert timed("hover", editor.ask, "text_document_hover", lsp.HoverParams(*where))
        request = lsp.CompletionParams(*where)
        assert timed("completion", editor.ask, "text_document_completion", request)
    for what, seconds in times.items():
        print(f"{what:10} median {statistics.median(seconds):.3f} s, most {max(seconds):.3f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, asyncio.Runner() as runner:
        started = Editor(runner, Path(folder, "one", "two", "three"))
        try:
            main(started)
        finally:
            started.stop()
