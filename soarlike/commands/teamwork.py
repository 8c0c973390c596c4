"""The commands team and thread."""

from __future__ import annotations

from soarlike.commands.arguments import Arguments, located
from soarlike.commands.configuring import configure
from soarlike.commands.deliberating import refuse_deliberating_team
from soarlike.commands.session import Session
from soarlike.decide.goals import plain_name
from soarlike.explain import wording
from soarlike.teams.threads import STATUSES


def team(session: Session, arguments: Arguments) -> None:
    """team [on | off | --get NAME | --set NAME VALUE]: Run the rules in several threads."""
    settings = session.team.settings
    if arguments and not arguments.at_option():
        arguments.assign(settings.enabled)
    else:
        configure(session, settings, arguments)
    refuse_deliberating_team(session, settings.enabled)


def thread(session: Session, arguments: Arguments) -> None:
    """thread [NAME | --last]: List a team's threads, or pick the one that commands look at.

    Until one is picked, and after --last, that is the last to have decided.
    """
    if arguments.at_option():
        arguments.choose(["--last"])
        session.team.watch("")
    elif arguments:
        word = arguments.take("a thread")
        with located(word.place):
            session.team.watch(word.text)
    else:
        session.console.lines(_listing(session))


def _listing(session: Session) -> list[str]:
    coordinator, shown = session.team.scheduler.coordinator, session.team.shown()
    rows = [
        (
            f"{'*' if it is shown else ' '} {it.name}",
            STATUSES[it.status],
            " ".join(it.effectors),
            " > ".join(
                plain_name(goal.selection.value) if goal.selection else goal.state.text()
                for goal in it.kernel.stack.goals()
            ),
        )
        for it in session.team.roster.threads
    ]
    counts = f"{coordinator.choices}, of which {coordinator.inexact_choices} took best responses"
    return [*(it[2:] for it in wording.table(rows)), f"Joint choices: {counts}."]
