import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.access_logs import FIREFOX, SITE, START, crowd, line, trail
from trodden.errors import TroddenError
from trodden.sites.logs.directives import read_directive
from trodden.sites.logs.importing import import_logs
from trodden.sites.logs.templates import layout_of
from trodden.sites.periods import open_analysis

# Two visitors with one browser, of whom the second follows a link. Mixed up, they would also
# show a step from /other to /.
REQUESTS = [
    {"ip": "203.0.113.5", "s": "00", "path": "/other", "query": "", "ref": "-"},
    {"ip": "2001:db8::7", "s": "10", "path": "/", "query": "", "ref": "-"},
    {"ip": "2001:db8::7", "s": "20", "path": "/a", "query": "p=2", "ref": f"{SITE}/"},
]
COMMON = '[01/Mar/2026:01:00:{s} +0100] "GET {target} HTTP/1.1" 200 512'
COMBINED = COMMON + ' "{ref}" "{agent}"'
BALANCED = (
    "2026-03-01T00:00:{s}.127531Z app/a/b {ip}:{s}17 10.0.0.1:80 0.001 0.102 0.000 200 200 225 24 "
    '"GET https://www.shop.test:443{target} HTTP/1.1" "{agent}" ECDHE TLSv1.2'
)
RECOGNISED = {
    "common": "{ip} - - " + COMMON,
    "combined": "{ip} - - " + COMBINED,
    "a user's name": "{ip} - Ann Lee " + COMBINED,
    "identd": "{ip} ann ann " + COMBINED,
    "virtual host": "www.shop.test:443 {ip} - - " + COMBINED,
    "host second": "{ip} shop.test - " + COMBINED,
    "extra fields": "{ip} - - " + COMBINED + ' 0.012 "10.0.0.9:8080" rt=3 "shop.test"',
    "proxies first": "{ip}, 198.51.100.{s} - - " + COMBINED,
    "client last": "10.0.0.1 - - " + COMBINED + ' "{ip}, 10.0.0.{s}"',
    "classic load balancer": BALANCED,
    "application load balancer": "h2 " + BALANCED + ' arn "Root=1" "shop.test" "-" 0',
    "IIS": "#Software: IIS\n#Fields: date time cs-method cs-uri-stem cs-uri-query c-ip "
    "cs(User-Agent) cs(Referer) sc-status\n2026-03-01 00:00:{s} GET {path} {dash} {ip} {plus} "
    "{ref} 200",
    "IIS with quotes": "#Fields:  date time c-ip cs(User-Agent) cs-uri-stem cs-uri-query sc-status"
    '\n2026-03-01 00:00:{s}.25 "{ip}" "{agent}" {path} {dash} 200',
    "CloudFront": "#Version: 1.0\n#Fields: date time c-ip cs-method cs(Host) cs-uri-stem sc-status "
    "cs(Referer) cs(User-Agent) cs-uri-query x-host-header x-forwarded-for\n2026-03-01\t00:00:{s}"
    "\t{ip}\tGET\td1.cloudfront.test\t{path}\t200\t{ref}\t{escaped}\t{dash}\tshop.test\t-",
    "Caddy": '{{"ts":17723232{s}.5,"request":{{"client_ip":"{ip}","method":"GET","uri":"{target}",'
    '"host":"shop.test","headers":{{"Sec-Ch-Ua":["\\"X\\""],"Referer":["{ref}"],'
    '"User-Agent":["{agent}"]}}}},"status":200}}',
    "Traefik": '{{"ClientHost":"{ip}","DownstreamStatus":200,"RequestHost":"shop.test",'
    '"RequestMethod":"GET","RequestPath":"{target}","StartUTC":"2026-03-01T00:00:{s}.773360139Z"}}',
}
GIVEN = {
    r'LogFormat "%h %l %u %t \"%r\" %>s %O \"%{Referer}i\" \"%{User-Agent}i\"" combined': (
        "{ip} - - " + COMBINED
    ),
    r"%v:%p %{X-Forwarded-For}i %l %u %t \"%r\" %>s %b %D": (
        "shop.test:80 {ip}, 10.0.0.{s} - - " + COMMON + " 31"
    ),
    r'"%{%Y-%m-%d %T}t|%a|%m|%U%q|%>s|%!200,304{Referer}i|100%%"': (
        "2026-03-01 00:00:{s}|{ip}|GET|{target}|200|{ref}|100%"
    ),
    r"%{sec}t\t%h\t%r\t%s": "17723232{s}\t{ip}\tGET {target} HTTP/2.0\t200",
    """log_format  main  '$remote_addr - $remote_user [$time_local] "$request" '
                      '$status $body_bytes_sent "$http_referer" '
                      '"$http_user_agent" "$http_x_forwarded_for"';""": (
        "10.0.0.1 - - " + COMBINED + ' "{ip}"'
    ),
    """log_format j escape=json '{"t":"$time_iso8601","ip":"$remote_addr",'
        '"uri":"$uri$is_args$args","status":$status,"ref":"${http_referer}"}';""": (
        '{{"t":"2026-02-28T19:00:{s}-05:00","ip":"{ip}","uri":"{target}","status":200,'
        '"ref":"{ref}"}}'
    ),
    "$msec $remote_addr:$remote_port $request $status": (
        "17723232{s}.123 {ip}:{s}99 GET {target} HTTP/1.1 200"
    ),
}


