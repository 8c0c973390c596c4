"""MkDocs hooks that fit the manual, which is written to be read in the repository, to a site."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from pygments.lexers import find_lexer_class

_LINK = re.compile(r"(?<=\]\()\.\./[^)#\s]+")
_ROW = re.compile(r"^\|.*", re.MULTILINE)
_CONSOLE = re.compile(r"^```(?:console|text(?=\nsoar> ))\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A run of lines at one prompt, with what they print.
_STRETCH = re.compile(r"^(?:soar> .*?(?=^\$ |\Z)|\$ .*?(?=^soar> |\Z))", re.MULTILINE | re.DOTALL)
_SHOWN_AS = {".soar": "soar", ".toml": "toml", ".py": "python"}


def on_config(config: MkDocsConfig) -> None:
    if find_lexer_class("Soar") is None:
        raise PluginError("rules cannot be highlighted until soarlike is installed: `make site`")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Bring in each file outside docs/ that a page links to. A missing one leaves a broken link."""
    root = Path(config.docs_dir).parent
    linked = {
        _outside(page, link)
        for page in files.documentation_pages()
        for link in _LINK.findall(page.content_string)
    }
    for name in sorted(it for it in linked if it and (root / it).is_file()):
        path = root / name
        if language := _SHOWN_AS.get(path.suffix):
            text = f"# {name}\n\n````{language}\n{path.read_text(encoding='utf-8')}````\n"
            files.append(File.generated(config, _address(name), content=text))
        else:
            files.append(File.generated(config, _address(name), abs_src_path=str(path)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    def relinked(link: re.Match[str]) -> str:
        if name := _outside(page.file, link[0]):
            return posixpath.relpath(_address(name), posixpath.dirname(page.file.src_uri) or ".")
        return link[0]

    markdown = _ROW.sub(_with_bare_bars, _LINK.sub(relinked, markdown))
    return _CONSOLE.sub(_by_prompt, markdown)


def _with_bare_bars(row: re.Match[str]) -> str:
    """In a table's code, GitHub needs a backslash before a bar, and MkDocs would show it."""
    return re.sub(r"`[^`]*`", lambda code: code[0].replace(r"\|", "|"), row[0])


def _by_prompt(block: re.Match[str]) -> str:
    """A transcript as one block for each prompt, since each has its own lexer."""
    blocks = []
    for stretch in _STRETCH.findall(block[1]):
        language = "console" if stretch.startswith("$") else "soar"
        blocks.append(f"``` {{ .{language} .transcript .no-copy }}\n{stretch}```")
    return "\n\n".join(blocks) or block[0]


def _outside(page: File, link: str) -> str | None:
    """A link's target as a path in the repository, if it leaves docs/."""
    target = posixpath.normpath(posixpath.join(posixpath.dirname(page.src_uri), link))
    return target.removeprefix("../") if target.startswith("../") else None


def _address(name: str) -> str:
    return f"repository/{name}" + ".md" * (posixpath.splitext(name)[1] in _SHOWN_AS)
