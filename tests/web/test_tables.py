import asyncio
import csv
import io

import pytest
import yaml
from builders import ROOT
from datasette.app import Datasette
from report_samples import SECRETS
from sites import FORMULA, words

from skillhub.catalog.store import open_catalog
from skillhub.web.spreadsheet import safe_cell

METADATA = yaml.safe_load((ROOT / "skillhub/web/metadata.yaml").read_text(encoding="utf-8"))
# A value that each question must find.
ANSWERS = {
    "worse_updates": "turned",
    "recent_changes": "vanished",
    "rescan_moves": "block",
    "popular_but_withheld": "installer",
    "risky_publishers": "carol",
    "served_relatives": "word-count",
    "imitations": "word-c0unt",
    "largest_families": "word-count",
    "undisclosed_hosts": "ping.example",
    "who_uses": "word-c0unt",
    "runs_by_itself": "hooked",
    "credentials": "FORGE_API_KEY",
    "unlicensed": "formula",
    "verifiable": "word-count",
    "latest_decisions": "Our own installer",
}


@pytest.mark.parametrize("name", METADATA["queries"])
def test_each_question_finds_its_answer(site, name):
    rows = site.get(f"/catalog/{name}.json?name=ping.").json()["rows"]
    assert any(ANSWERS[name] in row for row in rows), rows
    assert ANSWERS[name] in words(site.get(f"/catalog/{name}?name=ping."))


def test_every_table_is_described_and_shows_no_secret(site):
    database = site.get("/catalog.json").json()
    tables = [table for table in database["tables"] if not table["hidden"]]
    for name in (table["name"] for table in tables + database["views"]):
        assert METADATA["tables"].get(name, {}).get("description"), f"describe {name}"
        text = words(site.get(f"/catalog/{name}"))
        text += "".join(site.get(f"/catalog/{name}.{form}").text for form in ("json", "csv"))
        assert [secret for secret in SECRETS if secret in text] == [], name
    assert not set(METADATA["queries"]) & set(METADATA["tables"])


def query(site, sql):
    return site.get("/catalog.json", params={"sql": sql, "_shape": "arrayfirst"})


def test_a_query_cannot_write_or_read_the_raw_files(site):
    assert query(site, "SELECT count(data) FROM blobs").json() == [0]
    for sql in ("DELETE FROM flags", "WITH x AS (SELECT 1) DELETE FROM flags"):
        assert query(site, sql).status_code == 400
    assert query(site, "SELECT count(*) FROM flags").json() == [2]
    assert site.get("/catalog.db").status_code == 403


@pytest.mark.parametrize("arguments", ["", "?_stream=on", "?_dl=1"])
def test_an_export_holds_no_formula(site, ids, arguments):
    text = site.get(f"/catalog/skills.csv{arguments}").text
    rows = list(csv.DictReader(io.StringIO(text, newline="")))
    assert len(rows) == len(ids) and f"'{FORMULA}" in [row["description"] for row in rows]


@pytest.mark.parametrize(
    ("cell", "safe"),
    [("-1.5", "-1.5"), ("-1+a", "'-1+a"), (" @a", "' @a"), ("a;=b", "a;'=b"), ("a=b", "a=b")],
)
def test_only_what_could_be_a_formula_is_changed(cell, safe):
    assert safe_cell(cell) == safe


def test_plain_datasette_has_search_labels_and_views(catalog_file, ids, site, tmp_path):
    """`site` is running, so this also shows that its plugin leaves other instances alone."""
    with open_catalog(catalog_file) as catalog:
        catalog.execute("VACUUM INTO ?", str(tmp_path / "catalog.db"))

    async def visit():
        client = Datasette([str(tmp_path / "catalog.db")]).client
        assert "Powered by" in (await client.get("/")).text
        found = await client.get("/catalog/skills.json?_search=sheep&_labels=on&_shape=array")
        [row] = found.json()
        assert (row["name"], row["package_id"]["label"]) == ("gone", "bob/skills")
        database = (await client.get("/catalog.json")).json()
        for table in database["tables"] + database["views"]:
            if not table.get("hidden"):
                assert (await client.get(f"/catalog/{table['name']}")).status_code == 200, table
        assert "installer" in (await client.get("/catalog/review_queue")).text

    asyncio.run(visit())
