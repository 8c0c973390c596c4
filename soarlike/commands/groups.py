"""The settings that no part of the kernel reads.

Those of the memories that soarlike lacks are Soar's, with its defaults, for files to set.
"""

from __future__ import annotations

from collections.abc import Iterable

from soarlike.settings import Choice, Count, Negated, Real, Setting, Settings, Switch, Text


def _group(settings: Iterable[Setting]) -> Settings:
    group = Settings()
    for setting in settings:
        group.declare(setting)
    return group


def _choice(name: str, options: str) -> Choice:
    return Choice(name, options.split(), "")


def _stays_off(name: str, reason: str) -> Choice:
    return Choice(name, ["off"], reason, ["on"])


def _database(appends: bool) -> list[Setting]:
    return [
        _choice("database", "memory file"),
        Text("path", "", ""),
        Switch("append", appends, ""),
        Switch("lazy-commit", True, ""),
        _choice("optimization", "performance safety"),
        Count("cache-size", 10_000, ""),
        _choice("page-size", "8k 1k 2k 4k 16k 32k 64k"),
        _choice("timers", "off one two three"),
    ]


def smem_settings() -> Settings:
    return _group(
        [
            _stays_off("learning", "There is no semantic memory."),
            _choice("activation-mode", "recency frequency base-level"),
            Switch("activate-on-query", True, ""),
            Switch("activate-on-add", False, ""),
            Real("base-decay", 0.5, "", positive=True),
            _choice("base-update-policy", "stable naive incremental"),
            Text("base-incremental-threshes", "10", ""),
            Count("base-unused-age-offset", 0, "", 0),
            Switch("base-inhibition", False, ""),
            Count("thresh", 100, "", 0),
            Count("initial-variable-id", 1, ""),
            Switch("spreading", False, ""),
            Count("spreading-limit", 300, "", 0),
            Count("spreading-depth-limit", 10, "", 0),
            Real("spreading-baseline", 0.0001, ""),
            Real("spreading-continue-probability", 0.9, "", 1.0),
            Switch("spreading-loop-avoidance", False, ""),
            Switch("spreading-edge-updating", False, ""),
            Switch("spreading-wma-source", False, ""),
            Real("spreading-edge-update-factor", 0.99, "", 1.0),
            *_database(True),
        ]
    )


def epmem_settings() -> Settings:
    return _group(
        [
            _stays_off("learning", "There is no episodic memory."),
            _choice("phase", "output selection"),
            _choice("trigger", "dc output none"),
            _choice("force", "off ignore remember"),
            Text("exclusions", "epmem, smem", ""),
            Real("balance", 1.0, "", 1.0),
            Switch("graph-match", True, ""),
            _choice("graph-match-ordering", "undefined dfs mcv"),
            _choice("merge", "none add"),
            *_database(False),
        ]
    )


def activation_settings() -> Settings:
    return _group(
        [
            _stays_off("activation", "There is no working memory activation."),
            Negated(Real("decay-rate", 0.5, "", 1.0)),
            Negated(Real("decay-thresh", 2.0, "", positive=True)),
            Switch("petrov-approx", False, ""),
            _choice("forgetting", "off on naive bsearch approx"),
            _choice("forget-wme", "all lti"),
            Switch("fake-forgetting", False, ""),
            _choice("timers", "off one"),
            Count("max-pow-cache", 10, ""),
        ]
    )


def drawing_settings() -> Settings:
    no_launch = "No program is ever launched. Give the text to Graphviz yourself."
    return _group(
        [
            Choice("memory-format", ["record", "node"], "A box for each object, or each symbol."),
            Choice(
                "line-style",
                ["polyline", "spline", "curved", "ortho", "line"],
                "Graphviz's splines.",
            ),
            Switch("separate-states", True, "Draw no arrow to a state."),
            Switch("architectural-wmes", False, "Draw the architecture's own links too."),
            Text("file-name", "", "Write to this file, with a number and .gv added."),
            Switch("use-same-file", False, "Add no number, and replace the file."),
            Switch("print-debug", False, "Print the text even if it goes to a file."),
            _stays_off("generate-image", no_launch),
            _stays_off("viewer-launch", no_launch),
            _stays_off("editor-launch", no_launch),
            Text("image-type", "svg", ""),
            _choice("rule-format", "full name"),
            Switch("color-identities", False, ""),
            Switch("use-joined-identities", True, ""),
        ]
    )
