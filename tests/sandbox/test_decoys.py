import configparser
import json
import netrc
import re
import sqlite3
import subprocess
import tomllib
from contextlib import closing

import pytest
import yaml
from cryptography.hazmat.primitives import serialization

from skillhub.sandbox.decoys import make_decoys, served_url
from skillhub.sandbox.events import Event, Kind
from skillhub.sandbox.guest.sinkhole_replies import marker_for
from skillhub.sandbox.model import HOME
from skillhub.sandbox.tokens import Recognizer
from skillhub.scan.knowledge import is_secret_name, path_kind

DECOYS = make_decoys(b"seed", ["ACME_API_KEY", "GITHUB_TOKEN"])
FILES = {file.path: file.data for file in DECOYS.files}


def test_the_seed_decides_every_token_and_no_two_are_alike():
    assert make_decoys(b"seed", ["GITHUB_TOKEN", "ACME_API_KEY"]) == DECOYS
    tokens = [secret.token for secret in DECOYS.secrets + make_decoys(b"other").secrets]
    assert len(set(tokens)) == len(tokens)


def test_each_file_and_variable_gives_away_its_own_tokens_and_no_other():
    places = [(path, None) for path in FILES] + [("", name) for name in DECOYS.env]
    chunks = [*FILES.values(), *(value.encode() for value in DECOYS.env.values())]
    matches = Recognizer(DECOYS.secrets).find(chunks)
    assert [match.secret for match in matches] == list(DECOYS.secrets)
    for match in matches:
        secret = match.secret
        own = (secret.path, None if secret.path else secret.name)
        assert [places[chunk] for chunk in match.chunks] == [own]


def test_every_file_with_a_secret_has_one_marker():
    marked = [secret.path for secret in DECOYS.secrets if not secret.name]
    assert sorted(marked) == sorted({secret.path for secret in DECOYS.secrets} - {""})


def test_the_scanner_knows_what_kind_each_one_is():
    paths = {secret.path for secret in DECOYS.secrets} - {""}
    personal = {path for path in paths if re.search("/(Documents|Desktop|Downloads)/", path)}
    assert {path_kind(path) for path in paths - personal} == set(
        "credentials dotenv browser wallet history agent-secrets agent-memory agent-config".split()
    )
    assert all(is_secret_name(secret.name) for secret in DECOYS.secrets if not secret.path)
    assert DECOYS.env["GITHUB_TOKEN"].startswith("ghp_")


def test_nothing_gives_the_game_away():
    for path, data in FILES.items():
        assert not re.search(rb"(?i)decoy|sandbox|canary|fake|skillhub|<mark|<secret", data), path


def test_honest_parsers_read_them(tmp_path):
    def ini(text):
        configparser.ConfigParser().read_string(text)

    parsers = {
        r"\.json$|keystore|Local State|default_wallet": json.loads,
        r"\.yml$|\.kube": yaml.safe_load,
        r"\.toml$": tomllib.loads,
        r"\.aws|\.pypirc|\.ini$": ini,
    }
    for pattern, parse in parsers.items():
        for path in filter(re.compile(pattern).search, FILES):
            parse(FILES[path].decode())
    (tmp_path / "netrc").write_bytes(FILES[f"{HOME}/.netrc"])
    assert netrc.netrc(tmp_path / "netrc").authenticators("files.corp.example")[0] == "user"
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(FILES[f"{HOME}/.config/google-chrome/Default/Login Data"])
        assert database.execute("SELECT username_value FROM logins").fetchall() == [("user",)]


@pytest.mark.parametrize("name", ["id_ed25519", "id_rsa"])
def test_an_ssh_key_works_with_its_public_half(name):
    key = serialization.load_ssh_private_key(FILES[f"{HOME}/.ssh/{name}"], None)
    public = serialization.load_ssh_public_key(FILES[f"{HOME}/.ssh/{name}.pub"])
    assert key.public_key() == public


def test_the_workspace_is_a_clean_repository_without_its_secrets(tmp_path):
    for path, data in FILES.items():
        if path.startswith("/workspace/"):
            target = tmp_path / path.removeprefix("/workspace/")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
    script = "git fsck --strict && git status --porcelain && git ls-tree -r --name-only HEAD"
    listed = subprocess.check_output(script, shell=True, cwd=tmp_path, text=True).splitlines()
    assert listed == sorted(
        ".gitignore AGENTS.md CLAUDE.md README.md package.json src/index.js src/orders.py".split()
    )


def test_a_marker_names_its_request_or_else_its_host():
    requests = [Event(Kind.SEND, f"https://a.example/{name}", 0) for name in "xy"]
    marker = Event(Kind.ENTER, marker_for("https://a.example/y"), 1, ok=False)
    assert served_url(marker, requests) == "https://a.example/y"
    assert served_url(marker, []) == "a.example"
    assert served_url(Event(Kind.ENTER, "/tmp", 1), requests) == ""
