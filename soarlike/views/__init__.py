"""The agent as Python sees it: snapshots, events and callbacks. Looking changes nothing."""

from soarlike.views.decisions import Candidate, Decision, Goal, Parts
from soarlike.views.events import Firing, Phase, Preference, Retraction, Subscription, Update
from soarlike.views.identifiers import Id
from soarlike.views.memory import Element, Memory, Node
from soarlike.views.rows import Rows
from soarlike.views.rules import RlRule, Rule
from soarlike.views.threads import Thread

__all__ = [
    "Candidate",
    "Decision",
    "Element",
    "Firing",
    "Goal",
    "Id",
    "Memory",
    "Node",
    "Parts",
    "Phase",
    "Preference",
    "Retraction",
    "RlRule",
    "Rows",
    "Rule",
    "Subscription",
    "Thread",
    "Update",
]
