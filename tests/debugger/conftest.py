"""A debugger to ask directly, and one in a real browser."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import soarlike
from soarlike.lab.link import make_world
from soarlike.tools.debugger.debugger import Debugger, Subject

COUNTER = """
sp {start (state <s> ^superstate nil -^count) --> (<s> ^operator <o> +) (<o> ^name start)}
sp {apply*start (state <s> ^operator.name start) --> (<s> ^count 0)}
sp {propose*add (state <s> ^count <n>) --> (<s> ^operator <o> +) (<o> ^name add)}
sp {apply*add (state <s> ^operator.name add ^count <n>) --> (<s> ^count <n> - (+ <n> 1))}
sp {notice*five (state <s> ^count 5) --> (<s> ^five yes)}
"""


@pytest.fixture
def counter(tmp_path):
    """After decision N its count is N - 2."""
    path = tmp_path / "counter.soar"
    path.write_text(COUNTER, encoding="utf-8")
    return path


class Asker:
    """Asks as the page does: a long run goes on until its last slice."""

    def __init__(self, name, world=None, seed=0):
        def load():
            agent = soarlike.Agent(seed)
            agent.source(name)
            return agent

        def open_world(agent):
            return world() if world else agent.world and make_world(agent.world)

        self.subject = Subject("agent", load, open_world, learns=True)
        self._debugger = Debugger(self.subject)

    def __call__(self, do, **more):
        first = view = self._debugger.answer({"do": do, **more})
        while "next" in view:
            view = self._debugger.answer(view["next"])
        return {key: it for key, it in first.items() if key != "next"} | view

    def state(self):
        return self("look")["moments"][-1]["state"]

    def command(self, text):
        view = self("command", text=text)
        assert "error" not in view, view["error"]
        return view["printed"].removesuffix("\n")


@pytest.fixture
def debug():
    return Asker


@pytest.fixture
def serve(tmp_path):
    """Start `soarlike debug`, and return the address that it prints."""
    started = []

    def serve(*arguments, browser=None):
        arguments += ("--browser" if browser else "--no-browser",)
        build = str(Path(soarlike.__file__).resolve().parent.parent)
        process = subprocess.Popen(
            [sys.executable, "-m", "soarlike", "debug", *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": build, "BROWSER": str(browser)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        started.append(process)
        for line in process.stdout:
            if found := re.search(r"http://\S+", line):
                return found[0]
        pytest.fail(process.stderr.read())

    yield serve
    for process in started:
        process.send_signal(signal.SIGINT)
        try:
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
        assert (process.returncode, errors) == (0, "")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if (path := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("there is no Chromium")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path)
        yield browser
        browser.close()


class Window:
    """The page, worked as a user works it."""

    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def enter(self, key, text):
        """Type into the field that a key leads to."""
        self.page.keyboard.press(key)
        self.page.keyboard.insert_text(text)
        self.press("Enter")
        self.page.evaluate("document.activeElement.blur()")

    def click(self, selector, text=None):
        self.page.locator(selector, has_text=text).first.click()
        self.settle()

    def text(self, selector):
        return self.page.locator(selector).last.inner_text()

    def rows(self, selector):
        return [" ".join(it.split()) for it in self.page.locator(selector).all_inner_texts()]

    @property
    def decision(self):
        return int(self.page.input_value("#decision"))


@pytest.fixture
def visit(browser):
    """Open an address. A test fails if the page reports an error or asks for anything else."""
    context = browser.new_context(viewport={"width": 1600, "height": 900})
    problems = []

    def visit(address):
        page = context.new_page()
        page.set_default_timeout(300_000)
        own = (address.partition("#")[0], "data:", "blob:")
        page.on("pageerror", lambda it: problems.append(it))
        page.on("console", lambda it: it.type == "error" and problems.append(it.text))
        page.on("request", lambda it: it.url.startswith(own) or problems.append(it.url))
        page.goto(address)
        window = Window(page)
        window.settle()
        return window

    yield visit
    context.close()
    assert problems == []
