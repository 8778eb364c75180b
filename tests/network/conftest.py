import pytest

from harness.certificate import Certificate
from harness.web import WebServer


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return Certificate(tmp_path_factory.mktemp("certificate"))


@pytest.fixture
def web():
    with WebServer() as server:
        yield server
