"""What the grammar makes of a rule. A number in a tree is the index of a token."""

from __future__ import annotations

from typing import NamedTuple


class TestNode(NamedTuple):
    """Each simple test of a conjunction, as the indices of its tokens."""

    parts: list[list[int]]


class ValueNode(NamedTuple):
    test: TestNode | PatternNode
    acceptable: bool


class AttributeNode(NamedTuple):
    negated: bool
    path: list[TestNode]
    values: list[ValueNode]


class PatternNode(NamedTuple):
    start: int
    is_state: bool
    subject: TestNode | None
    attributes: list[AttributeNode]


class GroupNode(NamedTuple):
    negated: bool
    members: list[PatternNode | GroupNode]


class CallNode(NamedTuple):
    name: int
    arguments: list[int | CallNode]


class PreferenceNode(NamedTuple):
    mark: int
    referent: int | CallNode | None


class MadeNode(NamedTuple):
    value: int | CallNode
    preferences: list[PreferenceNode]


class AugmentationNode(NamedTuple):
    path: list[int | CallNode]
    values: list[MadeNode]


class MakeNode(NamedTuple):
    subject: int
    augmentations: list[AugmentationNode]


class RuleNode(NamedTuple):
    header: list[int]
    conditions: list[GroupNode]
    actions: list[MakeNode | CallNode]


class Mismatch(NamedTuple):
    position: int
    expected: str
