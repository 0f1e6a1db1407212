import pytest

from tests.support.leagues import Organiser


@pytest.fixture
def org(db, time_machine):
    return Organiser(time_machine)
