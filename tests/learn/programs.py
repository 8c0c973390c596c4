"""Random partial programs, unrolled into trees, with their rules and their exact values.

A point of a program either ends its routine, ends the episode, or has options. An option is an
action with a reward, or a call. What follows a call hangs from each point at which it returns.
"""

from dataclasses import dataclass, field
from itertools import count

DISCOUNT = 0.9

COMMON = f"""
source world
rl --set learning on
rl --set learning-rate 1
rl --set discount-rate {DISCOUNT}
maxq --set discount-by steps
decide indifferent-selection --epsilon-greedy --epsilon 0
reward-kinds pay
goal main --top --rewards pay
goal call --rewards pay

sp {{main (state <s> ^goal main) --> (<s> ^routine 0)}}
sp {{call (state <s> ^superstate.operator.id <id>) --> (<s> ^routine <id>)}}
sp {{return (state <s> ^exit <exit> ^superstate <above>) (<above> ^operator.id <id>)
--> (<s> ^outcome success) (<above> ^past <exit> <id>)}}
sp {{acted (state <s> ^in.taken <id>) --> (<s> ^past <id>)}}
sp {{obey (state <s> ^operator <o> + ^in.wanted <id>) (<o> ^id <id>) --> (<s> ^operator <o> >)}}
sp {{pay (state <s> ^goal main ^in <in> ^reward-link <link>) (<in> ^step ^pay <pay>)
--> (<link> ^reward <r>) (<r> ^kind pay ^value <pay>)}}
"""


@dataclass
class Point:
    id: int
    # The calls under way, outermost first.
    stack: tuple
    kind: str
    options: list = field(default_factory=list)
    is_choice: bool = False
    after: "Point | None" = None


@dataclass
class Option:
    id: int
    point: Point
    # None for a call.
    pay: float | None
    next: Point = None


class Program:
    """`forgetful` routines, by their depth, have no :external rules."""

    def __init__(self, random, forgetful=()):
        self.random, self.forgetful, self.ids = random, forgetful, count(1)
        self.rules, self.options = [COMMON], {}
        if forgetful:  # or else the episode's end would cut them off, and they would not learn
            self.rules.append(
                "sp {fail (state <s> ^goal call ^in.over) --> (<s> ^outcome failure)}"
            )
        # For each choice, the options that lead to it from the start.
        self.paths = {}
        self.start = self.point((), "", (), budget=8, has_acted=False)

    def point(self, stack, reached, path, budget, has_acted):
        random, id = self.random, next(self.ids)
        where = f"(state <s> ^routine {stack[-1] if stack else 0} {reached})"
        if has_acted and (budget <= 0 or random.random() < 0.05):
            return Point(id, stack, "end")
        if stack and random.random() < 0.35:
            self.rules.append(f"sp {{exit*{id} {where} --> (<s> ^exit {id})}}")
            after = self.point(stack[:-1], f"^past {id}", path, budget, has_acted=False)
            return Point(id, stack, "return", after=after)
        point = Point(id, stack, "options", is_choice=random.random() < 0.6)
        for _ in range(random.choice([1, 2, 2]) if point.is_choice else 1):
            is_call = budget > 0 and len(stack) < 3 and random.random() < 0.45
            # Two calls that return at once would tie, and then lead different ways.
            is_call = is_call and not (point.options and len(stack) in self.forgetful)
            point.options.append(
                Option(next(self.ids), point, None if is_call else random.uniform(-9, 9))
            )
        where += f" (<s> {' '.join(f'-^past {it.id}' for it in point.options)})"
        for it in point.options:
            self.options[it.id] = it
            self.write(it, where)
            onward = (*path, it.id)
            if point.is_choice:
                self.paths[it.id] = onward
            if it.pay is None:
                it.next = self.point((*stack, it.id), "", onward, budget - 1, has_acted=False)
            else:
                it.next = self.point(stack, f"^past {it.id}", onward, budget - 1, has_acted=True)
        return point

    def parts_of(self, option):
        is_forgetful = len(option.point.stack) in self.forgetful
        return ("value", "completion", "external")[: 2 if is_forgetful else 3]

    def write(self, option, where):
        id = option.id
        test, name = ("", "call") if option.pay is None else ("(<s> ^in.step <n>)", "act ^step <n>")
        name = name.replace("act", str(id))
        self.rules.append(
            f"sp {{propose*{id} {where} {test} --> (<s> ^operator <o> + =) "
            f"(<o> ^id {id} ^name {name})}}"
        )
        for part in self.parts_of(option) if option.point.is_choice else ():
            self.rules.append(
                f"sp {{{part}*{id} {'' if part == 'completion' else ':' + part} "
                f"(state <s> ^operator <o> +) (<o> ^id {id}) "
                f"--> (<s> ^operator <o> = {self.random.uniform(-9, 9)})}}"
            )

    def exact(self, option):
        """Its three parts by their definitions, from the run that is greedy after it."""
        parts, steps = dict.fromkeys(("value", "completion", "external"), 0.0), 0
        part, own = "value", len(option.point.stack)
        while True:
            if option.pay is not None:
                parts[part] += option.pay * DISCOUNT**steps
                steps += 1
            point = option.next
            while True:
                depth = len(point.stack)
                if depth < own:
                    part = "external"
                elif depth == own and part == "value":
                    part = "completion"
                if point.kind != "return":
                    break
                point = point.after
            if point.kind == "end":
                return parts
            option = max(point.options, key=self.merit) if point.options[1:] else point.options[0]

    def merit(self, option):
        parts = self.exact(option)
        return sum(parts[part] for part in self.parts_of(option))

    def optimal(self, option):
        """Its Q by Bellman's equation, with no thought of routines."""
        point = option.next
        while point.kind == "return":
            point = point.after
        onward = max(map(self.optimal, point.options), default=0.0)
        return onward if option.pay is None else option.pay + DISCOUNT * onward

    def play(self, agent, wanted, between=lambda agent: agent):
        """An episode that takes the wanted options, and is otherwise greedy."""
        inputs = {"wanted": list(wanted), "taken": []}
        while True:
            option = self.options[agent.step({**inputs, "step": agent.steps})["action"]["name"]]
            agent = between(agent)
            inputs |= {"taken": [*inputs["taken"], option.id], "pay": option.pay}
            if option.next.kind == "end":
                agent.end_episode({**inputs, "step": agent.steps, "over": "yes"})
                agent.command("init")
                return agent

    def train(self, agent, **options):
        """Try the deepest choices first, so that each learns from successors that are exact."""
        for path in sorted(self.paths.values(), key=len, reverse=True):
            agent = self.play(agent, path, **options)
        return agent
