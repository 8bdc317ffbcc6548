"""Small simulated histories."""

import msgspec

from trodden.history.recording import add_visits
from trodden.history.records import Visit
from trodden.settings import Settings

NEW_YEAR = 1_767_225_600
DAY = 86_400
SITE = "https://a.example"


def page(name):
    return name if "://" in name else f"{SITE}/{name}"


def trail(names, start):
    """Half a minute a page, each reached by a link on the one before."""
    urls = [page(name) for name in names.split()]
    return [
        Visit(url, start + 30 * step, parent=urls[step - 1] if step else None)
        for step, url in enumerate(urls)
    ]


def daily(*trails, first_day=0):
    """One session a day."""
    days = enumerate(trails, first_day)
    return [visit for day, names in days for visit in trail(names, NEW_YEAR + day * DAY)]


def remember(db, visits):
    return add_visits(db, visits, Settings())


def write_export(path, visits):
    path.write_bytes(msgspec.json.Encoder().encode_lines(visits))
    return path
