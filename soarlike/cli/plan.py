"""soarlike plan, check-hierarchy and translate."""

from __future__ import annotations

import dataclasses
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from soarlike.errors import CommandError, LimitError, UnsupportedError
from soarlike.planning import solving
from soarlike.planning.limits import OUT_OF_MEMORY, OUT_OF_TIME, Limits
from soarlike.planning.loading import Model
from soarlike.planning.solving import NOT_FOUND, SOLVED, UNSOLVABLE

UNSUPPORTED = "unsupported"
# These are Fast Downward's, so that its users' scripts can tell the answers apart.
STATUSES = {
    SOLVED: (0, ""),
    UNSOLVABLE: (11, "No plan exists."),
    NOT_FOUND: (12, "No plan was found. One may exist that this hierarchy or bound rules out."),
    OUT_OF_MEMORY: (22, "Out of memory. A plan may still exist."),
    OUT_OF_TIME: (23, "Out of time. A plan may still exist."),
    UNSUPPORTED: (34, ""),
}
UNSOUND = 3


def answering(work: Callable[..., int], **given: object) -> int:
    """Returns the exit status, with one of its own for PDDL that is not supported."""
    try:
        return work(**given)
    except UnsupportedError as error:
        print(f"error: {error}", file=sys.stderr)
        if given.get("as_json"):
            why = {"message": error.message, "place": str(error.place)}
            print(json.dumps({"status": UNSUPPORTED, "plan": None, "cost": None, **why}))
        return STATUSES[UNSUPPORTED][0]


def plan(
    domain: str,
    problem: str,
    hierarchy: str | None,
    time_limit: float | None,
    memory_limit: float | None,
    as_json: bool,
    picture: Path | None,
    **search: Any,
) -> int:
    method = solving.choose(has_hierarchy=hierarchy is not None, **search)
    model: Model | None = None
    try:
        model = Model(domain, problem, hierarchy, Limits(time_limit, memory_limit))
    except (LimitError, MemoryError) as error:
        result = solving.stopped_early(error)
    else:
        if picture is not None:
            from soarlike.lab.planning.pictures import check_drawable

            check_drawable(model, picture)
        result = solving.solve(model, method)
    status, words = STATUSES[result.status]
    if as_json:
        print(json.dumps(dataclasses.asdict(result)))
    elif result.plan is not None:
        print(result)
    sys.stdout.flush()
    words = words or ("The plan is optimal." if result.optimal else "A cheaper plan may exist.")
    if result.optimal and method.heuristic == "top":
        words = "The plan is optimal, unless the top action's bound overstates a cost."
    elif result.optimal and hierarchy is not None:
        words = "The plan is the cheapest that the hierarchy allows."
    work = (
        f"{result.expanded:,} expanded and {result.evaluated:,} examined in {result.seconds:.2f} s"
    )
    if not as_json:
        print(f"{words} ({work})", file=sys.stderr)
    if picture is not None and model is not None and result.plan is not None:
        from soarlike.lab.planning.pictures import draw_plan

        draw_plan(model, result.plan, picture)
    return status


def check_hierarchy(
    domain: str, problem: str, hierarchy: str, max_states: int, as_json: bool
) -> int:
    found = solving.check_hierarchy(domain, problem, hierarchy, max_states=max_states)
    if as_json:
        examples = [vars(it) | {"place": str(it.place)} for it in found.counter_examples]
        print(json.dumps(vars(found) | {"counter_examples": examples}))
        return UNSOUND * bool(examples)
    for example in found.counter_examples:
        print(f"unsound: {example}\n")
    verdict = "Not every" if found.counter_examples else "Every"
    print(f"{verdict} description is sound, over {found.calls:,} calls in {found.states:,} states.")
    if found.unused:
        print(f"These apply in no state, and were not checked: {', '.join(found.unused)}.")
    if found.flat_cost is None:
        print("The problem has no plan.")
    elif found.cost == found.flat_cost:
        print(f"The hierarchy allows an optimal plan, of cost {found.cost}.")
    else:
        own = "no plan" if found.cost is None else f"none for less than {found.cost}"
        print(f"The best plan costs {found.flat_cost}, but the hierarchy allows {own}.")
    return UNSOUND * bool(found.counter_examples)


def translate(domain: str, problem: str, control: str, out: Path | None) -> int:
    from soarlike.planning.soar.translating import translate

    text = translate(domain, problem, control=control)
    if out is None:
        sys.stdout.write(text)
        return 0
    if out.suffix != ".soar":
        raise CommandError(f"these are rules, so {out} should end in .soar")
    from soarlike.commands.files import write_file

    write_file(out, text)
    return 0
