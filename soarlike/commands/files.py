"""Commands that move among folders, and the writing of files."""

from __future__ import annotations

import os
import shutil
import tempfile
from pathlib import Path

from soarlike.commands.arguments import Arguments
from soarlike.commands.rehearsal import is_rehearsing
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.language.script import Word


def resolve(session: Session, name: str) -> Path:
    if "\0" in name:
        raise CommandError("a path cannot contain a null character")
    return session.folders[-1] / os.path.expanduser(name.replace("\\", "/"))


def write_file(path: Path, content: str | bytes, appends: bool = False) -> None:
    """Add to a file, or else replace it at one stroke, so that a failure leaves the old one."""
    if is_rehearsing():
        return
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if appends or (path.exists() and not path.is_file()):
            with path.open("ab") as file:
                file.write(data)
            return
        target = Path(os.path.realpath(path))
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".soarlike-") as folder:
            draft = Path(folder, target.name)
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None


def _folder(session: Session, word: Word) -> Path:
    folder = resolve(session, word.text)
    if not os.path.isdir(folder):
        raise CommandError(f"there is no folder {folder}", word.place)
    return folder


def pushd(session: Session, arguments: Arguments) -> None:
    """pushd FOLDER: Find files in this folder, until popd."""
    session.folders.append(_folder(session, arguments.take("a folder")))


def popd(session: Session, arguments: Arguments) -> None:
    """popd: Go back to the folder before the last pushd."""
    if len(session.folders) == 1:
        raise CommandError("popd has no pushd to undo")
    session.folders.pop()


def cd(session: Session, arguments: Arguments) -> None:
    """cd [FOLDER]: Find files in this folder, or else in the one where soarlike started."""
    session.folders[-1] = _folder(session, arguments.take("a folder")) if arguments else Path()


def pwd(session: Session, arguments: Arguments) -> None:
    """pwd: Show the folder in which files are found."""
    session.console.line(os.path.abspath(session.folders[-1]))


def dirs(session: Session, arguments: Arguments) -> None:
    """dirs: Show that folder, and those that popd would go back to."""
    session.console.line(" ".join(map(os.path.abspath, reversed(session.folders))))


def ls(session: Session, arguments: Arguments) -> None:
    """ls [FOLDER]: List a folder. The folders in it have square brackets."""
    folder = _folder(session, arguments.take("a folder")) if arguments else session.folders[-1]
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise CommandError(f"cannot list {folder}: {error.strerror}") from None
    session.console.lines([f"[{it.name}]" if os.path.isdir(it) else it.name for it in paths])
