import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trodden.errors import TroddenError
from trodden.pages.identity import canonical
from trodden.pages.patterns import Patterns


@pytest.mark.parametrize(
    ("pattern", "url", "matches"),
    [
        ("bank.example", "https://www.bank.example/a", True),
        ("https://WWW.Bank.example/", "http://online.bank.example:8443/", True),
        ("*.bank.example", "https://bank.example/", True),
        ("bank.example", "https://riverbank.example/", False),
        ("bank.example", "https://a.example/?q=bank.example", False),
        ("a.example/private", "https://b.a.example/Private/notes", True),
        ("a.example/private", "https://a.example/public/private", False),
        ("a.example/private", "https://spa.example/private", False),
        ("*/admin/*", "https://b.example/x/admin/users", True),
        ("/admin", "https://b.example/admin", True),
        ("*clinic*", "https://b.example/?q=clinic", True),
        ("bücher.example/größe", "https://bücher.example/größe/2", True),
        ("https://a.example/u/0/?utm_source=x#inbox", "https://a.example/u/0/#inbox", True),
        ("bank.example.", "https://bank.example/", True),
        ("localhost:3000", "http://localhost:3001/", False),
    ],
)
def test_what_a_pattern_covers(pattern, url, matches):
    assert (canonical(url) in Patterns([pattern])) == matches


@pytest.mark.parametrize(
    "pattern", ["", "*", "two words", r"^https://.*\.bank$", "ftp://a.example"]
)
def test_a_bad_pattern_is_named(pattern):
    with pytest.raises(TroddenError, match=re.escape(repr(pattern))):
        Patterns(["a.example", pattern])


@given(st.lists(st.text("ab*", min_size=1, max_size=9), max_size=60), st.text("ab", max_size=12))
def test_the_automaton_agrees_with_trying_each_pattern(tails, path):
    expected = any(re.match(tail.replace("*", ".*"), path) for tail in tails)
    assert (f"https://s.example/{path}" in Patterns(f"s.example/{t}" for t in tails)) == expected
