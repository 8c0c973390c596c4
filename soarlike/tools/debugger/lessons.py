"""Carries what `why-value` has recorded through a checkpoint, since a saved agent leaves it out.

Rules and goals go by name, so that a checkpoint does not keep a whole agent alive. The pickles
never leave this process.
"""

from __future__ import annotations

import io
import pickle
import zlib
from typing import Any

from soarlike.commands.session import Session
from soarlike.decide.goals import Goal
from soarlike.learn.update import Group
from soarlike.match.production import Production


class _Absent:
    """Stands in for a goal, or a rule that has been excised. Only its name is asked for."""

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def state(self) -> _Absent:
        return self

    def text(self) -> str:
        return self.name


class _Packer(pickle.Pickler):
    def persistent_id(self, it: Any) -> tuple[bool, str] | None:
        kind = type(it)
        if kind is Production:
            return True, it.name
        return (False, it.state.text()) if kind is Goal or kind is _Absent else None


class _Unpacker(pickle.Unpickler):
    rules: dict[str, Production]

    def persistent_load(self, pid: Any) -> object:
        is_rule, name = pid
        return (is_rule and self.rules.get(name)) or _Absent(name)


def pack(session: Session) -> bytes:
    rules = session.kernel.rules.by_name
    lessons = [
        it for it in session.tracer.recorder.lessons.items() if rules.get(it[0].name) is it[0]
    ]
    file = io.BytesIO()
    _Packer(file).dump((lessons, [it.receipts for it in _groups(session)]))
    return zlib.compress(file.getvalue(), 1)


def unpack(session: Session, packed: bytes) -> None:
    unpacker = _Unpacker(io.BytesIO(zlib.decompress(packed)))
    unpacker.rules = session.kernel.rules.by_name
    lessons, receipts = unpacker.load()
    session.tracer.recorder.lessons = dict(lessons)
    for group, own in zip(_groups(session), receipts, strict=True):
        group.receipts = own


def _groups(session: Session) -> list[Group]:
    return [
        it for each in session.kernel.learner.experiences for it in (each.value, each.completion)
    ]
