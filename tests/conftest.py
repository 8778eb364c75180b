import pytest

pytest.register_assert_rewrite("harness")

from harness.binary import Samovar  # noqa: E402
from harness.server import Server  # noqa: E402
from harness.transformation import Transformation  # noqa: E402


@pytest.fixture
def samovar(tmp_path):
    return Samovar(tmp_path)


@pytest.fixture
def ktr():
    return Transformation()


@pytest.fixture
def unstarted_server(samovar):
    server = Server(samovar)
    yield server
    server.stop()


@pytest.fixture
def server(unstarted_server):
    return unstarted_server.start()
