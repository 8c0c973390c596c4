"""The manual's settings for Neovim work in Neovim, where that is installed."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import soarlike

SESSION = """
local function run()
  local function keys(text) vim.api.nvim_feedkeys(vim.keycode(text), "tx", false) end
  local seen = {}
  vim.cmd.edit("agent.soar")
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end), "no findings")
  seen.marked = vim.tbl_map(function(it)
    return vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
  end, vim.diagnostic.get(0, { lnum = 1 }))
  vim.fn.search("volme")
  seen.colour = vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), vim.fn.col("."), 1), "name")
  keys("cwvolume<Esc>")
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == 0 end), "findings stay")
  keys("<C-]>")
  seen.maker = vim.fn.expand("<cword>")
  vim.lsp.buf.format({ timeout_ms = 60000 })
  vim.cmd.write()
  return seen
end
local _, result = pcall(run)
io.write(vim.json.encode(result))
vim.cmd("qall!")
"""


def test_findings_colours_definition_and_formatting(checkout, tmp_path):
    nvim = shutil.which("nvim")
    if (
        not nvim
        or subprocess.run(
            [nvim, "--clean", "-es", "+if has('nvim-0.11') | q | endif", "+cq"]
        ).returncode
    ):
        pytest.skip("Neovim 0.11 or later is not installed")
    page = (checkout / "docs" / "editors.md").read_text(encoding="utf-8")
    settings = re.search(r"```lua\n(.*?)```", page, re.S)[1]
    settings = settings.replace('{ "soarlike",', f'{{ [[{sys.executable}]], "-m", "soarlike",')
    (tmp_path / "init.lua").write_text(settings.replace("~/soarlike", checkout.as_posix()))
    (tmp_path / "session.lua").write_text(SESSION)
    make = "sp {jug*make (state <s> ^superstate nil) --> (<s> ^volume 3)}\r\n"
    read = 'sp {read "🙂" (state <s>   ^volme <v>) --> (write <v>)}\r\n'
    (tmp_path / "agent.soar").write_bytes((make + read).encode())
    homes = {f"XDG_{it}_HOME": str(tmp_path) for it in ("CONFIG", "DATA", "STATE", "CACHE")}
    done = subprocess.run(
        [nvim, "--headless", "-u", "init.lua", "-c", "luafile session.lua"],
        cwd=tmp_path,
        env={**os.environ, **homes, "PYTHONPATH": str(Path(soarlike.__file__).parent.parent)},
        capture_output=True,
        timeout=300,
        check=True,
    )
    expected = {"marked": ["volme"], "colour": "soarAttribute", "maker": "jug*make"}
    assert json.loads(done.stdout) == expected
    assert (tmp_path / "agent.soar").read_bytes().decode() == make + read.replace(
        "   ^volme", " ^volume"
    )
