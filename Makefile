PYTHON ?= python3
VENV ?= .venv
SOURCES := pyproject.toml setup.py $(shell find soarlike agents domains rules experiments -name __pycache__ -prune -o -type f -print)

.PHONY: demo install test lint docs site benchmark clean

demo: $(VENV)/installed
	$(VENV)/bin/soarlike train taxi-maxq

install: $(VENV)/installed

test: $(VENV)/installed
	$(VENV)/bin/pytest

lint: $(VENV)/installed
	$(VENV)/bin/pip install --quiet --disable-pip-version-check 'soarlike[lint]'
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict
	$(VENV)/bin/lint-imports

# Rewrites the API reference, and what the transcripts of the manual and the course show.
docs: $(VENV)/installed
	$(VENV)/bin/python tools/docs.py
	$(VENV)/bin/python tools/course.py

# Builds the manual as a site. Open build/site/index.html, or use `mkdocs serve` to search it too.
site: $(VENV)/installed
	$(VENV)/bin/pip install --quiet --disable-pip-version-check 'soarlike[docs]'
	$(VENV)/bin/mkdocs build --strict

benchmark: $(VENV)/installed
	$(VENV)/bin/pip install --quiet --disable-pip-version-check 'soarlike[benchmark]'
	$(VENV)/bin/python benchmarks/speed.py

# Installing compiles the kernel, which takes a few minutes. It is redone when a source changes.
$(VENV)/installed: $(SOURCES)
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check '.[test]'
	$(VENV)/bin/soarlike --version
	touch $@

clean:
	rm -rf $(VENV) build soarlike.egg-info
