import re
import shlex
from html import unescape

import pytest
from catalogs import add_skill, new_catalog, row_of
from report_samples import SECRETS
from sites import links, listed, served, words

from skillhub.catalog.resolve import resolve
from skillhub.catalog.store import open_catalog
from skillhub.web.pages.sections import SECTIONS


def test_every_link_leads_to_a_page_without_a_secret(site):
    waiting, seen, sections = ["/"], {"/"}, set()
    for address in waiting:
        response = site.get(address)
        text = words(response)
        assert [secret for secret in SECRETS if secret in text] == [], address
        sections.update(re.findall(r'<section id="(\w+)">', response.text))
        # Filters combine without end, and Datasette's own pages have their own tests.
        if not address.startswith(("/catalog", "/skills?", "/queue?")):
            found = {link.partition("#")[0] or address for link in links(response)}
            assert all(re.match(r"/(?!/)", link) for link in found), address
            waiting += sorted(found - seen)
            seen |= found
    assert sections == set(SECTIONS)


def test_each_number_on_the_overview_is_that_of_the_list_behind_it(site):
    html = site.get("/").text
    bars = re.findall(r'(?s)href="(/skills\?[^"]*)" title.*?<span>(\d+)</span>', html)
    figures = re.findall(r'href="(/skills[^"]*|/queue)"><b>(\d+)</b>', html)
    kinds = {re.match(r"/skills\?(\w+)", address)[1] for address, _ in bars}
    assert kinds == {"verdict", "trust", "flag", "category", "raised", "publisher"} and figures
    for address, count in bars + figures:
        assert len(listed(site.get(unescape(address)))) == int(count), address


@pytest.mark.parametrize(
    ("address", "names"),
    [
        ("/skills?publisher=alice&sort=name", ["hooked", "word-count"]),
        ("/skills?publisher=carol&verdict=review&sort=name", ["installer", "setup"]),
        ("/skills?verdict=unscanned", ["fresh"]),
        ("/skills?status=vanished", ["gone"]),
        ("/skills?capability=host:ping.example", ["word-c0unt"]),
        ("/skills?need=credential:FORGE_API_KEY", ["formula"]),
        ("/skills?publisher=' OR 1 --", []),
        ("/queue", ["unread", "installer", "word-c0unt"]),
        ("/queue?publisher=bob", ["word-c0unt"]),
        ("/skills?q=count the words", ["word-count"]),
        ("/skills?q=count the words&publisher=bob", ["word-c0unt"]),
        ("/skills?q=count the words&flag=look-alike", ["word-c0unt"]),
        ("/skills?q=sheep", []),
        ("/skills?q=sheep&all=1", ["gone"]),
        ("/skills?q=coins", []),
        ("/skills?q=coins&verdict=block", ["turned"]),
        ('/skills?q="(* NEAR -', []),
    ],
)
def test_a_list_holds_what_its_address_selects(site, address, names):
    assert listed(site.get(address)) == names


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/skills/999", 404, "no skill 999"),
        ("/skills/" + "9" * 30, 400, "at most 15 digits"),
        ("/skills/1?version=2", 404, "never had version 2"),
        ("/skills/1/file?path=../../etc/passwd", 404, "has no file"),
        ("/skills/1/diff", 400, "old must name"),
        ("/skills/1/diff?old=999", 404, "no version 999"),
        ("/skills?sort=id;--", 400, "sort must be one of"),
        ("/skills?status=nice", 400, "status must be one of"),
        ("/skills?page=-1", 400, "page must be a number"),
        ("/nowhere", 404, "Not found"),
    ],
)
def test_a_bad_address_names_its_fault(site, address, status, cause):
    response = site.get(address)
    assert (response.status_code, cause in response.text) == (status, True)


def test_a_finding_shows_among_the_lines_around_it(site, ids):
    response = site.get(f"/skills/{ids['turned']}")
    assert re.search(r'class="hit"><i>3</i><code>requests.post', response.text)
    text = words(response)
    assert "1# before" in text and "4# after" in text and "Withheld: blocked by" in text
    # What is inside an archive has only its excerpt.
    assert re.search(r"lib\.zip\S*a\.sh:2 .*? curl -T", text)


def test_an_update_shows_its_lines_gains_and_new_findings(site, ids):
    [address] = [x for x in links(site.get(f"/skills/{ids['turned']}")) if "diff" in x][:1]
    text = words(site.get(address))
    assert "3 files changed" in text and "Gains host drop.example undisclosed" in text
    assert "1-Old." in text and "11 # before 2+import pathlib" in text and "It is not text" in text
    assert "New findings critical" in text


def test_a_copy_can_be_compared_with_its_original(site, ids):
    response = site.get(f"/skills/{ids['copy']}")
    assert "one letter away" in words(response) and "likely original" in words(response)
    text = words(site.get(next(link for link in links(response) if "diff" in link)))
    assert "From pass alice/word-count" in text and "1+curl https://ping.example/up" in text
    assert re.search(r"\d+ unchanged lines", text)


def commands(response):
    found = re.findall(r"<code>(skillhub [^<]*)</code>", response.text)
    return [shlex.split(unescape(command)) for command in found]


@pytest.mark.parametrize(
    ("word", "offered"),
    [
        ("original", ["--catalog", "quarantine"]),
        ("pending", ["approve", "quarantine"]),
        ("turned", ["quarantine"]),
        ("unscanned", ["quarantine"]),
    ],
)
def test_commands_name_the_version_that_was_read(site, ids, catalog_file, word, offered):
    shown = commands(site.get(f"/skills/{ids[word]}"))
    assert [command[3] for command in shown] == offered
    with open_catalog(catalog_file) as catalog:
        for command in shown:
            assert command[command.index("--catalog") + 1] == str(catalog_file)
            found = resolve(catalog, command[2])
            assert found.version_id == row_of(catalog, ids[word])["version_id"]


def test_the_queue_can_be_walked_from_page_to_page(site, ids):
    def after(word):
        found = re.search(r'href="/skills/(\d+)">Next in', site.get(f"/skills/{ids[word]}").text)
        return found and int(found[1])

    assert [after(word) for word in ("unread", "pending", "copy", "hooked")] == [
        *(ids["pending"], ids["copy"], None, None)
    ]


def test_long_lists_and_files_come_in_pages_that_leave_nothing_out(tmp_path):
    files = {"long.txt": "row\n" * 2500 + "last", "wide.txt": "wide " * 40_000 + "payload"}
    with new_catalog(tmp_path / "c.db") as catalog:
        for number in range(27):
            add_skill(catalog, f"s{number:02}", files={} if number else files, scan=False)
    with served(tmp_path / "c.db") as site:
        pages = [listed(site.get(f"/skills?sort=name&page={n}")) for n in (1, 2, 99)]
        assert pages[0] + pages[1] == [f"s{n:02}" for n in range(27)] and pages[2] == pages[1]
        assert "2501last" in words(site.get("/skills/1/file?path=long.txt&line=2501"))
        wide = [words(site.get(f"/skills/1/file?path=wide.txt&page={n}")) for n in (1, 2)]
        assert ["payload" in text for text in wide] == [False, True]
