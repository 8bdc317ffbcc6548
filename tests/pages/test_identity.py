import pytest
from hypothesis import given
from hypothesis import strategies as st

from trodden.pages.actions import acts_when_opened
from trodden.pages.identity import canonical, enclosing_sites
from trodden.pages.secrets import safe_title

SITE = "https://a.example"
SECRET = "Zq8x2LmP0vT4rWk9"


@pytest.mark.parametrize(
    "path",
    [
        "/t.cgi?21",
        "/list?page=2",
        "/#/inbox",
        "/#!/sent?folder=2",
        "/flights?code=US&key=price",
        "/search?q=reset+password&state=ohio",
        "/a%2Fb",
        "/login/how-to-set-up-2fa",
        "/commit/9fceb02d0ae598e95dc970b74767f19372d61af8",
        "/stores/author/B000AP9A6K",
        "/acme/auth/blob/9fceb02d0ae598e95dc970b74767f19372d61af8/main.go",
        "/reference/auth/AuthUserCollisionException",
        "/token/0xdac17f958d2ee523a2206206994597c13d831ec7",
        "/stores?state=CA&code=94110",
        "/issue?key=PLATFORM-12345&ticket=INC0012345678",
        "/bills?session=2025-2026-regular&pageToken=2",
    ],
)
def test_whatever_picks_the_page_is_kept(path):
    assert canonical(SITE + path) == SITE + path


@pytest.mark.parametrize(
    ("written", "page"),
    [
        ("HTTPS://A.Example:443", "/"),
        (f"{SITE}/x/../a b", "/a%20b"),
        (f"{SITE}/caf%c3%a9/%7Eme", "/caf%C3%A9/~me"),
        (f"{SITE}/café", "/caf%C3%A9"),
        (f"{SITE}/a?utm_source=x&id=1&fbclid=y", "/a?id=1"),
        (f"{SITE}/a?UTM_MEDIUM=x#section", "/a"),
        (f"{SITE}/a?#/", "/a"),
        (f"{SITE}./#/inbox#top", "/#/inbox"),
    ],
)
def test_other_spellings_make_no_new_page(written, page):
    assert canonical(written) == SITE + page


@pytest.mark.parametrize(
    "url",
    [
        f"https://me:{SECRET}@a.example/",
        f"{SITE}/?password={SECRET}",
        f"{SITE}/?user%5Bpassword%5D={SECRET}",
        f"{SITE}/?a=1&access_token={SECRET}",
        f"{SITE}/?a=1;token={SECRET}",
        f"{SITE}/#/callback#access_token={SECRET}",
        f"{SITE}/?new_password2={SECRET}&user_pass={SECRET}&password_confirmation={SECRET}",
        f"{SITE}/?secret_key={SECRET}&token_hash={SECRET}&verify={SECRET}",
        f"{SITE}/services/T01/B02/{SECRET}",
        f"{SITE}/resetPassword/{SECRET}",
        f"{SITE}/login/{SECRET}",
        f"{SITE}/?apiKey={SECRET}",
        f"{SITE}/cb?code={SECRET}&state=1",
        f"{SITE}/#access_token={SECRET}",
        f"{SITE}/#/in?token={SECRET}",
        f"{SITE}/#/access_token={SECRET}&expires=1",
        f"{SITE}/file?X-Amz-Signature={SECRET}",
        f"{SITE}/cart;jsessionid={SECRET}?item=2",
        f"{SITE}/reset-password/{SECRET}",
        f"{SITE}/accounts/reset/MQ/{SECRET}/",
        f"{SITE}/go/eyJhbGciOiJIUzI1NiJ9.e30.{SECRET}",
        f"{SITE}/login?next=https%3A%2F%2Fb.example%2F%3Ftoken%3D{SECRET}",
    ],
)
def test_passwords_and_tokens_are_dropped_from_addresses_and_titles(url):
    assert canonical(url).startswith(SITE)
    assert SECRET not in canonical(url)
    assert SECRET not in safe_title(url)
    assert SECRET not in safe_title(url.removeprefix("https://"))


@pytest.mark.parametrize(
    "url", ["", "about:blank", "file:///etc/hosts", "javascript:1", "http://", SITE + "/" * 9000]
)
def test_only_web_pages_have_an_identity(url):
    assert canonical(url) is None


PIECES = [
    *"/?#&=%;:@.![] \\é\ud800",
    "%2e",
    "%25",
    "%4",
    "41",
    "token",
    "utm_x",
    "reset",
    SECRET,
    "#/",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_a_canonical_address_is_its_own_canonical_form(tail):
    if page := canonical(f"{SITE}/{tail}"):
        assert canonical(page) == page


@given(st.text())
def test_no_text_breaks_the_reader(text):
    for url in (text, f"http://{text}"):
        assert (canonical(url) or "http").startswith("http")


@pytest.mark.parametrize(
    ("path", "acts"),
    [
        ("/logout", True),
        ("/users/sign_out", True),
        ("/wp-login.php?action=logout", True),
        ("/Account/LogOff.aspx", True),
        ("/list/unsubscribe?u=1", True),
        ("/posts/7/delete", True),
        ("/oauth2/v2/auth?client=1", True),
        (f"/invite/{SECRET}", True),
        ("/how-to-delete-a-branch", False),
        ("/blog/logout-considered-harmful", False),
        ("/search?q=logout", False),
        ("/logout.action", True),
        ("/j_spring_security_logout", True),
        ("/wiki/Special:UserLogout", True),
        ("/newsletter-unsubscribe?id=12", True),
        ("/post.php?action=trash", True),
        ("/docs/12/delete", True),
        ("/en-US/docs/Web/API/Element/remove", False),
        ("/wiki/Callback", False),
        ("/guide/oauth/intro", False),
    ],
)
def test_addresses_that_act_are_told_from_pages_about_them(path, acts):
    assert acts_when_opened(canonical(SITE + path)) == acts


@pytest.mark.parametrize("title", ["src/auth/Jwt2AuthFilter.java at main", "Standup 10:30@HQ"])
def test_an_ordinary_title_is_kept(title):
    assert safe_title(title) == title


def test_a_site_lies_under_its_parents_but_an_ip_address_has_none():
    assert enclosing_sites("a.b.org:81") == ["a.b.org:81", "a.b.org", "b.org", "org"]
    assert enclosing_sites("127.0.0.1:81") == ["127.0.0.1:81", "127.0.0.1"]
