import pytest

from support.access_logs import FIREFOX, START, crowd, line, trail
from trodden.sites.logs.robots import is_robot, readable_agent


@pytest.mark.parametrize(
    ("agent", "robot"),
    [
        (FIREFOX, False),
        ("Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/120.0 Mobile Safari/537.36", False),
        ("Lynx/2.9.0 libwww-FM/2.14", False),
        ("curl/8.5.0", True),
        ("Mozilla/5.0 (X11; Linux x86_64) HeadlessChrome/120.0 Safari/537.36", True),
        ("Tiny+Tiny+RSS/1.11", True),
        ("Mozilla/5.0%2520(compatible;%2520NeverHeardOfBot)", True),
    ],
)
def test_robots_are_known_by_their_agent(agent, robot):
    assert is_robot(readable_agent(agent)) == robot


def test_a_browser_agent_that_takes_hundreds_of_pages_a_minute_turns_no_link_green(owner):
    lines = [line(f"/{n % 10}", "/", time=START + n // 5) for n in range(300)]
    assert owner.imports([line("/"), *lines]).skipped["robot"] == 301
    assert owner.colors() == {}


def test_a_slow_crawl_of_over_200_pages_is_a_robot(owner):
    assert owner.imports(trail([f"/{n}" for n in range(201)])).views == 0
    assert owner.imports(trail([f"/{n}" for n in range(200)], client=2)).views == 200


def test_a_visit_that_reads_robots_txt_is_a_robot(owner):
    assert owner.imports([line("/robots.txt"), *trail(["/", "/a"])]).skipped["robot"] == 3


def test_a_person_who_opens_eight_tabs_is_kept_and_each_came_from_the_first_page(owner):
    tabs = [line(f"/{n}", "/", time=START + 5) for n in range(8)]
    assert owner.imports([line("/"), *tabs]).views == 9
    assert owner.clicks() == {("/", f"/{n}"): 1 for n in range(8)}


SUSPECTS = [
    line("/forged", "/", client=100),
    *(line(f"/listed/{n}", client=101, time=START + n) for n in range(5)),
]


def test_missing_assets_alone_prove_nothing(owner):
    assert owner.imports(crowd((9, "/ /a")) + SUSPECTS).skipped["robot"] == 0


def test_a_client_that_alone_skips_assets_is_a_robot_if_there_is_a_second_sign(owner):
    assets = [line("/site.css", "/", client=n) for n in range(8)]
    owner.imports(crowd((9, "/ /a")) + assets + SUSPECTS)
    assert owner.views() == {"/": 9, "/a": 9}
