"""A command whose first word picks a subcommand or a setting."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from soarlike.commands.arguments import Arguments
from soarlike.commands.configuring import tell_or_set
from soarlike.commands.session import Command, Session
from soarlike.errors import CommandError
from soarlike.settings import Setting, Settings


class Family:
    """`alone` is what the name does by itself. `lacking` are Soar's subcommands that soarlike does
    not have, each with what to do instead.
    """

    def __init__(
        self,
        alone: Command | None,
        members: Mapping[str, Command],
        settings: Callable[[Session], Settings] | None = None,
        lacking: Mapping[str, str] | None = None,
        spellings: Mapping[str, str] | None = None,
    ) -> None:
        self.alone = alone
        self.members = members
        self.settings = settings
        self.lacking = lacking or {}
        self._spellings = spellings or {}
        self.__doc__ = alone.__doc__ if alone else None

    def __call__(self, session: Session, arguments: Arguments) -> None:
        self.pick(session, arguments)(session, arguments)

    def pick(self, session: Session, arguments: Arguments) -> Command:
        if not arguments:
            if self.alone is not None:
                return self.alone
            arguments.take(f"one of {', '.join(self.members)}")
        settings = self.settings(session).by_name if self.settings else {}
        names = dict.fromkeys([*self.members, *settings, *self.lacking], "") | {**self._spellings}
        place = arguments.words[0].place
        name = arguments.choose(names, "subcommand or setting" if settings else "subcommand")
        if name in self.lacking:
            raise CommandError(f"soarlike does not have Soar's {name}", place, self.lacking[name])
        return self.members[name] if name in self.members else partial(_setting, settings[name])


def _setting(setting: Setting, session: Session, arguments: Arguments) -> None:
    tell_or_set(session, setting, arguments)
