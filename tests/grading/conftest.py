import pytest


@pytest.fixture(scope="session", autouse=True)
def private_state(tmp_path_factory):
    """Keep the tests away from the user's own secret."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield
