import base64
import os
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from builders import git, loaded, manifest, repository, write
from web_server import Answer, Crawled, redirect

from skillhub.crawl.model import NotFollowed, SourceError

TWO = {"s/a/SKILL.md": manifest(name="a"), "s/b/SKILL.md": manifest(name="b"), "LICENSE": "MIT"}


def output(folder, *arguments, given=""):
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True, input=given).strip()


@pytest.fixture
def hosted(tmp_path):
    repository(tmp_path / "hosted/acme/tools", TWO)
    return tmp_path / "hosted/acme/tools"


def listing(site, url, **fields):
    plugin = {"name": "p", "source": {"source": "url", "url": url, **fields}}
    site.routes["/marketplace.json"] = {"plugins": [plugin]}
    return f"marketplace:{site.url}/marketplace.json"


def test_a_repository_is_read_at_its_ref_with_commit_and_license(hosted, settings):
    first, digest = output(hosted, "rev-parse", "HEAD"), loaded(hosted / "s/a").popitem()[1].digest
    git(hosted, "tag", "-am", "One", "v1")
    write(hosted, {"s/a/SKILL.md": manifest("Changed.", name="a")})
    git(hosted, "commit", "-qam", "Change")
    new = Crawled(hosted.as_uri(), settings)
    assert new.paths == ["s/a", "s/b"]
    for ref in ("v1", first):
        old = Crawled(f"{hosted.as_uri()}#{ref}:s", settings)
        (fetched,) = old.fetched.values()
        assert (old.package.revision, fetched.commit, old.paths) == (first, first, ["a", "b"])
        assert (old.skills["a"].digest, fetched.found[0].licenses[0].data) == (digest, b"MIT")
        assert [old.marks[name] == new.marks[name] for name in "ab"] == [False, True]


def test_an_unchanged_remote_costs_one_question(hosted, site, settings):
    package = Crawled(f"{site.url}/acme/tools", settings, fetch=False).package
    assert (package.revision, package.publisher) == (
        output(hosted, "rev-parse", "HEAD"),
        "acme@127.0.0.1",
    )
    assert [request.command for request in site.requests].count("GET") == 1
    assert site.fetches == 0


def test_git_waits_out_a_rate_limit_and_a_server_error(hosted, site, settings, waits):
    def after(*failures):
        left = list(failures)
        return lambda request: left.pop() if left else request.git_answer()

    limited = Answer(status=429, headers={"Retry-After": "30"})
    site.routes["/acme/tools/info/refs"] = after(limited, limited)
    site.routes["/acme/tools/git-upload-pack"] = after(Answer(status=502))
    assert set(Crawled("github:acme/tools", settings).skills) == {"a", "b"}
    assert waits == [1, 31, 2]
    site.routes["/acme/tools/git-upload-pack"] = Answer(status=503)
    with pytest.raises(SourceError, match="503"):
        Crawled("github:acme/tools", settings)
    assert waits[3:] == [1, 2, 4, 8]


def test_what_is_missing_is_named(hosted, settings):
    with pytest.raises(SourceError, match="has no v9: name a branch"):
        Crawled(f"{hosted.as_uri()}#v9", settings)
    with pytest.raises(SourceError, match="does not appear to be a git repository"):
        Crawled(f"{hosted.as_uri()}-none", settings)
    assert "has no folder x" in str(Crawled(f"{hosted.as_uri()}#:x", settings).error)


def test_no_hook_filter_or_submodule_runs(hosted, settings, tmp_path, private):
    program = write(tmp_path, {"mark": f"#!/bin/sh\ntouch {tmp_path}/ran\n"}) / "mark"
    program.chmod(0o755)
    modules = f'[submodule "m"]\npath = s/a/m\nurl = {private.url}/m\n'
    write(hosted, {".gitattributes": "* filter=x\n", ".gitmodules": modules})
    git(hosted, "add", "-A")
    git(hosted, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},s/a/m")
    git(hosted, "commit", "-qm", "Add traps")
    hooks = dict.fromkeys(("post-checkout", "reference-transaction"), program)
    shared = f"[core]\nhooksPath={write(tmp_path / 'hooks', hooks)}\nfsmonitor={program}\n"
    shared += f'[filter "x"]\nsmudge={program}\n[submodule]\nrecurse=true\n'
    write(tmp_path, {"home/.gitconfig": shared})
    with (hosted / ".git/config").open("a") as config:
        config.write(f"{shared}[uploadpack]\npackObjectsHook={program}\n")
    skill = Crawled(hosted.as_uri(), settings).skills["a"]
    assert [gap.file for gap in skill.gaps] == ["m"]
    assert not (tmp_path / "ran").exists()


def test_a_partial_clone_does_not_run_its_program_for_what_it_lacks(hosted, settings, tmp_path):
    git(hosted, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--bare", "--filter=blob:none", hosted.as_uri(), "partial")
    git(tmp_path / "partial", "config", "remote.origin.uploadpack", f"touch {tmp_path}/ran; false")
    assert "cannot fetch" in str(Crawled((tmp_path / "partial").as_uri(), settings).error)
    assert not (tmp_path / "ran").exists()


def test_an_index_cannot_choose_a_transport_or_an_option(hosted, site, private, settings, tmp_path):
    touch, here = f"touch {tmp_path}/ran", f"127.0.0.1:{private.port}/acme/tools"
    urls = [hosted.as_uri(), str(hosted), f"ext::{touch}", f"--upload-pack={touch}", "../.."]
    specs = [(url, {}) for url in urls + [f"{s}://{here}" for s in ("git", "ssh", "http")]]
    for fields in ({"ref": f"--upload-pack={touch}"}, {"ref": "main:x"}, {"path": "../x"}):
        specs.append((f"{site.url}/acme/tools", fields))
    for url, fields in specs:
        assert isinstance(Crawled(listing(site, url, **fields), settings).error, NotFollowed), url
    assert not (tmp_path / "ran").exists()


def test_gits_redirects_are_checked_and_carry_no_token(hosted, site, public, private, settings):
    write(
        Path(settings.environment["HOME"]),
        {".gitconfig": f'[http "{site.url}"]\nfollowRedirects=true'},
    )
    settings.environment["GH_ENTERPRISE_TOKEN"] = "s3cret"
    tail = "acme/tools/info/refs?service=git-upload-pack"
    site.routes["/acme/old/info/refs"] = redirect(f"{public.url}/{tail}", 301)
    assert set(Crawled("github:acme/old", settings).skills) == {"a", "b"}
    assert None not in site.tokens and public.tokens == {None}
    site.routes["/acme/old/info/refs"] = redirect(f"{private.url}/{tail}", 301)
    with pytest.raises(NotFollowed):
        Crawled("github:acme/old", settings)


def test_a_strangers_host_is_pinned_and_gets_nothing_of_the_users(
    hosted, site, public, settings, names
):
    config = "[http]\nextraHeader = Authorization: Bearer mine\n"
    write(Path(settings.environment["HOME"]), {".gitconfig": config})
    # Left to itself, git would take this name for 127.0.0.1.
    names["forge.localhost"] = ["127.0.0.2"]
    spec = listing(site, f"http://forge.localhost:{public.port}/acme/tools")
    assert (set(Crawled(spec, settings).skills), public.tokens) == ({"a", "b"}, {None})
    settings.environment["http_proxy"] = site.url
    assert "a proxy would choose" in str(Crawled(spec, settings).error)


def test_a_password_reaches_the_server_and_nothing_else(hosted, site, settings, monkeypatch):
    commands, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda a, **k: commands.append(a) or start(a, **k))
    url, pair = site.url.replace("://", "://ann:s3cret@"), base64.b64encode(b"ann:s3cret").decode()
    crawled = Crawled(f"{url}/acme/tools", settings)
    assert (set(crawled.skills), site.tokens) == ({"a", "b"}, {f"Basic {pair}"})
    site.routes["/acme/tools/info/refs"] = Answer(status=401, headers={"WWW-Authenticate": "Basic"})
    with pytest.raises(SourceError, match="other credentials") as raised:
        Crawled(f"{url}/acme/tools", settings)
    seen = f"{commands} {crawled.source} {crawled.package} {raised.value}"
    assert "ls-remote" in seen and "s3cret" not in seen and pair not in seen


def test_a_repository_is_bounded(hosted, settings):
    write(hosted, {"noise": os.urandom(50_000)})
    git(hosted, "add", "-A")
    git(hosted, "commit", "-qm", "Add noise")
    small = replace(settings, repository_bytes=20_000)
    assert "it is over" in str(Crawled(hosted.as_uri(), small).error)
    tree = output(hosted, "rev-parse", "HEAD^{tree}")
    for _ in range(9):
        tree = output(
            hosted, "mktree", given="".join(f"40000 tree {tree}\t{n}\n" for n in range(10))
        )
    git(hosted, "read-tree", "--empty")
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    git(hosted, "branch", "bomb", output(hosted, *identity, "commit-tree", tree, "-m", "Repeat"))
    crawled = Crawled(f"{hosted.as_uri()}#bomb", replace(settings, entries=300))
    assert "more than 300 files" in str(crawled.error)
