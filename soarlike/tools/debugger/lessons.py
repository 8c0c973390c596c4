"""Carries what `why-value` has recorded through a checkpoint, since a saved agent leaves it out.

Rules go by name, so that a checkpoint does not keep a whole agent alive. The pickles
never leave this process.
"""

from __future__ import annotations

import io
import pickle
import zlib
from typing import Any

from soarlike.commands.session import Session
from soarlike.learn.update import Group
from soarlike.match.production import Production


class _Absent:
    """Stands in for a rule that has been excised. Only its name is asked for."""

    def __init__(self, name: str) -> None:
        self.name = name


class _Packer(pickle.Pickler):
    def persistent_id(self, it: Any) -> str | None:
        return it.name if type(it) in (Production, _Absent) else None


class _Unpacker(pickle.Unpickler):
    rules: dict[str, Production]

    def persistent_load(self, pid: Any) -> object:
        return self.rules.get(pid) or _Absent(pid)


def _groups(session: Session) -> list[Group]:
    return [it for each in session.team.roster.threads for it in each.kernel.learner.groups()]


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
