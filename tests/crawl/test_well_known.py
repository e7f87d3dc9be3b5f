import hashlib
from pathlib import Path

import pytest
from builders import as_bytes, manifest, tarred, zipped
from web_server import Answer, Crawled

from skillhub.crawl.kinds.well_known import SCHEMA
from skillhub.crawl.model import NotFollowed, SourceError

NEW, OLD = "/.well-known/agent-skills/", "/.well-known/skills/"


def entry(server, name, content, kind="archive", **fields):
    server.routes[NEW + name] = content
    digest = "sha256:" + hashlib.sha256(as_bytes(content)).hexdigest()
    return {"name": name, "type": kind, "url": name, "digest": digest, **fields}


def crawl(site, settings, *entries):
    site.routes[NEW + "index.json"] = {"$schema": SCHEMA, "skills": list(entries)}
    return Crawled(f"well-known:{site.url}", settings)


def test_files_and_archives_are_fetched_from_any_public_host(site, public, settings):
    packed = tarred({"SKILL.md": manifest(name="c"), "x.py": "pass"})
    entries = [
        entry(site, "a", manifest(name="a"), "skill-md"),
        entry(public, "b", zipped({"SKILL.md": manifest(name="b")}), url=f"{public.url}{NEW}b"),
        entry(site, "c", packed),
    ]
    site.routes[NEW + "c"] = Answer(packed, headers={"Content-Encoding": "gzip"})
    crawled = crawl(site, settings, *entries)
    assert {s.folder_name: len(s.files) for s in crawled.skills.values()} == {
        "a": 1,
        "b": 1,
        "c": 2,
    }
    assert [p.revision for p in crawled.packages.values()] == [e["digest"] for e in entries]


def test_a_bad_entry_fails_alone(site, private, settings, tmp_path):
    text = manifest()
    crawled = crawl(
        site,
        settings,
        entry(site, "forged", text, "skill-md", digest="sha256:" + "0" * 64),
        entry(site, "unpinned", text, "skill-md", digest=""),
        entry(site, "inner", text, "skill-md", url=private.url),
        entry(site, "local", text, "skill-md", url=tmp_path.as_uri()),
        entry(site, "future", text, "oci"),
        entry(site, "../up", text, "skill-md"),
        entry(site, "slip", zipped({"SKILL.md": text, "../x": "y"})),
        entry(site, "link", tarred({"SKILL.md": text, "key": Path("/outside")})),
        entry(site, "bare", zipped({"README.md": text})),
        "nonsense",
        entry(site, "good", text, "skill-md"),
    )
    refused = [key for key, error in crawled.errors.items() if isinstance(error, NotFollowed)]
    assert refused == ["inner", "local", "future", "../up", "slip", "link"]
    assert (list(crawled.fetched), len(crawled.incomplete)) == (["good"], 1)
    assert "its index says" in str(crawled.errors["forged"])


@pytest.mark.parametrize("folder", [NEW, OLD])
def test_the_first_version_lists_files(folder, site, settings):
    site.routes[NEW + "index.json"] = "<!doctype html>"
    forged = {"path": "SKILL.md", "digest": "sha256:0"}
    files = {"a": ["SKILL.md", "docs/a b#.md"], "up": ["SKILL.md", "../../x"], "forged": [forged]}
    site.routes |= {
        folder + "index.json": {"skills": [{"name": n, "files": f} for n, f in files.items()]},
        folder + "a/SKILL.md": manifest(),
        folder + "a/docs/a%20b%23.md": "More.",
        folder + "forged/SKILL.md": manifest(),
    }
    crawled = Crawled(f"well-known:{site.url}", settings)
    assert [file.path for file in crawled.skills["demo"].files] == files["a"]
    assert [type(error) for error in crawled.errors.values()] == [NotFollowed, SourceError]


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        ({"$schema": SCHEMA.replace("0.2", "0.3"), "skills": []}, "does not know"),
        ({"$schema": SCHEMA}, "missing required field `skills`"),
        ("[" * 100_000, "not the JSON"),
        (Answer(status=404), "has no index"),
    ],
    ids=["schema", "shape", "nesting", "none"],
)
def test_an_index_that_cannot_be_read_stops_the_source(index, cause, site, settings):
    site.routes[NEW + "index.json"] = index
    with pytest.raises(SourceError, match=cause):
        Crawled(f"well-known:{site.url}", settings)
