"""The docs are held to the code."""

import re
from pathlib import Path

import click
import msgspec
import pytest

import write_commands
from trodden.host import handlers  # noqa: F401 - registers the routes
from trodden.host.routing import ROUTES
from trodden.settings import MEANINGS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_command_reference_is_current():
    assert read("commands.md") == write_commands.text(), "run scripts/write_commands.py"


def test_every_command_and_option_has_help():
    for context in write_commands.all_commands():
        options = [p for p in context.command.params if isinstance(p, click.Option)]
        assert all(item.help for item in [context.command, *options]), context.command_path


def test_the_protocol_lists_every_message_with_its_fields():
    tables = re.findall(r"^\| Type \|.*\n.*\n((?:\|.*\n)+)", read("protocol.md"), re.MULTILINE)
    documented = dict(re.findall(r"^\| `(\w+)` \|([^|]*)\|", "".join(tables), re.MULTILINE))
    assert documented.keys() == ROUTES.keys()
    for name, route in ROUTES.items():
        fields = {field.encode_name for field in msgspec.structs.fields(route.request)} - {"id"}
        assert fields <= set(re.findall(r"`(\w+)", documented[name])), name


def test_every_setting_is_documented():
    assert set(MEANINGS) <= set(re.findall(r"^\| `(\w+)` \|", read("files.md"), re.MULTILINE))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_quoted_commands_exist(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    commands = [f"{context.command_path} " for context in write_commands.all_commands()]
    for quoted in re.findall(r"(?:`|^)(trodden [a-z]+(?: [a-z]+)?)", text, re.MULTILINE):
        words = f"{quoted} "
        assert any(words.startswith(known) or known.startswith(words) for known in commands), quoted


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[2:] if f"docs/{page.name}" not in readme] == []
