"""Find the policy and the baseline that hold for some targets."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from skillhub.registry.policy.files import Files, local_paths, repository_of
from skillhub.registry.policy.matching import POLICY_RULES
from skillhub.registry.policy.schema import Settings
from skillhub.registry.report import Notice
from skillhub.scan.batch import Options
from skillhub.scan.rules import load_rules
from skillhub.skill.git import is_git_url
from skillhub.skill.limits import Limits

if TYPE_CHECKING:
    from skillhub.registry.baseline import Entry
    from skillhub.registry.changes import Base

POLICY_FILE, BASELINE_FILE = "skillhub.toml", "skillhub-baseline.json"


@dataclass(frozen=True, slots=True)
class Policy:
    files: Files
    # The repository that holds the targets.
    root: Path | None
    # Where the policy is, or would be. None if no place counts.
    path: Path | None = None
    settings: Settings = field(default_factory=Settings)
    digest: str = ""
    notices: tuple[Notice, ...] = ()

    def place_of(self, shown: str) -> str:
        """A skill's path as policy and baseline spell it, wherever the scan was started."""
        if is_git_url(shown):
            return shown
        # The last part may be a link that stands in for a skill, which is named where it lies.
        folder, name = os.path.split(os.path.abspath(shown))  # noqa: PTH100
        return os.path.relpath(Path(os.path.realpath(folder), name), self.root or Path.cwd())

    def beside(self, name: str) -> Path:
        """A path that the policy gives, which is relative to its own folder."""
        assert self.path
        return Path(os.path.normpath(self.path.parent / name.replace("\\", "/")))

    def configure(self, options: Options) -> Options:
        """Fills in what the caller's options leave open."""
        settings, files = self.settings, self.files
        given = {os.path.realpath(folder) for folder in options.rule_folders}
        named = dict.fromkeys(map(self.beside, settings.rules))
        # A flag that names the same folder would load each rule twice.
        folders = [files.on_disk(path) for path in named if not self._is_among(path, given)]
        options = replace(
            options,
            rule_folders=(*folders, *options.rule_folders),
            limits=settings.limits.as_limits() if options.limits == Limits() else options.limits,
            semgrep=options.semgrep or settings.semgrep,
            cache_salt=self.digest,
        )
        if not (options.weights or options.rules_only):
            weights = files.on_disk(self.beside(settings.weights)) if settings.weights else None
            rules_only = settings.rules_only and not options.semantic
            options = replace(options, weights=weights, rules_only=rules_only)
        if settings.semantic and not options.rules_only:
            options = replace(options, semantic=True)
        self.check_rule_names(options)
        return options

    def _is_among(self, path: Path, given: set[str]) -> bool:
        is_linked = self.files.base and os.path.realpath(path) != str(path)
        return not is_linked and os.path.realpath(path) in given

    def check_rule_names(self, options: Options) -> None:
        if self.path and any(terms.overrides for terms in (self.settings, *self.settings.tier)):
            from skillhub.registry.osv.rules import RULES
            from skillhub.registry.policy.parse import check_overrides

            rules = load_rules(options.rule_folders)
            others = {*POLICY_RULES, *RULES, "learned", "semantic", "judge"}
            check_overrides(self.files.shown(self.path), self.settings, rules, others)

    def baseline_path(self, given: Path | None) -> Path | None:
        if given or not self.path:
            return given
        return self.beside(self.settings.baseline or BASELINE_FILE)

    def read_baseline(self, given: Path | None, must_exist: bool = True) -> list[Entry]:
        path = self.baseline_path(given)
        data = self.files.read(path) if path else None
        if path and data is None and must_exist and (given or self.settings.baseline):
            raise self.files.missing(path)
        if path is None or data is None:
            return []
        from skillhub.registry.baseline import parse_baseline

        self.files.check_outside_skills(path)
        return parse_baseline(self.files.shown(path), data)


def load_policy(
    targets: Sequence[str],
    cleanup: ExitStack,
    file: Path | None = None,
    base: Base | None = None,
    search: bool = True,
) -> Policy:
    """`file`, or else the repository's if `search` is set. Copies last until `cleanup` closes."""
    files = Files(targets, base, cleanup)
    root = base.root if base else repository_of(targets)
    path = Path.cwd() / file if file else root / POLICY_FILE if root and search else None
    if path and not file and _is_a_skills_own(files, path):
        path = None
    notices = _ignored(files, root, path) if search and not file else []
    data = files.read(path) if path else None
    if path and file:
        if data is None:
            raise files.missing(path)
        files.check_outside_skills(path)
    elif path and not (base or Path.cwd().is_relative_to(path.parent)):
        notices += _foreign(path.parent)
    if path is None or data is None:
        return Policy(files, root, path, notices=tuple(notices))
    from skillhub.registry.policy.parse import parse_policy

    settings = parse_policy(files.shown(path), data)
    return Policy(files, root, path, settings, hashlib.sha256(data).hexdigest(), tuple(notices))


def _is_a_skills_own(files: Files, path: Path) -> bool:
    return bool(files.skill_around(path.parent) or (path.is_symlink() and files.skill_around(path)))


def _ignored(files: Files, root: Path | None, used: Path | None) -> list[Notice]:
    """Files that someone may believe to be in force."""
    folders = dict.fromkeys([*local_paths(files.targets), *([root] if root else [])])
    if not root and all(folder.is_relative_to(Path.cwd()) for folder in folders):
        folders[Path.cwd()] = None
    notices = []
    for path in (folder / POLICY_FILE for folder in folders):
        if path != used and os.path.isfile(path):  # noqa: PTH113
            why = "it is not at the root of the git repository that holds the targets."
            why += " To use it, name it with --policy"
            if files.skill_around(path):
                why = "it lies in a skill, and a skill cannot set its own terms"
            name = os.path.relpath(path, root or Path.cwd())
            notices.append(Notice("policy-ignored", f"{name} does not count: {why}."))
    return notices


def _foreign(root: Path) -> list[Notice]:
    """Someone who scans a repository from outside may not be its maintainer."""
    advice = "If you do not trust its authors, scan with --no-policy."
    return [
        Notice("policy-of-target", f"The scanned repository's own {name} applies. {advice}", name)
        for name in (POLICY_FILE, BASELINE_FILE)
        if (root / name).exists()
    ]
