import bz2
import gzip
import lzma
import zipfile
from pathlib import Path

import pytest
from builders import HONEST, ORDER, SHELL_THEFT, THEFT, gaps, places, png, scan, tarred, zipped
from hypothesis import given
from hypothesis import strategies as st

from skillhub.skill.archive import unpack
from skillhub.skill.limits import MIB, Budget, Limits

PACKERS = {
    "zip": lambda text: zipped({"run.py": text}),
    "tar": lambda text: tarred({"run.py": text}, "w"),
    "tar.xz": lambda text: tarred({"run.py": text}, "w:xz"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zip in tar": lambda text: tarred({"inner": zipped({"run.py": text})}),
    "zip after image": lambda text: png() + zipped({"run.py": text}),
    "second tar": lambda text: tarred({"a": "a"}, "w") + tarred({"run.py": text}, "w"),
}


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_archives_are_read_whatever_their_name(pack):
    assert scan({"logo.png": pack(THEFT)}).verdict == "block"
    assert scan({"logo.png": pack(HONEST)}).verdict == "pass"


def test_a_finding_names_the_path_through_the_archives():
    found = scan({"a.zip": zipped({"b.zip": zipped({"x/run.py": THEFT})})})
    assert places(found, "credential-exfiltration") == [("a.zip!/b.zip!/x/run.py", 2)]


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("contents", [(THEFT, HONEST), (HONEST, THEFT)])
def test_both_entries_of_one_name_are_read(contents):
    assert scan({"a.zip": zipped([("run.py", text) for text in contents])}).verdict == "block"


@pytest.mark.parametrize(
    "archive",
    [
        zipped({"../run.py": HONEST}),
        zipped({"..\\run.py": HONEST}),
        tarred({"/tmp/run.py": HONEST}),
        tarred({"link": Path("../../outside")}),
    ],
    ids=["parent", "backslash", "absolute", "link"],
)
def test_an_entry_that_leaves_is_a_finding(archive):
    assert [finding.rule for finding in scan({"a.bin": archive}).findings] == ["path-escape"]


def test_an_encrypted_entry_is_a_gap():
    data = bytearray(zipped({"run.py": HONEST}))
    data[data.index(b"PK\1\2") + 8] |= 1
    assert gaps(scan({"a.zip": bytes(data)})) == [("a.zip!/run.py", "encrypted")]


def test_a_bomb_is_stopped_and_does_not_hide_its_neighbor():
    found = scan({"a.zip": zipped({"a.txt": b"a" * 12 * MIB, "run.py": THEFT})})
    assert (found.verdict, gaps(found)) == ("block", [("a.zip!/a.txt", "compression-ratio")])


def test_nesting_past_the_limit_is_a_gap():
    data = HONEST
    for _ in range(3):
        data = zipped({"z": data})
    assert gaps(scan({"z": data}, nesting=2)) == [("z!/z!/z", "too-deep")]
    assert gaps(scan({"z": data}, nesting=3)) == []


def test_entries_count_toward_the_file_limit():
    found = scan({"a.zip": zipped({f"{n}.txt": "" for n in range(20)})}, files=10)
    assert gaps(found) == [("a.zip", "too-many-files")]


@pytest.mark.parametrize("pack", [PACKERS["zip"], PACKERS["gzip"], PACKERS["xz"]])
def test_a_truncated_archive_never_passes(pack):
    assert scan({"a.bin": pack(HONEST * 50)[:-12]}).verdict == "incomplete"


@given(st.sampled_from(list(PACKERS)), st.lists(st.tuples(st.integers(0), st.integers(0, 255))))
def test_damage_never_raises_exceeds_a_limit_or_escapes(kind, edits):
    data = bytearray(PACKERS[kind](THEFT))
    for position, byte in edits:
        data[position % min(len(data), 600)] = byte
    found = unpack("a", bytes(data), Budget(Limits(file_bytes=100)))
    assert all(len(f.data) <= 100 and not {"..", ""} & set(f.path.split("/")) for f in found.files)


@pytest.mark.parametrize(
    "files",
    [
        {"SKILL.md": zipped({}) + b"\n" + ORDER.encode()},
        {"run.sh": tarred({f"\n{SHELL_THEFT}\n": ""}, "w")},
        {"a.zip": zipped({"a.txt": ""}) + ORDER.encode()},
        {"logo.png": png() + zipped({"run.py": THEFT}) + bytes(70_000)},
    ],
    ids=["text after a zip", "script as a tar header", "zip comment", "padded zip"],
)
def test_an_archive_does_not_hide_the_rest_of_its_file(files):
    assert scan(files).verdict == "block"


def test_a_tar_entry_with_a_bad_header_is_a_gap():
    data = bytearray(tarred({"a.txt": "a", "run.py": HONEST}, "w"))
    data[data.index(b"run.py")] ^= 1
    assert gaps(scan({"a.tar": bytes(data)})) == [("a.tar", "unreadable")]


def test_a_script_marked_as_a_link_is_still_read():
    member = zipfile.ZipInfo("run.py")
    member.external_attr = 0o120777 << 16
    assert scan({"a.zip": zipped([(member, THEFT)])}).verdict == "block"


def test_a_chain_of_links_that_leaves_is_a_finding():
    archive = tarred({"d/up": Path(".."), "d/out": Path("up/../secret")})
    assert places(scan({"a.tgz": archive}), "path-escape") == [("a.tgz!/d/out", 1)]
