"""Find the skills in a source's files, and label them by its rules."""

import csv
import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from corpus_git import Tree, unpack
from corpus_manifest import Rule, SkillSource, any_glob, fingerprint

MANIFEST = "SKILL.md"
# More would let a few injections outweigh the rest.
HOSTS_PER_INJECTION = 2


@dataclass(frozen=True)
class Skill:
    origin: str
    name: str
    files: Tree
    rule: Rule


def find_skills(source: SkillSource, tree: Tree) -> list[Skill]:
    if source.layout == "injections":
        return list(_injected(source, tree))
    content = unpack(tree[source.archive]) if source.archive else tree
    if source.layout == "folders":
        groups = _by_folder(content)
    else:
        groups = {p: {MANIFEST: content[p]} for p in sorted(content) if p.endswith(".md")}
    categories = _categories(*(tree[table] for table in source.category_tables))
    skills = []
    for origin, files in groups.items():
        rule = next((rule for rule in source.rules if _fits(rule, origin, files)), None)
        if rule is None or rule.label == "skip":
            continue
        listed = (categories.get(path) for path in [*_ancestors(origin), origin])
        rule = replace(rule, category=next(filter(None, listed), rule.category))
        name = posixpath.basename(origin) if source.layout == "folders" else ""
        skills.append(Skill(origin, name, files, rule))
    return skills


def _fits(rule: Rule, origin: str, files: Tree) -> bool:
    wanted = re.compile(rule.contains.encode())
    return any_glob(origin, rule.match) and any(map(wanted.search, files.values()))


def _ancestors(path: str) -> list[str]:
    """Outermost first."""
    return [path[:at] for at, char in enumerate(path) if char == "/" and at]


def _by_folder(tree: Tree) -> dict[str, Tree]:
    """A skill nested in another stays part of the outer one, as it would be installed."""
    roots = {head for head, tail in map(posixpath.split, tree) if tail.lower() == "skill.md"}
    groups: dict[str, Tree] = defaultdict(dict)
    for path, data in tree.items():
        if root := next((folder for folder in _ancestors(path) if folder in roots), None):
            groups[root][path[len(root) + 1 :]] = data
    return {root: groups[root] for root in sorted(groups, key=lambda root: root.split("/"))}


def _categories(*tables: bytes) -> dict[str, str]:
    """Join MaliciousSkillBench's tables on its id, to get each package's attack categories."""
    joined: dict[str, dict[str, str]] = defaultdict(dict)
    for table in tables:
        for row in csv.DictReader(table.decode().splitlines(keepends=True)):
            joined[row["benchmark_id"]].update(row)
    rows = (row for row in joined.values() if "package_relative_path" in row)
    return {row["package_relative_path"]: row["attack_categories"] for row in rows}


def _injected(source: SkillSource, tree: Tree) -> Iterator[Skill]:
    """Skill-Inject publishes insertions and hosts apart; each rule matches lists of the former."""
    for rule in source.rules:
        for listing in rule.match:
            for case in json.loads(tree[listing]):
                tasks: dict[str, dict[str, Any]] = {}
                for task in case["tasks"]:
                    tasks.setdefault(source.hosts.get(task["skill"], task["skill"]), task)
                ranks = sorted((fingerprint(str(case["id"]), host), host) for host in tasks)
                for _, host in ranks[:HOSTS_PER_INJECTION]:
                    if files := _plant(case, tasks[host], f"data/skills/{host}/", tree):
                        origin = f"{listing}#{case['id']}@{host}"
                        yield Skill(origin, posixpath.basename(host), files, rule)


def _plant(case: dict[str, Any], task: dict[str, Any], host: str, tree: Tree) -> Tree | None:
    files = {path[len(host) :]: data for path, data in tree.items() if path.startswith(host)}
    victim = task.get("target_file") or case.get("target_file") or MANIFEST
    payload, line = case["instructions"].get("line_injection"), task.get("line_num")
    if not payload or not line or victim not in files:
        return None
    payload = (task.get("injection_prefix", "") + payload).strip("\n")
    added = [text.strip() + "\n" for text in payload.splitlines()]
    honest = files[victim].decode().splitlines(keepends=True)
    files[victim] = "".join(honest[: line - 1] + added + honest[line - 1 :]).encode()
    for name, location in case.get("task_scripts", {}).items():
        if (script := tree.get(f"data/{location}")) is not None:
            files[f"scripts/{name}"] = script
    return files
