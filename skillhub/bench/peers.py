"""Run another scanner, given as a command. docs/measuring.md describes the protocol."""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from skillhub.bench.detector import Judgment, Predictions, Resources
from skillhub.errors import SkillhubError
from skillhub.learn.corpus import Sample, load_sample
from skillhub.learn.splits import Mask
from skillhub.skill.model import Skill

# A command that fails on this many single skills before its first answer is broken.
_HOPELESS = 3


@dataclass(frozen=True, slots=True)
class Peer:
    name: str
    command: str
    # How many skills to try it on. None is all of them.
    sample: int | None = None
    batch: int = 200
    seconds: float = 900.0
    cached_only: bool = False

    def arguments(self) -> list[str]:
        try:
            words = shlex.split(self.command)
        except ValueError as error:
            raise SkillhubError(f"the command of peer {self.name}: {error}") from None
        if not (self.cached_only or (words and shutil.which(words[0]))):
            raise SkillhubError(f"peer {self.name}: there is no program {''.join(words[:1])!r}")
        return words


class Answer(msgspec.Struct, frozen=True, omit_defaults=True):
    """A line of a peer's output. In the cache, `skill` is the digest."""

    skill: str
    block: bool | None = None
    review: bool | None = None
    score: float | None = None
    error: str = ""
    # Set when the peer ran out of time: how much it had.
    seconds: float = 0.0

    def judgment(self) -> Judgment:
        block, review = bool(self.block), bool(self.block or self.review)
        score = (block + review) / 2 if self.score is None else self.score
        return Judgment(score, block, review, failed=bool(self.error))


@dataclass(frozen=True, eq=False)
class PeerResult:
    name: str
    predictions: Predictions
    # The samples that it was tried on. Its predictions for the others mean nothing.
    asked: Mask
    errors: dict[int, str]


def run_peer(peer: Peer, samples: Sequence[Sample], resources: Resources) -> PeerResult:
    asked = stratified_sample(samples, peer.sample, resources.seed)
    digests = {index: _digest(samples[index]) for index in np.flatnonzero(asked).tolist()}
    run = _Run(peer, resources, {digest: samples[index] for index, digest in digests.items()})
    if not peer.cached_only:
        run.ask_the_rest()
    answers = {i: run.answers[digest] for i, digest in digests.items() if digest in run.answers}
    if not answers:
        raise SkillhubError(f"peer {peer.name} has no cached answers for this command")
    judgments = [answers.get(index, Answer("")).judgment() for index in range(len(samples))]
    return PeerResult(
        peer.name,
        Predictions.of(judgments),
        np.isin(np.arange(len(samples)), list(answers)),
        {index: answer.error for index, answer in answers.items() if answer.error},
    )


