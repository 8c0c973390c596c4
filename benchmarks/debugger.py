"""Times the debugger in Chromium, from a key to the redrawn page, far into a run with many rules.

python benchmarks/debugger.py
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

# The hierarchical taxi, with rules for cells that do not exist, to make 31,403 in all.
AGENT = """
source taxi-maxq
gp {spare (state <s> ^goal root ^in <in> ^operator <o> +)
   (<in> ^x [5 6 7 8 9 10 11 12 13 14] ^y [0 1 2 3 4 5 6 7 8 9] ^fuel [0 1 2 3 4 5 6 7 8 9])
   (<o> ^name [a b c d e f g h])
--> (<s> ^operator <o> = 0)}
"""

# The page's own clock notes the key, the first redrawing after it, and when all is drawn.
STOPWATCH = """() => {
  addEventListener("keydown", () => (window.times = [performance.now()]), true);
  new MutationObserver((changes) => {
    if (changes.some((it) => it.attributeName === "data-tick")) times[1] ??= performance.now();
    times[2] = performance.now();
  }).observe(document.body, { attributes: true });
}"""


def press(page, key, text=None):
    page.keyboard.press(key)
    if text is not None:
        page.keyboard.insert_text(str(text))
        page.keyboard.press("Enter")
    page.wait_for_selector("body[aria-busy=false]")
    pressed, *drawn = page.evaluate("times")
    return [(it - pressed) / 1000 for it in drawn]


def report(what, timings):
    first, whole = zip(*timings, strict=True)
    median, most, with_map = statistics.median(first), max(first), statistics.median(whole)
    print(f"{what:22} median {median:5.2f} s   slowest {most:5.2f} s   with map {with_map:5.2f} s")


def measure(page):
    page.wait_for_selector("body[aria-busy=false]")
    page.evaluate(STOPWATCH)
    print(f"100,000 decisions take {press(page, 'g', 100_000)[1]:.1f} s")
    report("a decision forward", [press(page, "ArrowRight") for _ in range(20)])
    report("a decision back", [press(page, "ArrowLeft") for _ in range(60)])
    report("a jump to a decision", [press(page, "g", it) for it in range(5_000, 100_000, 10_000)])


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        Path(folder, "large.soar").write_text(AGENT)
        command = [sys.executable, "-m", "soarlike", "debug", "large.soar", "--no-browser"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.set_default_timeout(600_000)
                page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
                measure(page)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
