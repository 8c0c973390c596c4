"""`soarlike fmt`: rewrites the files that are named, and those they source only when asked to."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from soarlike import bundled
from soarlike.check.following import sourced_by
from soarlike.commands.files import write_file
from soarlike.errors import CommandError, SoarlikeError
from soarlike.reading import decode, read_bytes, read_stream, within_memory
from soarlike.tools.folders import glance_at, rule_files_under
from soarlike.tools.formatter import format_text


def format_files(names: list[str], only_checks: bool, follows: bool) -> int:
    """Returns the exit status. A file that cannot be formatted does not stop the others."""
    if names == ["-"]:
        return _format_input(only_checks)
    named: dict[Path, Path] = {}
    for path in map(Path, names):
        for file in rule_files_under(path) if path.is_dir() else [path]:
            named.setdefault(Path(os.path.realpath(file)), file)
    sourced = _sourced(named)
    status = 0
    for path in [*named.values(), *sourced * follows]:
        try:
            if (formatted := _formatted(path)) is None:
                continue
            if only_checks:
                status = 1
            elif os.access(path, os.W_OK):
                write_file(path, formatted)
            else:
                raise CommandError("the file is read-only")
            print(f"{'would format' if only_checks else 'formatted'} {path}")
        except SoarlikeError as error:
            _tell(f"error: {error}" + f"\n{path} was left as it is." * path.exists())
            status = 1
    if not named:
        _tell("warning: there are no .soar files there")
    if not follows and (count := sum(map(_is_untidy, sourced))):
        files = "1 sourced file is" if count == 1 else f"{count} sourced files are"
        _tell(f"note: {files} not formatted. --follow takes in sourced files.")
    return status


def _format_input(only_checks: bool) -> int:
    with within_memory("the input"):
        text = decode(read_stream(sys.stdin.buffer, "the input"), "the input")
        formatted = format_text(text, "<stdin>")
    if only_checks:
        return int(formatted != text)
    sys.stdout.buffer.write(formatted.encode())
    return 0


def _formatted(path: Path) -> str | None:
    """A file's new text, if it would change."""
    if path.suffix.lower() != ".soar":
        hint = "Name a .soar file or a folder, or give other text as `soarlike fmt - < FILE`."
        raise CommandError(f"{path} is not a .soar file", hint=hint)
    with within_memory(path):
        text = decode(read_bytes(path), path)
        formatted = format_text(text, str(path))
    return None if formatted == text else formatted


def _is_untidy(path: Path) -> bool:
    try:
        return _formatted(path) is not None
    except SoarlikeError:
        return False


def _sourced(named: dict[Path, Path]) -> list[Path]:
    """What the named files source from their own folders and below, apart from bundled files."""
    found = []
    seen = {*named, *(path.resolve() for path in bundled.rule_files().values())}
    for top in named:
        waiting = [top]
        while waiting:
            path = waiting.pop()
            for file in sourced_by(path, glance_at(path)):
                if file not in seen and file.is_relative_to(top.parent) and os.path.isfile(file):
                    seen.add(file)
                    waiting.append(file)
                    found.append(Path(os.path.relpath(file)))
    return [path for path in found if path.suffix.lower() == ".soar"]


def _tell(text: str) -> None:
    sys.stdout.flush()
    print(text, file=sys.stderr)
