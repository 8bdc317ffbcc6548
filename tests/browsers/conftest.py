import pytest

from trodden.folders import cache_folder


@pytest.fixture
def user(tmp_path, monkeypatch):
    """An empty home folder, on a computer with no browser on PATH."""
    folder = tmp_path / "Zoë Smith"
    folder.mkdir()
    # The compiled miner stays where it is, or each test would compile it again.
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache_folder().parent))
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("PATH", str(folder / "bin"))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    return folder
