import pytest

from harness.jdbc import JavaDatabase, java_servers, java_settings


@pytest.fixture(scope="package")
def servers(tmp_path_factory):
    with java_servers(tmp_path_factory.mktemp("java-databases")) as started:
        yield started


@pytest.fixture(params=["oracle", "sqlserver", "derby", "h2"])
def db(request, servers, samovar, ktr):
    """An empty database, which `ktr` knows as the connection "db"."""
    samovar.env |= java_settings("h2", "derbyclient")
    database = JavaDatabase(servers, request.param)
    ktr.elements["connection"] = [database.connection()]
    return database
