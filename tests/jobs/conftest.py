import pytest

from harness.job import Job


@pytest.fixture
def job():
    return Job()
