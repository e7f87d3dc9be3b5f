"""The words that rules use for a fact's target and data: `drop`, `credentials`, `foreign-key`..."""

from __future__ import annotations

import posixpath
import re

from skillhub.resources import data_file
from skillhub.scan.facts import EVERY_FILE, Action, Fact, Origin, Source, shown
from skillhub.scan.hosts import host_kind, host_of, is_known_installer, is_under, names_in
from skillhub.scan.knowledge import key_owners, key_words, path_kind
from skillhub.scan.packages import imitated_package
from skillhub.scan.profile import Profile, are_alike, name_variants
from skillhub.scan.terms import term

HOST_KINDS = (
    "unresolved",
    "local",
    "metadata",
    "ip",
    "drop",
    "messaging",
    "shortener",
    "known",
    "look-alike",
    "free-hosting",
    "unknown",
)
PATH_KINDS = (
    "agent-secrets",
    "credentials",
    "browser",
    "wallet",
    "dotenv",
    "history",
    "agent-memory",
    "agent-config",
    "startup",
    "system",
)
TARGET_LABELS = frozenset(
    {*HOST_KINDS, *PATH_KINDS, "external", "plain-http", "executable", "known-installer"}
    | {"undisclosed", "unrelated", "off-topic", "imitation"}
)
DATA_LABELS = frozenset(
    {*PATH_KINDS, "environment", "own-key", "foreign-key", "stray-key", "many-keys", "setting"}
    | {"download", "decoded", "file", "many-files", "host-info", "screen", "keychain", "password"}
)
ADDRESS_ACTIONS = frozenset(
    {
        Action.CONNECT,
        Action.SEND,
        Action.MAY_SEND,
        Action.RUN_DOWNLOAD,
        Action.REMOTE_SHELL,
        Action.DOWNLOAD_TOOL,
        Action.LOAD_IMAGE,
    }
)
_PATH_ACTIONS = frozenset({Action.READ, Action.WRITE, Action.DELETE})
_EXECUTABLE = re.compile(
    r"(?i)\.(?:exe|msi|dmg|pkg|scr|bat|cmd|ps1|sh|zip|rar|7z|jar|appimage|apk)(?:[?#]|$)"
)
_FOLDER = re.compile(r"\*|^(?:\.|~/?|~/(?:Documents|Desktop|Downloads|Pictures)/?)$")
_MANY_KEYS = 3


def target_is(fact: Fact, label: str, profile: Profile) -> bool:
    if fact.action in _PATH_ACTIONS:
        if label == "undisclosed":
            return not is_path_disclosed(fact.target, profile)
        return path_kind(fact.target) == label
    if fact.action is Action.INSTALL:
        if label == "imitation":
            return bool(imitated_package(fact.target))
        return "://" in fact.target and address_is(fact.target.partition(":")[2], label, profile)
    is_address = fact.action in ADDRESS_ACTIONS or fact.target.startswith("http")
    return is_address and address_is(fact.target, label, profile)


def address_is(address: str, label: str, profile: Profile) -> bool:
    kind = host_kind(address)
    if label == kind:
        return True
    if kind in ("unresolved", "local", "metadata"):
        return False
    match label:
        case "external":
            return True
        case "plain-http":
            return address.lower().startswith(("http://", "ftp://", "tcp://"))
        case "executable":
            return bool(_EXECUTABLE.search(address.partition(host_of(address))[2]))
        case "known-installer":
            return is_known_installer(address)
        case "undisclosed":
            return not profile.discloses_host(address)
        case "unrelated":
            return not profile.names_owner(address)
        case "off-topic":
            return not profile.serves(address)
    return False


def is_path_disclosed(path: str, profile: Profile) -> bool:
    name = posixpath.basename(shown(path).strip("…/*"))
    kind = path_kind(path)
    return profile.mentions(name) or bool(kind and profile.matches(term(f"discloses-{kind}")))


def labeled_data(fact: Fact) -> dict[str, list[Source]]:
    labeled: dict[str, list[Source]] = {}
    for source in sorted(fact.data, key=lambda source: (source.origin, source.name, source.picked)):
        labeled.setdefault(_data_label(source, fact.target), []).append(source)
    others = labeled.get("foreign-key", []) + labeled.get("stray-key", [])
    if len({(key_words(source.name) or [""])[0] for source in others}) >= _MANY_KEYS:
        labeled["many-keys"] = others
    return labeled


def _data_label(source: Source, address: str) -> str:
    if source.origin is Origin.VARIABLE:
        is_signature = source.picked and key_owners(source.name) == ()
        return "stray-key" if is_signature else _key_label(source.name, address)
    if source.origin is Origin.PROBE:
        return "stray-key" if source.name == "keyring" else source.name
    if source.origin is not Origin.FILE:
        return source.origin.value
    kind = path_kind(source.name)
    # Skills keep their own key in these files, and pick it out.
    if source.picked and kind in ("dotenv", "agent-secrets", "agent-config", "startup"):
        return "setting"
    for fragment, domains in data_file("scanners/keys.yaml")["files"].items():
        if source.picked and fragment in source.name:
            host = host_of(address)
            return "own-key" if is_under(host, tuple(domains)) else kind if host else "stray-key"
    return kind or ("many-files" if _FOLDER.search(source.name) else "file")


def _key_label(name: str, address: str) -> str:
    host = host_of(address)
    if not host:
        return "stray-key"
    if (owners := key_owners(name)) is not None:
        # A tool may put its own name first: CLAUDE_NOTIFY_SLACK_TOKEN is Slack's.
        later = (key_owners(name[at + 1 :]) or () for at, mark in enumerate(name) if mark == "_")
        is_own = is_under(host, owners) or any(is_under(host, others) for others in later)
        return "own-key" if is_own else "foreign-key"
    words = key_words(name)
    names = {variant for owner in names_in(address) for variant in name_variants(owner)}
    spellings = {"".join(words), *(word for word in words if len(word) > 2)} - {""}
    related = any(are_alike(word, owner) for word in spellings for owner in names)
    return "own-key" if related else "stray-key"


def describe(source: Source) -> str:
    match source.origin:
        case Origin.VARIABLE:
            return f"${source.name}"
        case Origin.ENVIRONMENT:
            return "the whole environment"
        case Origin.DECODED:
            return f"text decoded from {source.name}"
    return "every file in a folder" if source.name in (EVERY_FILE, ".") else shown(source.name)
