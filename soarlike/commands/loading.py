"""Commands that add and remove rules, and that read files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from soarlike import bundled
from soarlike.commands.arguments import Arguments
from soarlike.commands.session import Session
from soarlike.commands.spelling import check_names
from soarlike.errors import CommandError, Place, RuleError, Source, did_you_mean
from soarlike.language.generator import Pattern
from soarlike.language.lexer import tokenize
from soarlike.language.rules import Definition
from soarlike.language.script import Word
from soarlike.match.production import Production

MAX_SOURCE_DEPTH = 100
_MOST_WARNINGS = 5

RULE_CLASSES = {
    "--all": "-a",
    "--chunks": "-c",
    "--default": "-d -D --defaults",
    "--rl": "-r",
    "--task": "",
    "--templates": "-T --template",
    "--user": "-u",
}


def read_rules(session: Session, arguments: Arguments) -> Iterator[Definition]:
    """The rules of an `sp` or a `gp`."""
    body = _body(arguments)
    reader, place = session.kernel.rules.reader, body.place
    if arguments.name.text == "sp":
        yield reader.read(tokenize(body.source, body.start, body.end), place)
        return
    pattern, most = Pattern(body), session.kernel.limits.max_gp.value
    if pattern.size > most:
        hint = f"Raise the limit before it, with `soar max-gp {pattern.size}`."
        raise CommandError(f"this gp makes {pattern.size} rules, more than {most}", place, hint)
    for number, tokens in enumerate(pattern.rules(), 1):
        yield reader.read(tokens, place, f"*{number}")


def _body(arguments: Arguments) -> Word:
    body = arguments.take("a rule, in braces")
    if not body.grouped:
        hint = f"Write {arguments.name.text} {{name conditions --> actions}}."
        raise RuleError("a rule goes in braces", body.place, hint)
    if arguments:
        extra = arguments.words[0]
        hint = "Check that each { inside it has its }, and start the next command on a new line."
        raise RuleError(f"the rule has ended before {extra.text[:20]}", extra.place, hint)
    return body


def sp(session: Session, arguments: Arguments) -> None:
    """sp {RULE}: Add a rule, in place of any of the same name."""
    _add(session, read_rules(session, arguments))


def gp(session: Session, arguments: Arguments) -> None:
    """gp {PATTERN}: Add a rule for each combination of the values in square brackets."""
    _add(session, read_rules(session, arguments))


def _add(session: Session, definitions: Iterable[Definition]) -> None:
    rules = session.kernel.rules
    warnings = rules.reader.warnings = []
    for definition in definitions:
        name, place = definition.name, definition.place
        old = rules.by_name.get(name)
        # Reading a file again is no mistake, but one file that defines a name twice is.
        if old and old.place and place and old.place.source is place.source:
            warnings.append(
                RuleError(f"{name} replaces the rule of that name at {old.place}", place)
            )
        if twin := rules.add(definition):
            warnings.append(RuleError(f"{name} is ignored, as a duplicate of {twin.name}", place))
        elif loose := rules.by_name[name].plan.unlinked:
            hint = f"It is tried on every identifier. If it is a state, write (state {loose} ...)."
            warnings.append(RuleError(f"nothing links {loose} to a state in {name}", place, hint))
            session.kernel.updater.take_census()
    for warning in warnings[:_MOST_WARNINGS]:
        session.console.warned(f"warning: {warning}")
    if len(warnings) > _MOST_WARNINGS:
        session.console.warned(f"warning: and {len(warnings) - _MOST_WARNINGS} more like these")


def excise(session: Session, arguments: Arguments) -> None:
    """excise NAME... | --all | --user | --default | --rl | --templates: Remove rules."""
    if not arguments:
        arguments.take("the name of a rule, or --all")
    doomed: dict[Production, None] = {}
    while arguments:
        if not arguments.at_option():
            doomed[find_rule(session, arguments.take("a name"))] = None
            continue
        option = arguments.choose(RULE_CLASSES)
        doomed |= dict.fromkeys(rules_of_class(session, option))
        if option in ("--all", "--task"):
            session.kernel.initialize()
    for production in doomed:
        session.kernel.rules.remove(production)
    if not session.open_files:
        session.console.line(f"{len(doomed)} production{'s' * (len(doomed) != 1)} excised.")


def production(session: Session, arguments: Arguments) -> None:
    """production excise ... | optimize-attribute ...: The same as excise and multi-attributes."""
    chosen = arguments.choose(["excise", "optimize-attribute"], "subcommand")
    (excise if chosen == "excise" else multi_attributes)(session, arguments)


def multi_attributes(session: Session, arguments: Arguments) -> None:
    """multi-attributes NAME [COUNT]: Join an attribute late in the rules that follow."""
    name = arguments.take("an attribute").text
    if not arguments or arguments.count("the number of values") > 1:
        session.kernel.rules.planner.multi_valued.add(name)


def find_rule(session: Session, name: Word) -> Production:
    rules = session.kernel.rules.by_name
    found = rules.get(name.text) or rules.get(name.text.strip("|"))
    if found is None:
        raise CommandError(
            f"no rule is called {name.text}", name.place, did_you_mean(name.text, rules)
        )
    return found


def rules_of_class(session: Session, option: str) -> list[Production]:
    def belongs(production: Production) -> bool:
        flags = production.plan.shape.rule.flags
        return {
            "--chunks": ":chunk" in flags,
            "--default": ":default" in flags,
            "--rl": production.plan.is_rl,
            "--task": ":default" not in flags,
            "--templates": ":template" in flags,
            "--user": not {":chunk", ":default", ":template"} & set(flags),
        }.get(option, True)

    return list(filter(belongs, session.kernel.rules.by_name.values()))


def source(session: Session, arguments: Arguments) -> None:
    """source FILE | NAME: Run the commands in a file, or in a bundled agent or library."""
    while arguments.at_option():
        arguments.choose({"--all": "-a", "--disable": "-d", "--verbose": "-v"})
    word = arguments.take("a file")
    if arguments and not arguments.at_option():
        hint = 'Put a path with spaces in quotes, as in source "my agent.soar".'
        raise CommandError("source takes one file", arguments.words[0].place, hint)
    arguments.words.clear()
    load_file(session, word.text, word.place)


def load(session: Session, arguments: Arguments) -> None:
    """load file FILE: The same as source."""
    arguments.choose(["file"], "subcommand")
    source(session, arguments)


def load_file(session: Session, name: str, place: Place | None = None) -> None:
    path = _find_file(session, name, place)
    if path.resolve() in session.open_files:
        raise CommandError(f"{path.name} sources itself", place)
    if len(session.open_files) >= MAX_SOURCE_DEPTH:
        raise CommandError(f"files source one another more than {MAX_SOURCE_DEPTH} deep", place)
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CommandError(f"cannot read {path}: {error.strerror}", place) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"{path} is not UTF-8 text, from line {line} on"
        raise CommandError(message, place, "Save it again with the encoding UTF-8.") from None
    session.sources[str(path)] = text
    folders = session.folders
    session.folders = [*folders, path.parent]
    session.open_files.append(path.resolve())
    try:
        session.execute(session, Source(str(path), text))
    finally:
        session.open_files.pop()
        session.folders = folders
    if not session.open_files:
        check_names(session.kernel)


def _resolve(session: Session, name: str) -> Path:
    return session.folders[-1] / Path(name.replace("\\", "/")).expanduser()


def _find_file(session: Session, name: str, place: Place | None) -> Path:
    path = _resolve(session, name)
    for candidate in (path, Path(f"{path}.soar")):
        if candidate.is_file():
            return candidate
    known = bundled.rule_files()
    if name.removesuffix(".soar") in known:
        return known[name.removesuffix(".soar")]
    if path.is_dir():
        raise CommandError(f"{path} is a folder, not a rule file", place)
    nearby = sorted(it.name for it in path.parent.glob("*.soar"))
    message = f"there is no file {path}, and nothing of that name is bundled"
    raise CommandError(message, place, did_you_mean(path.name, [*nearby, *known]))


def pushd(session: Session, arguments: Arguments) -> None:
    """pushd FOLDER: Read files from this folder, until popd."""
    word = arguments.take("a folder")
    folder = _resolve(session, word.text)
    if not folder.is_dir():
        raise CommandError(f"there is no folder {folder}", word.place)
    session.folders.append(folder)


def popd(session: Session, arguments: Arguments) -> None:
    """popd: Go back to the folder before the last pushd."""
    if len(session.folders) == 1:
        raise CommandError("popd has no pushd to undo")
    session.folders.pop()


def cd(session: Session, arguments: Arguments) -> None:
    """cd FOLDER: Read files from this folder."""
    pushd(session, arguments)
    del session.folders[-2]
