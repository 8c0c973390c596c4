"""Answers an editor's messages. All offsets become lines and characters here."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from pathlib import Path

from lsprotocol import types as lsp
from pygls import uris
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from soarlike import __version__
from soarlike.check import Checker, Finding
from soarlike.errors import Place, SoarlikeError, Source
from soarlike.tools.formatter import format_text
from soarlike.tools.server import completion, hover, navigation
from soarlike.tools.server.outline import entries
from soarlike.tools.server.positions import Lines
from soarlike.tools.server.project import Document, Project

# Long enough to read the edits that queued up during the last check, and so check only the newest.
_SETTLE_SECONDS = 0.01
_MOST_SYMBOLS = 500

_At = lsp.DefinitionParams | lsp.HoverParams | lsp.CompletionParams


class Server(LanguageServer):
    def __init__(
        self, new_checker: Callable[[], Checker], complete_command: completion.CompleteCommand
    ) -> None:
        # Whole texts are sent, since pygls and editors do not agree on where lines end.
        super().__init__("soarlike", __version__, lsp.TextDocumentSyncKind.Full)
        self.project = Project(new_checker)
        self._complete_command = complete_command
        self._published: dict[str, list[lsp.Diagnostic]] = {}
        self._edited: set[str] = set()
        self._pending: asyncio.TimerHandle | None = None
        triggers = lsp.CompletionOptions(trigger_characters=["^", ".", "(", "<"])
        self._on(lsp.INITIALIZED, self._start)
        self._on(lsp.TEXT_DOCUMENT_DID_OPEN, self._update)
        self._on(lsp.TEXT_DOCUMENT_DID_CHANGE, self._update)
        self._on(lsp.TEXT_DOCUMENT_DID_CLOSE, self._close)
        self._on(lsp.TEXT_DOCUMENT_DID_SAVE, self._reread)
        self._on(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._reread)
        self._on(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, self._reread)
        self._on(lsp.TEXT_DOCUMENT_DEFINITION, self._definition)
        self._on(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, self._outline)
        self._on(lsp.WORKSPACE_SYMBOL, self._search)
        self._on(lsp.TEXT_DOCUMENT_COMPLETION, self._complete, triggers)
        self._on(lsp.TEXT_DOCUMENT_HOVER, self._hover)
        self._on(lsp.TEXT_DOCUMENT_FORMATTING, self._format)

    def _on(self, method: str, answer: Callable[..., object], options: object = None) -> None:
        # pygls sets attributes on a handler, which a bound method does not allow.
        self.feature(method, options)(lambda params: answer(params))

    def _start(self, params: lsp.InitializedParams) -> None:
        self._reread(params)
        workspace = self.client_capabilities.workspace
        watching = workspace and workspace.did_change_watched_files
        if watching and watching.dynamic_registration:
            files = lsp.DidChangeWatchedFilesRegistrationOptions(
                [lsp.FileSystemWatcher("**/*.soar")]
            )
            wish = lsp.Registration("soar-files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, files)
            self.client_register_capability(lsp.RegistrationParams([wish]))

    def _update(
        self, params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams
    ) -> None:
        it = params.text_document
        self.project.put(it.uri, self.workspace.get_text_document(it.uri).source, it.version)
        self._edited.add(it.uri)
        self._publish_soon()

    def _close(self, params: lsp.DidCloseTextDocumentParams) -> None:
        self.project.close(params.text_document.uri)
        self._publish_soon()

    def _reread(self, _: object) -> None:
        folders = [it.uri for it in self.workspace.folders.values()] or [self.workspace.root_uri]
        names = [uris.to_fs_path(it) for it in folders if it]
        self.project.folders = [Path(os.path.realpath(it)) for it in names if it]
        self.project.forget()
        self._publish_soon()

    def _publish_soon(self) -> None:
        if self._pending:
            self._pending.cancel()
        self._pending = asyncio.get_running_loop().call_later(_SETTLE_SECONDS, self._publish)

    def _publish(self) -> None:
        """Tell of each file that was edited, or whose findings have changed."""
        found: dict[str, list[lsp.Diagnostic]] = {
            it: [] for it in (*self._published, *self._edited)
        }
        findings = self.project.findings()
        for it, at in zip(findings, self._locate([it.place for it in findings]), strict=True):
            found.setdefault(at.uri, []).append(_diagnostic(it, at.range))
        for uri, diagnostics in found.items():
            if uri in self._edited or diagnostics != self._published.get(uri):
                document = self.project.documents.get(uri)
                version = document.version if document else None
                message = lsp.PublishDiagnosticsParams(uri, diagnostics, version)
                self.text_document_publish_diagnostics(message)
        self._published, self._edited = {uri: it for uri, it in found.items() if it}, set()

    def _lines(self, text: str) -> Lines:
        return Lines(text, self.workspace.position_codec)

    def _locate(self, places: list[Place]) -> list[lsp.Location]:
        sources = {it.source for it in places}
        known = {it: (self.project.uri(it), self._lines(it.text)) for it in sources}
        locations = []
        for place in places:
            uri, lines = known[place.source]
            span = lines.range(place.start, place.end)
            for position in (span.start, span.end):
                position.line += place.source.first_line - 1
            locations.append(lsp.Location(uri, span))
        return locations

    def _document(self, uri: str) -> Document:
        if uri not in self.project.documents:
            raise JsonRpcInvalidParams(f"{uri} is not open")
        return self.project.documents[uri]

    def _at(self, params: _At) -> tuple[Document, int]:
        document = self._document(params.text_document.uri)
        return document, self._lines(document.text).offset(params.position)

    def _definition(self, params: lsp.DefinitionParams) -> list[lsp.Location]:
        document, offset = self._at(params)
        return self._locate(navigation.definitions(document, self.project.report(document), offset))

    def _hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        document, offset = self._at(params)
        text = hover.describe(document, self.project.report(document), offset)
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text)) if text else None

    def _complete(self, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
        document, offset = self._at(params)
        lines = self._lines(document.text)
        offers = completion.offers(self.project, document, offset, self._complete_command)
        return [
            lsp.CompletionItem(
                label=it.text,
                kind=it.kind,
                detail=it.detail,
                documentation=it.purpose,
                sort_text=f"{rank:05}",
                text_edit=lsp.TextEdit(lines.range(it.start, offset), it.text),
            )
            for rank, it in enumerate(offers)
        ]

    def _outline(self, params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
        document = self._document(params.text_document.uri)
        lines = self._lines(document.text)
        return [
            lsp.DocumentSymbol(
                name=it.title,
                kind=lsp.SymbolKind.Function,
                range=lines.range(it.start, it.end),
                selection_range=lines.range(it.name.start, it.name.end),
            )
            for it in document.entries
            if it.name and it.title.strip()
        ]

    def _search(self, params: lsp.WorkspaceSymbolParams) -> list[lsp.SymbolInformation]:
        """The rules of the open agents whose names hold each word of the query."""
        words = params.query.lower().split()
        sources: dict[str, Source] = {}
        for report in self.project.reports():
            read = {it.place.source: 0 for it in report.rules if it.place.source.first_line == 1}
            sources |= {self.project.uri(it): it for it in read}
        found = [
            (it.title, it.name.place)
            for source in sources.values()
            for it in entries(source)
            if it.name and all(word in it.title.lower() for word in words)
        ][:_MOST_SYMBOLS]
        locations = self._locate([place for _, place in found])
        return [
            lsp.SymbolInformation(name=name, kind=lsp.SymbolKind.Function, location=location)
            for (name, _), location in zip(found, locations, strict=True)
        ]

    def _format(self, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
        document = self._document(params.text_document.uri)
        text = self.workspace.get_text_document(document.uri).source
        try:
            formatted = format_text(text, document.path.name)
        except SoarlikeError as error:
            where = f"line {error.place.line}: " if error.place else ""
            message = f"Not formatted: {where}{error.message}"
            self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Warning, message))
            return []
        whole = self._lines(document.text).range(0, len(document.text))
        return [lsp.TextEdit(whole, formatted)] * (formatted != text)


def _diagnostic(finding: Finding, span: lsp.Range) -> lsp.Diagnostic:
    is_error = finding.severity == "error"
    return lsp.Diagnostic(
        range=span,
        message=f"{finding.message}\n{finding.mend}".strip(),
        severity=lsp.DiagnosticSeverity.Error if is_error else lsp.DiagnosticSeverity.Warning,
        code=finding.code,
        source="soarlike",
    )
