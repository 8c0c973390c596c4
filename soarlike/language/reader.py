"""Reads rules from tokens, parsing each shape only once."""

from __future__ import annotations

from typing import Final, final

from soarlike.errors import Place, RuleError
from soarlike.language import diagnosis, grammar
from soarlike.language.binding import check_bindings
from soarlike.language.expansion import Expansion
from soarlike.language.lexer import STRAY, Token
from soarlike.language.rules import PARTS, Definition, Negation, Rule, Shape, blank_out, elements

MAX_CONDITIONS: Final = 250


@final
class _Layout:
    """What rules with the same kinds of tokens share: the parse, and which tokens fill blanks."""

    def __init__(self, tree: grammar.RuleNode, tokens: list[Token]) -> None:
        self.tree = tree
        blanks = _blanks(Expansion(tokens).rule(tree), tokens)
        self.words = [
            index
            for index, token in enumerate(tokens)
            if index and token.kind.isalpha() and index not in blanks
        ]
        self.shapes: dict[tuple[str, ...], tuple[Shape, list[int]]] = {}


@final
class Reader:
    def __init__(self) -> None:
        # Doubts about the rules read so far, for the caller to take.
        self.warnings: list[RuleError] = []
        self._layouts: dict[str, _Layout] = {}
        self._shapes: dict[Rule, Shape] = {}

    def read(self, tokens: list[Token], place: Place, suffix: str = "") -> Definition:
        """Read the rule that stands at `place`, and add `suffix` to its name."""
        kinds = "".join([token.kind for token in tokens])
        if STRAY in kinds:
            self.warnings.append(diagnosis.stray(tokens[kinds.index(STRAY)]))
            return self.read([token for token in tokens if token.kind != STRAY], place, suffix)
        layout = self._layouts.get(kinds)
        if layout is None:
            layout = self._layouts[kinds] = _Layout(_parse(kinds, tokens, place), tokens)
        words = tuple([tokens[index].text for index in layout.words])
        if words not in layout.shapes:
            expansion = Expansion(tokens)
            rule = expansion.rule(layout.tree)
            _check(rule, place)
            self.warnings += expansion.warnings + diagnosis.swallowed_rules(tokens)
            layout.shapes[words] = self.define("", rule, place).shape, _blanks(rule, tokens)
        shape, blanks = layout.shapes[words]
        name = tokens[0].text if tokens[0].text[0] != "|" else str(tokens[0].value)
        return Definition(name + suffix, shape, [tokens[index].value for index in blanks], place)

    def tree(self, tokens: list[Token]) -> grammar.RuleNode:
        """The parse of a rule that has been read without a fault, by this reader or another."""
        kinds = "".join([token.kind for token in tokens])
        layout = self._layouts.get(kinds)
        return layout.tree if layout else _parse(kinds, tokens, tokens[0].place)

    def define(self, name: str, rule: Rule, place: Place | None) -> Definition:
        """Split a whole rule into its shape and its constants."""
        blanked, taken = blank_out(rule)
        return Definition(name, self.shape(blanked), [it.value for it in taken], place)

    def shape(self, blanked: Rule) -> Shape:
        shape = self._shapes.get(blanked)
        if shape is None:
            shape = self._shapes[blanked] = Shape(blanked)
        return shape


def _blanks(rule: Rule, tokens: list[Token]) -> list[int]:
    position: dict[Token | None, int] = {token: index for index, token in enumerate(tokens)}
    return [position[constant.token] for constant in blank_out(rule)[1]]


def _parse(kinds: str, tokens: list[Token], place: Place) -> grammar.RuleNode:
    if not tokens:
        raise RuleError("the rule is empty", place, "Give a name, conditions, --> and actions.")
    diagnosis.check_brackets(tokens)
    tree = grammar.parse(kinds)
    if isinstance(tree, grammar.Mismatch):
        raise diagnosis.explain(tree, tokens)
    return tree


def _check(rule: Rule, place: Place) -> None:
    if all(isinstance(condition, Negation) for condition in rule.conditions):
        hint = "Start with one, such as (state <s> ^superstate nil)."
        raise RuleError("a rule needs a condition that is not negated", place, hint)
    if len(elements(rule.conditions)) > MAX_CONDITIONS:
        hint = f"The limit is {MAX_CONDITIONS}. Let another rule sum some of them up."
        raise RuleError("this rule tests too many attributes", place, hint)
    for flag in (":template", *PARTS):
        if flag in rule.flags and rule.numeric_action is None:
            hint = "Its only action reads (<s> ^operator <o> = 0)."
            raise RuleError(f"a {flag} rule must have the form of an RL rule", place, hint)
    check_bindings(rule)
