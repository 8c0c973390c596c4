"""Plants single mistakes in working agents, and counts those that `soarlike check` finds.

    python benchmarks/planting.py COUNT AGENT...

A mistake changes behaviour if a seeded run of 40 decisions prints something else or fails. It is
found if the check has a finding, by its code and rule, that the original does not have.
"""

import random
import re
import shutil
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

from soarlike import Agent, SoarlikeError
from soarlike.check import Checker
from soarlike.language.lexer import tokenize

KINDS = ("attribute", "value", "variable", "condition", "=")


def misspelt(word, chance):
    at, letter = chance.randrange(len(word)), chance.choice("aeinrst")
    dropped, added = word[:at] + word[at + 1 :], word[:at] + letter + word[at:]
    changed = word[:at] + letter + word[at + 1 :]
    swapped = word[:at] + word[at : at + 2][::-1] + word[at + 2 :]
    return chance.choice([it for it in (dropped, added, changed, swapped) if it and it != word])


def edits(place, chance):
    """Each mistake that could be made in a rule: its kind, its stretch, and the new text."""
    tokens = tokenize(place.source, place.start, place.end)
    arrow = [it.kind for it in tokens].index("A")
    for at, token in enumerate(tokens[1:], 1):
        before, after = tokens[at - 1], "".join(it.kind for it in tokens[at : at + 4])
        if token.kind == "v":
            yield "variable", token.start, token.end, f"<{misspelt(token.text[1:-1], chance)}>"
        elif token.kind == "c" and before.kind != "(" and token.text[0] != "|":
            kind = "attribute" if before.kind in "^." else "value"
            yield kind, token.start, token.end, misspelt(token.text, chance)
        elif token.kind == "=" and at > arrow:
            yield "=", token.start, token.end, ""
        elif at < arrow and (test := re.match(r"\^c[cnv]?(?=[\^)-])", after)):
            start = before.start if before.kind == "-" else token.start
            yield "condition", start, tokens[at + test.end() - 1].end, ""


def give_up(*_):
    raise TimeoutError


def behaviour(path):
    # A mistake can make one decision endless.
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)
    printed = []
    agent = Agent(0, printed.append, lambda _: None)
    try:
        agent.source(path)
        printed.append(agent.command("run 40"))
    except (SoarlikeError, TimeoutError):
        return None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return printed


def plant(path, count, tally):
    chance, checker = random.Random(path.name), Checker()
    report, expected = checker.check(path), behaviour(path)
    if expected is None:
        sys.exit(f"{path.name} does not run as it is")
    known = {(it.code, it.rule) for it in report.findings}
    places = {it.place for it in report.rules if it.place.source.name == str(path)}
    every = [it for place in sorted(places, key=lambda it: it.start) for it in edits(place, chance)]
    original = path.read_text(encoding="utf-8-sig")
    for kind in KINDS:
        possible = [it for it in every if it[0] == kind]
        for _, start, end, text in chance.sample(possible, min(count, len(possible))):
            path.write_text(original[:start] + text + original[end:], encoding="utf-8")
            found = any((it.code, it.rule) not in known for it in checker.check(path).findings)
            tally[kind, behaviour(path) != expected, found] += 1


def main(count, *names):
    tally = Counter()
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            plant(Path(shutil.copy(name, folder)), int(count), tally)
    print("| Mistake | Found, of those that change behaviour | Found, of the rest |")
    print("| --- | --- | --- |")
    for kind in KINDS:
        cells = [(tally[kind, it, True], tally[kind, it, False]) for it in (True, False)]
        print(f"| {kind} |", *(f"{found} of {found + missed} |" for found, missed in cells))


if __name__ == "__main__":
    main(*sys.argv[1:])
