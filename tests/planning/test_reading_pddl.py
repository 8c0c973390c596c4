import pytest

import soarlike

DOMAIN = """\
(define (domain lamps)
  (:requirements :strips :typing)
  (:types lamp)
  (:predicates (lit ?l - lamp) (wired ?l - lamp))
  (:action light
    :parameters (?l - lamp)
    :precondition (wired ?l)
    :effect (lit ?l)))
"""
PROBLEM = """\
(define (problem hall) (:domain lamps)
  (:objects a b - lamp)
  (:init (wired a))
  (:goal (lit a)))
"""


def solve(old="", new=""):
    assert old in DOMAIN + PROBLEM
    return soarlike.plan(DOMAIN.replace(old, new), PROBLEM.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(:init (wired a))", "(:INIT (Wired A) (not (wired b)))"),
        ("(:requirements :strips :typing)", ""),
        (":strips :typing", ":adl :domain-axioms :durative-actions"),
        ("(:types lamp)", "(:constants) (:functions) (:types lamp - thing lamp - object object)"),
        ("(:objects a b - lamp)", "(:objects - lamp a a b 1 2nd -lamp)"),
        ("(?l - lamp)", "(?l - (either lamp object))"),
        (":effect (lit ?l)", ":effect (and (and (lit ?l)) (and))"),
        (":precondition (wired ?l)", ":precondition (and (not (not (wired ?l))) (wired a))"),
        ("(:action light", "(:action rest :precondition () :effect ()) (:action light"),
        ("(problem hall)", "(problem p01-0.5.pddl)"),
        ("(define", "\ufeff(define"),
        ("(define", '(in-package "PDDL") (define'),
        ("wired", "assign"),
        ("wired", "object"),
        (
            "(:goal (lit a))",
            "(:goal (lit a)) (:length (:serial 1)) (:metric minimize (total-time))",
        ),
    ],
)
def test_the_liberties_of_competition_files_are_allowed(old, new):
    assert solve(old, new).plan == ["(light a)"]


@pytest.mark.parametrize("goal", ["(:goal (and))", "(:goal ())", "(:goal)"])
def test_an_empty_goal_is_met_by_doing_nothing(goal):
    assert solve("(:goal (lit a))", goal).plan == []


def test_a_file_may_have_a_preamble_a_byte_order_mark_and_latin_1_in_comments(tmp_path):
    path = tmp_path / "domain.pddl"
    text = DOMAIN.upper().replace("\n", "\r\n")
    path.write_bytes(b'\xef\xbb\xbf; Tom\xe1s (\r\n(in-package "PDDL")' + text.encode())
    assert soarlike.plan(path, PROBLEM).plan == ["(light a)"]


def test_costs_count_only_under_a_metric_and_an_action_without_its_cost_is_out():
    domain = DOMAIN.replace("(:action", "(:functions (watts ?l - lamp) - number) (:action")
    domain = domain.replace("(lit ?l))", "(and (lit ?l) (increase (total-cost) (watts ?l))))")
    problem = PROBLEM.replace("(wired a)", "(wired a) (wired b) (= (watts a) 40.0)")
    measured = problem.replace("(:goal", "(:metric minimize (total-cost)) (:goal")
    assert soarlike.plan(domain, problem).cost == 1
    assert soarlike.plan(domain, measured).cost == 40
    assert soarlike.plan(domain, measured.replace("(lit a)", "(lit b)")).status == "unsolvable"


@pytest.mark.parametrize(
    ("old", "new", "feature", "line"),
    [
        ("(wired ?l)\n", "(or (wired ?l) (lit ?l))\n", "disjunctive conditions", 7),
        ("(wired ?l)\n", "(forall (?x) (wired ?x))\n", "universal quantifiers", 7),
        ("(wired ?l)\n", "(not (and (wired ?l)))\n", "negations of more than an atom", 7),
        ("(wired ?l)\n", "(> (fuel) 1)\n", "numeric conditions", 7),
        ("(lit ?l))", "(when (wired ?l) (lit ?l)))", "conditional effects", 8),
        ("(lit ?l))", "(decrease (fuel) 1))", "numeric fluents", 8),
        ("(lit ?l))", "(increase (total-cost) 0.5))", "numbers that are not whole", 8),
        ("(lit ?l))", "(probabilistic 0.5 (lit ?l)))", "probabilistic effects", 8),
        ("(:action", "(:durative-action", "durative actions", 5),
        ("(:action", "(:derived (lit ?l) (wired ?l)) (:action", "derived predicates", 5),
        ("(wired a)", "(at 10 (wired a))", "timed initial literals", 3),
        ("(lit a))", "(preference p (lit a)))", "preferences", 4),
        ("(:goal", "(:constraints (always (lit b))) (:goal", "trajectory constraints", 4),
        ("(:goal", "(:metric maximize (total-cost)) (:goal", "metrics other than", 4),
    ],
)
def test_a_feature_that_is_lacking_is_named_with_its_place(old, new, feature, line):
    with pytest.raises(soarlike.UnsupportedError, match=f"not supported: {feature}") as caught:
        solve(old, new)
    assert caught.value.place.line == line


@pytest.mark.parametrize(
    ("old", "new", "message", "place"),
    [
        ("(lit ?l))", "(lot ?l))", "no predicate is called lot", "<domain>:8:14"),
        ("(lit ?l))", "(lit ?m))", r"no parameter is called \?m", "<domain>:8:18"),
        ("(lit ?l))", "(lit l))", r"A parameter would be \?l", "<domain>:8:18"),
        ("(lit ?l))", "(lit ?l ?l))", "lit takes 1 argument, not 2", "<domain>:8:13"),
        ("(lit ?l))", "(lit ?l)", r"this \( is never closed", "<domain>:1:1"),
        ("(lit ?l))", "(lit ?l)))", "the domain has ended", "<domain>:8:23"),
        (":effect", ":efect", "Did you mean :effect", "<domain>:8:5"),
        ("(?l - lamp)", "(?l ?l - lamp)", "declared twice", "<domain>:6:21"),
        ("b - lamp", "b - lamps", "Did you mean lamp", "<problem>:2:19"),
        ("(lit a)", "(lit c)", "no object is called c", "<problem>:4:15"),
        ("(:domain lamps)", "(:domain other)", "for the domain other", "<problem>:1:33"),
        ("(:goal (lit a))", "", "one :goal, not 0", "<problem>:1:9"),
        ("(wired a)", "(wired a) (not (wired a))", "contradicts", "<problem>:3:20"),
        ("(lit a)", "(and " * 200, "nested more than 100 deep", "<problem>:4:500"),
    ],
)
def test_a_mistake_has_its_place_and_cause(old, new, message, place):
    with pytest.raises(soarlike.PddlError, match=message) as caught:
        solve(old, new)
    assert (type(caught.value), str(caught.value.place)) == (soarlike.PddlError, place)


def test_files_that_are_swapped_empty_absent_or_utf_16_are_explained(tmp_path):
    (tmp_path / "wide.pddl").write_text(DOMAIN, encoding="utf-16")
    for domain, message in [
        (PROBLEM, "Give the domain first"),
        ("; nothing", "holds no domain"),
        ("block", "Did you mean blocks"),
        (tmp_path, "is a folder"),
        (tmp_path / "wide.pddl", "not UTF-8"),
    ]:
        with pytest.raises(soarlike.PddlError, match=message):
            soarlike.plan(domain, PROBLEM)
