import pytest

from .kitchen import KITCHEN, show


@pytest.fixture
def kitchen(load):
    """An agent that has chosen `boil` and, below it, `heat`."""

    def kitchen(*changes):
        agent = load(KITCHEN, *changes)
        assert show(agent, "cold") == "heat"
        return agent

    return kitchen
