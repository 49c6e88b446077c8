import pytest
from programs import replica


@pytest.fixture
def spelld(tmp_path_factory):
    with replica(tmp_path_factory.mktemp("state")) as daemon:
        yield daemon


@pytest.fixture
def other_spelld(tmp_path_factory):
    with replica(tmp_path_factory.mktemp("state")) as daemon:
        yield daemon
