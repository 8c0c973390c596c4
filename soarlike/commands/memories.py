"""The commands of the parts of Soar that soarlike lacks. They keep settings, and refuse the rest.

Soar ignores a state's smem and epmem command links while those memories are off, as they always
are here, so a rule that writes to one needs no refusal.
"""

from __future__ import annotations

from soarlike.commands.arguments import Arguments
from soarlike.commands.configuring import GET_OR_SET, configure, show, tell_or_set
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.settings import Settings

_HINT = "Its settings are accepted, but it cannot be turned on or used."
_SWITCH = {"--enable": "-e --on", "--disable": "-d --off"}
_REPORTS = {"--stats": "-S", "--timers": "-t"}
# A store that is always empty and closed is already as these would leave it.
_ALREADY_SO = ("--disable", "--init", "--clear", "--close")
_SMEM = {
    "--add": "-a",
    "--backup": "-b",
    "--clear": "-c",
    "--export": "-x",
    "--history": "-h",
    "--init": "-i",
    "--precalculate": "-P",
    "--query": "-q",
    "--remove": "-r",
}
_EPMEM = {"--backup": "-b", "--close": "-c", "--init": "-i", "--print": "-p", "--viz": "-v"}


def smem(session: Session, arguments: Arguments) -> None:
    """smem [--get NAME | --set NAME VALUE]: The settings of semantic memory, which stays off."""
    _memory(session, arguments, session.smem, _SMEM, "semantic memory")


def epmem(session: Session, arguments: Arguments) -> None:
    """epmem [--get NAME | --set NAME VALUE]: The settings of episodic memory, which stays off."""
    _memory(session, arguments, session.epmem, _EPMEM, "episodic memory")


def _memory(
    session: Session, arguments: Arguments, group: Settings, own: dict[str, str], what: str
) -> None:
    if not arguments:
        show(session, group)
        return
    option = arguments.choose(GET_OR_SET | _SWITCH | _REPORTS | own)
    if option == "--get":
        setting = arguments.setting(group)
        arguments.finish()
        tell_or_set(session, setting, arguments)
    elif option == "--set":
        _set(arguments, group, what)
    elif option not in _ALREADY_SO:
        raise lacking(what)


def _set(arguments: Arguments, group: Settings, what: str) -> None:
    setting = arguments.setting(group)
    if setting.name in ("learning", "activation") and [it.text for it in arguments.words] == ["on"]:
        raise lacking(what)
    if setting.name == "exclusions":  # each name is put on the list, or taken off it
        names = set(filter(None, setting.show().split(", ")))
        setting.assign(", ".join(sorted(names ^ {arguments.take("an attribute").text})))
    else:
        arguments.assign(setting)


def activation(session: Session, arguments: Arguments) -> None:
    """wm activation [--get NAME | --set NAME VALUE]: The settings of activation, which is off."""
    option = arguments.choose(GET_OR_SET | _REPORTS | {"--history": "-h"}) if arguments else ""
    if option == "--set":
        _set(arguments, session.activation, "working memory activation")
    elif option in ("", "--get"):
        configure(session, session.activation, arguments, option)
    else:
        raise lacking("working memory activation")


def svs(session: Session, arguments: Arguments) -> None:
    """svs [--disable]: The spatial visual system, which stays off."""
    harmless = ("--disable", "--off", "-d", "--disable-in-substates", "--enable-in-substates")
    if not arguments:
        session.console.line("Spatial Visual System is disabled.")
    elif any(word.text not in harmless for word in arguments.rest()):
        raise lacking("spatial visual system")


def lacking(what: str) -> CommandError:
    return CommandError(f"soarlike has no {what}", hint=_HINT)
