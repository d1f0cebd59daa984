import pytest

from tests.server.support import User, capable


@pytest.fixture(scope="session")
def _shared_user(tmp_path_factory):
    """Starting a server takes longer than most tests do."""
    with User(tmp_path_factory.getbasetemp(), capable("utf-16")) as user:
        yield user
    assert (user.process.returncode, user.log, user.messages) == (0, "", [])


@pytest.fixture
def project(tmp_path):
    (tmp_path / ".git").mkdir()
    return tmp_path


@pytest.fixture
def user(_shared_user):
    yield _shared_user
    for path in list(_shared_user.texts):
        _shared_user.close(path)
    assert _shared_user.shown() == []
    _shared_user.diagnostics.clear()
    _shared_user.published.clear()
