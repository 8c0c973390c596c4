"""Where the command begins, and the one place where errors become text and an exit status."""

import io
import os
import sys
from functools import partial

from soarlike.errors import SoarlikeError

_INTERRUPTED = 130


def main() -> None:
    # Rule files are UTF-8 in any locale, and so is what goes through a pipe.
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", newline=None)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _plan_if_plain(sys.argv[1:])
        from soarlike.cli.main import app

        app()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        sys.stdout = None  # or Python would complain as it flushes it again
        sys.exit(1)
    except SoarlikeError as error:
        sys.stdout.flush()
        sys.exit(f"error: {error}")
    except OSError as error:
        where = f"{os.fspath(error.filename)}: " if error.filename else ""
        sys.exit(f"error: {where}{error.strerror or error}")


def _plan_if_plain(words: list[str]) -> None:
    """Typer takes longer to load than a small problem to solve, so the usual `plan` does without.

    Any other option, and any mistake, is left to Typer.
    """
    if words[:1] != ["plan"]:
        return
    files: list[str] = []
    options: dict[str, str] = {}
    rest = words[:0:-1]
    while rest:
        word = rest.pop()
        if word in ("--optimal", "--json"):
            options[word] = ""
        elif word in ("--search", "--heuristic") and rest:
            options[word] = rest.pop()
        else:
            files.append(word)
    if len(files) != 2 or any(it.startswith("-") for it in files):
        return
    from soarlike.cli.plan import answering, plan
    from soarlike.planning.limits import Limits
    from soarlike.planning.solving import choose

    search, heuristic = options.get("--search"), options.get("--heuristic")
    method = choose("--optimal" in options, search, heuristic, False, None, None)
    as_json = "--json" in options
    work = partial(plan, (files[0], files[1], None), method, Limits(), as_json, None)
    sys.exit(answering(work, as_json))
