import gzip
import itertools
import ssl
import time
from dataclasses import replace

import pytest
import trustme
from web_server import Answer, in_turn, redirect

from skillhub.crawl.model import NotFollowed, SourceError
from skillhub.crawl.net.guard import Guard, is_public
from skillhub.crawl.net.urls import bearer, parse_url
from skillhub.crawl.net.web import Web

NOON = {"Date": "Thu, 01 Jan 2026 12:00:00 GMT"}
NOON_SECONDS = 1767268800


@pytest.fixture
def web(site, settings):
    url = parse_url(site.url)
    return Web(Guard(settings, (url,)), bearer(url, "s3cret"))


def get(web, url):
    return web.get(parse_url(url), 1000).body


@pytest.fixture
def secure(serve, public_host, settings, names, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("cdn.test").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    settings.environment["SSL_CERT_FILE"] = str(tmp_path / "ca.pem")
    names["cdn.test"] = names["other.test"] = [public_host]
    server = serve(host=public_host, tls=context)
    server.routes["/"] = "hello"
    return server


def test_which_addresses_are_public():
    private = (
        "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.200"
        " 224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 fe80::1 fd00::1 fec0::1"
        " ff02::1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1"
    )
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, ("11.0.0.1", "2600::1", "64:ff9b::11.0.0.1")))


@pytest.mark.parametrize(
    "host",
    "127.0.0.1 127.0.0.1. 127.1 2130706433 0x7f.0.0.1 0177.0.0.1 0.0.0.0 [::ffff:127.0.0.1]"
    " １２７.０.０.１ %31%32%37.0.0.1 LOCALHOST inner.test mixed.test cdn.test@127.0.0.1".split(),
)
def test_no_spelling_reaches_a_port_that_the_user_did_not_name(host, web, private, names):
    names |= {"localhost": ["127.0.0.1"], "inner.test": ["127.0.0.1"]}
    names["mixed.test"] = ["127.0.0.1", "::ffff:127.0.0.1"]
    with pytest.raises(NotFollowed):
        get(web, f"http://{host}:{private.port}/")


def test_a_redirect_is_checked_like_any_address(web, site, private, tmp_path):
    for target in (private.url, f"//127.0.0.1:{private.port}", tmp_path.as_uri()):
        site.routes["/"] = redirect(target)
        with pytest.raises(NotFollowed):
            get(web, site.url)
    site.routes["/"] = redirect("/")
    with pytest.raises(SourceError, match="more than 5 redirects"):
        get(web, site.url)


def test_a_name_is_looked_up_once_and_every_answer_must_be_public(settings, public, names):
    answers = iter([["127.0.0.2"], ["127.0.0.2", "127.0.0.1"]])
    web = Web(Guard(replace(settings, resolve=lambda host, port: next(answers))))
    public.routes["/"] = lambda request: request.headers["Host"]
    assert get(web, f"http://cdn.test:{public.port}") == f"cdn.test:{public.port}".encode()
    with pytest.raises(NotFollowed, match="private address"):
        get(web, f"http://cdn.test:{public.port}")
    assert public.connections == 1


def test_a_certificate_is_checked_against_the_name(web, secure, site):
    assert get(web, f"https://cdn.test:{secure.port}") == b"hello"
    with pytest.raises(SourceError, match="cannot connect securely"):
        get(web, f"https://other.test:{secure.port}")
    secure.routes["/down"] = redirect(site.url)
    with pytest.raises(NotFollowed, match="not secure"):
        get(web, f"https://cdn.test:{secure.port}/down")


def test_a_proxy_is_given_the_address_that_was_checked(web, serve, secure, private, settings):
    proxy = serve()
    proxy.routes["/"], proxy.tunnel = "proxied", secure.server_address
    settings.environment["ALL_PROXY"] = proxy.url
    assert get(web, f"https://cdn.test:{secure.port}") == b"hello"
    assert get(web, f"http://cdn.test:{secure.port}") == b"proxied"
    with pytest.raises(NotFollowed):
        get(web, private.url)
    address = f"127.0.0.2:{secure.port}"
    assert [request.path for request in proxy.requests] == [address, f"http://{address}/"]
    settings.environment["no_proxy"] = "other.example, .test"
    assert get(web, f"https://cdn.test:{secure.port}") == b"hello"
    assert len(proxy.requests) == 2


