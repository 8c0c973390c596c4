"""A kitchen in which the goal `meal` calls `boil`, which heats.

The learning rate is 1, so a rule's value is the target of its last update.
"""

KITCHEN = """
source world
rl --set learning on
rl --set learning-rate 1
rl --set discount-rate 0.5
maxq --set discount-by steps
decide indifferent-selection --boltzmann --temperature 8
reward-kinds gas praise
goal meal --top --cooling-rate 0.5 --rewards gas praise
goal boil --cooling-rate 0.5 --rewards gas

sp {propose*boil (state <s> ^goal meal ^in.water cold)
--> (<s> ^operator <o> +) (<o> ^name boil)}
sp {propose*serve (state <s> ^goal meal ^in <in>) (<in> ^water <> cold ^step <n>)
--> (<s> ^operator <o> +) (<o> ^name serve ^step <n>)}
sp {propose*heat (state <s> ^goal boil ^in.step <n>)
--> (<s> ^operator <o> +) (<o> ^name heat ^step <n>)}

sp {boil*succeed (state <s> ^goal boil ^in.water hot) --> (<s> ^outcome success)}
sp {boil*fail (state <s> ^goal boil ^in.water spilt) --> (<s> ^outcome failure)}
sp {meal*end (state <s> ^goal meal ^in.verdict <v>) --> (<s> ^outcome <v>)}

sp {reward (state <s> ^goal meal ^in <in> ^reward-link <link>)
   (<in> ^step ^{<kind> << gas praise >>} <v>)
--> (<link> ^reward <r>) (<r> ^kind <kind> ^value <v>)}

sp {boil (state <s> ^operator <o> +) (<o> ^name boil) --> (<s> ^operator <o> = 0)}
sp {heat (state <s> ^operator <o> +) (<o> ^name heat) --> (<s> ^operator <o> = 0)}
sp {serve (state <s> ^operator <o> +) (<o> ^name serve) --> (<s> ^operator <o> = 16)}
"""

PRIDE = """
sp {pride (state <s> ^goal boil ^outcome success ^reward-link <link>)
--> (<link> ^reward <r>) (<r> ^kind internal ^value 10)}
"""


def show(agent, water, **rest):
    return agent.step({"step": agent.steps, "water": water, **rest})["action"]["name"]


def end(agent, water="hot", truncated=False, **rest):
    agent.end_episode({"step": agent.steps, "water": water, **rest}, truncated)
