"""soarlike check."""

from __future__ import annotations

import gc
import json
import sys
from contextlib import closing, redirect_stdout
from dataclasses import replace
from functools import cache
from pathlib import Path

from soarlike.agent import Agent, inside
from soarlike.check import Checker, Finding, WorldShape
from soarlike.check.silencing import Comments
from soarlike.cli.loading import is_saved
from soarlike.commands.consulting import OWN_WORLD
from soarlike.errors import CommandError


@cache
def describe_world(name: str) -> WorldShape:
    """Only --world can name a module, since the `world` command refuses to."""
    from soarlike.cli.worlds import named_world
    from soarlike.lab.describing import shape_of

    with redirect_stdout(sys.stderr), closing(named_world(name)) as world:
        return shape_of(world)


def check_agent(name: str, world: str | None, as_json: bool) -> int:
    findings = _findings(name, describe_world(world) if world and world != OWN_WORLD else None)
    if as_json:
        print(json.dumps({"findings": [_as_data(it) for it in findings]}, indent=2))
    elif findings:
        print(*findings, f"{len(findings)} finding{'s' * (len(findings) > 1)}", sep="\n\n")
    gc.freeze()  # Collecting all that was parsed would only delay the exit.
    return int(bool(findings))


def _findings(name: str, world: WorldShape | None) -> list[Finding]:
    if is_saved(name):
        return _findings_in_saved(name, world)
    report = Checker(describe_world).check(name, world=world)
    if not report.files:
        raise CommandError(report.findings[0].message, hint=report.findings[0].mend)
    return report.findings


def _findings_in_saved(name: str, world: WorldShape | None) -> list[Finding]:
    """Its rules are checked as they now are, and each finding is put where its rule was written."""
    agent, path = Agent.load(name), Path(f"{name} (exported).soar")
    texts = {path.resolve(): agent.export()}
    found: dict[object, Finding] = {}
    for it in Checker(describe_world).check(path, texts=texts, world=world or agent.world).findings:
        rule = inside(agent).kernel.rules.by_name.get(it.rule or "")
        if rule is None:
            found[it] = it
        elif place := rule.place:  # a rule that was learned has none
            comments = Comments(place.source)
            if not (comments.is_library or comments.silence(it.code, place)):
                found.setdefault((place, it.code, it.mend), replace(it, place=place))
    return list(found.values())


def _as_data(it: Finding) -> dict[str, object]:
    place = {"file": it.place.source.name, "line": it.place.line, "column": it.place.column}
    reason = {"rule": it.rule, "message": it.message, "mend": it.mend}
    return {"code": it.code, "severity": it.severity, **place, **reason}
