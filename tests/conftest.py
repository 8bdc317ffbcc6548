from contextlib import closing

import pytest
from hypothesis import settings

from trodden.history.schema import open_history

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets an empty TRODDEN_HOME."""
    folder = tmp_path / "trodden-home"
    monkeypatch.setenv("TRODDEN_HOME", str(folder))
    return folder


@pytest.fixture
def history():
    """The history database of this test's home."""
    with closing(open_history()) as db:
        yield db
