import pytest

DOORS = """
rl --set learning on; rl --set learning-rate 0.5; rl --set discount-rate 0.5
indifferent-selection --boltzmann; indifferent-selection --temperature 2
sp {propose (state <s> ^io.input-link <in>) (<in> ^turn ^door <side>)
    --> (<s> ^operator <o> +) (<o> ^name open ^side <side>)}
sp {value*left (state <s> ^operator <o> +) (<o> ^side left) --> (<s> ^operator <o> = 1)}
sp {value*right (state <s> ^operator <o> +) (<o> ^side right) --> (<s> ^operator <o> = 3)}
sp {avoid (state <s> ^operator <o> +) (<o> ^side trap) --> (<s> ^operator <o> <)}
sp {apply :i-support (state <s> ^operator.side <side> ^io.output-link <out>)
    --> (<out> ^open <side>)}
sp {reward (state <s> ^reward-link <r> ^io.input-link.pay <pay>) --> (<r> ^reward.value <pay>)}
"""


@pytest.fixture
def doors(load):
    """An agent that opens one of the doors that its input lists, and learns their worth."""
    return load(DOORS)
