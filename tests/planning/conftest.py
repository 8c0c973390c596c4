"""Small problems that are made at random, with a simulator of their own."""

import itertools
import random

import pytest

from soarlike.worlds.puzzles import Puzzle


class RandomProblem(Puzzle):
    """Lifted STRIPS with a constant, subtypes, equality, negation, costs and an existential goal.

    It tries every binding of every action, which is slow and plainly right.
    """

    TYPES = {"thing": "abk", "small": "ab"}  # noqa: RUF012
    ARITIES = {"p": 0, "q": 1, "r": 1, "name": 2, "fixed": 2}  # noqa: RUF012

    def __init__(self, seed, has_costs=True, size=5):
        self.chance = chance = random.Random(seed)
        self.has_costs = has_costs
        self.actions = [self._action(f"act{it}") for it in range(3)]
        atoms = [
            (name, *terms)
            for name, arity in self.ARITIES.items()
            for terms in itertools.product("abk", repeat=arity)
        ]
        self.start = frozenset(it for it in atoms if chance.random() < 0.4)
        # The goal is a part of the farthest state, and a literal that may put it out of reach.
        farthest = list(self.distances())[-1]
        self.goal = [(it, it in farthest) for it in sorted(farthest ^ self.start)[:size]]
        self.goal.append(self._literal(["?g", "?g", "a"], ["q", "r", "name"]))

    def _literal(self, terms, predicates):
        name = self.chance.choice(predicates)
        atom = (name, *self.chance.choices(terms, k=self.ARITIES.get(name, 2)))
        return atom, self.chance.random() < 0.65

    def _action(self, name):
        variables = {it: self.chance.choice(list(self.TYPES)) for it in ("?s", "?move")}
        terms = [*variables, *variables, "k"]
        needs = [self._literal(terms, [*self.ARITIES, "="]) for _ in range(2)]
        effects = [self._literal(terms, ["p", "q", "r", "name"]) for _ in range(2)]
        return name, variables, needs, effects, self.chance.choice([0, 1, 1, 2, 5])

    def _bound(self, literals, binding):
        return [(tuple(binding.get(it, it) for it in atom), holds) for atom, holds in literals]

    def _hold(self, literals, state):
        return all((it[1] == it[2] if it[0] == "=" else it in state) == is_ for it, is_ in literals)

    def moves(self, state):
        moves = {}
        for name, variables, needs, effects, cost in self.actions:
            for values in itertools.product(*(self.TYPES[it] for it in variables.values())):
                binding = dict(zip(variables, values, strict=True))
                if self._hold(self._bound(needs, binding), state):
                    changes = self._bound(effects, binding)
                    after = state - {it for it, _ in changes} | {it for it, is_ in changes if is_}
                    moves[f"({name} {' '.join(values)})"] = after, cost if self.has_costs else 1
        return moves

    def is_solved(self, state):
        return any(self._hold(self._bound(self.goal, {"?g": it}), state) for it in "ab")

    def atoms(self, state):
        return sorted(" ".join(it) for it in state)

    def files(self):
        def spelled(literals):
            texts = [(f"({' '.join(atom)})", holds) for atom, holds in literals]
            return " ".join(it if holds else f"(not {it})" for it, holds in texts)

        actions = [
            f"(:action {name} :parameters ({' '.join(f'{a} - {b}' for a, b in variables.items())})"
            f" :precondition (and {spelled(needs)})"
            f" :effect (and {spelled(effects)} (increase (total-cost) {cost})))"
            for name, variables, needs, effects, cost in self.actions
        ]
        domain = f"""(define (domain random) (:types small - thing) (:constants k - thing)
            (:predicates (p) (q ?x) (r ?x) (name ?x ?y) (fixed ?x ?y)) {" ".join(actions)})"""
        problem = f"""(define (problem one) (:domain random) (:objects a b - small)
            (:init {spelled((it, True) for it in sorted(self.start))})
            (:goal (exists (?g - small) (and {spelled(self.goal)})))
            {"(:metric minimize (total-cost))" * self.has_costs})"""
        return domain, problem


@pytest.fixture(scope="session")
def optimum():
    """The least cost of solving a puzzle, by its own simulator, or None."""

    def optimum(puzzle):
        costs = [cost for state, cost in puzzle.distances().items() if puzzle.is_solved(state)]
        return min(costs, default=None)

    return optimum


@pytest.fixture(scope="session")
def random_problem():
    return RandomProblem
