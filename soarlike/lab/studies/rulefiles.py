"""A copy of an agent's rule files, taken when an experiment is checked.

Every run loads the copy. So a worker needs none of the user's files, and a file that is edited
during a long experiment cannot get into its later runs.
"""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from soarlike import bundled
from soarlike.agent import Agent
from soarlike.errors import CommandError


@dataclass(frozen=True)
class RuleFiles:
    """Paths are absolute, without their root. `folder` is the one that commands start from."""

    folder: str
    texts: dict[str, str]
    libraries: dict[str, str]

    @classmethod
    def of(cls, agent: Agent, folder: Path) -> RuleFiles:
        """The files that an agent has sourced, the first being its own."""
        shipped = set(bundled.rule_files().values())
        sources = {Path(path): text for path, text in agent.sources.items()}
        return cls(
            _rootless(folder),
            {_rootless(path): text for path, text in sources.items()},
            {path.name: text for path, text in sources.items() if path in shipped},
        )

    def load(self, agent: Agent, commands: Sequence[str]) -> None:
        with tempfile.TemporaryDirectory(prefix="soarlike-") as root:
            self._unpack(Path(root))
            agent.source(Path(root, next(iter(self.texts))))
            agent.configure("learning", True)  # which an arm may undo
            if commands:
                enter(agent, Path(root, self.folder))
            for command in commands:
                agent.command(command)
        if set(agent.sources.values()) != set(self.texts.values()):
            hint = "Source files by relative paths, so that the experiment's copy of them is used."
            raise CommandError("a rule file differs from the one that was checked", hint=hint)

    def _unpack(self, root: Path) -> None:
        # A file beside the one that sources it hides a bundled one, which is what the copies do.
        folders = {Path(self.folder), *(Path(path).parent for path in self.texts)}
        files = {it / name: text for it in folders for name, text in self.libraries.items()}
        files |= {Path(path): text for path, text in self.texts.items()}
        for folder in folders:
            (root / folder).mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            (root / path).write_text(text, encoding="utf-8")


def enter(agent: Agent, folder: Path) -> None:
    """Make the paths in an agent's commands relative to a folder."""
    agent.command('cd "{}"'.format(folder.absolute().as_posix().replace('"', r"\"")))


def with_original_paths(message: str) -> str:
    """Make an error that names a copy name the user's file."""
    return re.sub(re.escape(os.path.join(tempfile.gettempdir(), "soarlike-")) + r"\w+", "", message)


def _rootless(path: Path) -> str:
    absolute = Path(os.path.abspath(path))
    return absolute.relative_to(absolute.anchor).as_posix()
