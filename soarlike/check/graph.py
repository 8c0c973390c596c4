"""Every element that working memory could ever hold, over sets of symbols. It only grows."""

from __future__ import annotations

from soarlike.check.symbols import ANYWHERE, Symbols, members

_ANYWHERE = ANYWHERE.bit_length() - 1


class _Attribute:
    """The elements with one attribute, indexed from both ends."""

    def __init__(self) -> None:
        self.subjects = 0
        self.values = 0
        self.values_of: dict[int, int] = {}
        self.subjects_of: dict[int, int] = {}

    def between(self, subjects: int, values: int) -> tuple[int, int]:
        """Those of some subjects and values that an element joins."""
        subjects &= self.subjects
        values &= self.values
        if not (subjects and values):
            return 0, 0
        if subjects == self.subjects and values == self.values:
            return subjects, values
        if subjects.bit_count() <= values.bit_count():
            return _joined(subjects, values, self.values_of)
        values, subjects = _joined(values, subjects, self.subjects_of)
        return subjects, values


def _joined(these: int, those: int, index: dict[int, int]) -> tuple[int, int]:
    kept = reached = 0
    while these:
        position = these.bit_length() - 1
        bit = 1 << position
        these ^= bit
        if found := index[position] & those:
            kept |= bit
            reached |= found
    return kept, reached


class Graph:
    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.attributes = 0
        # For each attribute, the subjects and values of elements added since this was last emptied.
        self.news: dict[int, tuple[int, int]] = {}
        self._by_attribute: dict[int, _Attribute] = {}
        self._attributes_of: dict[int, int] = {}
        # Many rules ask the same. An answer holds until there is a new element or symbol.
        self._answers: dict[tuple[int, int, int, int], tuple[int, int, int]] = {}

    def add(self, subjects: int, attributes: int, values: int) -> None:
        if not (subjects and values):
            return
        self.attributes |= attributes
        for name in members(attributes):
            attribute = self._by_attribute.get(name)
            if attribute is None:
                attribute = self._by_attribute[name] = _Attribute()
            changed = gained = 0
            for subject in members(subjects):
                had = attribute.values_of.get(subject, 0)
                if new := values & ~had:
                    attribute.values_of[subject] = had | new
                    self._attributes_of[subject] = self._attributes_of.get(subject, 0) | 1 << name
                    changed |= 1 << subject
                    gained |= new
            if changed:
                self._answers.clear()
                for value in members(gained):
                    attribute.subjects_of[value] = attribute.subjects_of.get(value, 0) | changed
                attribute.subjects |= changed
                attribute.values |= gained
                before = self.news.get(name, (0, 0))
                self.news[name] = before[0] | changed, before[1] | gained

    def follow(self, subjects: int, attributes: int, values: int) -> tuple[int, int, int]:
        """Narrow three sets to the symbols that some element joins. If none does, all are empty."""
        question = subjects, attributes, values, self.symbols.count
        answer = self._answers.get(question)
        if answer is None:
            answer = self._answers[question] = self._narrowed(subjects, attributes, values)
        return answer

    def _narrowed(self, subjects: int, attributes: int, values: int) -> tuple[int, int, int]:
        symbols = self.symbols
        names = symbols.widen(attributes) & self.attributes
        if subjects > 0 and names.bit_count() > subjects.bit_count() + 2:
            names &= self.attributes_on(subjects)
        wanted = symbols.widen(values)
        holders = found_names = found_values = 0
        while names:
            position = names.bit_length() - 1
            name = 1 << position
            names ^= name
            these, those = self._by_attribute[position].between(subjects | ANYWHERE, wanted)
            if these:
                holders |= these
                found_names |= name
                found_values |= those
        if not (holders and subjects):
            return 0, 0, 0
        return (
            subjects & symbols.identifiers if holders & ANYWHERE else holders,
            symbols.meet(found_names, attributes),
            symbols.meet(found_values, values),
        )

    def attributes_on(self, subjects: int) -> int:
        found = self._attributes_of.get(_ANYWHERE, 0)
        for subject in members(subjects & self.symbols.identifiers):
            found |= self._attributes_of.get(subject, 0)
        return found

    def values(self, subjects: int, attribute: str) -> int:
        return self.follow(subjects, self.symbols.constant(attribute), -1)[2]

    def below(self, subjects: int, barred: int = 0) -> int:
        """These identifiers, and all that they lead to without passing through the barred."""
        reached = frontier = subjects
        while frontier:
            found = self.follow(frontier, -1, -1)[2] & self.symbols.identifiers
            frontier = found & ~reached & ~barred
            reached |= frontier
        return reached
