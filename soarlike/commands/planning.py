"""The pddl command. The planner itself loads on first use."""

from __future__ import annotations

import os
import re

from soarlike.commands.arguments import Arguments
from soarlike.commands.consulting import FILES_RULE, KINDS
from soarlike.commands.files import resolve
from soarlike.commands.session import Session
from soarlike.errors import CommandError, PddlError, Source
from soarlike.language.lexer import spell
from soarlike.language.script import Word

# How the name of the source of its rules begins.
_MADE = "<rules for "


def pddl(session: Session, arguments: Arguments) -> None:
    """pddl DOMAIN PROBLEM [HIERARCHY] [OPTION]...: Add the rules for a PDDL problem.

    Each is a file or a bundled name. The rules replace those of any earlier problem. Then source
    look-ahead, pddl-plan, pddl-learn or pddl-maxq to choose among the operators.

    --changing PREDICATE... names facts that a world may change unasked. With --any-plan the planner
    need not find the cheapest, and --time-limit SECONDS bounds its work on each tie.

    With --online the agent takes one action at a time, by online search over the hierarchy, and
    keeps any deadline that it is given. It then needs no other library.
    """
    source, rules = translated(session, arguments), session.kernel.rules
    for rule in list(rules.by_name.values()):
        if rule.place is not None and rule.place.source.name.startswith(_MADE):
            rules.remove(rule)
    session.execute(session, source)


def translated(session: Session, arguments: Arguments) -> Source:
    """The commands that `pddl` stands for."""
    from soarlike.planning.limits import Limits
    from soarlike.planning.loading import Model
    from soarlike.planning.soar.translating import rules_for

    words = arguments.operands()
    if len(words) not in (2, 3):
        raise CommandError("pddl takes a domain, a problem, and perhaps a hierarchy")
    changing: list[str] = []
    kept: list[str] = []
    while arguments:
        option = arguments.choose(["--changing", "--any-plan", "--time-limit", "--online"])
        if option == "--changing":
            changing += [it.text.lower() for it in arguments.operands()]
        else:
            value = arguments.count("the time limit") if option == "--time-limit" else "yes"
            kept.append(f"^{option[2:]} {value}")
    is_online = "^online yes" in kept
    if is_online and len(words) < 3:
        raise CommandError("--online needs a hierarchy", hint="Name it after the problem.")
    sources = [_read(session, word, kind) for word, kind in zip(words, KINDS, strict=False)]
    hierarchy = sources[2] if sources[2:] else None
    limits = Limits(is_interrupted=session.heed_ctrl_c)
    model = Model(sources[0], sources[1], hierarchy, limits, changing)
    kept += [f"^changing {spell(it)}" for it in changing]
    for kind, source in zip(KINDS, sources, strict=False):
        text = re.sub(";.*", "", source.text)
        kept += [f"^{kind}-name {spell(source.name)}", f"^{kind} {spell(text)}"]
    # The planner and the world read this rule, so a saved or exported agent needs no other file.
    files = f"sp {{{FILES_RULE} (state <s> ^wants-files <f>) --> (<f> {' '.join(kept)})}}"
    control = "source pddl-online\n" if is_online else "source pddl-tasks\n"
    libraries = "source pddl\n" + control * (hierarchy is not None)
    name = f"{_MADE}{model.problem.name}>"
    return Source(name, f"# check: library\n{libraries}{rules_for(model, is_online)}\n{files}\n")


def _read(session: Session, word: Word, kind: str) -> Source:
    from soarlike.planning.reading.files import find

    path = resolve(session, word.text)
    try:
        if not os.path.isfile(path):
            return find(word.text, kind, session.folders[-1])
        source = find(path, kind)
    except PddlError as error:
        error.place = word.place
        raise
    session.sources[source.name] = source.text
    return source