def written_as(template):
    agents = {
        "agent": FIREFOX,
        "plus": FIREFOX.replace(" ", "+"),
        "escaped": FIREFOX.replace(" ", "%2520"),
    }
    return [
        template.format(
            **request,
            **agents,
            target=f"{request['path']}?{request['query']}".rstrip("?"),
            dash=request["query"] or "-",
        )
        for request in REQUESTS
    ]


@pytest.mark.parametrize(
    ("log_format", "template"),
    [*((None, template) for template in RECOGNISED.values()), *GIVEN.items()],
    ids=[*RECOGNISED, *(f"given {n}" for n in range(len(GIVEN)))],
)
def test_every_format_gives_the_same_visits(owner, log_format, template):
    tally = owner.imports(written_as(template), log_format=log_format)
    assert (tally.views, tally.skipped["malformed"]) == (3, 0)
    owner.lists({"/": "/a?p=2", "/other": "/"})
    assert owner.clicks() == {("/", "/a?p=2"): 1, ("/other", "/"): 0}
    with open_analysis(SITE) as analysis:
        assert (analysis.summary.since, analysis.summary.until) == (START, START + 20)


def test_a_time_without_an_offset_is_in_the_given_zone(owner):
    lines = [
        "#Fields: date-local time-local c-ip cs-uri-stem sc-status",
        "2026-03-01 09:00:00 a / 200",
    ]
    owner.imports(lines, time_zone="Asia/Tokyo")
    with open_analysis(SITE) as analysis:
        assert analysis.summary.since == START
    with pytest.raises(TroddenError, match="'Mars' is not a time zone"):
        owner.imports(lines, time_zone="Mars")


def test_a_format_that_lacks_a_needed_field_names_it(owner):
    with pytest.raises(TroddenError, match=r"no status \(%>s or \$status\)"):
        owner.imports([line("/")], log_format='%h %t "%r"')


def test_a_changed_format_is_read_and_each_bad_line_has_a_reason_and_a_sample(owner):
    binary = r'203.0.113.9 - - [01/Mar/2026:00:00:00 +0000] "\x16\x03\x01" 400 0 "-" "-"'
    lines = [line("/a"), binary, *written_as(RECOGNISED["virtual host"]), line("/cut")]
    lines[-1] = lines[-1].partition(' "-"')[0]
    log = owner.folder / "access.log"
    log.write_text("\n".join(lines))
    tally = import_logs(SITE, [log])
    assert (tally.lines, tally.views, tally.skipped) == (6, 4, {"malformed": 2})
    assert tally.samples["malformed"] in (binary, lines[-1])


