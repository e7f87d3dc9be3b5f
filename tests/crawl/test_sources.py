import os
from dataclasses import replace

import pytest
from builders import loaded, manifest, tarred, write, zipped
from web_server import Answer, Crawled

from skillhub.crawl.model import SourceError
from skillhub.crawl.sources import expand, open_source, shown
from skillhub.skill.limits import Limits

TWO = {"a/SKILL.md": manifest(name="a"), "b/SKILL.md": manifest(name="b"), "LICENSE": "MIT"}


@pytest.mark.parametrize(
    ("spec", "kind", "name"),
    [
        ("github:Acme", "github", "github:acme at SITE"),
        ("SITE/acme/", "github", "github:acme at SITE"),
        ("SITE/topics/skills", "github-topic", "github-topic:skills at SITE"),
        ("github-search: pdf  user:acme", "github-search", "github-search:pdf user:acme at SITE"),
        ("github:acme at https://ghe.test/", "github", "github:acme at https://ghe.test"),
        ("github:acme/tools#v1:skills/", "git", "SITE/acme/tools#v1:skills"),
        ("SITE/acme/tools.git", "git", "SITE/acme/tools"),
        ("https://u:pw@Forge.test:443/a/b.git#dev", "git", "https://forge.test/a/b.git#dev"),
        ("https://forge.test/a/b/-/tree/dev/x", "git", "https://forge.test/a/b#dev:x"),
        ("ssh://git:pw@forge.test/a/b", "git", "ssh://git@forge.test/a/b"),
        ("git@forge.test:a/b.git", "git", "git@forge.test:a/b.git"),
        ("https://a.test/s.tar.gz?token=pw&v=2", "archive", "https://a.test/s.tar.gz?v=2"),
        ("archive:https://a.test/get?id=1", "archive", "archive:https://a.test/get?id=1"),
        ("well-known:a.test", "well-known", "well-known:https://a.test"),
        ("https://a.test/", "well-known", "well-known:https://a.test"),
        ("marketplace:acme/tools#v1", "marketplace", "marketplace:SITE/acme/tools#v1"),
        (
            "https://a.test/marketplace.json",
            "marketplace",
            "marketplace:https://a.test/marketplace.json",
        ),
        ("SITE/ann/skills/notes", "clawhub", "clawhub:ann/notes at SITE"),
        ("clawhub:", "clawhub", "clawhub: at SITE"),
        ("clawhub:@Ann/notes", "clawhub", "clawhub:ann/notes at SITE"),
        ("clawhub:https://hub.test", "clawhub", "clawhub: at https://hub.test"),
    ],
)
def test_a_source_has_one_name_that_opens_it_again(spec, kind, name, settings, site):
    source = open_source(spec.replace("SITE", site.url), settings)
    assert (source.kind, source.name) == (kind, name.replace("SITE", site.url))
    assert open_source(source.name, settings) == source
    assert site.connections == 0


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("acme/tools", "Put `github:` before"),
        ("", "the empty path"),
        ("github:", "nothing follows"),
        ("ftp://u:pw@a.test/x", "scheme is not known"),
        ("https://u:p/w@a.test/x", "not valid"),
        ("marketplace:./nowhere", "does not exist"),
        ("a\0b", "does not exist"),
    ],
)
def test_a_bad_source_names_its_cause_and_no_password(spec, cause, settings):
    with pytest.raises(SourceError, match=cause) as raised:
        open_source(spec, settings)
    assert "u:p" not in str(raised.value) + shown(spec)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_gives_its_lines_with_paths_from_its_own_folder(tmp_path, encoding):
    text = '# Ours\r\n\r\n github:acme  # all\r\n"my #1"\r\nhttps://a.test/r#v1\r\nmore\\b.txt\r\n'
    write(tmp_path, {"a.txt": text.encode(encoding), "more/b.txt": "../a.txt\ngithub:acme\nc"})
    lines = ["github:acme", f"{tmp_path}/my #1", "https://a.test/r#v1", f"{tmp_path}/more/c"]
    assert expand([str(tmp_path / "a.txt")]) == lines


def test_a_list_that_is_empty_or_too_deep_fails_alone(tmp_path, settings):
    write(tmp_path, {"empty.txt": "# none\n", **{f"{n}.txt": f"{n + 1}.txt" for n in range(12)}})
    empty, deep = expand([str(tmp_path / "empty.txt"), str(tmp_path / "0.txt")])
    with pytest.raises(SourceError, match="lists no source"):
        open_source(empty, settings)
    with pytest.raises(SourceError, match="more than 8 lists"):
        open_source(deep, settings)


def test_only_the_skill_that_changed_gets_a_new_mark(tmp_path, settings):
    folder = write(tmp_path / "skills", TWO)
    first = Crawled(folder, settings)
    assert first.paths == ["a", "b"]
    assert first.fetched[str(folder)].found[0].licenses[0].data == b"MIT"
    assert Crawled(folder, settings).package == first.package
    before = (folder / "a/SKILL.md").stat()
    write(folder, {"a/SKILL.md": manifest("Say howdy.", name="a")})
    os.utime(folder / "a/SKILL.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    second = Crawled(folder, settings)
    assert second.package.revision != first.package.revision
    assert [first.marks[name] == second.marks[name] for name in "ab"] == [False, True]


def test_the_catalog_is_no_part_of_the_skill_that_it_lies_in(tmp_path, settings):
    folder = write(tmp_path / "demo", {"SKILL.md": manifest(), "catalog.dbx": "kept"})
    settings = replace(settings, own_files=(folder / "catalog.db",))
    first = Crawled(folder, settings)
    write(folder, {"catalog.db": "x", "catalog.db-wal": "y"})
    second = Crawled(folder, settings)
    assert (second.package, second.skills) == (first.package, first.skills)
    assert len(second.skills["demo"].files) == 2


def test_an_archive_keeps_its_paths_when_its_top_folder_is_renamed(tmp_path, settings):
    digest = loaded(write(tmp_path / "x", TWO) / "a").popitem()[1].digest
    for version in "12":
        packed = tarred({f"tools-{version}/{path}": text for path, text in TWO.items()})
        crawled = Crawled(write(tmp_path, {"tools.tgz": packed}) / "tools.tgz", settings)
        assert (crawled.paths, crawled.skills["a"].digest) == (["a", "b"], digest)


def test_an_archive_at_a_url_is_marked_without_a_download(site, settings):
    site.routes["/s.zip"] = Answer(zipped(TWO), headers={"ETag": '"v1"'})
    assert Crawled(f"{site.url}/s.zip", settings, fetch=False).package.revision == '"v1"'
    assert [request.command for request in site.requests] == ["HEAD"]
    assert set(Crawled(f"{site.url}/s.zip", settings).skills) == {"a", "b"}


def test_a_download_that_is_no_archive_or_too_large_fails(site, settings):
    site.routes |= {"/page.zip": "<html>Sign in</html>", "/s.zip": zipped(TWO)}
    assert "not an archive" in str(Crawled(f"{site.url}/page.zip", settings).error)
    small = replace(settings, limits=Limits(skill_bytes=100))
    assert "is over" in str(Crawled(f"{site.url}/s.zip", small).error)