def test_a_token_goes_to_its_own_host_and_along_no_redirect(web, site, public):
    site.routes |= {"/": redirect(public.url), "/end": "done"}
    public.routes["/"] = redirect(f"{site.url}/end")
    assert get(web, site.url) == get(web, public.url) == b"done"
    sent = [request.headers["Authorization"] for request in site.requests]
    assert (sent, public.tokens) == (["Bearer s3cret", None, None], {None})


def test_no_error_holds_a_secret(web, site):
    site.routes["/"] = lambda request: Answer(f"bad {request.headers['Authorization']}", 400)
    with pytest.raises(SourceError, match=r"answered 400: bad Bearer \*\*\*") as raised:
        get(web, f"{site.url}/?access_token=s3cret")
    with pytest.raises(SourceError) as malformed:
        bearer(parse_url(site.url), "s3cret\nX: y")
    assert "s3cret" not in f"{raised.value} {malformed.value} {web.credential!r} {web.guard!r}"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (Answer(status=429, headers={"Retry-After": 34, "RateLimit-Reset": 5}), [35, 35]),
        (
            Answer(
                status=503, headers={**NOON, "Retry-After": NOON["Date"].replace(":00 ", ":20 ")}
            ),
            [21, 21],
        ),
        (Answer(status=429, headers={"RateLimit-Remaining": 0, "RateLimit-Reset": 9}), [10, 10]),
        (
            Answer(
                status=403,
                headers={
                    **NOON,
                    "X-RateLimit-Remaining": 0,
                    "X-RateLimit-Reset": NOON_SECONDS + 900,
                },
            ),
            [901, 901],
        ),
        (
            Answer(
                {"message": "You have exceeded a secondary rate limit"},
                403,
                {"X-RateLimit-Remaining": 7, "X-RateLimit-Reset": 1},
            ),
            [60, 120],
        ),
        (Answer(status=429, headers={"Retry-After": "nan"}), [60, 120]),
        (Answer(status=502), [1, 2]),
        (Answer("cut", headers={"Content-Length": 99}), [1]),
    ],
)
def test_a_service_is_waited_for_as_it_asks(answer, expected, web, site, waits):
    site.routes["/"] = in_turn(answer, answer, "done")
    assert (get(web, site.url), waits) == (b"done", expected)


def test_waiting_has_an_end(web, site, waits):
    site.routes |= {
        "/denied": Answer("no", 403),
        "/down": Answer(status=500),
        "/": Answer(status=429, headers={"Retry-After": 86400}),
    }
    causes = {"denied": "403: no", "down": "500", "": "rate limit", "next": "was not tried"}
    for path, cause in causes.items():
        with pytest.raises(SourceError, match=cause):
            get(web, f"{site.url}/{path}")
    assert (waits, len(site.requests)) == ([1, 2, 4, 8], 7)


def test_a_reply_is_bounded_in_size_and_time(site, settings):
    def drip():
        while True:
            time.sleep(0.01)
            yield b" "

    url = parse_url(site.url)
    site.routes |= {
        "/endless": Answer(itertools.repeat(b"x" * 1000)),
        "/bomb": Answer(gzip.compress(b" " * 10**6), headers={"Content-Encoding": "gzip"}),
        "/slow": Answer(drip()),
    }
    for path in ("endless", "bomb"):
        with pytest.raises(SourceError, match="is over"):
            Web(Guard(replace(settings, index_bytes=5000), (url,))).index(url.below(path))
    with pytest.raises(SourceError, match=r"more than 0\.2 seconds"):
        Web(Guard(replace(settings, seconds=0.2), (url,))).index(url.below("slow"))
