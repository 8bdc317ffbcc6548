"""Lends the tests' browser drivers and loopback site, which have no types, to the scripts."""

import sys
from importlib import import_module
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

drivers = import_module("support.drivers")
website = import_module("support.website")
