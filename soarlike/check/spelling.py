"""Judges whether one word is a slip for another."""

from __future__ import annotations

import re
from collections.abc import Iterable

_DIGITS = re.compile(r"\d+")


def slips(word: str, other: str, most: int) -> bool:
    """Whether at most so many letters were added, dropped, changed or swapped."""
    if abs(len(word) - len(other)) > most:
        return False
    same = 0
    while same < len(word) and same < len(other) and word[same] == other[same]:
        same += 1
    word, other = word[same:], other[same:]
    if not (word and other) or most == 0:
        return len(word) + len(other) <= most
    rests = [(word[1:], other), (word, other[1:]), (word[1:], other[1:])]
    if word[:2] == other[1::-1]:
        rests.append((word[2:], other[2:]))
    return any(slips(one, two, most - 1) for one, two in rests)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one is most likely a slip for."""
    allowed, plain = 2 if len(word) > 5 else 1, _plain(word)
    letters = set(plain)
    # One slip changes the set of letters by two at most, which rules out most words at once.
    others = [it for it in known if len(letters ^ set(_plain(it))) <= 2 * allowed and it != word]
    for most in range(allowed + 1):
        for other in others:
            if slips(plain, _plain(other), most):
                return other
    return None


def mistaken_for(word: str, known: Iterable[str]) -> str | None:
    """Like `nearest`, for when the likeness is the only evidence, and so must be closer."""
    close = [it for it in known if slips(_plain(word), _plain(it), 1) and not _siblings(word, it)]
    return nearest(word, close)


def _siblings(word: str, other: str) -> bool:
    """Whether two words are told apart on purpose, as are top1 and top2, or jug and jugs."""
    if _DIGITS.sub("", word) == _DIGITS.sub("", other):
        return sorted(word) != sorted(other)
    if word[0] != other[0] and len(word) <= 4 and sorted(word) != sorted(other):
        return True
    if word[:-1] == other[:-1] or f"{word}s" == other or f"{other}s" == word:
        return True
    ours, theirs = re.split("[-_*]", word), re.split("[-_*]", other)
    differing = [(one, two) for one, two in zip(ours, theirs, strict=False) if one != two]
    return len(ours) == len(theirs) and all(max(map(len, pair)) < 2 for pair in differing)


def _plain(word: str) -> str:
    return word.lower().replace("_", "-")
