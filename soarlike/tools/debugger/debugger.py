"""What the page can ask for, and the view that it gets in answer."""

from __future__ import annotations

from collections.abc import Callable, Container
from contextlib import redirect_stderr, suppress
from io import StringIO
from typing import NamedTuple

from soarlike.agent import Agent
from soarlike.collector import seldom_collecting
from soarlike.commands.rehearsal import rehearsing
from soarlike.errors import CommandError, RunError, SoarlikeError, Source
from soarlike.kernel import limits
from soarlike.lab.link import World
from soarlike.lab.tape import Tape
from soarlike.language.script import commands
from soarlike.tools.debugger.breakpoints import Breakpoints
from soarlike.tools.debugger.moments import Data, rows
from soarlike.tools.debugger.pictures import Painter
from soarlike.tools.debugger.reloading import Program, reload
from soarlike.tools.debugger.run import DECISION, EPISODE, PAUSE, PHASE, WAVE, Run
from soarlike.tools.debugger.stage import Stage
from soarlike.tools.debugger.timeline import Timeline

UNITS = {"wave": WAVE, "phase": PHASE, "decision": PAUSE, "episode": EPISODE}
_RUN_UNITS = {limits.WAVES: "wave", limits.SINGLE_PHASES: "phase", limits.CYCLES: "decision"}

# A long run is made in slices of so many seconds. The page asks for each, so it can pause at will.
_SLICE = 0.25
_TRACE_LINES = 100
_MOST_PRINTED = 200_000
_DIVERGED = (
    "This run went differently the second time, so the rest of it is forgotten. "
    "Does the world draw on anything but its seed?"
)


class Subject(NamedTuple):
    """What is debugged. Both functions are called again at each restart."""

    name: str
    load: Callable[[], Agent]
    open_world: Callable[[Agent], World | None]
    max_steps: int | None = None
    masks: bool = True
    learns: bool = False
    has_files: bool = True
    tape: Tape | None = None

    def start(self) -> Run:
        agent = self.load()
        program = Program(agent) if self.has_files else None
        world = self.open_world(agent)
        if world is not None and self.learns:
            agent.configure("learning", True)
        stage = None if world is None else Stage(world, self.max_steps, self.masks, self.tape)
        return Run(agent, stage, program)


