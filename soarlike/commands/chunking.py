"""The commands that control chunking."""

from __future__ import annotations

from soarlike.commands.arguments import Arguments
from soarlike.commands.session import Session
from soarlike.errors import CommandError, did_you_mean
from soarlike.learn.chunking.settings import BUILT_IN_SINGLETONS, KINDS
from soarlike.settings import Setting, Settings

_WHEN = {
    "always": "on enabled all",
    "never": "off disabled none",
    "only": "flagged",
    "except": "unflagged all-except",
}
# There is no long-term memory for these to act on.
_NO_EFFECT = ("add-ltm-links", "allow-opaque")
_OLD_OPTIONS = {
    "chunking always": "--on --enable -e",
    "chunking never": "--off --disable -d",
    "chunking only": "--only -o",
    "chunking except": "--except -E",
    "bottom-only off": "--all-levels -a",
    "bottom-only on": "--bottom-up -b",
    "allow-local-negations on": "--local-negations --enable-through-local-negations -n",
    "allow-local-negations off": "--no-local-negations --disable-through-local-negations -N",
    "add-osk on": "--desirability-prefs -p",
    "add-osk off": "--no-desirability-prefs -P",
    "": "--list -l",
}


def chunk(session: Session, arguments: Arguments) -> None:
    """chunk always | never | only | except | stats | singleton | NAME [VALUE]: Control chunking."""
    chunker = session.kernel.results.chunker
    settings = chunker.settings
    if arguments.at_option() and arguments.words[0].text != "--stats":
        learn(session, arguments)
        return
    spellings = {**_WHEN, "stats": "--stats", "singleton": "", "help": "?"}
    spellings |= dict.fromkeys([*settings.by_name, *_NO_EFFECT], "")
    name = subcommand(arguments, spellings) if arguments else "help"
    if name in _WHEN:
        settings.when.assign(name)
    elif name == "help":
        list_settings(session, settings)
    elif name == "stats":
        session.console.line("\n".join(f"{what:48}{n:>8}" for what, n in chunker.counts.items()))
    elif name == "singleton":
        _singleton(session, arguments)
    elif name in _NO_EFFECT:
        arguments.choose(["on", "off"], "value")
    else:
        get_or_set(session, settings.by_name[name], arguments)


def learn(session: Session, arguments: Arguments) -> None:
    """learn --on | --off | --only | --except | --bottom-up ...: The older spelling of chunk."""
    settings = session.kernel.results.settings
    if not arguments.at_option():
        chunk(session, arguments)
    while arguments:
        word = arguments.words.pop(0)
        options = [word.text] if word.text.startswith("--") else [f"-{it}" for it in word.text[1:]]
        for option in options or [word.text]:
            meaning = next((it for it, old in _OLD_OPTIONS.items() if option in old.split()), None)
            if meaning is None:
                known = [old.split()[0] for old in _OLD_OPTIONS.values()]
                message = f"{arguments.name.text} has no option {word.text}"
                raise CommandError(message, word.place, did_you_mean(word.text, known))
            if meaning:
                settings.by_name[meaning.split()[0]].assign(meaning.split()[1])
            else:
                list_settings(session, settings)


def subcommand(arguments: Arguments, spellings: dict[str, str]) -> str:
    """One of some words, or as much of its start as tells it from the others."""
    text = arguments.words[0].text
    begun = [name for name in spellings if name.startswith(text)]
    if len(begun) == 1 and not any(text in others.split() for others in spellings.values()):
        arguments.words.pop(0)
        return begun[0]
    return arguments.choose(spellings, "subcommand")


def list_settings(session: Session, group: Settings) -> None:
    session.console.line("\n".join(f"{it.name}: {it.show()}" for it in group.by_name.values()))


def get_or_set(session: Session, setting: Setting, arguments: Arguments) -> None:
    if arguments:
        arguments.assign(setting)
    else:
        session.console.line(setting.show())


def _singleton(session: Session, arguments: Arguments) -> None:
    patterns = session.kernel.results.settings.singletons
    if not arguments:
        lines = [f"(<state> ^{name} <any>)" for name in sorted(BUILT_IN_SINGLETONS)]
        lines += [f"(<{kinds[0]}> ^{name} <{kinds[1]}>)" for name, kinds in patterns.items()]
        session.console.line("\n".join(lines))
        return
    option = arguments.choose({"--remove": "-r", "--clear": "-c"}) if arguments.at_option() else ""
    if option == "--clear":
        patterns.clear()
        return
    subject = arguments.choose(KINDS, "kind of subject")
    name = arguments.take("an attribute").text.removeprefix("^").strip("|")
    value = arguments.choose(KINDS, "kind of value")
    if option:
        patterns.pop(name, None)
    else:
        patterns[name] = (subject, value)