def test_bytes_and_quotes_that_servers_escape_name_the_page_as_a_browser_does(owner):
    log = owner.write([line(r"/caf\xC3\xA9"), line("/café"), line(r"/say\"hi\"", client=2)])
    log.write_bytes(log.read_bytes() + line("/caf@").encode().replace(b"@", b"\xe9") + b"\n")
    import_logs(SITE, [log])
    assert owner.views() == {"/caf%C3%A9": 2, "/caf%E9": 1, "/say%22hi%22": 1}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\n\n"),
        lambda text: b"\0" * 300_000 + text,
        lambda text: b"x" * 300_000 + b"\n" + text,
        lambda text: b"Log of March\n" * 50 + text.rstrip(),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(owner, saved):
    log = owner.write(crowd((3, "/ /a")))
    log.write_bytes(saved(log.read_bytes()))
    assert import_logs(SITE, [log]).views == 6
    assert owner.clicks() == {("/", "/a"): 3}


def test_requests_for_other_hosts_are_set_aside_until_they_are_aliases(owner):
    hosts = ["shop.test", "old.test", "old.test"]
    tally = owner.imports([f"{host} {line('/', client=n)}" for n, host in enumerate(hosts)])
    assert (tally.views, tally.skipped["other_site"]) == (1, 2)
    assert "old.test" in tally.samples["other_site"]
    assert any("aliases=" in warning for warning in tally.warnings)


def test_visitors_behind_a_proxy_are_told_apart_by_its_last_field(owner):
    forwarded = ["203.0.113.1", "203.0.113.2", "-", "203.0.113.3"]
    visits = [trail([f"/{n}", "/end"], "10.0.0.1", START + n) for n in range(4)]
    lines = [f'{text} "{forwarded[n]}"' for n, visit in enumerate(visits) for text in visit]
    assert not any("told apart" in warning for warning in owner.imports(lines).warnings)
    with open_analysis(SITE) as analysis:
        assert analysis.summary.sessions == 4


def test_the_summary_says_when_visitors_cannot_be_told_apart(owner):
    tally = owner.imports([line(f"/{n}", client="10.0.0.1") for n in range(9)])
    assert any("cannot be told apart" in warning for warning in tally.warnings)


@st.composite
def damaged_lines(draw):
    text = draw(st.sampled_from([*RECOGNISED.values()]).map(written_as))[2].encode()
    start = draw(st.integers(0, len(text)))
    noise = st.binary(max_size=6) | st.sampled_from([b'"', b"\\", b" ", b"9" * 30, b"e999", b"nan"])
    return text[:start] + draw(noise) + text[start + draw(st.integers(0, 12)) :]


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(st.lists(damaged_lines(), min_size=30, max_size=30))
def test_every_damaged_line_is_accounted_for(owner, lines):
    content = b"\n".join([line("/").encode(), *lines]).replace(b"\r", b"") + b"\n"
    (log := owner.folder / "damaged.log").write_bytes(content)
    tally = import_logs(SITE, [log])
    assert tally.lines == content.count(b"\n")
    assert min([tally.views, *tally.skipped.values()]) >= 0
    json.dumps(tally.samples, ensure_ascii=False).encode()


PIECES = [*"%${}\\\"' [(*.?é\t", "%U", "%{%Q}t", "%{%d}t", "$args", "$remote_user", "log_format "]


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(list(GIVEN)), st.integers(0, 99), st.lists(st.sampled_from(PIECES)))
def test_a_mangled_format_is_used_or_refused_in_words(owner, log_format, place, noise):
    mangled = log_format[:place] + "".join(noise) + log_format[place:]
    try:
        layout_of(read_directive(mangled))
        outcome = owner.imports(written_as(GIVEN[log_format]), log_format=mangled).lines
    except TroddenError as error:
        outcome = "format" in str(error)
    assert outcome
