"""What an update gains and loses, and which gains it has to disclose."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from skillhub.scan.hosts import host_kind, site_of
from skillhub.scan.knowledge import path_kind
from skillhub.scan.results import Capability, Finding, SkillResult, Update

# Each gives another user's rights, a way in or out, or a life after the session.
_RISKY_PROGRAMS = frozenset(
    "su sudo doas pkexec ssh scp sftp nc ncat netcat socat telnet ngrok cloudflared crontab "
    "launchctl schtasks".split()
)


def update_of(new: SkillResult, old: SkillResult | None, renamed: bool = False) -> Update:
    if old is None:
        return Update("added", gained=new.capabilities)
    gained = _missing_from(old.capabilities, new.capabilities)
    return Update(
        "renamed" if renamed else "changed",
        old.path,
        old.verdict,
        gained,
        _missing_from(new.capabilities, old.capabilities),
        tuple(c for c in gained if not c.disclosed and is_risky(c, old.capabilities)),
    )


def new_findings(new: SkillResult, old: SkillResult | None) -> list[Finding]:
    """A finding that only moved to another line is not new."""
    known = Counter((f.rule, f.severity, f.file, f.excerpt) for f in (old.findings if old else ()))
    found = []
    for finding in new.findings:
        identity = finding.rule, finding.severity, finding.file, finding.excerpt
        known[identity] -= 1
        if known[identity] < 0:
            found.append(finding)
    return found


def _missing_from(
    these: Sequence[Capability], some: Sequence[Capability]
) -> tuple[Capability, ...]:
    known = {(capability.kind, capability.target) for capability in these}
    return tuple(c for c in some if (c.kind, c.target) not in known)


def _share_owner(host: str, other: str) -> bool:
    # The first test mostly spares loading the list of public suffixes, which is slow.
    return host.split(".")[-2:] == other.split(".")[-2:] and site_of(host) == site_of(other)


def is_risky(gain: Capability, before: Sequence[Capability]) -> bool:
    match gain.kind:
        case "host":
            kind = host_kind(gain.target)
            hosts = (c.target for c in before if c.kind == "host")
            is_familiar = kind == "unknown" and any(_share_owner(gain.target, h) for h in hosts)
            return kind not in ("local", "known", "unresolved") and not is_familiar
        case "write":
            return path_kind(gain.target) not in ("", "dotenv")
        case "program":
            return gain.target in _RISKY_PROGRAMS
        case "package":
            return "://" in gain.target
    return gain.kind in ("secret", "hook", "permission")
