import json
import socket
import time

import msgspec
import pytest
from builders import write, zipped
from hypothesis import given
from hypothesis import strategies as st
from osv_records import FOREVER, NO_PROXY, RECORDS, files_of, osv_folder, osv_server, record, until

from skillhub.errors import SkillhubError
from skillhub.registry.dependencies.listing import Install
from skillhub.registry.dependencies.packages import read_package
from skillhub.registry.osv import open_osv
from skillhub.registry.osv.api import Api
from skillhub.registry.osv.findings import findings_for
from skillhub.registry.osv.matching import check
from skillhub.registry.osv.records import ECOSYSTEMS, Answer, Record

HTTP, STEALER = ("pypi", "demo-http"), ("pypi", "demo-stealer")


def status_of(tmp_path, records, written, ecosystem="pypi"):
    package = read_package(ecosystem, written)
    return package, check([package], open_osv(osv_folder(tmp_path, records), False))[package]


def severities(tmp_path, records, written, ecosystem="pypi", quoted=False):
    package, status = status_of(tmp_path, records, written, ecosystem)
    assert status.checked
    found = findings_for([Install(package, "SKILL.md", 1, "", quoted)], {package: status})
    return {finding.rule.partition("-")[0]: finding.severity for finding in found}


def events(text):
    kinds = {"i": "introduced", "f": "fixed", "l": "last_affected", "m": "limit"}
    return [{kinds[word[0]]: word[1:]} for word in text.split()]


@pytest.mark.parametrize(
    ("timeline", "affected", "spared"),
    [
        (
            "i0 f1.10",
            "==0.0.dev1 ==1.9 ==1.10rc1 <1.10 ~=1.8.0 ==1.9.*",
            "==1.10.0 >=1 ~=1.8 <=1.10",
        ),
        ("i1.0 l1.2", "==1.0 ==1.2.0 <=1.2", "==0.9 ==1.2.1 <1.0 <2"),
        ("f3.2 i3.0 f1.2 i1.0", "==1.1 ==3.0", "==1.2 ==2.0 ==3.2"),
        ("i2.0 f3.0 i1.0 f2.0", "==1.5 ==2.0", "==3.0"),
        ("i1.0 l1.0", "==1.0", "==1.1"),
        ("i1.0 f1.0", "", "==1.0 ==2.0"),
        ("i2.0", "==2.0 >=1 ==1!0.1", "<2 ==1.9"),
        ("i0 m2.0", "==1.9", "==2.0 >=1"),
        ("i0 f1.2.0-final", "==1.1", "==1.2.0"),
    ],
)
def test_python_ranges(tmp_path, timeline, affected, spared):
    records = [record("GHSA-1", "a", events(timeline))]
    for wanted in f"{affected} {spared}".split():
        _, status = status_of(tmp_path, records, f"a{wanted}")
        assert bool(status.advisories) == (wanted in affected.split()), wanted


@pytest.mark.parametrize(
    ("wanted", "affected"),
    [
        *((wanted, True) for wanted in ("1.0.0", "^1.2.0", "1", "2.0.0-rc.2", "1.0.0 - 1.5.0")),
        *(
            (wanted, False)
            for wanted in ("1.0.0-beta", "2.0.0-rc.10", "2.0.0", "^1 || ^2", ">=1", "next")
        ),
    ],
)
def test_npm_ranges(tmp_path, wanted, affected):
    records = [record("GHSA-1", "a", events("i1.0.0 f2.0.0-rc.10"), "npm")]
    assert bool(status_of(tmp_path, records, f"a@{wanted}", "npm")[1].advisories) == affected


@pytest.mark.parametrize(
    ("theirs", "name", "ecosystem", "written", "affected"),
    [
        ("PyPI", "Demo.Http", "pypi", "demo__HTTP==1.0.0", True),
        ("npm", "DemoStream", "npm", "demostream@1.0.0", False),
        ("crates.io", "demo_crate", "cargo", "demo-crate@1.0.0", True),
        ("RubyGems", "demo", "gem", "demo:1.0.0", True),
        ("Go", "forge.example/a", "go", "forge.example/a/cmd/b@v1.0.0", True),
        ("Go", "forge.example/a", "go", "forge.example/ab@v1.0.0", False),
        ("npm", "demo", "pypi", "demo==1.0.0", False),
        ("PyPI", "demo", "pypi", "demo @ https://files.example/demo-1.0.0.zip", False),
    ],
)
def test_names(tmp_path, theirs, name, ecosystem, written, affected):
    records = [record("GHSA-1", name, until("2.0.0"), theirs)]
    assert bool(status_of(tmp_path, records, written, ecosystem)[1].advisories) == affected


