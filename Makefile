PYTHON ?= python3
VENV ?= .venv
SOURCES := pyproject.toml setup.py $(shell find soarlike agents rules experiments -type f ! -name '*.pyc')

.PHONY: demo test docs benchmark clean

demo: $(VENV)/installed
	$(VENV)/bin/soarlike train taxi-maxq

test: $(VENV)/installed
	$(VENV)/bin/pytest

# Rewrites the API reference, and what the manual's transcripts show.
docs: $(VENV)/installed
	$(VENV)/bin/python tools/docs.py

benchmark: $(VENV)/installed
	$(VENV)/bin/pip install --quiet soar-sml==9.6.5
	$(VENV)/bin/python benchmarks/taxi.py

# Installing compiles the kernel, which takes about a minute. It is redone when a source changes.
$(VENV)/installed: $(SOURCES)
	$(PYTHON) -m venv $(VENV)
	rm -rf build
	$(VENV)/bin/pip install --quiet --disable-pip-version-check '.[test]'
	$(VENV)/bin/soarlike --version
	touch $@

clean:
	rm -rf $(VENV) build soarlike.egg-info
