"""The open documents, the agents that they are part of, and what the checker says of those."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from pygls import uris

from soarlike.check import Checker, Finding, Report
from soarlike.check.following import sourced_by
from soarlike.errors import Source
from soarlike.tools.folders import glance_at, rule_files_under
from soarlike.tools.server.outline import Entry, entries

# The editor's folder may be a whole home folder, and a library may serve hundreds of agents.
_MOST_FOLDERS = 2000
_MOST_AGENTS = 4
_LEVELS_UP = 2


class Document:
    """An editor's text, with \\n for each line ending, as `source` would read it."""

    def __init__(self, uri: str, path: Path, text: str, version: int | None) -> None:
        self.uri = uri
        self.path = path
        self.version = version
        self.text = re.sub(r"\r\n?", "\n", text)
        self.sourced = set(sourced_by(path, self.text))

    @cached_property
    def entries(self) -> list[Entry]:
        return entries(Source(str(self.path), self.text))


class Project:
    def __init__(self, new_checker: Callable[[], Checker]) -> None:
        self.folders: list[Path] = []
        self.documents: dict[str, Document] = {}
        self._new_checker = new_checker
        self._checkers: dict[Path, Checker] = {}
        self._reports: dict[Path, Report] = {}
        self._agents: dict[Path, list[Path]] = {}
        self._sourcing: dict[Path, set[Path]] = {}
        self._listed: list[Path] | None = None
        self._supposed: tuple[dict[Path, str], Path, Report] | None = None

    def put(self, uri: str, text: str, version: int | None) -> None:
        old = self.documents.get(uri)
        new = self.documents[uri] = Document(uri, self._path(uri), text, version)
        if old is None or old.sourced != new.sourced:
            self.forget()
        self._reports = {
            agent: report for agent, report in self._reports.items() if new.path not in report.files
        }

    def close(self, uri: str) -> None:
        self.documents.pop(uri, None)
        self.forget()

    def forget(self) -> None:
        """Files may have come, gone or changed. Parsed rules are kept, since they go by text."""
        self._reports, self._agents, self._sourcing = {}, {}, {}
        self._listed = self._supposed = None

    def uri(self, source: Source) -> str:
        path = Path(os.path.realpath(source.name))
        return next((it.uri for it in self.documents.values() if it.path == path), path.as_uri())

    def reports(self) -> Iterator[Report]:
        """One for each agent that an open document is part of."""
        agents = {it: None for each in self.documents.values() for it in self._agents_of(each.path)}
        self._checkers = {path: it for path, it in self._checkers.items() if path in agents}
        return map(self._report, agents)

    def findings(self) -> list[Finding]:
        found = {}
        for report in self.reports():
            for it in report.findings:
                file = os.path.realpath(it.place.source.name)
                found[file, it.place.start, it.code, it.message] = it
        return list(found.values())

    def report(self, document: Document) -> Report:
        """That on the nearest agent that the document is part of."""
        return self._report(self._agents_of(document.path)[0])

    def suppose(self, document: Document, text: str) -> Report:
        """The report as it would be if the document had this text."""
        texts, agent = self._texts() | {document.path: text}, self._agents_of(document.path)[0]
        if self._supposed is None or self._supposed[:2] != (texts, agent):
            self._supposed = texts, agent, self._check(agent, texts)
        return self._supposed[2]

    def _path(self, uri: str) -> Path:
        """An untitled document acts as a file in the editor's folder, so that it can source."""
        if uri.startswith("file:") and (name := uris.to_fs_path(uri)) and not os.path.isdir(name):
            return Path(os.path.realpath(name))
        folder = self.folders[0] if self.folders else Path.cwd()
        return folder / f"{quote(uri, safe='')[-100:]}.soar"

    def _texts(self) -> dict[Path, str]:
        return {it.path: it.text for it in self.documents.values()}

    def _report(self, agent: Path) -> Report:
        if agent not in self._reports:
            self._reports[agent] = self._check(agent, self._texts())
        return self._reports[agent]

    def _check(self, agent: Path, texts: dict[Path, str]) -> Report:
        if agent not in self._checkers:
            self._checkers[agent] = self._new_checker()
        return self._checkers[agent].check(agent, texts=texts)

    def _agents_of(self, path: Path) -> list[Path]:
        """The nearest files that lead to this one and that nothing sources, or else itself."""
        if path not in self._agents:
            agents, waiting, seen = list[Path](), [path], {path}
            while waiting and len(agents) < _MOST_AGENTS:
                parents = self._parents(file := waiting.pop(0))
                agents += [file] * (not parents)
                waiting += [it for it in parents if it not in seen]
                seen.update(parents)
            self._agents[path] = agents or [path]
        return self._agents[path]

    def _parents(self, path: Path) -> list[Path]:
        opened = {it.path: it.sourced for it in self.documents.values()}
        if self._listed is None:
            self._listed = [
                it for top in self.folders for it in rule_files_under(top, _MOST_FOLDERS)
            ]
        near = [it for folder in path.parents[: _LEVELS_UP + 1] for it in folder.glob("*.soar")]
        for it in {*near, *self._listed} - self._sourcing.keys() - opened.keys():
            self._sourcing[it] = set(sourced_by(it, glance_at(it)))
        parents = [it for it, files in (self._sourcing | opened).items() if path in files]
        # Open files come first, then those that share the most folders with it.
        parents.sort(key=lambda it: (it not in opened, -len({*it.parents} & {*path.parents}), it))
        return parents
