#!/usr/bin/env python3
"""Assemble the training data in sources.yaml from public git repositories.

The output holds real malware. It is only copied here; never run any of it.
"""

import argparse
import csv
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpus_clean import Seen, clean
from corpus_git import Mirror
from corpus_manifest import CorpusError, Manifest, SkillSource, Source, fingerprint, load_manifest
from corpus_passages import find_passages, render
from corpus_skills import Skill, find_skills

COLUMNS = ("dir", "source", "publisher", "label", "category", "wild")


@contextmanager
def blaming(source: Source) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise CorpusError(f"{source.name}: no file or field {error}") from error
    except (CorpusError, OSError, ValueError, tarfile.TarError) as error:
        raise CorpusError(f"{source.name}: {error}") from error


def write_skill(out: Path, source: SkillSource, skill: Skill) -> list[str]:
    """Write plain files, never executable, and return the skill's row in the index."""
    folder = f"skills/{source.name}/{fingerprint(source.name, skill.origin)[:12]}/{skill.name}"
    for path, data in skill.files.items():
        target = out / folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
    rule = skill.rule
    return [
        folder,
        source.name,
        source.publisher,
        rule.label,
        rule.category,
        str(rule.wild).lower(),
    ]


def fetch_all(manifest: Manifest, mirror: Mirror) -> None:
    """Name every source that is out of reach at once, before any output is written."""
    faults = []
    for source in manifest.sources:
        try:
            with blaming(source):
                mirror.repo(source)
        except CorpusError as error:
            faults.append(str(error))
    if faults:
        raise CorpusError("\n".join(["some sources cannot be read:", *faults]))


def assemble(manifest: Manifest, mirror: Mirror, out: Path) -> None:
    # An empty folder holds no link that a write could follow, and nothing stale.
    if out.exists() and any(path != mirror.root for path in out.iterdir()):
        raise CorpusError(f"{out} is not empty")
    fetch_all(manifest, mirror)
    (out / "passages").mkdir(parents=True)
    seen = Seen()
    tables: dict[str, list[list[str]]] = {"index.csv": [], "extra.csv": []}
    for rows, sources in zip(tables.values(), (manifest.corpus, manifest.extra), strict=True):
        for source in sources:
            with blaming(source):
                found = [clean(source, s) for s in find_skills(source, mirror.read(source))]
                if not found:
                    raise CorpusError("its paths and rules select no skill")
                fresh = [skill for skill in found if seen.add(skill)]
                kept = source.sample(fresh, manifest.seed, key=lambda skill: skill.origin)
                rows += [write_skill(out, source, skill) for skill in kept]
            print(f"{source.name}: {len(kept)} of {len(found)} skills")
    for texts in manifest.passages:
        with blaming(texts):
            passages = find_passages(texts, mirror.read(texts), manifest.seed)
            if not passages:
                raise CorpusError("its paths and rules select no passage")
            (out / "passages" / f"{texts.name}.txt").write_bytes(render(texts, passages).encode())
        print(f"{texts.name}: {len(passages)} passages")
    # Last, so that a run that failed leaves nothing that passes for a corpus.
    for name, rows in tables.items():
        with (out / name).open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream, lineterminator="\n").writerows([COLUMNS, *rows])
        print(f"{name}: {len(rows)} skills")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT", help="a new or empty folder")
    parser.add_argument(
        "--mirror",
        type=Path,
        metavar="DIR",
        help="bare repositories, as DIR/owner+name/repo, cloned when absent (default: OUT/mirror)",
    )
    parser.add_argument(
        "--sources",
        type=Path,
        metavar="FILE",
        default=Path(__file__).with_name("sources.yaml"),
        help="the manifest (default: sources.yaml beside this script)",
    )
    parser.add_argument(
        "--remote",
        metavar="URL",
        default="https://github.com",
        help="clone from URL/owner/name (default: %(default)s)",
    )
    args = parser.parse_args()
    out = args.out.resolve()
    mirror = Mirror((args.mirror or out / "mirror").resolve(), args.remote)
    try:
        assemble(load_manifest(args.sources), mirror, out)
    except (CorpusError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
