import pytest

from tests.serving import STAND_IN, Server, chromium


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def stand_in():
    """The real server with the pages and answers of tests/stand_in.py."""
    with Server(command=STAND_IN) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running
