import pytest

from support.access_logs import Owner


@pytest.fixture
def owner(tmp_path):
    return Owner(tmp_path)
