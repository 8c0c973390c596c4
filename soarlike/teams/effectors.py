"""Who holds each effector, what each thread is shown, and the commands that threads give."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, final

from soarlike.errors import InputError, Place, RunError, did_you_mean
from soarlike.teams.settings import TeamSettings
from soarlike.teams.threads import Roster, Thread

ACTION: Final = "action"
SPAWN: Final = "spawn"
GIVE: Final = "give"
END: Final = "end"
COMMANDS: Final = (ACTION, SPAWN, GIVE, END)

TRUNCATED: Final = "truncated"
_ENDINGS: Final = ("terminated", TRUNCATED)

_FORM: Final = 'Give what each effector sees, as in {"effectors": {"left": {"x": 1}}, "step": 0}.'


@final
class Effectors:
    def __init__(self, roster: Roster, settings: TeamSettings) -> None:
        self._roster: Final = roster
        self._settings: Final = settings
        # It has a bit once a condition names it.
        self._seen: Final = roster.root.kernel.memory.symbols.string("seen")
        # The last input: what each effector sees, how some have ended, and all else.
        self.seen: dict[str, Any] = {}
        self.ended: dict[str, Any] = {}
        self.common: dict[str, Any] = {}
        # The actions that have been given since.
        self.actions: dict[str, Any] = {}

    def take_in(self, data: Mapping[str, Any]) -> None:
        """A step's reward goes to the thread that held the effector when it acted."""
        common = dict(data)
        seen, ended = common.pop("effectors", {}), common.pop("ended", {})
        if not isinstance(seen, Mapping) or not isinstance(ended, Mapping):
            raise InputError("a team's effectors are a dictionary, and so is ended", hint=_FORM)
        for name, it in seen.items():
            if not isinstance(name, str) or not isinstance(it, (dict, Mapping)):
                raise InputError(f"the effector {name!r} needs a name and a dictionary", hint=_FORM)
            if not isinstance(it.get("reward", 0), (int, float)):
                raise InputError(f"the reward of the effector {name} is not a number")
        for name, how in ended.items():
            if how not in _ENDINGS:
                hint = 'Say "terminated" or "truncated".'
                raise InputError(f"the effector {name} cannot have ended as {how!r}", hint=hint)
        if "reward" in common:
            common["team-reward"] = common.pop("reward")
        self.seen, self.ended, self.common, self.actions = dict(seen), dict(ended), common, {}
        for thread in self._roster.threads:
            thread.reward = sum(
                [seen[it].get("reward", 0) for it in thread.effectors if it in seen]
            )

    def is_live(self, effector: str) -> bool:
        return effector in self.seen and effector not in self.ended

    def reassign(self) -> None:
        """Drop the effectors that have gone, and give the new ones to the root."""
        held: set[str] = set()
        for thread in self._roster.threads:
            thread.effectors = [it for it in thread.effectors if self.is_live(it)]
            held.update(thread.effectors)
        self._roster.root.effectors += [
            it for it in self.seen if it not in held and self.is_live(it)
        ]

    def input_for(self, thread: Thread) -> dict[str, Any]:
        """With one effector, a thread is shown what an agent by itself would be."""
        inputs = dict(self.common)
        names = [it for it in thread.effectors if it in self.seen]
        if len(names) == 1:
            inputs.update(self.seen[names[0]])
        if len(names) > 1 or (names and self._seen.bit):
            inputs["seen"] = {it: self.seen[it] for it in names}
        inputs["thread"], inputs["reward"] = thread.name, thread.reward
        if names:
            inputs["effector"] = names[0] if len(names) == 1 else names
        if thread.parent is not None:
            inputs["parent"] = thread.parent
        if thread.children:
            inputs["child"] = thread.children
        if thread.arguments:
            inputs["arguments"] = thread.arguments
        return inputs

    def has_acted(self, thread: Thread) -> bool:
        for effector in thread.effectors:
            if effector not in self.actions:
                return False
        return len(thread.effectors) > 0

    def tell(self, thread: Thread) -> None:
        """Wake a thread to a change. One that has acted hears of it with the world's answer."""
        if not self.has_acted(thread):
            thread.wake()

    def obey(self, thread: Thread) -> bool:
        """Carry out a thread's new commands. Returns whether it has asked to end."""
        output = thread.kernel.updater.output
        given = list(output.new)
        commands = output.take()
        for kind, values in commands.items():
            try:
                for command in _listed(values):
                    self._carry_out(thread, kind, command)
            except RunError as error:
                places = [it.place() for it in given if it.attribute.value == kind]
                place: Place | None = places[0] if places else None
                raise RunError(
                    f"the thread {thread.name} {error.message}", place, error.hint
                ) from None
        return END in commands

    def _carry_out(self, thread: Thread, kind: object, command: Any) -> None:
        if kind not in COMMANDS:
            hint = did_you_mean(str(kind), COMMANDS)
            raise RunError(f"gives the command ^{kind}, which a team does not have", hint=hint)
        if kind == END:
            if thread.parent is None:
                raise RunError(
                    "cannot end", hint="It lasts as long as the agent. (halt) stops all."
                )
        elif not isinstance(command, dict):
            hint = f"Write (<out> ^{kind} <c>), and give <c> its attributes."
            raise RunError(f"gives ^{kind} a constant", hint=hint)
        elif kind == ACTION:
            self._act(thread, command)
        elif kind == SPAWN:
            self._spawn(thread, command)
        else:
            to = self._roster.by_name.get(str(command.get("to")))
            if to is None:
                hint = did_you_mean(str(command.get("to")), self._roster.by_name)
                raise RunError(f"gives ^to {command.get('to')}, which is no thread", hint=hint)
            if "effector" not in command:
                raise RunError("gives nothing", hint="Name what it hands over with ^effector.")
            self._hand_over(thread, to, self._named(thread, command))

    def _act(self, thread: Thread, command: dict[Any, Any]) -> None:
        names = self._named(thread, command)
        if not names and len(thread.effectors) != 1:
            hint = "Only a thread with one effector may leave out the action's ^effector."
            raise RunError(f"acts, and has {len(thread.effectors)} effectors", hint=hint)
        for name in names or thread.effectors:
            self.actions[name] = command

    def _spawn(self, thread: Thread, command: dict[Any, Any]) -> None:
        roster, effectors = self._roster, self._named(thread, command)
        if len(roster.threads) >= self._settings.max_threads.value:
            hint = "Every thread runs the same rules. Let the one that spawns test ^thread root."
            raise RunError(f"would make more than max-threads ({len(roster.threads)})", hint=hint)
        given = command.get("name", f"thread-{roster.spawned + 1}")
        if isinstance(given, (list, dict)):
            hint = "Each thread needs a ^spawn of its own."
            raise RunError("spawns a thread whose ^name is not one constant", hint=hint)
        name = str(given)
        if name in roster.by_name:
            raise RunError(f"spawns a second thread called {name}", hint="Give another ^name.")
        roster.spawned += 1
        child = roster.add(name)
        child.parent = thread.name
        child.arguments = {k: it for k, it in command.items() if k != "name" and k != "effector"}
        thread.children.append(name)
        self._hand_over(thread, child, effectors)

    def _named(self, thread: Thread, command: dict[Any, Any]) -> list[str]:
        names = [str(it) for it in _listed(command["effector"])] if "effector" in command else []
        for name in names:
            if name not in thread.effectors:
                hint = f"It holds {', '.join(thread.effectors) or 'none'}."
                raise RunError(f"does not hold the effector {name}", hint=hint)
        return names

    def _hand_over(self, giver: Thread, taker: Thread, effectors: list[str]) -> None:
        giver.effectors = [it for it in giver.effectors if it not in effectors]
        taker.effectors += effectors
        giver.has_news = True
        self.tell(taker)


def _listed(values: Any) -> list[Any]:
    return values if isinstance(values, list) else [values]
