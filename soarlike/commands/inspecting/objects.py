"""Lays out the objects of working memory as `print` does."""

from __future__ import annotations

from dataclasses import dataclass

from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.symbols import Symbol

_WIDTH = 80


def sorted_elements(owner: Identifier) -> list[Wme]:
    return sorted(owner.elements(), key=lambda wme: (wme.attribute.text(), wme.timetag))


def _links(start: Identifier, depth: int) -> dict[Wme, list[Identifier]]:
    """The objects within reach, each under the element by which it is nearest to the start."""
    below: dict[Wme, list[Identifier]] = {}
    seen, level = {start}, [start]
    while level and depth > 1:
        owners, level, depth = level, [], depth - 1
        for wme in (wme for owner in owners for wme in sorted_elements(owner)):
            for symbol in (wme.attribute, wme.value):
                if isinstance(symbol, Identifier) and symbol not in seen:
                    seen.add(symbol)
                    level.append(symbol)
                    below.setdefault(wme, []).append(symbol)
    return below


@dataclass(frozen=True)
class Layout:
    depth: int
    is_internal: bool
    is_tree: bool
    has_variables: bool

    def objects(self, start: Identifier) -> list[str]:
        below = _links(start, self.depth)
        lines: list[str] = []
        unprinted: list[tuple[Identifier | Wme, str]] = [(start, "")]
        while unprinted:
            item, indent = unprinted.pop()
            wmes = [item] if isinstance(item, Wme) else sorted_elements(item)
            if self.is_tree and isinstance(item, Identifier):
                unprinted += [(wme, indent) for wme in reversed(wmes)]
                continue
            if self.is_internal or self.is_tree:
                lines += [indent + self._element(wme) for wme in wmes]
            elif wmes or item is start:
                lines += self._wrapped(wmes[0].identifier if wmes else start, wmes, indent)
            children = [child for wme in wmes for child in below.get(wme, ())]
            unprinted += [(child, indent[: _WIDTH // 2] + "  ") for child in reversed(children)]
        return lines

    def exactly(self, wmes: list[Wme]) -> list[str]:
        if self.is_internal:
            return [self._element(wme) for wme in wmes]
        by_owner: dict[Identifier, list[Wme]] = {}
        for wme in wmes:
            by_owner.setdefault(wme.identifier, []).append(wme)
        return [line for owner, own in by_owner.items() for line in self._wrapped(owner, own, "")]

    def _symbol(self, symbol: Symbol) -> str:
        is_variable = self.has_variables and isinstance(symbol, Identifier)
        return f"<{symbol.text()}>" if is_variable else symbol.spelling()

    def _augmentation(self, wme: Wme) -> str:
        plus = " +" * wme.slot.holds_proposals
        return f" ^{self._symbol(wme.attribute)} {self._symbol(wme.value)}{plus}"

    def _element(self, wme: Wme) -> str:
        timetag = f"{wme.timetag}: " * self.is_internal
        return f"({timetag}{self._symbol(wme.identifier)}{self._augmentation(wme)})"

    def _wrapped(self, owner: Identifier, wmes: list[Wme], indent: str) -> list[str]:
        name = self._symbol(owner)
        lines = [f"{indent}({name}"]
        for text in map(self._augmentation, wmes):
            if len(lines[-1]) + len(text) >= _WIDTH and "^" in lines[-1]:
                lines.append(indent + " " * (len(name) + 1))
            lines[-1] += text
        lines[-1] += ")"
        return lines
