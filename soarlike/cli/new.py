"""soarlike new."""

from __future__ import annotations

import shlex
from pathlib import Path

from soarlike.cli.worlds import is_imported, named_world
from soarlike.errors import CommandError
from soarlike.lab.starter import starter


def write_starter(name: str, world_name: str) -> None:
    path = Path(name if name.endswith(".soar") else f"{name}.soar")
    words = ["soarlike", "train", str(path), *["--world", world_name] * is_imported(world_name)]
    command = shlex.join([*words, "--episodes", "1000"])
    with named_world(world_name) as world:
        text = starter(path.stem, world, None if is_imported(world_name) else world_name, command)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise CommandError(f"{path} is there already", hint="Choose another name.") from None
    print(f"Wrote {path}. Try: {command}")
