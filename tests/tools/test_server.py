"""The language server, as an editor sees it."""

import pytest
from lsprotocol import types as lsp

from soarlike.kernel.functions.registry import FUNCTIONS
from soarlike.tools.server import glossary

MAKER = """\
sp {make (state <s> ^superstate nil) --> (<s> ^jug <j>) (<j> ^volume 3 ^colour red ^lid.size 1)}
"""
READER = "sp {read (state <s> ^jug <j>) (<j> ^volume <v> ^colour ^lid.size) --> (write <v>)}\n"
OPERATORS = """\
sp {propose
   "Either will do."
   (state <s> ^jug <j> -^done)
-->
   (<s> ^operator <f> + =, <e> + =)
   (<f> ^name fill ^tap hot)
   (<e> ^name empty ^drain left)}
sp {apply (state <s> ^operator <o>) --> (<s> ^done yes)}
sp {note (state <s> ^operator <o>) --> (<o> ^noted yes)}
gp {value (state <s> ^operator <o> +) (<o> ^name [fill empty]) --> (<s> ^operator <o> = 0)}
sp {sense (state <s> ^io.input-link <in>) (<in> ^light on) --> (write lit)}
"""
AGENT = MAKER + READER + OPERATORS


def write(editor, name, text):
    (editor.folder / name).parent.mkdir(exist_ok=True)
    (editor.folder / name).write_text(text, encoding="utf-8")


def marked(editor, name, diagnostics, code="never-made"):
    return [editor.covered(editor.uri(name), it.range) for it in diagnostics if it.code == code]


