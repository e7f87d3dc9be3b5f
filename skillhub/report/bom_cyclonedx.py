"""A bill of materials in CycloneDX 1.6. The same skills and records give the same bytes."""

from __future__ import annotations

import json
import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, TextIO
from urllib.parse import quote

from skillhub import __version__
from skillhub.registry.dependencies.inventory import Inventory
from skillhub.registry.dependencies.listing import Install
from skillhub.registry.dependencies.packages import Package
from skillhub.registry.osv.matching import Advisory, Status
from skillhub.registry.osv.records import ECOSYSTEMS
from skillhub.scan.results import SkillResult

_SERIAL_NAMESPACE = uuid.UUID("6f0b1c52-93a4-4d0e-8a57-2f6c0e5d7b19")
_PURL_TYPES = (*ECOSYSTEMS, "conda")


def write_cyclonedx(inventory: Inventory, stream: TextIO) -> None:
    places: dict[Package, list[tuple[str, Install]]] = defaultdict(list)
    for result, installs in inventory.entries:
        for install in installs:
            places[install.package].append((result.path, install))
    statuses = inventory.statuses or {}
    tool = {"type": "application", "name": "skillhub", "version": __version__}
    body: dict[str, Any] = {
        "version": 1,
        "metadata": {"lifecycles": [{"phase": "pre-build"}], "tools": {"components": [tool]}},
        "components": [
            *(_skill(result) for result, _ in inventory.entries),
            *(
                _library(package, places[package], statuses.get(package))
                for package in sorted(places)
            ),
        ],
        # A package has no entry here, which says that its own dependencies are unknown.
        "dependencies": [
            {"ref": _skill_ref(result), "dependsOn": sorted({_ref(i.package) for i in installs})}
            for result, installs in inventory.entries
        ],
    }
    if unfinished := [_skill_ref(result) for result, _ in inventory.entries if result.gaps]:
        body["compositions"] = [{"aggregate": "incomplete", "dependencies": unfinished}]
    if inventory.statuses is not None:
        body["vulnerabilities"] = _vulnerabilities(statuses)
    document = {
        "$schema": "http://cyclonedx.org/schema/bom-1.6.schema.json",
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "serialNumber": uuid.uuid5(_SERIAL_NAMESPACE, json.dumps(body)).urn,
        **body,
    }
    stream.write(json.dumps(document, indent=2).replace("##", "#\\u0023") + "\n")


def _skill_ref(result: SkillResult) -> str:
    return f"{result.kind}:{result.path}"


def _skill(result: SkillResult) -> dict[str, Any]:
    gaps = [
        ("gap", f"{gap.file}: {gap.message}" if gap.file else gap.message) for gap in result.gaps
    ]
    # The digest is no hash of one file, which `hashes` would claim.
    properties = [("kind", result.kind), ("path", result.path), ("digest", result.digest), *gaps]
    return {
        "type": "application",
        "bom-ref": _skill_ref(result),
        "name": result.name,
        "properties": _properties(properties),
    }


def _purl(package: Package) -> str:
    """Empty if it is not the package of that name in a known index."""
    if package.url or package.ecosystem not in _PURL_TYPES:
        return ""
    version = f"@{quote(package.version, safe='')}" if package.version else ""
    return f"pkg:{package.ecosystem}/{quote(package.name)}{version}"


def _ref(package: Package) -> str:
    return (not package.constraint and _purl(package)) or f"{package.ecosystem}:{package}"


def _library(
    package: Package, places: list[tuple[str, Install]], status: Status | None
) -> dict[str, Any]:
    checked = "true" if status and status.checked else "false"
    properties = [
        ("ecosystem", package.ecosystem),
        ("constraint", package.constraint),
        ("url", package.url),
        ("osv-checked", checked),
    ]
    component = {
        "type": "library",
        "bom-ref": _ref(package),
        "name": package.name,
        "version": package.version,
        "purl": _purl(package),
        "properties": _properties(properties),
        "evidence": {
            "occurrences": [
                {"location": f"{path}/{install.file}".removeprefix("./"), "line": install.line}
                for path, install in places
            ]
        },
    }
    return {key: value for key, value in component.items() if value}


def _properties(pairs: Iterable[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"name": f"skillhub:{name}", "value": value} for name, value in pairs if value]


def _vulnerabilities(statuses: Mapping[Package, Status]) -> list[dict[str, Any]]:
    affected: dict[str, list[tuple[Package, Advisory]]] = defaultdict(list)
    for package in sorted(statuses):
        for advisory in statuses[package].advisories:
            affected[advisory.id].append((package, advisory))
    return [_vulnerability(affected[id_]) for id_ in sorted(affected)]


def _vulnerability(affected: list[tuple[Package, Advisory]]) -> dict[str, Any]:
    advisory = affected[0][1]
    fixes = dict.fromkeys(f"{package.name} {one.fixed}" for package, one in affected if one.fixed)
    entry = {
        "id": advisory.id,
        "source": _source(advisory.id),
        "references": [{"id": alias, "source": _source(alias)} for alias in advisory.aliases],
        "ratings": [
            {"severity": "critical" if advisory.malicious else advisory.rating or "unknown"}
        ],
        "cwes": [506] if advisory.malicious else [],
        "description": advisory.summary,
        "recommendation": f"Fixed in {', '.join(fixes)}." if fixes else "",
        "affects": [_affects(package, one) for package, one in affected],
    }
    return {key: value for key, value in entry.items() if value}


def _affects(package: Package, advisory: Advisory) -> dict[str, Any]:
    if package.version or (advisory.malicious and advisory.certain):
        return {"ref": _ref(package)}
    any_version = {"range": f"vers:{package.ecosystem}/*", "status": "unknown"}
    return {"ref": _ref(package), "versions": [any_version]}


def _source(id_: str) -> dict[str, str]:
    return {"name": "OSV", "url": f"https://osv.dev/vulnerability/{quote(id_, safe='')}"}
