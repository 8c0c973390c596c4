"""From files to a problem that is ready to be searched."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from soarlike.collector import seldom_collecting
from soarlike.errors import CommandError, did_you_mean
from soarlike.planning.grounding import ground
from soarlike.planning.joins import Facts
from soarlike.planning.limits import Limits
from soarlike.planning.reading.domains import read_domain
from soarlike.planning.reading.files import Given, find
from soarlike.planning.reading.problems import read_problem

if TYPE_CHECKING:
    from soarlike.planning.angelic.space import Space
    from soarlike.planning.hierarchy import Hierarchy


class Model:
    """A problem, both as written and grounded, with its hierarchy if it has one."""

    @seldom_collecting()
    def __init__(
        self,
        domain: Given,
        problem: Given,
        hierarchy: Given | None,
        limits: Limits,
        changing: Sequence[str] = (),
    ) -> None:
        rules = read_domain(find(domain, "domain"), limits)
        for name in changing:
            if name not in rules.predicates:
                hint = did_you_mean(name, rules.predicates)
                raise CommandError(f"no predicate is called {name}", hint=hint)
        written = read_problem(find(problem, "problem"), rules, limits)
        self.problem = written._replace(changing=tuple(changing))
        self.hierarchy: Hierarchy | None = None
        if hierarchy is not None:
            from soarlike.planning.reading.hierarchies import read_hierarchy

            self.hierarchy = read_hierarchy(find(hierarchy, "hierarchy"), self.problem, limits)
        self.facts = Facts(self.problem, limits)
        self.task = ground(self.facts)

    @cached_property
    def space(self) -> Space:
        from soarlike.planning.angelic.space import Space

        assert self.hierarchy is not None
        return Space(self.facts, self.task, self.hierarchy)