def test_records_of_one_flaw_count_once(tmp_path):
    (advisory,) = status_of(tmp_path, RECORDS, "demo-http==2.0")[1].advisories
    assert (advisory.id, advisory.rating, advisory.fixed) == ("GHSA-test-0001", "high", "2.4.0")
    assert advisory.aliases == ("CVE-0000-1", "PYSEC-0000-1")


TAKEOVER = record("MAL-1", "a", versions=["2.0"])
OLD_FLAW = record("GHSA-1", "a", until("0.1"))


@pytest.mark.parametrize(
    ("records", "written", "expected"),
    [
        ([record("MAL-1", "a", FOREVER)], "a", {"malicious": "critical"}),
        ([record("MAL-1", "a", FOREVER, withdrawn="2026-02-01T00:00:00Z")], "a", {}),
        (
            [record("GHSA-1", "a", FOREVER, database_specific={"cwe_ids": ["CWE-506"]})],
            "a==1",
            {"malicious": "critical"},
        ),
        ([TAKEOVER], "a==2.0.0", {"malicious": "critical"}),
        ([TAKEOVER], "a==2.1", {}),
        ([TAKEOVER], "a>2.0", {}),
        ([TAKEOVER], "a", {"malicious": "high"}),
        ([TAKEOVER, OLD_FLAW], "a", {"malicious": "low"}),
        ([TAKEOVER, record("PYSEC-1", "a", versions=["2.0"])], "a", {"malicious": "high"}),
        ([record("MAL-1", "requests", versions=["2.0"])], "requests", {"malicious": "low"}),
        ([record("MAL-1", "reqeusts", versions=["2.0"])], "reqeusts", {"malicious": "critical"}),
        ([record("MAL-1", "a", events("i2.0 l2.2"))], "a>=1", {"malicious": "high"}),
        ([record("MAL-1", "a", events("i2.0 l2.2"))], "a>=3", {}),
        ([record("MAL-1", "a", events("i2.0 l2.2"))], "a<2", {}),
        ([record("GHSA-1", "a", until("2"), rating="CRITICAL")], "a==1", {"vulnerable": "high"}),
        ([record("GHSA-1", "a", until("2"), rating="MODERATE")], "a==1", {"vulnerable": "medium"}),
        ([record("PYSEC-1", "a", until("2"))], "a==1", {"vulnerable": "high"}),
        ([record("PYSEC-1", "a", until("2"))], "a", {}),
        ([record("PYSEC-1", "a", until("2"))], "a<2", {"vulnerable": "medium"}),
        ([record("PYSEC-1", "a", FOREVER)], "a", {"vulnerable": "low"}),
    ],
)
def test_severity(tmp_path, records, written, expected):
    assert severities(tmp_path, records, written) == expected


def test_a_quoted_command_is_lowered_but_malware_still_needs_review(tmp_path):
    assert severities(tmp_path, RECORDS, "demo-stealer", quoted=True) == {"malicious": "high"}
    assert severities(tmp_path, RECORDS, "demo-http==1", quoted=True) == {"vulnerable": "low"}


def test_a_range_that_cannot_be_read_is_not_clean(tmp_path):
    _, status = status_of(tmp_path, [record("GHSA-1", "a", until("soon"))], "a==1")
    assert not status.checked and "GHSA-1" in status.failure


PIECES = "1 0 . .* x - + ^ ~ ~= == === != < <= > >= = || , ! v rc1 @ npm: / ² [ ]".split()


@given(
    st.sampled_from(["pypi", "npm", "go", "gem"]),
    st.lists(st.sampled_from([*PIECES, " ", "1.2.3"]), max_size=8),
)
def test_no_constraint_hides_a_wholly_malicious_package_or_stops_the_run(ecosystem, pieces):
    class Source:
        def look_up(self, names):
            def records(name):
                some = (FOREVER, events("i1.0.0 f1.5.0"))
                made = [
                    record(f"MAL-{n}", name[1], e, ECOSYSTEMS[name[0]]) for n, e in enumerate(some)
                ]
                return msgspec.convert(made, list[Record])

            return Answer({name: records(name) for name in names})

    start = {"pypi": "a", "go": "a.example/b@"}.get(ecosystem, "a@")
    if package := read_package(ecosystem, start + "".join(pieces)):
        status = check([package], Source())[package]
        assert package.url or (status.advisories[0].id, status.advisories[0].certain) == (
            "MAL-0",
            True,
        )


def ids(answer, name):
    return sorted(one.id for one in answer.records.get(name, ()) if not one.withdrawn)


