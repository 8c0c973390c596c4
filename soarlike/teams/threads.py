"""A thread, and the roster of those that a team has."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from soarlike.kernel.cycle import Kernel

ROOT: Final = "root"

RUNNING: Final = 0
CHOOSING: Final = 1
WAITING: Final = 2
STATUSES: Final = ("running", "choosing", "waiting")


@final
class Thread:
    def __init__(self, name: str, kernel: Kernel) -> None:
        self.name: Final = name
        self.kernel: Final = kernel
        self.parent: str | None = None
        self.children: list[str] = []
        self.effectors: list[str] = []
        # What its spawn command had besides a name and effectors.
        self.arguments: dict[str, Any] = {}
        self.status: i64 = RUNNING
        # While it is choosing, the priority of its choice.
        self.priority = 0.0
        # What its effectors earned in the world's last step.
        self.reward: object = 0
        # Whether its input link is out of date.
        self.has_news = True
        # Its plain rewards up to this timetag count again, if they outlast the world's step.
        self.standing: i64 = 0
        # The count of waves when it found nothing to decide in this cycle, or -1.
        self.idle_since: i64 = -1
        # The number of its last decision, and the timetag of its top goal's last outcome.
        self.decided_at: i64 = 0
        self.outcome: i64 = 0
        # Goes up whenever its memory may change.
        self.turns: i64 = 0

    def wake(self) -> None:
        self.has_news = True
        self.status = RUNNING

    def has_firings(self) -> bool:
        """Whether rules wait to fire or retract, as those do that were added while it slept."""
        for goal in self.kernel.stack.goals():
            if goal.pending.elaborations.waiting or goal.pending.retractions.waiting:
                return True
        return False


@final
class Roster:
    def __init__(self, kernel: Kernel) -> None:
        self.root: Final = Thread(ROOT, kernel)
        # In the order in which they were spawned, which is also that in which they run.
        self.threads: Final = [self.root]
        self.by_name: Final = {ROOT: self.root}
        # The thread whose turn it is, or last was.
        self.current = self.root
        self.spawned: i64 = 0

    def enter(self, thread: Thread) -> None:
        """Timetags go on from one thread to the next, and so do the marks that constants bear."""
        last, memory = self.current.kernel.memory, thread.kernel.memory
        memory.timetags = max(memory.timetags, last.timetags)
        memory.marks = max(memory.marks, last.marks)
        thread.turns += 1
        self.current = thread

    def add(self, name: str) -> Thread:
        root = self.root.kernel
        thread = self.by_name[name] = Thread(name, Kernel(None, root))
        self.threads.append(thread)
        thread.kernel.learner.steps = root.learner.steps
        return thread

    def remove(self, thread: Thread) -> Thread:
        """Its parent, which is returned, takes over its effectors and its children."""
        self.enter(thread)
        thread.kernel.close()
        thread.kernel.rules.leave(thread.kernel.rete)
        self.threads.remove(thread)
        del self.by_name[thread.name]
        parent = self.by_name[thread.parent or ROOT]
        parent.children.remove(thread.name)
        parent.children += thread.children
        parent.effectors += thread.effectors
        for child in thread.children:
            self.by_name[child].parent = parent.name
        self.enter(parent)
        return parent
