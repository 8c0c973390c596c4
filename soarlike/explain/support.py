"""why WME: what supports an element, and what supports that, back to the input."""

from __future__ import annotations

from soarlike.explain import wording
from soarlike.language.printer import print_conditions
from soarlike.learn.chunking.basis import basis_of
from soarlike.memory.elements import Wme
from soarlike.memory.preferences import ACCEPTABLE, REQUIRE, Preference, Selection

_MOST_LINES = 200
_DEEPEST = 30


def support(wme: Wme) -> list[str]:
    lines: list[str] = []
    seen: set[Wme] = set()
    waiting: list[tuple[Wme | str, Preference | None, int]] = [(wme, wme.source, 0)]
    while waiting and len(lines) < _MOST_LINES:
        it, source, depth = waiting.pop()
        indent = "  " * min(depth, _DEEPEST)
        if isinstance(it, str):
            lines.append(f"{indent}{it}: nothing matched this")
            continue
        made = None if source is None else source.instantiation
        is_repeat = it in seen and made is not None
        origin = "as above" if is_repeat else _origin(it, source)
        lines.append(f"{indent}{wording.element(it)}: {origin}")
        seen.add(it)
        if made is None or is_repeat:
            continue
        basis = basis_of(made)
        for negation, _ in reversed(basis.negations):
            waiting.append((wording.one_line(print_conditions([negation])), None, depth + 1))
        for each in reversed(dict.fromkeys(each for _, each in basis.matches)):
            waiting.append((each, each.source_for(made), depth + 1))
    return lines + [f"Only the first {_MOST_LINES} lines are shown."] * bool(waiting)


def _origin(wme: Wme, source: Preference | None) -> str:
    if source is None:
        return "gone since"
    gone = "" if wme.timetag else "; gone since"
    if isinstance(source, Selection):
        return f"selected, on the proposal of {wording.maker(source)}{gone}"
    if source.architectural:
        return ("from the input" if _is_input(wme) else "from the architecture") + gone
    others = [
        wording.maker(it)
        for it in wme.preferences()
        if it.kind in (ACCEPTABLE, REQUIRE) and not source.is_clone_of(it)
    ]
    also = f"; also from {wording.listing(others)}" * bool(others)
    return f"{'o' if source.o_supported else 'i'}-support from {wording.maker(source)}{gone}{also}"


def _is_input(wme: Wme) -> bool:
    link = wme.identifier.anchor
    while link is not None and not link.identifier.is_state:
        if link.attribute.value == "input-link":
            return True
        link = link.identifier.anchor
    return False
