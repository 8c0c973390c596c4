"""Times `check` on 1,001 varied rules, and again after an edit to one of them."""

import random
import time
from pathlib import Path

from soarlike.check import Checker

TESTS = ["^{0} 1", "^{0} <{0}>", "-^{0} > 5", "^{0} {{<{0}> > 0}}", "^{0} << 1 2 >>"]


def rules():
    chance = random.Random(1)
    names = ["w" + "".join(chance.choices("abcdefghij", k=6)) for _ in range(40)]

    def tests():
        chosen = chance.sample(names, chance.randint(1, 5))
        return " ".join(chance.choice(TESTS).format(it) for it in chosen)

    data = " ".join(f"^{it} 1" for it in names)
    yield f"sp {{init (state <s> ^superstate nil) --> (<s> ^d <d> ^stage st0) (<d> {data})}}"
    for n in range(500):
        yield f"sp {{propose*{n} (state <s> ^stage st{n} ^d <d>) (<d> {tests()})"
        yield f"--> (<s> ^operator <o> + =) (<o> ^name op{n})}}"
        yield f"sp {{apply*{n} (state <s> ^operator.name op{n} ^d <d>) (<d> {tests()})"
        yield f"--> (<s> ^stage st{n} - st{n + 1})}}"


if __name__ == "__main__":
    path, text, checker = Path("unsaved.soar").resolve(), "\n".join(rules()), Checker()
    for label, each in (("first", text), ("edited", text.replace("op250)", "op250 ^z 1)"))):
        began = time.process_time()
        findings = checker.check(path, texts={path: each}).findings
        print(f"{label}: {time.process_time() - began:.2f} s, {len(findings)} findings")
