"""The explain command: how a chunk came about."""

from __future__ import annotations

from collections.abc import Callable

from soarlike.commands.arguments import Arguments
from soarlike.commands.configuring import tell_or_set
from soarlike.commands.loading import find_rule
from soarlike.commands.session import Session
from soarlike.errors import CommandError, did_you_mean
from soarlike.explain import wording
from soarlike.kernel.chunker import Chunker
from soarlike.language.printer import print_actions, print_conditions
from soarlike.language.script import Word
from soarlike.learn.chunking.records import FiringRecord, Record
from soarlike.learn.chunking.repair import REPAIR


def explain(session: Session, arguments: Arguments) -> None:
    """explain [[chunk] NAME | VIEW | record RULE | SETTING [VALUE]]: Show how a chunk came about.

    Alone it lists the chunks. The views are formation, constraints, stats, instantiation N,
    wm-trace and identity; the last three need `explain all on` or `explain record` before the run.
    """
    chunker = session.kernel.results.chunker
    recording = chunker.recording
    name = "list-chunks"
    first = arguments.words[0].text if arguments else ""
    if first in chunker.records or first.isdecimal() or "*" in first:
        name = "chunk"
    elif arguments:
        spellings = {"chunk": "c", "list-chunks": "list", "instantiation": "i"}
        spellings |= {"identity": "identities", "explanation-trace": "e", "wm-trace": "w"}
        others = [*_VIEWS, *recording.by_name, "list-justifications", "record"]
        name = arguments.choose(dict.fromkeys(others, "") | spellings, "subcommand or setting")
    if name in recording.by_name:
        tell_or_set(session, recording.by_name[name], arguments)
    elif name == "record":
        recording.watched[find_rule(session, arguments.take("the name of a rule")).name] = None
    else:
        session.console.line("\n".join(_lines(chunker, name, arguments)))


def _lines(chunker: Chunker, name: str, arguments: Arguments) -> list[str]:
    if name.startswith("list"):
        listed = [
            f"{number:>4}  {record.name}"
            for number, record in enumerate(chunker.records.values(), 1)
            if record.is_chunk == (name == "list-chunks")
        ]
        return listed or [f"No {name.removeprefix('list-')} have been recorded."]
    if name == "chunk" and arguments:
        chunker.recording.focus = _find(chunker, arguments.take("a chunk"))
    record = chunker.recording.focus or next(reversed(chunker.records.values()), None)
    if record is None:
        hint = "Turn chunking on with `chunk always`, and run an agent that has substates."
        raise CommandError("no chunk has been learned", hint=hint)
    if name == "instantiation":
        firings = _firings(record)
        number = arguments.count("the number of a firing")
        if number > len(firings):
            raise CommandError(f"the firings behind {record.name} are 1 to {len(firings)}")
        return _firing(firings[number - 1], firings)
    if name == "identity":
        return _identities(record, chunker.recording.only_chunk_identities.on)
    return _VIEWS[name](record)


def _find(chunker: Chunker, word: Word) -> Record:
    by_number = {str(number): it for number, it in enumerate(chunker.records.values(), 1)}
    record = chunker.records.get(word.text) or by_number.get(word.text)
    if record is None:
        hint = f"{did_you_mean(word.text, chunker.records)} `explain` lists the chunks.".strip()
        raise CommandError(f"no chunk {word.text} has been learned", word.place, hint)
    return record


def _firings(record: Record) -> list[FiringRecord]:
    if not record.firings:
        hint = f"Give `explain all on` or `explain record {record.ancestor}` before the run."
        raise CommandError(f"the firings behind {record.name} were not recorded", hint=hint)
    return record.firings


def _chunk(record: Record) -> list[str]:
    rows = [
        (wording.one_line(print_conditions([condition])), _ORIGINS.get(origin, f"from {origin}"))
        for condition, origin in record.conditions()
    ]
    actions = [f"  {line}" for line in print_actions(record.rule().actions)]
    return [_headline(record), *wording.table(rows), "  -->", *actions, *_remarks(record)]


_ORIGINS = {REPAIR: "added to link the rest to a state", "the architecture": "from an ^item"}


def _headline(record: Record) -> str:
    return (
        f"{record.name} was learned in decision {record.decision}, "
        f"when {record.base} returned a result from {record.state}."
    )


def _remarks(record: Record) -> list[str]:
    remarks = [f"The test {text} comes from {rule}." for text, rule in record.constraints]
    if record.tested_local_negation:
        remarks.append(
            "A negation tested the substate. It is left out, so this may be too general."
        )
    return remarks


def _formation(record: Record) -> list[str]:
    lines = [_headline(record), f"It sums up {sum(record.rules.values())} firings:"]
    if not record.firings:
        return lines + wording.table([(rule, f"{count}x") for rule, count in record.rules.items()])
    lines += wording.table([(f"i {it.number}", it.rule) for it in record.firings])
    return [*lines, "", *_firing(record.firings[0], record.firings)]


def _firing(firing: FiringRecord, firings: list[FiringRecord]) -> list[str]:
    rows = []
    for it in firing.conditions:
        origin = "made by the architecture"
        if it.is_ground:
            origin = "in a higher state, so in the chunk"
        elif it.maker:
            origin = f"made by i {it.maker} ({firings[it.maker - 1].rule})"
        rows.append((wording.one_line(print_conditions([it.element])), it.matched, origin))
    for negation, is_kept in firing.negations:
        origin = "in the chunk" if is_kept else "about the substate, so left out"
        rows.append((wording.one_line(print_conditions([negation])), "", origin))
    actions = [f"  {line}" for line in print_actions(firing.actions)]
    return [
        f"i {firing.number}: {firing.rule}",
        *wording.table(rows),
        *["  -->"] * bool(actions),
        *actions,
    ]


def _trace(record: Record) -> list[str]:
    firings = _firings(record)
    return [line for firing in firings for line in _firing(firing, firings)]


def _identities(record: Record, only_in_chunk: bool) -> list[str]:
    rows = [
        (f"i {firing.number} ({firing.rule})", name, value, _fate(variable, is_literal))
        for firing in _firings(record)
        for name, (value, variable, is_literal) in firing.variables.items()
        if variable or is_literal or not only_in_chunk
    ]
    return wording.table(rows) or ["The chunk has no variables."]


def _fate(variable: str, is_literal: bool) -> str:
    return f"is {variable}" if variable else "stays a constant" if is_literal else "is local"


def _constraints(record: Record) -> list[str]:
    rows = [(text, f"from {rule}") for text, rule in record.constraints]
    return wording.table(rows) or ["No condition in the substate constrains its variables."]


def _stats(record: Record) -> list[str]:
    conditions = [origin for _, origin in record.conditions()]
    counts = {
        "Conditions": len(conditions),
        "Actions": len(record.rule().actions),
        "Firings summed up": sum(record.rules.values()),
        "Constraints from the substate": len(record.constraints),
        "Conditions added by repair": conditions.count(REPAIR),
        "Duplicates since": record.duplicates,
    }
    return [_headline(record), *wording.table([(what, str(n)) for what, n in counts.items()])]


_VIEWS: dict[str, Callable[[Record], list[str]]] = {
    "chunk": _chunk,
    "formation": _formation,
    "explanation-trace": _trace,
    "wm-trace": _trace,
    "constraints": _constraints,
    "stats": _stats,
}
