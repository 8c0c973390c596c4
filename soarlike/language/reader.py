"""Reads rules from tokens, working out each shape only once."""

from __future__ import annotations

from typing import Final, final

from soarlike.errors import Place, RuleError
from soarlike.language import diagnosis, phrases
from soarlike.language.binding import check_bindings
from soarlike.language.expansion import Expansion
from soarlike.language.lexer import STRAY, Token, name_of, tokenize
from soarlike.language.rules import PARTS, Negation, Rule, count_conditions, elements
from soarlike.language.script import Word
from soarlike.language.shapes import Definition, Shape, blank_out
from soarlike.language.stencils import Stencils
from soarlike.language.tree import Mismatch, RuleNode

MAX_CONDITIONS: Final = 250


@final
class _Form:
    """The shape of some rules, and the tokens that fill its blanks."""

    def __init__(self, shape: Shape, blanks: list[int]) -> None:
        self.shape = shape
        self.blanks = blanks
        self.uses = 0

    def definition(self, tokens: list[Token], place: Place, suffix: str) -> Definition:
        constants = [tokens[index].value for index in self.blanks]
        return Definition(name_of(tokens[0]) + suffix, self.shape, constants, place)


@final
class _Layout:
    """Rules with the same kinds of tokens, by those of their words that fill no blank."""

    def __init__(self, tokens: list[Token], blanks: list[int]) -> None:
        self.forms: dict[tuple[str, ...], _Form] = {}
        filling = set(blanks)
        self._fixed = [
            index
            for index, token in enumerate(tokens)
            if index and token.kind.isalpha() and index not in filling
        ]

    def words(self, tokens: list[Token]) -> tuple[str, ...]:
        return tuple([tokens[index].text for index in self._fixed])


@final
class Reader:
    def __init__(self) -> None:
        # Doubts about the rules read so far, for the caller to take.
        self.warnings: list[RuleError] = []
        self._layouts: dict[str, _Layout] = {}
        self._shapes: dict[Rule, Shape] = {}
        self._stencils = Stencils()

    def read(self, tokens: list[Token], place: Place, suffix: str = "") -> Definition:
        """Read the rule that stands at `place`, and add `suffix` to its name."""
        kinds = _kinds(tokens)
        if STRAY in kinds:
            self.warnings.append(diagnosis.stray(tokens[kinds.index(STRAY)]))
            return self.read([token for token in tokens if token.kind != STRAY], place, suffix)
        return self._form(kinds, tokens, place).definition(tokens, place, suffix)

    def read_text(self, body: Word) -> Definition:
        """Read a rule as `read` does its tokens. One that fits a stencil needs none."""
        place = body.place
        if (known := self._stencils.read(body.source, body.start, body.end, place)) is not None:
            return known
        tokens = tokenize(body.source, body.start, body.end)
        kinds = _kinds(tokens)
        if STRAY in kinds:
            return self.read(tokens, place)
        form = self._form(kinds, tokens, place)
        form.uses += 1
        if form.uses > 1:
            self._stencils.cut(tokens, form.blanks, form.shape, place)
        return form.definition(tokens, place, "")

    def _form(self, kinds: str, tokens: list[Token], place: Place) -> _Form:
        layout = self._layouts.get(kinds)
        if layout is not None and (form := layout.forms.get(layout.words(tokens))) is not None:
            return form
        expansion = Expansion(tokens)
        rule = expansion.rule(_parse(kinds, tokens, place))
        _check(rule, place)
        self.warnings += expansion.warnings + diagnosis.swallowed_rules(tokens)
        blanked, taken = blank_out(rule)
        position: dict[Token | None, int] = {token: index for index, token in enumerate(tokens)}
        form = _Form(self.shape(blanked), [position[constant.token] for constant in taken])
        if layout is None:
            layout = self._layouts[kinds] = _Layout(tokens, form.blanks)
        layout.forms[layout.words(tokens)] = form
        return form

    def define(self, name: str, rule: Rule, place: Place | None) -> Definition:
        """Split a whole rule into its shape and its constants."""
        blanked, taken = blank_out(rule)
        return Definition(name, self.shape(blanked), [it.value for it in taken], place)

    def shape(self, blanked: Rule) -> Shape:
        shape = self._shapes.get(blanked)
        if shape is None:
            shape = self._shapes[blanked] = Shape(blanked)
        return shape


def as_written(tokens: list[Token]) -> Rule:
    """A rule that has been read without a fault, with each term's own token."""
    return Expansion(tokens).rule(_parse(_kinds(tokens), tokens, tokens[0].place))


def _kinds(tokens: list[Token]) -> str:
    return "".join([token.kind for token in tokens])


def _parse(kinds: str, tokens: list[Token], place: Place) -> RuleNode:
    if not tokens:
        raise RuleError("the rule is empty", place, "Give a name, conditions, --> and actions.")
    diagnosis.check_brackets(tokens)
    tree = phrases.parse(kinds)
    if isinstance(tree, Mismatch):
        raise diagnosis.explain(tree, tokens)
    return tree


def _check(rule: Rule, place: Place) -> None:
    if all(isinstance(condition, Negation) for condition in rule.conditions):
        hint = "Start with one, such as (state <s> ^superstate nil)."
        raise RuleError("a rule needs a condition that is not negated", place, hint)
    attributes = len(elements(rule.conditions))
    if max(attributes, count_conditions(rule.conditions) - attributes - 1) > MAX_CONDITIONS:
        hint = f"The limit is {MAX_CONDITIONS}. Let another rule sum some of them up."
        what = "attributes" if attributes > MAX_CONDITIONS else "states and negations"
        raise RuleError(f"this rule tests too many {what}", place, hint)
    for flag in (":template", *PARTS):
        if flag in rule.flags and rule.numeric_action is None:
            hint = "Its only action reads (<s> ^operator <o> = 0)."
            raise RuleError(f"a {flag} rule must have the form of an RL rule", place, hint)
    check_bindings(rule)
