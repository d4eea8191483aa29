import pytest

from conformance.runner.launcher import Launcher


@pytest.fixture(scope="module")
def launcher():
    with Launcher() as one:
        yield one
