"""The Markdown is rendered by GitHub's own parser, with raw HTML allowed."""

import re
from html import unescape

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given
from hypothesis import strategies as st
from report_samples import HOSTILE, MARKUP, finding, skill, written

from skillhub.registry.report import Notice, Report
from skillhub.report.markdown_report import MARKER
from skillhub.report.markdown_text import code, prose
from skillhub.scan.rules import Severity

CODE = re.compile(r"<code>([^<]*)</code>")
PIECES = [*"`\\*_~<>[]()!#@$&:|.,;-' \n\t\xa0\u202ea1", "`" * 90, "www.", "a.example", "https://"]


def rendered(text):
    return cmarkgfm.github_flavored_markdown_to_html(text, Options.CMARK_OPT_UNSAFE)


@pytest.mark.parametrize("verbose", [False, True])
def test_a_skills_text_makes_no_markup_link_or_mention(sample, verbose):
    page = rendered(written("markdown", sample, verbose).removeprefix(MARKER))
    assert any(MARKUP in unescape(span) for span in CODE.findall(page))
    outside = CODE.sub("", page)
    tags = {"h2", "h3", "p", "ul", "li", "strong", "blockquote"}
    assert set(re.findall(r"</?([^>]*)>", outside)) == tags
    assert not re.search(r"[@#`]|forged|\.example", outside)


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_stays_in_its_place(text):
    page = rendered(f"Before {prose(text)} and {code(text)} after")
    assert re.fullmatch(r"<p>Before [a-z0-9 .,;:'()-]*after</p>\n", CODE.sub("", page))


def test_only_what_needs_it_is_code():
    assert prose("Sends ~/.netrc to a.example, twice (risk 45%)") == (
        "Sends `~/.netrc` to `a.example`, twice (risk 45%)"
    )
    assert prose("See GH-1 and deadbeef or :smile:") == "See `GH-1` and `deadbeef` or `:smile`:"


@pytest.mark.parametrize("verbose", [False, True])
def test_a_huge_report_fits_a_comment_and_keeps_the_worst(verbose):
    words = {"message": "统" * 900, "excerpt": "`\u202e" * 900, "advice": HOSTILE}
    many = [finding(f"rule-{n}", Severity.HIGH, **words) for n in range(8)]
    skills = [skill(f"s{n}", *many) for n in range(20)]
    skills += [skill(f"skills/t{n}", finding(severity=Severity.HIGH)) for n in range(980)]
    skills += [skill("worst", finding())]
    text = written("markdown", Report(skills, notices=[Notice("a", HOSTILE)] * 99), verbose)
    assert 50_000 < len(text.encode()) <= 60_000 and text.startswith(MARKER)
    assert re.findall(r"### \w+: `(\w+)`", text)[0] == "worst"
    named = len(re.findall(r"(?m)^(?:### REVIEW|- \*\*REVIEW)", text))
    assert f"Left out for length: {1000 - named} skills" in text