class Debugger:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._breakpoints = Breakpoints()
        # The thread of a team that commands look at.
        self._watched = ""
        self._restart()

    def answer(self, request: Data) -> Data:
        """Do what is asked, and say how things stand. A refusal is part of the answer."""
        reply: Data = {}
        try:
            if request.get("do") == "picture":
                return {"picture": self._picture()}
            self._do(request, reply)
        except SoarlikeError as error:
            reply["error"] = f"error: {error}"
        return self._view() | reply

    def _do(self, request: Data, reply: Data) -> None:
        timeline, history = self._timeline, self._timeline.history
        match request:
            case {"do": "look"}:
                pass
            case {"do": "back", "unit": str(unit)} if unit in UNITS:
                timeline.go_to(history.before(timeline.now, UNITS[unit]))
            case {"do": "forward", "unit": str(unit)} if unit in UNITS:
                if (known := history.after(timeline.now, UNITS[unit])) is not None:
                    timeline.go_to(known)
                else:
                    self._advance(range(UNITS[unit], EPISODE + 1), 1, request, reply, Breakpoints())
            case {"do": "run", "unit": str(unit), "count": int(count)} if unit in UNITS:
                counted = [DECISION] if unit == "decision" else range(UNITS[unit], EPISODE + 1)
                self._advance(counted, count, request, reply, self._breakpoints)
            case {"do": "seek", "at": int(tick), "unit": str(unit)} if unit in UNITS:
                timeline.go_to(tick)
                if timeline.now < history.last:
                    timeline.go_to(history.before(timeline.now + 1, UNITS[unit]))
            case {"do": "decision", "number": int(number)}:
                self._go_to_decision(number, reply)
            case {"do": "command", "text": str(text)}:
                self._watched = str(request.get("thread") or "")
                self._command(text, reply)
                reply["thread"] = self._watched
            case {"do": "break", "text": str(text)}:
                if doubt := self._breakpoints.add(text, timeline.run().kernel):
                    reply["notice"] = doubt.strip()
            case {"do": "unbreak", "text": str(text)}:
                self._breakpoints.remove(text)
            case {"do": "reload"}:
                _with_warnings(self._reload, reply)
            case {"do": "restart"}:
                _with_warnings(self._restart, reply)
            case _:
                raise CommandError("the debugger does not know this request")

    def _restart(self) -> str:
        run = self._subject.start()
        self._timeline, self._painter, self._program = Timeline(run), Painter(), run.program
        self._pictures: dict[tuple[int, int], Data] = {}
        self._has_world = run.stage is not None
        return "Restarted."

    def _advance(
        self, counted: Container[int], count: int, request: Data, reply: Data, stops: Breakpoints
    ) -> None:
        if request["unit"] == "episode" and not self._has_world:
            raise CommandError("only an agent in a world has episodes")
        left, hit = self._timeline.advance(counted, count, _SLICE, stops)
        if hit:
            reply["notice"] = f"Breakpoint: {hit}"
        if left:
            reply["next"] = request | {"count": left}

    def _go_to_decision(self, number: int, reply: Data) -> None:
        timeline = self._timeline
        if (tick := timeline.history.decision(number, timeline.now)) is not None or number == 0:
            timeline.go_to(tick or 0)
            return
        now = timeline.now
        timeline.go_to(timeline.history.last)
        if (count := number - timeline.run().agent.decisions) <= 0:
            timeline.go_to(now)
            raise CommandError(f"there is no decision {number} on the time line")
        reply["next"] = {"do": "run", "unit": "decision", "count": count}

    def _command(self, text: str, reply: Data) -> None:
        """Commands run in turn. The page makes a `run`, and then sends those that follow it."""
        reply["printed"] = ""
        for words in commands(Source("<command>", text)):
            if not isinstance(words, list):
                raise words
            end = words[-1].end + words[-1].grouped
            printed, runs = self._obey(text[words[0].start - words[0].grouped : end])
            if len(printed) > _MOST_PRINTED:
                printed = printed[:_MOST_PRINTED] + "\n... `command-to-file` writes all of it."
            reply["printed"] += printed + "\n" * bool(printed)
            if runs:
                reply["next"], reply["rest"] = runs[-1], text[end:].strip("; \n")
                return

    def _obey(self, command: str) -> tuple[str, list[Data]]:
        printed: list[str] = []
        runs: list[Data] = []

        def put_off(count: int, unit: int) -> str:
            if unit not in _RUN_UNITS:
                raise CommandError("in the debugger a run goes by decision, phase or elaboration")
            runs.append({"do": "run", "unit": _RUN_UNITS[unit], "count": count})
            return ""

        def obey(run: Run) -> None:
            run.session.runner = put_off
            run.session.team.watched = self._watched
            printed.append(run.agent.command(command))
            self._watched = run.session.team.watched

        # A callback may give only the commands that change nothing, and those need no checkpoint.
        run = self._timeline.run()
        run.kernel.events.in_callback = True
        try:
            with suppress(RunError), rehearsing():
                obey(run)
        finally:
            run.kernel.events.in_callback = False
        if not printed:
            self._timeline.change(command, obey)
        else:
            run.session.console.record(f"soar> {command}\n{printed[0]}\n")
        return printed[0], runs

    def _reload(self) -> str:
        if not self._subject.has_files:
            raise CommandError("a saved agent has no rule files to reload")
        with seldom_collecting(), rehearsing():
            fresh = self._subject.load()
            new = Program(fresh)
        old = self._timeline.run().program
        assert old is not None
        self._program = new
        if new.sources == old.sources:
            return "No file has changed."
        report: list[str] = []

        def swap(run: Run) -> None:
            report.append(reload(run.agent, old, fresh, new))
            run.program = new

        self._timeline.change("reload", swap)
        return report[0]

    def _picture(self) -> Data | None:
        if not self._has_world:
            return None
        timeline = self._timeline
        key = timeline.version, timeline.now
        if key not in self._pictures:
            self._pictures[key] = self._painter.paint(timeline.sitting())
            if len(self._pictures) > 500:
                del self._pictures[next(iter(self._pictures))]
        return self._pictures[key]

    def _view(self) -> Data:
        timeline = self._timeline
        moments = timeline.moments()
        view = {
            "name": self._subject.name,
            "last": timeline.history.last,
            "memory": rows(moments[0].before),
            "moments": [it.data() for it in moments],
            "trace": timeline.history.printed(timeline.now, _TRACE_LINES),
            "curve": timeline.history.curve(),
            "changes": timeline.changes,
            "breakpoints": self._breakpoints.texts,
            "stale": self._program is not None and self._program.is_stale(),
        }
        if timeline.has_diverged:
            view["error"], timeline.has_diverged = _DIVERGED, False
        return view


def _with_warnings(load: Callable[[], str], reply: Data) -> None:
    """Loading warns on the terminal, but the user is looking at the page."""
    with redirect_stderr(StringIO()) as warnings:
        report = load()
    reply["notice"] = f"{report}\n{warnings.getvalue()}".strip()
