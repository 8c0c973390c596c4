"""Lays out one rule: first where its lines break, then how far each is indented.

Each condition and action gets a line. Inside one, the author's line breaks stay, since they group
what belongs together, and more are added only to keep within the width.
"""

from __future__ import annotations

from dataclasses import dataclass

from soarlike.language.lexer import ARROW
from soarlike.language.script import Word
from soarlike.tools.formatter.atoms import COMMENT, END_OF_LIST, END_OF_RULE, LIST, Atom, atoms

WIDTH = 100
INDENT = 3

_OPENERS = ("(", "{", "[", LIST)
_CLOSERS = (")", "}", "]", END_OF_LIST)


@dataclass
class _Piece:
    atom: Atom
    space: str = ""
    breaks: int = 0  # line breaks before it
    may_break: bool = False
    is_negation: bool = False
    starts_attribute: bool = False


@dataclass
class _Bracket:
    """An open bracket, and the columns with which further lines inside it line up."""

    column: int
    is_round: bool
    attribute: int | None = None
    value: int | None = None
    words: int = 0  # so far in it, or in its latest attribute


def lay_out(command: str, body: Word) -> str:
    """The text of an `sp` or a `gp`, whose body is known to be a rule."""
    pieces = _space(atoms(body, command == "gp"), body.source.text)
    if "\n" not in body.text:
        words = [(" " if it.breaks else it.space) + it.atom.text for it in pieces]
        if len(line := f"{command} {{{''.join(words)}") <= WIDTH:
            return line
    return _indent(f"{command} {{", pieces)


def _space(rule: list[Atom], text: str) -> list[_Piece]:
    pieces: list[_Piece] = []
    # For each open bracket, whether it holds whole conditions.
    groups: list[bool] = []
    in_conditions = True
    last = _Piece(Atom("{", "{", 0, ""))
    has_attribute = False
    for atom in rule:
        kind, before = atom.kind, last.atom.kind
        breaks = min(atom.gap.count("\n"), 2)
        piece = _Piece(atom, is_negation=kind == "-" and in_conditions)
        between_conditions = all(groups)
        piece.starts_attribute = not between_conditions and (
            piece.is_negation or (kind == "^" and not last.is_negation)
        )
        if kind == COMMENT or before == COMMENT:
            piece.space, piece.breaks = "  ", breaks if not groups else min(breaks, 1)
        elif kind == END_OF_RULE:
            piece.space = " " * last.atom.text.endswith("]")  # Soar refuses a gp that ends with ]}
        elif _clings(last, atom):
            pass
        elif kind == ARROW or before == ARROW:
            piece.breaks = 1
        elif not groups:
            piece.breaks = max(breaks, 1)
        elif piece.starts_attribute:
            piece.space = atom.gap if _is_in_a_table(atom, text) else " "
            piece.breaks, piece.may_break = min(breaks, has_attribute), has_attribute
        elif atom.gap or _stands_apart(before, atom):
            piece.space, piece.breaks, piece.may_break = " ", min(breaks, 1), between_conditions
        if kind in _OPENERS:
            has_attribute &= not between_conditions
            groups.append(kind == "{" and between_conditions)
        elif kind in _CLOSERS and groups:
            groups.pop()
        has_attribute |= piece.starts_attribute
        in_conditions &= kind != ARROW
        pieces.append(last := piece)
    return pieces


def _clings(last: _Piece, atom: Atom) -> bool:
    """Whether no space comes between the two, wherever they stand."""
    if last.is_negation or last.atom.kind in ("(", "{", "^", LIST):
        return True
    return atom.kind in (")", "}", ",", ";", END_OF_LIST)


def _stands_apart(before: str, atom: Atom) -> bool:
    """Whether to part two atoms that touch. Paths, and words with lists in them, must not be."""
    if before == "." or atom.text.startswith("."):
        return False
    return atom.kind in ("(", "{", "!", "~") or before in (")", "}", ",")


def _is_in_a_table(atom: Atom, text: str) -> bool:
    """Whether extra spaces put this ^ under or over another, as in the rows of a board."""
    if len(atom.gap) < 2 or atom.gap.strip(" "):
        return False
    start = text.rfind("\n", 0, atom.start) + 1
    above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
    end = text.find("\n", atom.start) + 1 or len(text)
    below = text[end : text.find("\n", end) + 1 or len(text)]
    return any(line.startswith("^", atom.start - start) for line in (above, below))


def _indent(opening: str, pieces: list[_Piece]) -> str:
    parts, column = [opening], len(opening)
    brackets: list[_Bracket] = []
    for index, piece in enumerate(pieces):
        atom = piece.atom
        if piece.breaks or (piece.may_break and column + _width(pieces, index) > WIDTH):
            column = _margin(pieces, index, brackets) - piece.is_negation
            parts.append("\n" * max(piece.breaks, 1) + " " * column)
        else:
            parts.append(piece.space)
            column += len(piece.space)
        if brackets and atom.kind != COMMENT:
            _note(brackets[-1], piece, column + piece.is_negation)
        if atom.kind in _OPENERS:
            brackets.append(_Bracket(column, atom.kind == "("))
        elif atom.kind in _CLOSERS and brackets:
            brackets.pop()
        parts.append(atom.text)
        column = len(atom.text.rpartition("\n")[2]) + column * ("\n" not in atom.text)
    return "".join(parts)


def _note(bracket: _Bracket, piece: _Piece, column: int) -> None:
    """Remember the first attribute, and the first value after an attribute or a function."""
    if piece.starts_attribute:
        bracket.attribute = bracket.attribute or column
        bracket.value, bracket.words = None, 1
    elif piece.space or piece.breaks or not bracket.words:
        bracket.words += 1
        if bracket.words == 1 + bracket.is_round:
            bracket.value = column


def _margin(pieces: list[_Piece], index: int, brackets: list[_Bracket]) -> int:
    if not brackets:
        return 0 if pieces[index].atom.kind in (ARROW, END_OF_RULE) else INDENT
    # A comment lines up with what follows it.
    while pieces[index].atom.kind == COMMENT:
        index += 1
    bracket, piece = brackets[-1], pieces[index]
    if piece.atom.kind in _CLOSERS or piece.starts_attribute:
        return bracket.attribute or bracket.column + INDENT
    return bracket.value or (bracket.attribute or bracket.column) + INDENT


def _width(pieces: list[_Piece], first: int) -> int:
    """The room that is needed up to the next place where the line can break."""
    width = 0
    for index in range(first, len(pieces)):
        piece = pieces[index]
        if index > first and (piece.breaks or piece.may_break or piece.atom.kind == COMMENT):
            break
        width += len(piece.space) + len(piece.atom.text.partition("\n")[0])
    return width