@pytest.mark.parametrize("name", ["never-saved.soar", "untitled:Untitled-1"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_findings_come_and_go_with_edits(editor, name, ending):
    text = ("# \f \u2028\n" + MAKER + READER.replace("read", 'read "🙂🙂"')).replace("\n", ending)
    assert editor.type(name, text) == []
    found = editor.type(name, text.replace("^volume <v>", "^volme <v>"))
    assert marked(editor, name, found) == ["volme"]
    assert any("volume" in it.message for it in found)
    assert editor.type(name, text) == []


def test_a_half_typed_rule_is_one_error_and_closing_clears_it(editor):
    [error] = editor.type("agent.soar", MAKER + "sp {new (state <s> ^\n" + READER)
    assert (error.severity, error.range.start.line) == (lsp.DiagnosticSeverity.Error, 1)
    editor.close("agent.soar")
    editor.wait("agent.soar", lambda it: not it.diagnostics)


def test_a_part_is_checked_with_the_files_that_source_it_and_that_they_source(editor):
    write(editor, "main.soar", "source parts/all\nsource reader.soar\nsave agent saved.soar\n")
    write(editor, "parts/all.soar", "source maker.soar\n")
    write(editor, "parts/maker.soar", MAKER)
    write(editor, "reader.soar", READER)
    assert editor.type("parts/maker.soar", MAKER) == []
    editor.type("parts/maker.soar", MAKER.replace("volume", "volumes"))
    found = editor.wait("reader.soar", lambda it: it.diagnostics)
    assert marked(editor, "reader.soar", found) == ["volume"]
    editor.close("parts/maker.soar")
    editor.wait("reader.soar", lambda it: not it.diagnostics)
    assert not (editor.folder / "saved.soar").exists()


def test_a_file_that_appears_on_disk_is_noticed(editor):
    assert editor.type("main.soar", "source maker\n" + READER)
    write(editor, "maker.soar", MAKER)
    event = lsp.FileEvent(editor.uri("maker.soar"), lsp.FileChangeType.Created)
    editor.tell("workspace_did_change_watched_files", lsp.DidChangeWatchedFilesParams([event]))
    editor.wait("main.soar", lambda it: not it.diagnostics)


def test_files_that_source_each_other_are_an_error(editor):
    write(editor, "a.soar", "")
    write(editor, "b.soar", "source a\n")
    editor.type("a.soar", "source b\n")
    [error] = editor.wait("b.soar", lambda it: it.diagnostics)
    assert "sources itself" in error.message


@pytest.mark.parametrize(
    ("text", "file", "word"),
    [
        ("matches ma§ke", "maker.soar", "make"),
        ("# 🙂 See ma§ke.", "maker.soar", "make"),
        ("source mak§er", "maker.soar", ""),
        ("source wa§it", "wait.soar", ""),
        (READER.replace("^lid.size", "^lid.si§ze"), "maker.soar", "make"),
        ("sp {new (state <s> ^jug.colour r§ed", "maker.soar", "make"),
        (READER.replace("(write <v>)", "(write <§v>)"), "agent.soar", "<v>"),
    ],
)
def test_go_to_definition(editor, text, file, word):
    write(editor, "maker.soar", MAKER)
    text = f"source maker\n{text}"
    [found] = editor.at_cursor("text_document_definition", lsp.DefinitionParams, text)
    assert found.uri.endswith(f"/{file}")
    assert editor.covered(found.uri, found.range) == word
    assert found.range.start != editor.cursors["agent.soar"]


def test_the_outline_and_the_search_hold_rules_as_they_are_written(editor):
    write(editor, "maker.soar", MAKER)
    editor.type("agent.soar", "source maker\nsp {half (state |\n" + OPERATORS + "sp {")
    request = lsp.DocumentSymbolParams(editor.document("agent.soar"))
    symbols = editor.ask("text_document_document_symbol", request)
    assert [(it.name, it.range.start.line, it.range.end.line) for it in symbols[:3]] == [
        ("half", 1, 1),
        ("propose", 2, 8),
        ("apply", 9, 9),
    ]
    assert [it.name for it in symbols[3:]] == ["note", "value", "sense"]
    found = editor.ask("workspace_symbol", lsp.WorkspaceSymbolParams("A e"))
    assert {it.name for it in found} == {"make", "value"}


def offered(editor, text):
    items = editor.at_cursor("text_document_completion", lsp.CompletionParams, text)
    return {it.label: editor.covered(editor.uri("agent.soar"), it.text_edit.range) for it in items}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("(state <s> ^jug <j>) (<j> ^§", "colour lid volume"),
        ("(state <s> ^jug.§) --> (write half)}", "colour lid volume"),
        ("(<j> -^§) (state <s> ^jug {<j> <> <s>})", "colour lid volume"),
        ("(state <s> ^jug (<j> ^lid.§", "size"),
        ("(state <s> ^<< jug jar >>.lid <l>) --> (<l> ^§", "size"),
        ("(state <s> ^jug.colour §", "red <s>"),
        ("(state <s> ^operator.name << fill §", "empty fill <s>"),
        ("(state <s> ^operator <o>) (<o> ^name fill ^§", "name noted tap"),
        ("(state <s> ^io.input-link.§", "light"),
        ("(state <s> ^jug <j>) --> (<§", "<s> <j>"),
        ("(state <s>) (<loose> ^§", ""),
        ("(state <s>) # ^§", ""),
        ("(state <s>) --> (write |^§|)}", ""),
    ],
)
def test_completion_follows_the_variables_of_a_half_typed_rule(editor, typed, expected):
    assert list(offered(editor, f"{MAKER}sp {{new {typed}\n{OPERATORS}")) == expected.split()