@pytest.mark.parametrize("path", ["PyPI/all.zip", "."])
def test_a_zip_file_or_a_folder_of_them(tmp_path, path):
    write(tmp_path, {"PyPI/all.zip": zipped(files_of(RECORDS)), "index.json": "[]"})
    answer = open_osv(tmp_path / path, False).look_up([HTTP])
    assert (ids(answer, HTTP), answer.failures) == (["GHSA-test-0001", "PYSEC-0000-1"], {})


def test_the_later_copy_of_a_record_wins(tmp_path):
    withdrawn = {"id": "MAL-0000-1", "modified": "2026-03-01T00:00:00Z", "withdrawn": "2026"}
    write(tmp_path, {"a.json": json.dumps(withdrawn), "b.zip": zipped(files_of(RECORDS))})
    assert ids(open_osv(tmp_path, False).look_up([STEALER]), STEALER) == []


def test_a_record_shared_with_an_ecosystem_does_not_cover_it(tmp_path):
    shared = record("GHSA-1", "a", FOREVER, "npm")
    shared["affected"] += record("GHSA-1", "a", FOREVER)["affected"]
    _, status = status_of(tmp_path, [shared, RECORDS[-1]], "b")
    assert status.failure == "the OSV copy has no PyPI records"


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({}, "does not exist"),
        ({"osv/notes.txt": ""}, "holds no OSV record"),
        ({"osv/package.json": "{}"}, "holds no OSV record"),
        ({"osv/all.zip": zipped(files_of(RECORDS))[:-30]}, "cut short"),
        ({"osv/all.zip": zipped({"MAL-1.json": '{"id": "MAL-1", '})}, "MAL-1.json is not an OSV"),
    ],
)
def test_a_copy_that_cannot_be_used_is_an_error(tmp_path, files, problem):
    with pytest.raises(SkillhubError, match=problem):
        open_osv(write(tmp_path, files) / "osv", False).look_up([HTTP])


@pytest.mark.parametrize("starts_empty", [False, True])
def test_the_api_is_asked_in_batches_and_read_to_its_last_page(starts_empty):
    records = [record(f"GHSA-{n}", "demo-http", FOREVER) for n in range(5)]
    names = [HTTP, *(("npm", f"clean-{n}") for n in range(1200))]
    with osv_server(records, starts_empty=starts_empty) as server:
        answer = Api(server.url).look_up(names)
    assert (ids(answer, HTTP), answer.failures) == ([f"GHSA-{n}" for n in range(5)], {})
    batches = [len(body["queries"]) for path, body in server.requests if "batch" in path]
    assert (batches, len(server.requests)) == ([1000, 201], 5 + starts_empty)


def reply(status, body=b"", **headers):
    return lambda handler: handler.send(status, body, **headers)


def test_passing_faults_are_retried():
    with osv_server(faults=[reply(429, Retry_After=0), reply(503)]) as server:
        answer = Api(server.url, pause=0).look_up([STEALER])
    assert (ids(answer, STEALER), answer.failures) == (["MAL-0000-1"], {})


@pytest.mark.parametrize(
    ("faults", "problem"),
    [
        ([reply(500)] * 3, "HTTP 500"),
        ([reply(400)], "HTTP 400"),
        ([reply(302, Location="/elsewhere")], "HTTP 302"),
        ([reply(200, b"<html>Sign in</html>")], "no OSV answer"),
        ([reply(200, {})], "no OSV answer"),
        ([reply(200, {"results": []})], "0 of 1 queries"),
        ([reply(200, {"results": [{}]}, Content_Length=99)] * 3, "broke off"),
        ([lambda handler: time.sleep(1)] * 3, "timed out"),
        ([None, reply(404)], "HTTP 404"),
        ([None, reply(200, {})], "none of the records"),
        ([None, *[reply(200, {"next_page_token": "again"})] * 100], "over 100 pages"),
    ],
)
def test_a_failed_lookup_is_never_clean(faults, problem):
    with osv_server(faults=faults) as server:
        seconds = 0.2 if problem == "timed out" else 30
        assert problem in Api(server.url, seconds, pause=0).look_up([STEALER]).failures[STEALER]


def test_a_server_that_is_down_is_not_asked_for_every_batch():
    names = [("npm", f"a{n}") for n in range(3000)]
    with osv_server(faults=[reply(503)] * 9) as server:
        assert len(Api(server.url, pause=0).look_up(names).failures) == 3000
    assert len(server.requests) == 3


def test_a_refused_connection():
    with NO_PROXY, socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        api = Api(f"http://127.0.0.1:{unused.getsockname()[1]}", 5, pause=0)
        assert "no answer from" in api.look_up([HTTP]).failures[HTTP]
