import re
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import pytest
from catalogs import add_skill, new_catalog
from click.testing import CliRunner
from sites import listed, served, words

from skillhub.cli import main

EVERY_KIND = ["/", "/skills/1", "/catalog/skills", "/catalog.json", "/assets/site.css", "/nowhere"]


@pytest.mark.parametrize("address", EVERY_KIND)
def test_every_response_has_a_policy_that_allows_no_other_site(site, address):
    policy = site.get(address).headers["content-security-policy"]
    sources = {name: rest for name, *rest in map(str.split, policy.split(";"))}
    assert sources["default-src"] == sources["frame-ancestors"] == ["'none'"]
    assert all(re.fullmatch(r"'self'|'sha256-.*'", source) for source in sources["script-src"])
    assert "http" not in re.sub("'sha256-.*?'", "", policy) and "*" not in policy


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9000", 200),
        ("[::1]", 200),
        ("rebound.example", 400),
        ("localhost.rebound.example:8001", 400),
        ("127.0.0.1@rebound.example", 400),
    ],
)
def test_it_answers_only_under_a_name_of_loopback(site, host, status):
    for address in ("/", "/catalog/skills.json"):
        response = site.get(address, headers={"host": host})
        assert (response.status_code, "alice" in response.text) == (status, status == 200)


def test_another_site_can_link_but_not_load_or_post(site):
    def status(destination):
        headers = {"sec-fetch-site": "cross-site", "sec-fetch-dest": destination}
        return site.get("/skills", headers=headers).status_code

    assert (status("document"), status("image"), site.post("/").status_code) == (200, 403, 405)


def test_pages_keep_up_with_a_crawl_and_never_wait_for_it(tmp_path):
    with new_catalog(tmp_path / "c.db") as catalog, served(tmp_path / "c.db") as site:
        assert "no skills yet" in words(site.get("/"))
        assert listed(site.get("/skills?q=greet")) == []
        add_skill(catalog, "first")
        with catalog.transaction():
            add_skill(catalog, "second", "Feed the cat.")
            for address in ("/skills", "/skills?q=greet the cat"):
                assert listed(site.get(address)) == ["first"]
            assert "1 row" in words(site.get("/catalog/skills"))
        assert listed(site.get("/skills?q=cat")) == ["second"]
        assert "2 rows" in words(site.get("/catalog/skills"))
        # No reader is left holding the log, which would then grow through a whole crawl.
        assert catalog.value("PRAGMA wal_checkpoint(TRUNCATE)") == 0
        (tmp_path / "c.db").unlink()
        response = site.get("/")
        assert (response.status_code, "removed or replaced" in response.text) == (503, True)


def test_the_command_serves_on_loopback_until_it_is_interrupted(catalog_file, ids):
    command = [sys.executable, "-m", "skillhub", "browse", "--catalog", catalog_file, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stderr.readline())[0]
            assert "alice" in httpx.get(url, timeout=120, trust_env=False).text
            assert httpx.get(f"{url}nowhere", timeout=120, trust_env=False).status_code == 404
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 130)


def refusal(*arguments):
    result = CliRunner().invoke(main, ["browse", *map(str, arguments)])
    assert result.exit_code == 2
    return result.stderr


def test_a_taken_port_names_the_remedy(catalog_file, ids):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = refusal("--catalog", catalog_file, "--port", taken.getsockname()[1])
    assert "is taken: choose another with --port" in said


def test_a_missing_foreign_or_newer_catalog_is_refused(tmp_path):
    path = tmp_path / "c.db"
    assert "skillhub crawl" in refusal("--catalog", path) and not path.exists()
    with new_catalog(path) as catalog:
        catalog.execute("PRAGMA user_version = 999")
    assert "upgrade skillhub" in refusal("--catalog", path)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE t (a)")
    assert "not a skillhub catalog" in refusal("--catalog", tmp_path / "other.db")


def test_without_datasette_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "datasette", None)
    assert re.search(r"needs Datasette: .* -m pip install .*\[browse\]", refusal())
