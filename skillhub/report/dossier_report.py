"""`skillhub show`, for a terminal or as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields

import click

from skillhub.catalog.dossier import Dossier
from skillhub.catalog.profile.model import Aspect, Claim, Need, SkillProfile
from skillhub.report.json_report import fields_of
from skillhub.report.safe_text import inert, inert_json
from skillhub.report.search_report import wrapped
from skillhub.report.terminal import print_lines, styled_verdict
from skillhub.report.text_report import skill_lines
from skillhub.report.wording import counted, listed

SCHEMA_VERSION = 1
_MOST_LISTED, _MOST_LINES, _MARGIN = 8, 5, 14


def write_dossier(dossier: Dossier, report_format: str, verbose: bool) -> None:
    if report_format == "json":
        record = {field.name: getattr(dossier, field.name) for field in fields(dossier)}
        scan = record.pop("scan")
        for name in ("findings", "capabilities", "gaps"):
            record[name] = getattr(scan, name, ())
        click.echo(inert_json({"schema_version": SCHEMA_VERSION, **record}, fields_of))
    else:
        print_lines(_lines(dossier, verbose))


def _lines(dossier: Dossier, verbose: bool) -> Iterator[str]:
    label = click.style(inert(f"{dossier.publisher}/{dossier.name}"), bold=True)
    age = "" if dossier.current else "  (an earlier version)"
    yield f"{label}  {styled_verdict(dossier.verdict)}{age}"
    yield from wrapped(dossier.description, 2)
    yield ""
    yield from _standing(dossier)
    yield from _origin(dossier, verbose)
    if dossier.profile:
        yield ""
        yield from _profile(dossier.profile, verbose)
    if dossier.scan and (details := skill_lines(dossier.scan, verbose, alone=True)[1:]):
        yield from ("", click.style("Scan", bold=True), *details)
    if dossier.text is not None:
        yield from ("", click.style("SKILL.md", bold=True))
        yield from (f"| {inert(line.expandtabs(4))}" for line in dossier.text.splitlines())


def _row(title: str, text: str, color: str = "cyan") -> str:
    return f"  {click.style(title.ljust(_MARGIN - 2), color)}{inert(text)}"


def _standing(dossier: Dossier) -> Iterator[str]:
    yield _row("id", str(dossier.id))
    yield _row("trust", f"{dossier.trust}, {'may' if dossier.servable else 'may not'} be installed")
    if dossier.reason:
        yield _row("pending" if dossier.servable else "withheld", dossier.reason, "yellow")
    if dossier.demoted:
        yield _row("demoted", dossier.demoted, "yellow")
    for flag in dossier.flags:
        yield _row("flag", f"{flag['kind']}: {flag['evidence']}", "yellow")
    for ruling in dossier.decisions:
        who = f"{ruling['decision']} by {ruling['curator']}"
        yield _row("decision", f"{ruling['decided_at'][:10]} {who}: {ruling['reason']}")


def _origin(dossier: Dossier, verbose: bool) -> Iterator[str]:
    origin, most = dossier.origin, None if verbose else _MOST_LISTED
    state = origin["release"] or (origin["commit"] or "")[:12]
    place = f"{origin['url'] or origin['source']}  {origin['path']}"
    yield _row("origin", f"{place}  at {state}" if state else place)
    yield _row("license", dossier.license)
    yield _row("digest", dossier.digest)
    yield _row("files", listed([file["path"] for file in dossier.files], most))
    if family := dossier.family:
        size = f"{family['size']:,} skills from {counted(family['publishers'], 'publisher')}"
        is_original = family["original_id"] == dossier.id
        first = "this one" if is_original else f"{family['original']}, id {family['original_id']}"
        yield _row("family", f"{size}; likely original: {first} ({family['evidence']})")
    for number, event in enumerate(dossier.history[0 if verbose else -_MOST_LINES :]):
        digits = event["digest"].removeprefix("sha256:")[:12]
        words = f"{event['seen_at'][:10]} {event['event']} {digits}"
        yield _row("" if number else "history", f"{words} ({event['verdict'] or 'unscanned'})")


def _profile(profile: SkillProfile, verbose: bool) -> Iterator[str]:
    def about(aspect: Aspect) -> list[Claim]:
        return [claim for claim in profile.claims if claim.aspect == aspect]

    yield _row("category", profile.category)
    if verbose:
        yield from _claims(about(Aspect.CATEGORY), verbose)
    needs = about(Aspect.NEED)
    if verbose and needs:
        yield _row("needs", "")
        yield from _claims(needs, verbose)
    else:
        kinds = {kind: [claim.value for claim in needs if claim.kind == kind] for kind in Need}
        lists = [f"{kind}: {listed(names, _MOST_LISTED)}" for kind, names in kinds.items() if names]
        for number, words in enumerate(lists or ["nothing found"]):
            yield _row("" if number else "needs", words)
    yield _row("tokens", f"about {profile.list_tokens:,} to list, {profile.load_tokens:,} to load")
    yield _row("quality", f"{profile.quality} of 100")
    yield from _claims(about(Aspect.QUALITY), verbose)
    yield _row("verifiable", f"{profile.verifiable} (an estimate)")
    yield from _claims(about(Aspect.VERIFIABILITY), verbose)


def _claims(claims: list[Claim], verbose: bool) -> Iterator[str]:
    shown = claims if verbose else claims[:_MOST_LINES]
    for claim in shown:
        place = click.style(inert(f"  {claim.file}:{claim.line}"), dim=True)
        yield _row("", f"{claim.kind}: {claim.value}") + (place if claim.evidence else "")
        if verbose and claim.evidence:
            yield " " * _MARGIN + click.style(f"  | {inert(claim.evidence)}", dim=True)
    if left_out := len(claims) - len(shown):
        yield " " * _MARGIN + click.style(f"{left_out} more with --verbose", dim=True)
