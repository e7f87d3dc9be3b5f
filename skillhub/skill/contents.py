"""Everything readable in a skill, as documents of plain text. Content decides, not the name."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field, replace

from skillhub.skill import languages
from skillhub.skill.archive import holds_zip, is_archive, unpack
from skillhub.skill.formats import binary, bytecode, notebook, office, pdf
from skillhub.skill.limits import Budget, Limits
from skillhub.skill.links import resolve
from skillhub.skill.model import LFS_NOTE, LFS_POINTER, File, Gap, GapReason, Link, Skill
from skillhub.skill.text import decode_text, is_text, other_readings


@dataclass(frozen=True, slots=True)
class Document:
    """UTF-8 text with Unix line ends. `a.zip!/b.py` is the path of a file in an archive."""

    path: str
    data: bytes
    language: str
    # What it was taken from, when that is not a text file: "pdf", "image", "bytecode"...
    container: str = ""
    # Set when the text has no lines of its own in the file: the line to report for all of it.
    fixed_line: int = 0
    first_line: int = 1


@dataclass
class Contents:
    budget: Budget
    documents: list[Document] = field(default_factory=list)
    escapes: list[Link] = field(default_factory=list)
    compiled: dict[str, bytecode.Bytecode] = field(default_factory=dict)
    # Files that passed as images, fonts or data, in case some command runs one.
    inert: dict[str, bytes] = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)

    def add(self, path: str, data: bytes, depth: int = 0) -> None:
        try:
            self._add(path, data, depth)
        except Exception as error:  # Format readers fail in many ways on hostile input.
            self.add_gap(path, GapReason.UNREADABLE, f"{type(error).__name__}: {error}"[:200])

    def _add(self, path: str, data: bytes, depth: int) -> None:
        # One file can be several things at once, and each reader takes the one it expects.
        if is_archive(data) or (holds_zip(data) and not bytecode.is_bytecode(data)):
            self._add_archive(path, data, depth)
        if is_archive(data) and not _named_as_text(path):
            self.inert[path] = data
        elif pdf.is_pdf(path, data) and not _named_as_text(path):
            self._add_pdf(path, data, depth)
        elif bytecode.is_bytecode(data):
            self.compiled[path] = compiled = bytecode.read_bytecode(data)
            self._extracted(path, " ".join(compiled.strings), "bytecode", languages.OTHER_CODE)
        elif is_text(data) and (_named_as_text(path) or not binary.looks_binary(path, data)):
            self._add_text(path, data)
        else:
            self._add_binary(path, data)

    def _add_text(self, path: str, data: bytes) -> None:
        if data.startswith(LFS_POINTER) and not binary.named_as_media(path):
            self.add_gap(path, GapReason.ELSEWHERE, LFS_NOTE)
        text = decode_text(data)
        encoded = text.encode(errors="replace")
        cells = notebook.read_cells(text) if "cell_type" in text or path.endswith(".ipynb") else []
        self.documents += [
            Document(path, cell.source.encode(errors="replace"), cell.language, "notebook", 0, line)
            for line, cell in cells
        ]
        language = languages.DATA if cells else languages.of_file(path, encoded)
        self.documents.append(Document(path, encoded, language))
        for reading in other_readings(data):
            self.documents.append(Document(path, reading.encode(errors="replace"), language))

    def _add_binary(self, path: str, data: bytes) -> None:
        if _named_as_text(path) or data.startswith(b"#!"):
            # Stray bytes do not stop a shell or an agent from reading the rest.
            self._add_text(path, data)
            self.add_gap(path, GapReason.BINARY, "the text holds binary data that cannot be read")
            return
        found = binary.read_binary(path, data)
        self._extracted(path, found.text, found.kind, found.language)
        if found.unread:
            self.add_gap(path, GapReason.BINARY, found.unread)
        else:
            self.inert[path] = data

    def _add_pdf(self, path: str, data: bytes, depth: int) -> None:
        self.inert[path] = data
        try:
            found = pdf.read_pdf(data)
        except pdf.EncryptedError:
            self.add_gap(path, GapReason.ENCRYPTED, "the PDF is encrypted")
            return
        self._extracted(path, found.text, "pdf")
        self._extracted(path, found.scripts, "pdf", languages.JAVASCRIPT)
        if not self._too_deep(path, depth):
            for name, attachment in found.attachments:
                self.add(f"{path}!/{name}", attachment, depth + 1)

    def _add_archive(self, path: str, data: bytes, depth: int) -> None:
        if self._too_deep(path, depth):
            return
        inside = unpack(path, data, self.budget)
        self.gaps += [replace(gap, file=_within(path, gap.file)) for gap in inside.gaps]
        self.escapes += [
            replace(link, path=_within(path, link.path))
            for link in inside.links + inside.strays
            if link.escapes
        ]
        members: list[File] = inside.files
        if office.is_office(members):
            text, members = office.read_office(members)
            self._extracted(path, text, "office")
        for member in sorted(members, key=lambda member: member.path):
            self.add(_within(path, member.path), member.data, depth + 1)

    def _too_deep(self, path: str, depth: int) -> bool:
        if too_deep := depth >= self.budget.limits.nesting:
            self.add_gap(path, GapReason.TOO_DEEP, f"it lies inside {depth} other archives")
        return too_deep

    def _extracted(
        self, path: str, text: str, container: str, language: str = languages.MARKDOWN
    ) -> None:
        if text.strip():
            data = decode_text(text.encode(errors="replace")).encode()
            self.documents.append(Document(path, data, language, container, fixed_line=1))

    def add_gap(self, path: str, reason: GapReason, message: str) -> None:
        self.gaps.append(Gap(path, reason, message))


def read_contents(skill: Skill, limits: Limits) -> Contents:
    size = sum(len(file.data) for file in skill.files)
    contents = Contents(Budget(limits, size, len(skill.files)), gaps=list(skill.gaps))
    contents.escapes += [link for link in skill.links if link.escapes]
    for file in sorted(skill.files, key=lambda file: len(file.data)):
        contents.add(file.path, file.data)
    # A link can give a data file a script's name, and the name is what gets it run.
    by_path = {file.path: file for file in skill.files}
    targets = {link.path: link.target for link in skill.links}
    for path in targets:
        aliased = by_path.get(resolve(path, targets) or "")
        if aliased and posixpath.basename(aliased.path) != posixpath.basename(path):
            contents.add(path, aliased.data)
    return contents


def _within(archive: str, path: str) -> str:
    return f"{archive}!/{path}" if path else archive


def _named_as_text(path: str) -> bool:
    language = languages.named(posixpath.splitext(path)[1][1:])
    resource_fork = posixpath.basename(path).startswith("._")
    return language not in (None, languages.DATA) and not resource_fork
