from trodden.verdicts.anchors import Anchors, is_frame
from trodden.verdicts.evidence import Evidence, Usage
from trodden.verdicts.judge import Judge

PAGE = "https://shop.test/"
PRICING = "https://shop.test/pricing"


def test_anchors_to_one_page_say_that_they_share_its_clicks():
    urls = [PRICING, f"{PRICING}?utm_source=header#plans", PRICING]
    anchors = Anchors(PAGE, urls)
    assert anchors.targets == [PRICING]
    marks = anchors.marks({PRICING: Evidence(views=100, clicks=40)}, Judge())
    assert [mark.url for mark in marks] == urls
    assert {(mark.color, mark.clicks, mark.copies) for mark in marks} == {("green", 40, 3)}


def test_links_that_cannot_be_measured_say_why():
    labels = {
        f"{PAGE}#top": "this page",
        "mailto:a@shop.test": "not a web page",
        "http://[": "not a web page",
        f"{PAGE}terms.PDF?v=2": "a download",
        "https://other.test/": "another site",
    }
    anchors = Anchors(PAGE, list(labels), lambda url: url if url.startswith(PAGE) else None)
    assert anchors.targets == []
    marks = anchors.marks({}, Judge())
    assert {mark.url: mark.label for mark in marks} == labels
    assert {mark.color for mark in marks} == {None}


def test_a_frame_link_is_also_judged_site_wide():
    evidence = Evidence(views=30, frame=Usage(clicks=200, views=900))
    (mark,) = Anchors(PAGE, [PRICING]).marks({PRICING: evidence}, Judge())
    assert (mark.color, mark.frame, mark.frame_clicks) == ("red", True, 200)
    assert mark.frame_color == "green"


def test_a_frame_takes_most_pages_and_more_than_a_few():
    assert [is_frame(6, 10), is_frame(5, 10), is_frame(2, 2)] == [True, False, False]
