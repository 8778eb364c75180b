import contextlib
import functools

import pytest

pytest.register_assert_rewrite("harness")

from harness.binary import Samovar  # noqa: E402
from harness.databases import Database  # noqa: E402
from harness.server import Server  # noqa: E402
from harness.servers import WITHOUT_SYNC, serving  # noqa: E402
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


@pytest.fixture(scope="session")
def database_server():
    """Gives the server of a kind, which starts on first use."""
    with contextlib.ExitStack() as stack:
        yield functools.cache(lambda kind: stack.enter_context(serving(kind, WITHOUT_SYNC[kind])))


@pytest.fixture
def new_database(database_server, tmp_path):
    with contextlib.ExitStack() as stack:

        def make(kind):
            database = Database(tmp_path, None if kind == "sqlite" else database_server(kind))
            stack.callback(database.drop)
            return database

        yield make


@pytest.fixture(params=["postgresql", "mysql", "sqlite"])
def db(request, new_database, ktr):
    """An empty database, which `ktr` knows as the connection "db"."""
    database = new_database(request.param)
    ktr.elements["connection"] = [database.connection()]
    return database
