"""Finds misspelt variables, and misspelt words in actions, which leave a rule able to fire."""

from __future__ import annotations

from collections.abc import Iterator

from soarlike.check.analysis import Analysis
from soarlike.check.findings import Finding
from soarlike.check.inference import Firing
from soarlike.check.reading import terms
from soarlike.check.spelling import mistaken_for, nearest, slips
from soarlike.check.symbols import EVERYTHING, OUTPUT_LINK
from soarlike.language.lexer import spell
from soarlike.language.rules import OPERATOR, Constant, Variable
from soarlike.teams.effectors import COMMANDS


def variables(analysis: Analysis) -> Iterator[Finding]:
    for firing in analysis.firings:
        pattern = firing.pattern
        names = [it for it in pattern.words if it[:1] == "<" and "*" not in it]
        unlinked = [it.element.subject for it in pattern.scope.unlinked]
        unlinked += [it.element.subject for each in firing.negated for it in each[0].unlinked]
        for subject in unlinked:
            near = nearest(subject.name, names)
            message = f"nothing links {subject.name} to a state, so it is tried on every identifier"
            mend = f"Did you mean {near}? " * bool(near) + "Lead to it from a state's attribute."
            yield firing.finding("unlinked", subject, message, mend)
        for name in [] if unlinked else names:
            if pattern.words[name] == 1 and (found := _lone(analysis, firing, name, names)):
                term = next((it for it in terms(pattern.rule) if it == Variable(name)), None)
                yield firing.finding("lone-variable", term, *found)


def _lone(
    analysis: Analysis, firing: Firing, name: str, names: list[str]
) -> tuple[str, str] | None:
    pattern = firing.pattern
    like = [it for it in names if it != name and slips(name, it, 1)]
    # A first letter often tells two variables apart on purpose, as in <block> and <nblock>.
    like = [it for it in like if it[1] == name[1] or sorted(it) == sorted(name)]
    if name in pattern.new:
        make = next(it for it in pattern.makes if Variable(name) in it.expressions)
        like = [it for it in like if it not in pattern.new or pattern.words[it] == 1]
        like = [it for it in like if pattern.words[it] == 1 or analysis.words[name] == 1]
        is_slip = any(len(it + name) > 6 and mistaken_for(name[1:-1], [it[1:-1]]) for it in like)
        is_idle = make.mark not in "+!"
        subjects, attributes, _ = firing.triple(make)
        held = analysis.graph.follow(subjects, attributes, EVERYTHING)[2]
        is_odd = make.attribute != OPERATOR and held.bit_count() > 1
        is_odd &= (held & analysis.symbols.identifiers).bit_count() == 1
        if is_slip or is_idle or (is_odd and isinstance(make.attribute, Constant)):
            mend = f"Did you mean {like[0]}? " if like else ""
            message = f"no condition binds {name}, so it makes a new, empty identifier"
            return message, f"{mend}Bind it in a condition that is not negated."
    elif analysis.words[name] == 1 and len(name) > 3:
        for other in like:
            # <s>, <ss> and <sss> are the custom for a state and those above it.
            is_custom = len(set(name + other)) == 3 and "s" in name
            is_rare = len(name) > 5 or pattern.words[other] == 1 or other[1:-1] in name
            if is_rare and not is_custom and mistaken_for(name[1:-1], [other[1:-1]]):
                if _could_be_same(firing, name, other):
                    return (
                        f"{name} is used only once, so it matches anything",
                        f"Did you mean {other}?",
                    )
    return None


def _could_be_same(firing: Firing, name: str, other: str) -> bool:
    scopes = [(firing.pattern.scope, firing.bound), *(it[:2] for it in firing.negated)]
    for scope, bound in scopes:
        if name in scope.variables and other in scope.variables:
            ours, theirs = bound[scope.variables[name]], bound[scope.variables[other]]
            return bool(firing.graph.symbols.meet(ours, theirs))
    return False


def never_tested(analysis: Analysis) -> Iterator[Finding]:
    """A word that only one action has, and that is very like one that is in use in its place."""
    graph, symbols = analysis.graph, analysis.symbols
    tested: dict[object, int] = {}
    for firing in analysis.firings:
        for link, _ in firing.tests:
            for key, field in ((None, link.attribute), (link.attribute.only, link.value)):
                tested[key] = tested.get(key, 0) | max(field.allowed, 0)
    actions = [str(it) for it in analysis.world.actions] if analysis.world else []
    memories = symbols.named("smem command") | symbols.named("epmem command")
    commands = graph.values(OUTPUT_LINK, "action")
    for firing in analysis.firings:
        for make in firing.pattern.additions:
            if not isinstance(make.attribute, Constant):
                continue
            attribute = make.attribute.value
            for term, mark in ((make.attribute, "^"), (make.value, "")):
                if not (isinstance(term, Constant) and isinstance(word := term.value, str)):
                    continue
                if word in analysis.explained:
                    continue
                if actions and attribute == "name" and not mark and word not in actions:
                    if firing.symbols(make.subject) & commands:
                        near = nearest(word, actions) or " or ".join(actions[:8])
                        message = f"the world has no action {word}"
                        yield firing.finding("never-tested", term, message, f"Did you mean {near}?")
                        continue
                if analysis.words[word] != 1 or firing.symbols(make.subject) & memories:
                    continue
                if mark:
                    known = symbols.words(tested.get(None, 0))
                    known += ["reward", "value"]  # which the architecture reads
                    if analysis.program.session.team.is_on():
                        known += ["claim", "priority", "effector", "to", *COMMANDS]
                else:
                    known = symbols.words(tested.get(attribute, 0))
                    made = symbols.words(graph.values(EVERYTHING, str(attribute)))
                    known += [it for it in made if analysis.words[it] > 1] + actions
                meant = None if word in known or len(word) < 3 else mistaken_for(word, known)
                if meant:
                    analysis.explained.add(word)
                    message = f"no rule tests {mark}{spell(word)}, which is written only here"
                    mend = f"Did you mean {mark}{spell(meant)}?"
                    yield firing.finding("never-tested", term, message, mend)
