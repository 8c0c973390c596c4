"""Conditions that stop a run at the end of the tick in which they come true."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from soarlike.agent import Agent, inside
from soarlike.decide.goals import IMPASSES
from soarlike.errors import CommandError, did_you_mean
from soarlike.explain import operators
from soarlike.kernel.cycle import Kernel
from soarlike.views.decisions import Decision
from soarlike.views.events import Firing, Subscription


def _selected(it: Decision) -> list[str]:
    return [] if it.operator is None else [it.operator, it.operator.split()[0]]


def _impasse(it: Decision) -> list[str]:
    return [] if it.impasse is None else [it.impasse, *it.impasse.split()]


def _made(it: Firing) -> Iterable[str]:
    for each in it.made:
        if each.mark == "+":
            yield from (f"^{each.attribute}", f"^{each.attribute} {each.value}")


# For each kind: the event that it listens to, and the names that an event goes by.
_KINDS: dict[str, tuple[str, Callable[[Any], Iterable[str]]]] = {
    "rule": ("firing", lambda it: [it.rule]),
    "operator": ("decision", _selected),
    "impasse": ("decision", _impasse),
    "make": ("firing", _made),
    "update": ("update", lambda it: [it.rule]),
    "chunk": ("chunk", lambda it: [it.name]),
}


class Breakpoints:
    """Each is a kind and a pattern, as in `rule apply*`. With no pattern it fits anything."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.hit = ""
        self._agent: Agent | None = None
        self._subscriptions: list[Subscription] = []

    def add(self, text: str, kernel: Kernel) -> str:
        """Returns a warning if the pattern fits nothing yet. Rules may be learned or reloaded."""
        kind, *pattern = text.split() or [""]
        if kind not in _KINDS:
            message = "a breakpoint begins with its kind, as in: rule apply*move"
            raise CommandError(message, hint=did_you_mean(kind, _KINDS))
        if kind == "make" and pattern:
            pattern[0] = "^" + pattern[0].removeprefix("^")
        if (text := " ".join([kind, *pattern])) not in self.texts:
            self.texts.append(text)
        wanted, known = " ".join(pattern), _known(kind, kernel)
        # An operator also goes by its name and its constants together.
        start = pattern[0] if kind == "operator" and pattern else wanted
        if not known or any(_fits(it, start) for it in known):
            return ""
        return f"The breakpoint is set, but nothing fits {wanted}. {did_you_mean(wanted, known)}"

    def remove(self, text: str) -> None:
        self.texts = [it for it in self.texts if it != text]

    def watch(self, agent: Agent | None) -> None:
        """Listen to this agent, in place of any other."""
        if agent is self._agent:
            return
        for subscription in self._subscriptions:
            subscription.remove()
        self._agent, self._subscriptions, self.hit = agent, [], ""
        for text in self.texts if agent else ():
            assert agent is not None
            kind, _, pattern = text.partition(" ")
            event, names = _KINDS[kind]
            self._subscriptions.append(agent.on(event, partial(self._test, text, pattern, names)))

    def _test(
        self, text: str, pattern: str, names: Callable[[Any], Iterable[str]], it: Any
    ) -> None:
        # The stars in a rule's name are its own, if a rule has just that name.
        is_name = self._agent is not None and pattern in inside(self._agent).kernel.rules.by_name
        if any(each == pattern if is_name else _fits(each, pattern) for each in names(it)):
            self.hit = self.hit or text


def _known(kind: str, kernel: Kernel) -> list[str]:
    """The names that a pattern of this kind can fit, where they can be told beforehand."""
    rules = kernel.rules.by_name
    if kind == "impasse":
        return [*dict.fromkeys(it for a, b, _ in IMPASSES[1:] for it in (b, f"{a} {b}", a))]
    if kind == "operator":
        takes_names_from_memory = operators.proposers(kernel, "")
        return [] if takes_names_from_memory else operators.known_names(kernel)
    if kind == "update":
        return [name for name, it in rules.items() if it.plan.is_rl]
    return list(rules) if kind == "rule" else []


def _fits(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern.replace("[", "[[]") or "*")
