"""Turns a parse tree into a rule, writing out paths, structured values and multiple values."""

from __future__ import annotations

from typing import Final, final

from soarlike.errors import RuleError, did_you_mean
from soarlike.language import tree
from soarlike.language.lexer import DOCUMENTATION, VARIABLE, Token
from soarlike.language.rules import (
    OPERATOR,
    PARTS,
    Action,
    Call,
    Condition,
    Constant,
    Element,
    Expression,
    IsState,
    Make,
    Negation,
    Rule,
    Test,
    Variable,
    equated,
    is_impasse,
)

FLAGS: Final = (":o-support", ":i-support", ":default", ":chunk", ":template", ":interrupt", *PARTS)

# Of the flags in one group, the last that is written holds.
_RIVALS: Final = ((":o-support", ":i-support"), (":default", ":chunk", ":template"), PARTS)


@final
class Expansion:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._names = {token.text for token in tokens if token.kind == VARIABLE}
        self._invented = 0
        self.warnings: list[RuleError] = []

    def rule(self, node: tree.RuleNode) -> Rule:
        header = [self._tokens[index] for index in node.header[1:]]
        documentation = [str(token.value) for token in header if token.kind == DOCUMENTATION]
        for token in header:
            if token.kind != DOCUMENTATION and token.text not in FLAGS:
                hint = did_you_mean(token.text, FLAGS)
                raise RuleError(f"there is no flag {token.text}", token.place, hint)
        flags = [token.text for token in header]
        for rivals in _RIVALS:
            overruled = [flag for flag in flags if flag in rivals][:-1]
            for flag in overruled:
                flags.remove(flag)
        return Rule(
            _by_subject([it for group in node.conditions for it in self._group(group)]),
            tuple([it for action in node.actions for it in self._action(action)]),
            tuple([flag for flag in FLAGS if flag in flags]),
            "\n".join(documentation),
        )

    def _term(self, index: int) -> Variable | Constant:
        token = self._tokens[index]
        if token.kind == VARIABLE:
            return Variable(token.text, token)
        return Constant(token.value, token)

    def _invent(self, after: int) -> Variable:
        """A new variable, named as Soar would after the attribute that leads to it."""
        token = self._tokens[after]
        letter = next((char for char in token.text if char.isascii() and char.isalpha()), "v")
        name = ""
        while not name or name in self._names:
            self._invented += 1
            name = f"<{letter}*{self._invented}>"
        return Variable(name, token)

    def _tests(self, node: tree.TestNode) -> tuple[Test, ...]:
        tests = []
        for part in node.parts:
            first = self._tokens[part[0]]
            if first.kind in "r<>=[p":
                tests.append(Test(first.text, tuple([self._term(it) for it in part[1:]])))
            else:
                tests.append(Test("=", (self._term(part[0]),)))
        return tuple(tests)

    def _group(self, node: tree.GroupNode) -> list[Condition]:
        conditions: list[Condition] = []
        for member in node.members:
            if isinstance(member, tree.GroupNode):
                conditions += self._group(member)
            else:
                conditions += self._pattern(member)[1]
        return [Negation(_by_subject(conditions))] if node.negated else conditions

    def _pattern(self, node: tree.PatternNode) -> tuple[Variable, list[Condition]]:
        tests = self._tests(node.subject) if node.subject else ()
        for term in equated(tests):
            if isinstance(term, Constant) and term.token:
                raise RuleError(
                    f"a condition starts with a variable, not {term.token.text}",
                    term.token.place,
                    "Write (state <s> ...) or (<id> ...). Actions come after the arrow.",
                )
        named = [term for term in equated(tests) if isinstance(term, Variable)]
        subject = named[0] if named else self._invent(node.start)
        tests = tuple([it for it in tests if it.relation != "=" or it.operands[0] != subject])

        conditions: list[Condition] = [IsState(subject)] if node.is_state else []
        if node.is_state and (word := self._tokens[node.start + 1]).text == "impasse":
            hint = "As in Soar, every impasse is a state. Write (state <s> ^impasse ...)."
            self.warnings.append(RuleError("this condition never matches", word.place, hint))
            conditions.append(is_impasse(subject))
        for attribute in node.attributes:
            conditions += self._attribute(subject, tests, attribute)
        if not conditions or (tests and not node.attributes):
            conditions.append(Element(subject, tests, (), (), False))
        return subject, conditions

    def _attribute(
        self, subject: Variable, subject_tests: tuple[Test, ...], node: tree.AttributeNode
    ) -> list[Condition]:
        conditions: list[Condition] = []
        for step in node.path[:-1]:
            link = self._invent(step.parts[0][0])
            leads = (Test("=", (link,)),)
            conditions.append(Element(subject, subject_tests, self._tests(step), leads, False))
            subject, subject_tests = link, ()
        attribute = self._tests(node.path[-1])
        if len(node.values) > 1 and not equated(attribute):
            # All the values belong to one attribute, whichever that is.
            attribute += (Test("=", (self._invent(node.path[-1].parts[0][0]),)),)
        for test, acceptable in node.values:
            below: list[Condition] = []
            if isinstance(test, tree.PatternNode):
                link, below = self._pattern(test)
                value: tuple[Test, ...] = (Test("=", (link,)),)
            else:
                value = self._tests(test)
            conditions += [Element(subject, subject_tests, attribute, value, acceptable), *below]
        if not node.values:
            conditions.append(Element(subject, subject_tests, attribute, (), False))
        return [Negation(_by_subject(conditions))] if node.negated else conditions

    def _expression(self, node: int | tree.CallNode) -> Expression:
        return self._term(node) if isinstance(node, int) else self._call(node)

    def _call(self, node: tree.CallNode) -> Call:
        token = self._tokens[node.name]
        return Call(str(token.value), tuple([self._expression(it) for it in node.arguments]), token)

    def _action(self, node: tree.MakeNode | tree.CallNode) -> list[Action]:
        if isinstance(node, tree.CallNode):
            return [self._call(node)]
        token = self._tokens[node.subject]
        actions: list[Action] = []
        for path, values in node.augmentations:
            subject = Variable(token.text, token)
            for step in path[:-1]:
                link = self._invent(step if isinstance(step, int) else step.name)
                actions.append(Make(subject, self._expression(step), link, "+", None))
                subject = link
            for made in values:
                actions += self._preferences(subject, self._expression(path[-1]), made)
        return actions

    def _preferences(
        self, subject: Variable, attribute: Expression, node: tree.MadeNode
    ) -> list[Make]:
        value = self._expression(node.value)
        makes = [
            Make(
                subject,
                attribute,
                value,
                self._tokens[mark].text,
                None if referent is None else self._expression(referent),
            )
            for mark, referent in node.preferences
        ]
        if attribute != OPERATOR:
            for mark, referent in node.preferences:
                if referent is not None:
                    raise RuleError(
                        "only operators can be compared or given a number",
                        self._tokens[mark].place,
                        "Other attributes take + to add a value and - to remove one.",
                    )
                if self._tokens[mark].kind not in "+-":
                    hint = "Only ^operator takes it. As in Soar, the value is simply added."
                    place = self._tokens[mark].place
                    self.warnings.append(RuleError("this preference is ignored", place, hint))
            makes = [make for make in makes if make.mark == "-"][:1]
        return makes or [Make(subject, attribute, value, "+", None)]


def subject_of(condition: Condition) -> Variable | None:
    """The variable in whose brackets a condition can be written, if there is one."""
    if not isinstance(condition, Negation):
        return condition.subject
    only = condition.conditions[0]
    return only.subject if len(condition.conditions) == 1 and isinstance(only, Element) else None


def _by_subject(conditions: list[Condition]) -> tuple[Condition, ...]:
    """Gather the conditions on each subject, so that a printed rule reads back as the same."""
    groups: dict[Variable | int, list[Condition]] = {}
    for index, condition in enumerate(conditions):
        group = groups.setdefault(subject_of(condition) or index, [])
        if not isinstance(condition, IsState):
            group.append(condition)
        elif condition not in group:
            group.insert(0, condition)
    return tuple([condition for group in groups.values() for condition in group])
