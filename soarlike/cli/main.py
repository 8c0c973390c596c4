"""The soarlike command, and the one place where errors become text and an exit status."""

import gc
import io
import os
import sys

import click

from soarlike import __version__
from soarlike.cli import options, subcommands
from soarlike.errors import SoarlikeError

_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        cmd.short_help = (cmd.help or "").partition("\n")[0]  # or else it is cut short
        super().add_command(cmd, name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args[:1] == ["help"]:
            args = [*args[1:2], "--help"]
        elif args and args[0].endswith((".soar", ".agent")):
            ctx.fail(f"A command comes before the file, as in: soarlike run {args[0]}")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


def _show_version(context: click.Context, _: click.Parameter, is_wanted: bool) -> None:
    if is_wanted:
        from soarlike.commands.interrupts import IS_COMPILED

        build = "compiled" if IS_COMPILED else "uncompiled"
        print(f"soarlike {__version__} ({build})")
        context.exit()


@click.group(
    cls=_Commands, context_settings={"show_default": True, "help_option_names": ["--help", "-h"]}
)
@options.flag(
    "--version",
    callback=_show_version,
    is_eager=True,
    expose_value=False,
    help="Show the version, and whether the kernel is compiled.",
)
def app() -> None:
    """A Soar-style cognitive architecture with hierarchical reinforcement learning."""


for subcommand in subcommands.ALL:
    app.add_command(subcommand)


def main() -> None:
    # Rule files are UTF-8 in any locale, and so is what goes through a pipe.
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", newline="")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except SoarlikeError as error:
        sys.stdout.flush()
        sys.exit(f"error: {error}")
    except MemoryError:
        sys.exit("error: the process has run out of memory")
    except OSError as error:
        where = f"{os.fspath(error.filename)}: " if error.filename else ""
        sys.exit(f"error: {where}{error.strerror or error}")
    finally:
        gc.freeze()  # to collect a large agent, only to exit, would take seconds
