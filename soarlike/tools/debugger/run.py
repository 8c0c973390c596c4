"""An agent and its world, moved on one tick at a time, exactly as `Link.play` would move them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, NamedTuple

from soarlike.agent import Agent, AgentState, inside
from soarlike.collector import seldom_collecting
from soarlike.errors import SoarlikeError
from soarlike.kernel import limits
from soarlike.lab.link import Link
from soarlike.lab.teams import link_for
from soarlike.tools.debugger import lessons
from soarlike.tools.debugger.reloading import Program
from soarlike.tools.debugger.stage import Stage, blaming_the_world

# The greatest thing that a tick ends. A pause is whatever a step by decisions should not pass
# over, though it is no decision: a change by the user, a stop, or the world's last answer.
WAVE: Final = 0
PHASE: Final = 1
PAUSE: Final = 2
DECISION: Final = 3
EPISODE: Final = 4


class Run:
    def __init__(self, agent: Agent, stage: Stage | None, program: Program | None, at: int = 0):
        self.agent = agent
        self.session = inside(agent).session
        self.kernel = inside(agent).kernel
        self.stage = stage
        # What the rule files said when they were last read.
        self.program = program
        self.at = at
        # What the last tick was a part of, what it printed, and why it stopped the run, if it did.
        self.did = "start"
        # How many decisions it made. A team's joint choice is one for each thread in it.
        self.made = 0
        self.printed: list[str] = []
        self.stop = ""
        self.session.console.sink = self.printed.append
        self.session.console.warning_sink = None
        self._link: Link | None = None
        self._is_prepared = False
        if stage is not None and not stage.episode:
            self._begin_episode(stage)

    @property
    def is_ending(self) -> bool:
        """Whether the next tick is the last of an episode."""
        return self.stage is not None and self.stage.ending in ("terminated", "truncated")

    @property
    def has_halted(self) -> bool:
        return self.kernel.events.halted and not self.is_ending

    @property
    def link(self) -> Link:
        if self._link is None:
            assert self.stage is not None
            self._link = link_for(self.agent, self.stage.world, self.stage.masks)
            self._link.tape = self.stage.tape
        return self._link

    def prepare(self) -> None:
        """Refuse, before a tick begins, an agent that cannot run."""
        if not self._is_prepared:
            inside(self.agent).prepare()
            self.session.prepare(1)  # as for the run command, so that decisions are traced
            self.session.tracer.recorder.connect(True)
            self._is_prepared = True

    def change(self, work: Callable[[], object]) -> None:
        """Let the user's command, or a reload, have its way with the agent."""
        self._link, self._is_prepared = None, False
        input_link = self.kernel.input
        try:
            work()
        finally:
            if self.stage is not None and self.kernel.input is not input_link:
                self.stage.is_news = True  # `soar init` has emptied the input link

    def tick(self) -> int:
        self.at += 1
        self.stop = ""
        self.printed.clear()
        ended, decisions = PAUSE, self.agent.decisions
        try:
            if self.stage is not None and self.is_ending:
                ended = EPISODE
                self._end_episode(self.stage)
            else:
                ended = self._wave()
            self.kernel.raise_fault()
        except SoarlikeError as error:
            self.stop = f"error: {error}"
        self.made = self.agent.decisions - decisions if ended == DECISION else 0
        return PAUSE if ended < PAUSE and (self.stop or self.is_ending) else ended

    def _wave(self) -> int:
        kernel, stage = self.kernel, self.stage
        if stage is not None and stage.ending:
            self._begin_episode(stage)
        if stage is not None and stage.is_news:
            stage.is_news = False
            self.session.engine.show(stage.inputs)
        if self.session.team.is_on():
            return self._team_wave()
        phase = kernel.phase
        self.did = limits.PHASES[phase]
        self.stop = kernel.run(1, limits.WAVES)
        if stage is not None and kernel.updater.output.new:
            if phase == limits.OUTPUT or kernel.events.halted:
                self._act(stage, kernel.updater.output.take())
        if kernel.phase == phase:
            return WAVE
        return DECISION if phase == limits.DECISION else PHASE

    def _team_wave(self) -> int:
        team, stage = self.session.team, self.stage
        decisions = self.agent.decisions
        self.stop = team.run(1, limits.WAVES)
        self.did = limits.PHASES[team.scheduler.phase]
        if stage is not None and team.scheduler.is_blocked():
            self.stop = self.kernel.events.why_stopped()
            self._act(stage, team.actions())
        if self.agent.decisions != decisions:
            return DECISION
        return WAVE if team.roster.current.kernel.elaborator.paused_after else PHASE

    def _begin_episode(self, stage: Stage) -> None:
        with blaming_the_world():
            stage.inputs = self.link.begin()
        stage.episode += 1
        stage.seed, stage.actions, stage.last_action = self.link.seed, [], None
        stage.reward, stage.is_news, stage.ending = 0.0, True, None

    def _act(self, stage: Stage, commands: dict[str, Any]) -> None:
        link = self.link
        name, action = link.act(commands, stage.inputs)
        with blaming_the_world():
            stage.inputs, terminated, truncated = link.taped(link.ask)(self.agent.steps, action)
        stage.actions.append(action)
        stage.last_action, stage.is_news = _spelled(name), True
        stage.reward += stage.inputs["reward"]
        if terminated or truncated or len(stage.actions) == (stage.max_steps or link.max_steps):
            stage.ending = "terminated" if terminated else "truncated"
            if self.kernel.events.halted:
                self.stop = ""

    def _end_episode(self, stage: Stage) -> None:
        self.did = "end"
        terminated, stage.ending = stage.ending == "terminated", "over"
        self.link.end(stage.inputs, terminated)
        self.session.console.line(f"episode {stage.episode}: return {stage.reward:g}")

    @seldom_collecting()
    def checkpoint(self) -> Checkpoint:
        stage = self.stage and self.stage.kept()
        folders = tuple(self.session.folders)
        agent, taught = self.agent.__getstate__(), lessons.pack(self.session)
        return Checkpoint(self.at, agent, taught, stage, self.program, folders)


def _spelled(action: object) -> str:
    return " ".join(map(str, action.values())) if isinstance(action, dict) else str(action)


class Checkpoint(NamedTuple):
    at: int
    agent: AgentState
    lessons: bytes
    stage: Stage | None
    program: Program | None
    folders: tuple[Path, ...]

    @seldom_collecting()
    def restore_agent(self) -> Agent:
        agent = Agent.__new__(Agent)
        agent.__setstate__(self.agent)
        return agent

    def restore(self) -> Run:
        run = Run(self.restore_agent(), self.stage and self.stage.resumed(), self.program, self.at)
        run.session.folders = list(self.folders)
        lessons.unpack(run.session, self.lessons)
        return run
