import runpy

import pytest


@pytest.fixture(scope="session")
def course(checkout):
    return runpy.run_path(str(checkout / "tools" / "course.py"))


@pytest.fixture(autouse=True)
def _desk(course):
    with course["desk"]():
        yield
