# Builds and tries the wheels and the sdist, and keeps them as the run's artifacts.
# It publishes nothing. pyproject.toml says which wheels are built.
name: Wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
    paths: [setup.py, pyproject.toml, MANIFEST.in, tools/smoke.py, .github/workflows/wheels.yml]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compiled:
    name: Compiled wheels on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install cibuildwheel==4.4.0
      - run: python -m cibuildwheel --output-dir wheelhouse
      - uses: actions/upload-artifact@v6
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl
          if-no-files-found: error

  source:
    name: The sdist and the plain wheel
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install build uv
      - name: Build the sdist, and the wheel from it
        run: python -m build
        env:
          SOARLIKE_PLAIN: "1"
      - name: Try the wheel with the oldest dependencies that it allows
        run: |
          uv venv
          uv pip install --resolution lowest-direct --requirements pyproject.toml
          uv pip install --no-deps dist/*.whl
          .venv/bin/python tools/smoke.py uncompiled
      - uses: actions/upload-artifact@v6
        with:
          name: source
          path: dist/
          if-no-files-found: error
