"""What the mutations start from: the project's own files, and the texts in its tests and manual."""

import ast
import re
from functools import cache
from pathlib import Path

import soarlike

ROOT = Path(__file__).resolve().parents[2]


def texts(*patterns):
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    return [path.read_text(encoding="utf-8", errors="replace") for path in paths]


@cache
def _quoted():
    sources = texts(*(f"tests/{it}/test_*.py" for it in ("commands", "language", "learn", "teams")))
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    found = [it.value for it in nodes if isinstance(it, ast.Constant) and type(it.value) is str]
    return [it.encode(errors="replace").decode() for it in found if len(it) < 3000]


def _uncommented(text):
    return re.sub(r"(?m)^ *[#;].*\n", "", text)


@cache
def rule_files():
    """Small agents, and a few rules at a time from the larger ones."""
    found = [it for it in _quoted() if "sp {" in it or "gp {" in it]
    for text in texts("rules/*.soar", "agents/*.soar", "tests/*/*/*.soar"):
        rules = re.findall(r"(?ms)^[sg]p \{.*?\}$", text)
        found += ["\n".join(rules[it : it + 2]) for it in range(0, len(rules), 2)]
    return found + texts("tests/language/mistakes/*.soar")


@cache
def _help():
    agent = soarlike.Agent(0)
    overview = agent.command("help")
    usages = re.findall(r"(?m)^ {0,2}([a-z].*)", overview)
    names = sorted({it.split()[0] for it in usages})
    return {name: agent.command(f"help {name}") for name in names if name in _command_names()}


def _command_names():
    from soarlike.commands.interpreter import COMMANDS

    return [*COMMANDS, *re.findall(r"(?m)^(\S+) =", soarlike.Agent(0).command("alias"))]


@cache
def vocabulary():
    """For each command and subcommand, the words that its help and its source mention."""
    modules = texts("soarlike/commands/**/*.py")
    found = {}
    for text in _help().values():
        words = re.findall(r"(?<![\w-])(?:--)?[a-z][a-z-]+", text)
        listed = [it for line in re.findall(r"(?m)^  (\S.*)", text) for it in line.split()[:3]]
        for usage in re.findall(r"(?m)^[a-z].*", text):
            name = re.match(r"[a-z][a-z-]*(?: [a-z][a-z-]*)?", usage)[0]
            source = "".join(it for it in modules if f'"""{name}' in it)
            options = re.findall(r"(?<=[\" ])--?[a-zA-Z][a-z-]*", source)
            own = re.findall(r"[a-z-]{2,}", usage.removeprefix(name))
            found[name] = [own or words, options or words, listed or words, words]
    return found


@cache
def command_lines():
    lines = [it for text in texts("docs/**/*.md") for it in re.findall(r"(?m)^soar> (.*)", text)]
    for text in _quoted() + texts("agents/*.soar"):
        lines += re.split(r"[;\n]", text)
    names = set(_command_names()) - {"sp", "gp", "source"}
    return sorted({it.strip() for it in lines if it.split()[:1] and it.split()[0] in names})


@cache
def planning_files():
    """Triples of a domain, a small problem and a hierarchy."""
    from soarlike.worlds import puzzles

    found = []
    for domain, problem in ("nav-switch",) * 2, ("warehouse",) * 2:
        name = {"nav-switch": "nav-switch-3", "warehouse": "warehouse-7"}[problem]
        first, last = texts(f"domains/{domain}.pddl", f"domains/{domain}.hierarchy")
        found.append([*map(_uncommented, (first, puzzles.named(name).problem(name), last))])
    blocks = puzzles.named("blocks-4-0").problem("blocks-4-0")
    return [*found, found[0], [_uncommented(texts("domains/blocks.pddl")[0]), blocks, None]]


@cache
def pddl_phrases():
    sources = texts("tests/planning/test_*.py")
    found = [it for source in sources for it in re.findall(r"\((?:[:a-z=][^\"']*)\)", source)]
    found = [it for it in found if "?" in it or it.startswith("(:")]
    return found + [it for files in planning_files() for it in files if it] * 20


@cache
def experiments():
    return [_uncommented(it) for it in texts("experiments/*.toml")]


def gather():
    """Read them all once, and have the parsers built, so that no child process has to."""
    soarlike.Agent(0).source("nav-switch-maxq")
    for sample in rule_files, vocabulary, command_lines, pddl_phrases, experiments:
        sample()
