import random

from builders import as_bytes, manifest

from skillhub.skill.duplicates import near_duplicate_groups, signature, structural_families
from skillhub.skill.model import File, Skill


def prose(seed, length=150):
    letters = random.Random(seed)
    return " ".join("".join(letters.choices("abcdefghij", k=6)) for _ in range(length))


def chinese(seed, length=300):
    return "".join(map(chr, random.Random(seed).choices(range(0x4E00, 0x5200), k=length)))


def signed(text, **others):
    files = {"SKILL.md": text, **others}
    return signature(Skill("skill", tuple(File(p, as_bytes(d)) for p, d in files.items())))


def groups(*texts):
    return near_duplicate_groups([signed(text) for text in texts])


def test_an_inserted_paragraph_makes_no_new_group():
    honest, planted = f"{prose(1)}\n\n{prose(2)}", f"{prose(1)}\n\n{prose(3, 40)}\n\n{prose(2)}"
    assert groups(honest, prose(4), planted) == [0, 1, 0]


def test_an_insertion_may_be_as_long_as_the_skill():
    assert groups(prose(1), prose(1) + "\n\n" + prose(2)) == [0, 0]


def test_a_shared_paragraph_is_not_enough():
    shared = prose(9, 40)
    assert groups(f"{prose(1)} {shared}", f"{prose(2)} {shared}", shared[:60]) == [0, 1, 2]


def test_chinese_needs_no_spaces():
    text = chinese(1)
    assert groups(text, text[:150] + chinese(2, 40) + text[150:], chinese(3)) == [0, 0, 1]


def test_encoding_case_and_wrapping_do_not_matter():
    text = prose(1)
    assert groups(text, text.upper().replace(" ", "\r\n").encode("utf-16")) == [0, 0]


def test_either_the_manifest_or_the_whole_may_match():
    signatures = [
        signed(prose(1), notes=prose(2, 2000)),
        signed(prose(1)),
        signed(prose(3), notes=prose(2, 2000)),
    ]
    assert near_duplicate_groups(signatures) == [0, 0, 0]


def test_a_shared_license_joins_nothing():
    signatures = [signed(prose(n), LICENSE=prose(9, 2000)) for n in (1, 2)]
    assert near_duplicate_groups(signatures) == [0, 1]


def test_skills_without_words_match_only_their_exact_copies():
    assert groups("", "!!!", "!!!", "one") == [0, 1, 1, 2]
    assert groups() == []


def test_one_template_is_one_family():
    def stamped(name, n):
        body = (
            f"Run {name} on port {n}001. It polls https://{name}.example/v{n} every {n}5 seconds, "
            f"then {name} writes to db.{name}.test and waits {n}9 minutes before {name} exits."
        )
        return signed(manifest(body, f"Use {name} daily.", name=name))

    signatures = [stamped("alpha", 1), stamped("omega-sync", 7), signed(manifest(prose(1)))]
    found = near_duplicate_groups(signatures)
    assert found == [0, 1, 2]
    assert structural_families(signatures, found) == [0, 0, 1]
    assert structural_families(signatures, [0, 1, 1]) == [0, 0, 0]
