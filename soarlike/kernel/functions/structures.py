"""Functions that build a whole structure. The firing makes its elements, with its own support."""

from __future__ import annotations

from typing import Final
from xml.etree import ElementTree

from soarlike.errors import RunError
from soarlike.kernel.functions.arithmetic import leading_float, leading_integer
from soarlike.kernel.functions.function import Function
from soarlike.kernel.functions.scene import Scene
from soarlike.memory.elements import Identifier
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import reachable

# Below every state, until a link raises it.
_UNLINKED: Final = 1 << 30


def _new_identifier(scene: Scene, name: str) -> Identifier:
    letter = name[0].upper() if name[0].isascii() and name[0].isalpha() else "I"
    return scene.memory.serial(letter).identifier(_UNLINKED)


def _deep_copy(scene: Scene, arguments: list[Symbol]) -> Symbol:
    root = arguments[0]
    if not isinstance(root, Identifier):
        problem = f"deep-copy takes an identifier, not {root.spelling()}"
        return scene.stand_in(problem, "*symbol not id*")
    originals = reachable([root])
    copies: dict[Symbol, Identifier] = {
        it: _new_identifier(scene, "D" if it is root else it.text()) for it in originals
    }
    for original in originals:
        for wme in original.elements():
            if not wme.slot.holds_proposals:
                attribute = copies.get(wme.attribute, wme.attribute)
                scene.copies.append((copies[original], attribute, copies.get(wme.value, wme.value)))
    return copies[root]


def _xml_value(scene: Scene, node: ElementTree.Element) -> Symbol:
    kind, text = node.get("type"), node.get("value", node.text or "")
    if len(node) and not kind:
        return _new_identifier(scene, node.tag)
    if kind == "integer":
        return scene.number(leading_integer(text))
    return scene.number(leading_float(text)) if kind == "double" else scene.symbols.string(text)


def _from_xml(scene: Scene, arguments: list[Symbol]) -> Symbol:
    """Each tag is an attribute. One with link="x" leads to the value of the one with that id."""
    try:
        root = ElementTree.fromstring(arguments[0].text().strip())
    except ElementTree.ParseError as error:
        raise RunError(f"the text is not XML: {error}") from None
    values = {node: _xml_value(scene, node) for node in root.iter() if node is not root}
    values[root] = _new_identifier(scene, root.tag)
    targets = {node.get("link-id"): value for node, value in values.items()}
    for parent, subject in values.items():
        if isinstance(subject, Identifier):
            for node in parent:
                link = node.get("link")
                if link is None or link in targets:
                    value = values[node] if link is None else targets[link]
                    scene.copies.append((subject, scene.symbols.string(node.tag), value))
    return values[root]


FUNCTIONS: Final[dict[str, Function]] = {
    "deep-copy": Function(_deep_copy, 1, 1),
    "from-st-xml": Function(_from_xml, 1, 1),
}
