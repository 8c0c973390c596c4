"""The command deliberation. An agent gets its deliberator on first use."""

from __future__ import annotations

from soarlike.commands.arguments import Arguments
from soarlike.commands.configuring import configure
from soarlike.commands.session import Session
from soarlike.deliberation.deliberator import Deliberator
from soarlike.errors import CommandError
from soarlike.settings import Switch


def deliberator(session: Session) -> Deliberator:
    learner = session.team.root.learner
    if not isinstance(learner.metalevel, Deliberator):
        learner.metalevel = Deliberator(session.team.root)
    return learner.metalevel


def deliberation(session: Session, arguments: Arguments) -> None:
    """deliberation [--get NAME | --set NAME VALUE]: How computations are valued and learned."""
    settings = deliberator(session).settings
    configure(session, settings.group, arguments)
    refuse_deliberating_team(session, settings.enabled)


def refuse_deliberating_team(session: Session, newest: Switch) -> None:
    if session.team.is_on() and session.team.root.learner.metalevel_in_use() is not None:
        newest.on = False
        hint = "A team's threads choose together, and a deliberation is one state's."
        raise CommandError("an agent cannot both be a team and deliberate", hint=hint)
