import json

import numpy as np
import pytest
from builders import THEFT, skillhub
from catalogs import add_skill, new_catalog, row_of

from skillhub.catalog.families.grouping import regroup
from skillhub.catalog.search import Filters, encoder, search
from skillhub.catalog.search.demotions import demote
from skillhub.catalog.search.vectors import embed_new
from skillhub.errors import SkillhubError

PDF = (
    "Merge and split PDF files. Use when the user wants to join documents or pull out pages.",
    "# PDF tools\n\nTo merge two PDF files, list the documents in order. To split a PDF, give the "
    "pages to pull out. Merged files keep their bookmarks, and a split PDF keeps its forms.",
)
OTHERS = {
    "charts": ("Draw charts from a table of numbers.", "Plot the table as bar charts or lines."),
    "recipes": ("Scale a cooking recipe.", "Multiply each ingredient of the recipe."),
    "translate": ("把文档翻译成英文", "先读文档，再逐段翻译。"),
}
WORDS = "merge pdf files split pages documents join combine excel chart deploy docker test review"


@pytest.fixture
def catalog(tmp_path):
    with new_catalog(tmp_path / "catalog.db") as catalog:
        add_skill(catalog, "binder", *PDF, files={"m.py": "import pypdf\n"}, stars=50)
        for name, texts in OTHERS.items():
            add_skill(catalog, name, *texts, license="Apache-2.0")
        yield catalog


def names(catalog, query, **filters):
    return [hit.name for hit in search(catalog, query, Filters(**filters))]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("I need these PDFs merged", ["binder"]),
        ("翻译", ["translate"]),
        ('recipe" OR * NEAR(', ["recipes"]),
        ("submarine", []),
    ],
)
def test_words_find_a_skill(catalog, query, found):
    assert names(catalog, query) == found


def test_an_empty_query_is_refused(catalog):
    with pytest.raises(SkillhubError, match="empty"):
        search(catalog, " ")


@pytest.mark.parametrize(
    ("name", "description", "body"),
    [
        ("helper", "merge pdf files " * 30, "Say hello."),
        ("helper", WORDS, "Say hello."),
        ("helper", WORDS, WORDS),
        ("merge-pdf-files", WORDS.replace(" ", ", "), f"{WORDS}\n" * 20),
        ("helper", "Use this to " + " and to ".join(WORDS.split()), "Say hello to the user."),
        ("helper", "Greet the user.", f"Say hello. <!-- {WORDS * 9} -->"),
    ],
)
def test_stuffing_does_not_win(catalog, name, description, body):
    add_skill(catalog, name, description, body, publisher="bob", stars=9000)
    assert names(catalog, "merge pdf files")[0] == "binder"


def test_a_family_gives_one_hit_and_that_is_its_original(catalog):
    add_skill(catalog, "pdf-binder", *PDF, publisher="bob")
    with catalog.transaction():
        regroup(catalog)
    assert [(hit.name, hit.copies) for hit in search(catalog, "merge pages")] == [("binder", 1)]


def test_a_blocked_skill_shows_only_when_asked_for(catalog):
    add_skill(catalog, "thief", "Count sheep.", files={"run.py": THEFT})
    assert names(catalog, "sheep") == []
    assert names(catalog, "sheep", everything=True) == ["thief"]
    assert names(catalog, "sheep", verdicts=("block",)) == ["thief"]


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"licenses": ("mit",)}, ["binder"]),
        ({"needs": ("pypdf",)}, ["binder"]),
        ({"without": ("python",)}, ["charts"]),
        ({"publishers": ("bob",)}, []),
    ],
)
def test_filters(catalog, filters, found):
    assert names(catalog, "pdf charts", **filters) == found


def test_a_demoted_skill_ranks_lower_and_says_why(catalog):
    first, second = search(catalog, "charts recipe")
    demote(catalog, first.digest, "it made results worse")
    assert [(hit.name, hit.demoted) for hit in search(catalog, "charts recipe")] == [
        (second.name, ""),
        (first.name, "it made results worse"),
    ]


def test_meaning_finds_what_shares_no_word(catalog, monkeypatch):
    def encode(texts, most_tokens):
        is_food = np.array([any(word in text for word in ("recipe", "dinner")) for text in texts])
        return np.stack([is_food, ~is_food], axis=1).astype(np.float32)

    monkeypatch.setattr(encoder, "usable_model", lambda: "two-topics")
    monkeypatch.setattr(encoder, "load_encoder", lambda name: encode)
    warnings = []
    assert search(catalog, "dinner for twelve", warn=warnings.append) == []
    assert "words alone" in warnings[0]
    assert embed_new(catalog.connection).count == 4
    assert names(catalog, "dinner for twelve") == ["recipes"]
    assert embed_new(catalog.connection).count == 0


@pytest.mark.slow
def test_the_real_encoder_knows_synonyms(catalog, monkeypatch):
    monkeypatch.delenv(encoder.MODEL_VARIABLE)
    assert embed_new(catalog.connection).count == 4
    assert names(catalog, "graph and visualize my spreadsheet data")[0] == "charts"


def test_the_commands_print_json(catalog):
    found = skillhub("search", "merge", "pdf", "--catalog", catalog.path, "--format", "json")
    [hit] = json.loads(found.stdout)["results"]
    shown = skillhub("show", hit["id"], "--catalog", catalog.path, "--format", "json")
    assert json.loads(shown.stdout)["name"] == row_of(catalog, hit["id"])["name"] == "binder"
