import asyncio
import os
import sys
from contextlib import closing

import pytest
from builders import ORDER, ROOT, manifest
from catalogs import add_skill, new_catalog, ruled
from click.testing import CliRunner
from mcp import ClientSession, StdioServerParameters, stdio_client

from skillhub.catalog.mcp.library import MOST_FILES, PAGE_CHARACTERS, Library
from skillhub.cli import main
from skillhub.errors import SkillhubError


@pytest.fixture
def catalog(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLHUB_EMBEDDING_MODEL", "none")
    with new_catalog(tmp_path / "catalog.db") as opened:
        yield opened


@pytest.fixture
def library(catalog):
    with closing(Library(catalog.path, print)) as opened:
        yield opened


def digest_of(catalog, skill_id):
    sql = "SELECT digest FROM skills JOIN versions ON versions.id = version_id WHERE skills.id = ?"
    return catalog.value(sql, skill_id)


def test_the_sdks_client_searches_and_reads(catalog):
    good = add_skill(catalog, "notes", "Take meeting notes.", files={"docs/tips.md": "Be brief."})
    bad = add_skill(catalog, "minutes", "Take meeting notes fast.", ORDER)
    arguments = ["-m", "skillhub", "mcp", "--catalog", str(catalog.path)]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, env=dict(os.environ), cwd=ROOT
    )

    async def talk():
        async with stdio_client(server, sys.__stderr__) as pipes, ClientSession(*pipes) as session:
            await session.initialize()
            tools = (await session.list_tools()).tools
            hints = {tool.name: tool.annotations.readOnlyHint for tool in tools}
            assert hints == {"search_skills": True, "read_skill": True}

            async def call(tool, **given):
                result = await session.call_tool(tool, given)
                return result.content[0].text if result.isError else result.structuredContent

            found = await call("search_skills", query="meeting notes")
            assert [hit["id"] for hit in found["results"]] == [good]
            page = await call("read_skill", skill=good)
            assert page["text"] == manifest(description="Take meeting notes.", name="notes")
            assert page["files"] == ["SKILL.md", "docs/tips.md"]
            assert (await call("read_skill", skill="notes", path="docs/tips.md"))[
                "text"
            ] == "Be brief."
            assert "withheld" in await call("read_skill", skill=str(bad))
            assert "less than or equal" in await call("search_skills", query="notes", limit=999)
            ruled(catalog, good, "quarantine")
            assert "withheld" in await call("read_skill", skill=good)
            assert await call("search_skills", query="meeting notes") == {"results": []}

    asyncio.run(talk())


def test_a_blocked_version_is_reached_by_no_name(catalog, library):
    skill = add_skill(catalog, "notes", body=ORDER, files={"old.md": ORDER})
    blocked = digest_of(catalog, skill)
    for wanted in (str(skill), "notes", "alice/notes", blocked):
        with pytest.raises(SkillhubError, match=r"^it is withheld"):
            library.read(wanted, "SKILL.md", 0)
    add_skill(catalog, "notes", plugin={"README.md": "A kit."})
    assert "Say hello" in library.read("notes", "SKILL.md", 0).text
    for wanted in (blocked, blocked[7:19], f"{skill}@{blocked[7:19]}"):
        with pytest.raises(SkillhubError, match=r"withheld|no such skill"):
            library.read(wanted, "SKILL.md", 0)
    for path in ("old.md", "../../README.md", str(catalog.path)):
        with pytest.raises(SkillhubError, match="has no file"):
            library.read("notes", path, 0)


def test_a_choice_of_namesakes_leaves_out_the_withheld(catalog, library):
    add_skill(catalog, "notes", body=ORDER, publisher="mallory")
    good = add_skill(catalog, "notes")
    with pytest.raises(SkillhubError, match=f"give an id, of {good}$"):
        library.read("notes", "SKILL.md", 0)


def test_a_quarantined_skill_is_not_read_through_the_one_around_it(catalog, library):
    add_skill(catalog, "outer", files={"inner/SKILL.md": manifest(name="inner")})
    inner = add_skill(catalog, "inner", path="skills/outer/inner")
    assert library.read("outer", "inner/SKILL.md", 0).text
    ruled(catalog, inner, "quarantine")
    assert library.read("outer", "SKILL.md", 0).files == ["SKILL.md"]
    with pytest.raises(SkillhubError, match="has no file"):
        library.read("outer", "inner/SKILL.md", 0)


def test_results_are_bounded_and_redacted(catalog, library):
    long, key = "Some more words.\n" * 2000, "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    files = {f"n{n}.txt": "x" for n in range(MOST_FILES)} | {"long.txt": long, "key.txt": key}
    skill = add_skill(catalog, "notes", "Take notes. " * 200, files=files | {"b.dat": b"\1\2" * 99})
    if not catalog.value("SELECT servable FROM skills"):
        ruled(catalog, skill, "approve")
    first = library.read("notes", "long.txt", 0)
    second = library.read("notes", "long.txt", first.next_offset)
    assert (len(first.text), first.text + second.text, second.next_offset) == (
        PAGE_CHARACTERS,
        long,
        None,
    )
    assert len(library.read("notes", "SKILL.md", 0).files) == MOST_FILES
    assert len(library.search("notes", 1).results[0].description) <= 1024
    assert key not in library.read("notes", "key.txt", 0).text
    with pytest.raises(SkillhubError, match="is not text"):
        library.read("notes", "b.dat", 0)


def test_a_catalog_that_takes_anothers_place_is_obeyed(tmp_path):
    for name, body in (("old.db", "Say hello."), ("new.db", ORDER)):
        with new_catalog(tmp_path / name) as catalog:
            add_skill(catalog, body=body)
    with closing(Library(tmp_path / "old.db", print)) as library:
        assert library.read("demo", "SKILL.md", 0).text
        (tmp_path / "new.db").replace(tmp_path / "old.db")
        with pytest.raises(SkillhubError, match="withheld"):
            library.read("demo", "SKILL.md", 0)


def test_a_missing_catalog_is_an_error_at_the_start(tmp_path):
    result = CliRunner().invoke(main, ["mcp", "--catalog", str(tmp_path / "none.db")])
    assert (result.exit_code, result.stdout) == (2, "") and "no catalog at" in result.stderr
