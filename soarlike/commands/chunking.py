"""The commands that control chunking."""

from __future__ import annotations

from soarlike.commands.arguments import Arguments
from soarlike.commands.configuring import show, tell_or_set
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.learn.chunking.settings import BUILT_IN_SINGLETONS, KINDS

_WHEN = {
    "always": "on enabled all",
    "never": "off disabled none",
    "only": "flagged",
    "except": "unflagged all-except",
}
# There is no long-term memory for these to act on.
_NO_EFFECT = ("add-ltm-links", "allow-opaque")
_NEGATIONS = "allow-local-negations"
# Each option's other spellings, and the setting and value that it stands for.
_OLD_OPTIONS = {
    "--on": ("--enable -e", "chunking", "always"),
    "--off": ("--disable -d", "chunking", "never"),
    "--only": ("-o", "chunking", "only"),
    "--except": ("-E", "chunking", "except"),
    "--all-levels": ("-a", "bottom-only", "off"),
    "--bottom-up": ("-b", "bottom-only", "on"),
    "--enable-through-local-negations": ("--local-negations -n", _NEGATIONS, "on"),
    "--disable-through-local-negations": ("--no-local-negations -N", _NEGATIONS, "off"),
    "--desirability-prefs": ("-p", "add-osk", "on"),
    "--no-desirability-prefs": ("-P", "add-osk", "off"),
    "--list": ("-l", "", ""),
}


def chunk(session: Session, arguments: Arguments) -> None:
    """chunk [always | never | only | except | stats | SETTING [VALUE]]: Control chunking.

    `chunk singleton [--remove] KIND ATTRIBUTE KIND` says that an attribute has one value. The
    kinds are any, constant, identifier, operator and state.
    """
    chunker = session.kernel.results.chunker
    settings = chunker.settings
    if arguments.at_option() and arguments.words[0].text != "--stats":
        learn(session, arguments)
        return
    spellings = {**_WHEN, "stats": "--stats", "singleton": ""}
    spellings |= dict.fromkeys([*settings.by_name, *_NO_EFFECT], "")
    name = arguments.choose(spellings, "subcommand or setting") if arguments else ""
    if name in _WHEN:
        settings.when.assign(name)
    elif not name:
        show(session, settings)
    elif name == "stats":
        session.console.line("\n".join(f"{what:48}{n:>8}" for what, n in chunker.counts.items()))
    elif name == "singleton":
        _singleton(session, arguments)
    elif name in _NO_EFFECT:
        arguments.choose(["on", "off"], "value")
    else:
        tell_or_set(session, settings.by_name[name], arguments)


def learn(session: Session, arguments: Arguments) -> None:
    """learn --on | --off | --only | --except | --bottom-up ...: The older spelling of chunk."""
    settings = session.kernel.results.settings
    if not arguments.at_option():
        chunk(session, arguments)
    while arguments:
        option = arguments.choose({it: others for it, (others, _, _) in _OLD_OPTIONS.items()})
        _, name, value = _OLD_OPTIONS[option]
        if name:
            settings.by_name[name].assign(value)
        else:
            show(session, settings)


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
    if len(arguments.words) != 3:
        hint = "As in `chunk singleton state colour constant`, or with any for either kind."
        raise CommandError("a singleton is a kind, an attribute and a kind", hint=hint)
    subject = arguments.choose(KINDS, "kind of subject")
    name = arguments.take("an attribute").text.removeprefix("^").strip("|")
    value = arguments.choose(KINDS, "kind of value")
    if option:
        patterns.pop(name, None)
    else:
        patterns[name] = (subject, value)
