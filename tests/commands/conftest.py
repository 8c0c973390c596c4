"""A small agent that the tests of commands share."""

import pytest

JUGS = """
sp {propose*init (state <s> ^superstate nil -^name) --> (<s> ^operator <o> +) (<o> ^name init)}
sp {apply*init (state <s> ^operator.name init)
--> (<s> ^name jugs ^jug <a> <b>) (<a> ^volume 3 ^contents 0) (<b> ^volume 5 ^contents 0)}
sp {room (state <s> ^jug <j>) (<j> ^volume <v> ^contents <c>) --> (<j> ^room (- <v> <c>))}
sp {propose*fill (state <s> ^name jugs ^jug <j>) (<j> ^room > 0)
--> (<s> ^operator <o> +) (<o> ^name fill ^jug <j>)}
sp {apply*fill (state <s> ^operator <o>) (<o> ^name fill ^jug <j>) (<j> ^volume <v> ^contents 0)
--> (<j> ^contents <v> 0 -)}
sp {small (state <s> ^operator <o> +) (<o> ^jug.volume 3) --> (<s> ^operator <o> = 1)}
sp {large (state <s> ^operator <o> +) (<o> ^jug.volume 5) --> (<s> ^operator <o> = 3)}
sp {never :default (state <s> ^jug <j>) (<j> ^volume 7) --> (<s> ^seven <j>)}
"""


@pytest.fixture
def jugs_rules():
    return JUGS


@pytest.fixture
def jugs(load):
    """An agent that is about to choose which jug to fill: A1 by O2, or B1 by O3."""
    return load(JUGS, "soar stop-phase decision; run 2; soar stop-phase apply")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