@pytest.mark.parametrize(
    ("typed", "word", "replaced"),
    [
        ('sp {new "🙂" (state <s> ^jug.vo§', "volume", "vo"),
        ("sp {new (state <s>) --> (<s> ^n (rand-§", "rand-int", "rand-"),
        ("sp {new :o§", ":o-support", ":o"),
        ("sour§", "source", "sour"),
        ("rl --set learning-policy §", "sarsa", ""),
        ("source look§", "look-ahead", "look"),
        ("matches pro§", "propose", "pro"),
    ],
)
def test_completion_replaces_the_word_that_was_begun(editor, typed, word, replaced):
    assert offered(editor, AGENT + typed)[word] == replaced


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("{pro§pose", ["proposal, with i-support", "Either will do."]),
        ("{app§ly", ["application, with o-support"]),
        ("{no§te", ["elaboration, with i-support"]),
        ("{val§ue", ["An RL rule", "and 1 more"]),
        ("(wr§ite", ["(write X...)"]),
        ("^col§our ^", ["(state ^jug.colour)", "Values: `red`", "Made by: `make`"]),
        ("(<§in>", ["(state ^io.input-link)"]),
        ("r§l --set", ["learning-rate"]),
    ],
)
def test_hover(editor, word, said):
    text = (AGENT + "rl --set learning on\n").replace(word.replace("§", ""), word, 1)
    hover = editor.at_cursor("text_document_hover", lsp.HoverParams, text).contents.value
    assert [it for it in said if it not in hover] == []


def test_a_symbol_in_a_hover_stays_text(editor):
    text = MAKER.replace("red", "|`[x](y)|").replace("colour", "col§our")
    hover = editor.at_cursor("text_document_hover", lsp.HoverParams, text).contents.value
    assert "`` |`[x](y)| ``" in hover


def test_every_function_is_described():
    assert set(glossary.FUNCTIONS) == set(FUNCTIONS)


def test_every_request_is_answered_wherever_the_typing_stops(editor):
    rule = 'gp {r "d" (state <s> ^a.{<b> <> 1} [c |d|]) -{(<s> -^e (^f))} --> (<s> ^g (+ 1 2))}'
    for end in range(len(rule)):
        editor.type("agent.soar", f"{MAKER}{rule[:end]}§")
        where = editor.document("agent.soar"), editor.cursors["agent.soar"]
        editor.ask("text_document_completion", lsp.CompletionParams(*where))
        editor.ask("text_document_hover", lsp.HoverParams(*where))
        editor.ask("text_document_definition", lsp.DefinitionParams(*where))
        symbols = editor.ask("text_document_document_symbol", lsp.DocumentSymbolParams(where[0]))
        assert [it.name for it in symbols] == ["make", "r"][: 1 + (end > 4)]
    assert editor.messages == []


def test_formatting_keeps_line_endings_and_says_why_it_cannot(editor):
    options = lsp.FormattingOptions(4, True)
    request = lsp.DocumentFormattingParams(editor.document("agent.soar"), options)
    editor.type("agent.soar", "sp {a (state <s>)\r\n--> (write |🙂|)}")
    [edit] = editor.ask("text_document_formatting", request)
    assert edit.range == lsp.Range(lsp.Position(0, 0), lsp.Position(1, 17))
    assert edit.new_text == "sp {a\r\n   (state <s>)\r\n-->\r\n   (write |🙂|)}\r\n"
    editor.type("agent.soar", "\nsp {a (state <s>)")
    assert not editor.ask("text_document_formatting", request)
    assert editor.messages == ["Not formatted: line 2: this { is never closed"]


def test_the_world_that_a_file_names_closes_the_input_link(editor):
    text = "world taxi\nsp {a (state <s> ^io.input-link.pasenger) --> (halt)}"
    assert marked(editor, "agent.soar", editor.type("agent.soar", text)) == ["pasenger"]
    text = text.replace("pasenger", "§")
    offers = editor.at_cursor("text_document_completion", lsp.CompletionParams, text)
    assert {"passenger", "destination", "legal"} <= {it.label for it in offers}


def test_a_file_cannot_make_the_server_import_a_module(editor):
    write(editor, "mine.py", "open('imported', 'w').close()")
    [error] = editor.type("agent.soar", "world mine:make")
    assert "colon" in error.message
    assert not (editor.folder / "imported").exists()
