"""What the checker says: each finding has a code, a place, a reason and a mend."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from soarlike.errors import Place, report

# These stop a file from loading. No comment silences them.
ERRORS = ("syntax", "command", "undeclared")
WARNINGS = (
    "doubtful",
    "replaced",
    "never-made",
    "never-tested",
    "never-matches",
    "lone-variable",
    "unlinked",
    "never-applied",
    "never-retracts",
    "tie",
    "not-rl",
    "reward-persists",
    "learning-off",
    "never-entered",
    "parts-differ",
    "join-multiplies",
)


@dataclass(frozen=True)
class Finding:
    """One mistake. It prints as `soarlike check` shows it.

    Attributes:
        code: Its kind, such as `"never-made"`.
        place: Where it is, with a `line`, a `column` and a `source` that has a `name`.
        message: What is wrong.
        mend: What to do about it.
        rule: The name of the rule that it is in, if it is in one that could be read.
    """

    code: str
    place: Place
    message: str
    mend: str
    rule: str | None = None

    @property
    def severity(self) -> Literal["error", "warning"]:
        """An error stops the file from loading."""
        return "error" if self.code in ERRORS else "warning"

    def __str__(self) -> str:
        return report(f"{self.severity}[{self.code}]: {self.message}", self.place, self.mend)
