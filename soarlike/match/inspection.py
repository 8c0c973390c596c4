"""Matches one rule from scratch, to show how far it gets. The network is left alone."""

from __future__ import annotations

from typing import final

from soarlike.match.network import Join, Node
from soarlike.match.production import Production
from soarlike.match.tokens import Token
from soarlike.match.walker import Walker
from soarlike.memory.elements import Wme


@final
class Inspector(Walker):
    def __init__(self, rete: Walker) -> None:
        super().__init__(rete.root, rete.brake)
        self.brake.reset()
        self._found: list[Token] = []
        self._rules: list[Production] = []

    def partial_matches(self, production: Production, negating: bool = True) -> list[list[Token]]:
        """For each step of a rule, the matches of all the steps up to and including it.

        Unless `negating`, negations let everything through.
        """
        self._rules = [production]
        stages: list[list[Token]] = []
        tokens = [Token(None, None, Node())]
        for index, step in enumerate(production.plan.steps):
            join = Join(step)
            join.connect(production.constant_at(index), Node())
            tokens = self._through(tokens, join, negating)
            stages.append(tokens)
        return stages

    def extend(self, token: Token, wme: Wme, node: Node) -> None:
        self._found.append(Token(token, wme, node))

    def take_stock(self, token: Token, join: Join) -> bool:
        if len(self._found) > self.brake.most_matches.value:
            self.brake.refuse_matches(self._rules)
        if self.brake.poll():
            self.brake.release()
        self.credit = self.brake.stride()
        return False

    def _through(self, tokens: list[Token], join: Join, negating: bool = True) -> list[Token]:
        negated, target = join.step.negated, join.target
        if negated is not None and target is not None:
            gates = [Token(token, None, negated) for token in tokens]
            passed = [gate for gate in gates if not (negating and self.blockers(gate))]
            return [Token(gate, None, target) for gate in passed]
        self._found = []
        for token in tokens:
            subject = self.subject(token, join.step)
            if subject is not None:
                self.scan(token, join, subject)
        return self._found

    def blockers(self, gate: Token) -> list[Token]:
        """The matches of a negation's own conditions."""
        tokens = [gate]
        while tokens and (join := tokens[0].node.first_join) is not None:
            tokens = self._through(tokens, join)
        return tokens
