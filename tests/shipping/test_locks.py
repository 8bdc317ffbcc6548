import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
RUNTIME = PROJECT["project"]["dependencies"]
DEVELOPMENT = [text for group in PROJECT["dependency-groups"].values() for text in group]


@pytest.mark.parametrize(("name", "wanted"), [("run", RUNTIME), ("test", RUNTIME + DEVELOPMENT)])
def test_a_lock_pins_what_the_project_asks_for_and_names_no_index(name, wanted):
    lock = (ROOT / f"scripts/locks/{name}.txt").read_text()
    pins = re.findall(r"^([\w.-]+)==(\S+)", lock, re.MULTILINE)
    for requirement in map(Requirement, wanted):
        versions = [pin for library, pin in pins if library == canonicalize_name(requirement.name)]
        assert versions, f"run scripts/locks/update for {requirement}"
        assert all(version in requirement.specifier for version in versions), requirement
    assert "://" not in lock