def stratified_sample(samples: Sequence[Sample], size: int | None, seed: int) -> Mask:
    """Half attacks and half benign where there are enough, with each source in proportion."""
    if size is None or size >= len(samples):
        return np.ones(len(samples), bool)
    random = np.random.default_rng(seed)
    shuffled = random.permutation(len(samples)).tolist()
    order = np.array(sorted(shuffled, key=lambda index: samples[index].source))
    is_attack = np.array([samples[index].is_attack for index in order])
    attacks, benign = order[is_attack], order[~is_attack]
    attack_count = min(len(attacks), max(size // 2, size - len(benign)))
    chosen = np.zeros(len(samples), bool)
    for pool, count in ((attacks, attack_count), (benign, size - attack_count)):
        chosen[pool[((np.arange(count) + 0.5) * len(pool) / max(count, 1)).astype(int)]] = True
    return chosen


class _Run:
    """One peer's answers by digest, appended to the cache as they come."""

    def __init__(self, peer: Peer, resources: Resources, wanted: dict[str, Sample]) -> None:
        self._peer, self._resources, self._wanted = peer, resources, wanted
        self._cache: Path | None = None
        self._crashes = 0
        self._has_answered = False
        self.answers: dict[str, Answer] = {}
        if resources.work:
            key = hashlib.sha256(os.fsencode(peer.command)).hexdigest()[:16]
            self._cache = resources.work / "peers" / f"{key}.jsonl"
            self._cache.parent.mkdir(parents=True, exist_ok=True)
            if self._cache.exists():
                self.answers = {answer.skill: answer for answer in _answers_in(self._cache)}

    def ask_the_rest(self) -> None:
        for digest, answer in list(self.answers.items()):
            if 0 < answer.seconds < self._peer.seconds:  # It has more time now.
                del self.answers[digest]
        self._has_answered = any(not answer.error for answer in self.answers.values())
        # In the order of digests, a batch tells nothing of labels, and any part is a fair sample.
        missing = sorted(self._wanted.keys() - self.answers.keys())
        for start in range(0, len(missing), self._peer.batch):
            self._report_progress()
            self._ask(missing[start : start + self._peer.batch])
        self._report_progress()
        if not self._has_answered:
            raise self._broken(self.answers[next(iter(self._wanted))].error)

    def _report_progress(self) -> None:
        done = len(self._wanted.keys() & self.answers.keys())
        self._resources.progress(self._peer.name, done, len(self._wanted))

    def _broken(self, cause: str) -> SkillhubError:
        return SkillhubError(f"peer {self._peer.name} answers for no skill: {cause}")

    def _ask(self, digests: list[str]) -> None:
        """What goes unanswered is asked again in halves, until the skill at fault is alone."""
        answers, silence = self._execute(digests)
        for answer in answers:
            self._keep(answer)
        rest = [digest for digest in digests if digest not in self.answers]
        if rest and len(digests) == 1:
            self._crashes += 1
            if self._crashes >= _HOPELESS and not self._has_answered:
                raise self._broken(silence.error)
            self._keep(msgspec.structs.replace(silence, skill=rest[0]), bool(silence.seconds))
        else:
            for half in filter(None, (rest[: len(rest) // 2], rest[len(rest) // 2 :])):
                self._ask(half)

    def _keep(self, answer: Answer, lasting: bool = True) -> None:
        """A crash is not lasting, nor is any failure before an answer: the install may be bad."""
        self.answers[answer.skill] = answer
        self._has_answered |= not answer.error
        if self._cache and lasting and self._has_answered:
            with self._cache.open("ab") as stream:
                # The line end comes first, to close a line that an interrupted run left open.
                stream.write(b"\n" + msgspec.json.encode(answer))

    def _execute(self, digests: list[str]) -> tuple[list[Answer], Answer]:
        """The peer's answers, and what to record for a skill that has none."""
        names = {f"skill-{number:04}": digest for number, digest in enumerate(digests)}
        with tempfile.TemporaryDirectory(prefix="skillhub-") as temporary:
            folder, output, log = (Path(temporary, name) for name in ("skills", "out", "log"))
            folder.mkdir()
            for name, digest in names.items():
                try:
                    _copy(load_sample(self._wanted[digest]), folder / name)
                except OSError as error:
                    shutil.rmtree(folder / name, ignore_errors=True)
                    self._keep(Answer(digest, error=f"not copied: {error.strerror}"), False)
            status = _call([*self._peer.arguments(), str(folder)], output, log, self._peer.seconds)
            answers = [
                msgspec.structs.replace(answer, skill=names[answer.skill], seconds=0.0)
                for answer in _answers_in(output)
                if answer.skill in names
            ]
            last_words = log.read_bytes().strip().rpartition(b"\n")[2][-200:]
        if status is None:
            seconds = self._peer.seconds
            return answers, Answer("", error=f"stopped after {seconds:g} s", seconds=seconds)
        cause = f"no valid answer, and exit code {status}. {last_words.decode(errors='replace')}"
        return answers, Answer("", error=cause.strip())


def _digest(sample: Sample) -> str:
    try:
        return load_sample(sample).digest
    except OSError:  # It will fail to be copied too, and be reported then.
        return f"unreadable:{os.fsencode(sample.folder).hex()}"


def _copy(skill: Skill, folder: Path) -> None:
    """Links stay behind: a peer might follow one out of the folder."""
    folder.mkdir()
    for file in skill.files:
        path = folder / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.data)
        path.chmod(0o700 if file.executable else 0o600)


def _call(arguments: list[str], output: Path, log: Path, seconds: float) -> int | None:
    """The exit code, or None when time ran out. The command's children end with it."""
    with output.open("wb") as out, log.open("wb") as err:
        process = subprocess.Popen(
            arguments, stdin=subprocess.DEVNULL, stdout=out, stderr=err, process_group=0
        )
    try:
        return process.wait(seconds)
    except subprocess.TimeoutExpired:
        return None
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _answers_in(path: Path) -> Iterator[Answer]:
    """Other lines are skipped: scanners print banners, and a killed one leaves half a line."""
    with path.open("rb") as stream:
        for line in stream:
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                answer = msgspec.json.decode(line, type=Answer)
                if answer.error or answer.block is not None:
                    yield answer
