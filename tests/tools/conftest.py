"""An editor: pygls's own client, talking to `soarlike lsp` in another process."""

import asyncio
import os
import re
import sys
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path

import soarlike

PATIENCE = 120


class Editor:
    """In a text that is given to it, § marks the cursor."""

    def __init__(self, runner, folder, program=("-m", "soarlike")):
        folder.mkdir(parents=True)
        self.folder = folder
        self.texts, self.versions, self.cursors = {}, {}, {}
        self.published, self.messages = {}, []
        self._runner = runner
        self._news = asyncio.Event()
        self._client = client = LanguageClient("tests", "1")

        @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def _published(params):
            self.published[params.uri] = params
            self._news.set()

        client.feature(lsp.WINDOW_SHOW_MESSAGE)(lambda it: self.messages.append(it.message))
        build = str(Path(soarlike.__file__).resolve().parent.parent)
        command = sys.executable, *program, "lsp"
        runner.run(client.start_io(*command, cwd=folder, env={**os.environ, "PYTHONPATH": build}))
        start = lsp.InitializeParams(lsp.ClientCapabilities(), root_uri=folder.as_uri())
        self.ask("initialize", start)
        self.tell("initialized", lsp.InitializedParams())

    def ask(self, method, params):
        async def ask():
            return await asyncio.wait_for(
                getattr(self._client, f"{method}_async")(params), PATIENCE
            )

        return self._runner.run(ask())

    def tell(self, method, params):
        async def tell():
            getattr(self._client, method)(params)

        self._runner.run(tell())

    def stop(self):
        self.ask("shutdown", None)
        self.tell("exit", None)
        self._runner.run(asyncio.wait_for(self._client.stop(), PATIENCE))

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def type(self, name, text):
        """Open a document or replace its text, and wait for the findings on that version."""
        uri, lines = self.uri(name), re.split(r"\r\n|\n", text.partition("§")[0])
        self.cursors[name] = lsp.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        self.texts[uri] = text = text.replace("§", "")
        self.versions[uri] = version = self.versions.get(uri, 0) + 1
        if version == 1:
            item = lsp.TextDocumentItem(uri, "soar", version, text)
            self.tell("text_document_did_open", lsp.DidOpenTextDocumentParams(item))
        else:
            which = lsp.VersionedTextDocumentIdentifier(version=version, uri=uri)
            change = [lsp.TextDocumentContentChangeWholeDocument(text)]
            self.tell("text_document_did_change", lsp.DidChangeTextDocumentParams(which, change))
        return self.wait(name, lambda it: it.version == version)

    def close(self, name):
        self.tell("text_document_did_close", lsp.DidCloseTextDocumentParams(self.document(name)))

    def wait(self, name, is_ready):
        async def wait():
            while not ((latest := self.published.get(self.uri(name))) and is_ready(latest)):
                await self._news.wait()
                self._news.clear()
            return list(latest.diagnostics)

        return self._runner.run(asyncio.wait_for(wait(), PATIENCE))

    def document(self, name):
        return lsp.TextDocumentIdentifier(self.uri(name))

    def at_cursor(self, request, kind, text, name="agent.soar"):
        self.type(name, text)
        return self.ask(request, kind(self.document(name), self.cursors[name]))

    def covered(self, uri, span):
        """The text of a range within one line, which is counted in UTF-16."""
        text = self.texts.get(uri) or Path(to_fs_path(uri)).read_text(encoding="utf-8")
        line = re.split(r"\r\n|\n", text)[span.start.line].encode("utf-16-le")
        return line[2 * span.start.character : 2 * span.end.character].decode("utf-16-le")


@pytest.fixture
def new_editor():
    return Editor


@pytest.fixture(scope="module")
def running_editor(tmp_path_factory):
    with asyncio.Runner() as runner:
        editor = Editor(runner, tmp_path_factory.mktemp("editor") / "a" / "my rules é")
        yield editor
        editor.stop()


@pytest.fixture
def editor(running_editor):
    """The one server, with nothing open and an empty folder."""
    yield running_editor
    for uri in running_editor.texts:
        running_editor.close(uri)
    for path in running_editor.folder.rglob("*.soar"):
        path.unlink()
    running_editor.type("untitled:last", "")
    running_editor.close("untitled:last")
    for record in ("texts", "versions", "published", "messages"):
        getattr(running_editor, record).clear()
