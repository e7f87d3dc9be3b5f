from urllib.parse import urlencode

import pytest
from builders import git, manifest, repository
from web_server import Answer, Crawled

from skillhub.crawl.kinds.github import api_of
from skillhub.crawl.kinds.repository import github_token
from skillhub.crawl.model import NotFollowed, SourceError, Withdrawn
from skillhub.crawl.net.urls import parse_url

PUSHED = "2026-01-02T03:04:05Z"


def described(name, **fields):
    return {"full_name": name, "pushed_at": PUSHED, "stargazers_count": 7, **fields}


def paged(items, wrap=lambda page: page):
    def answer(request):
        size, number = int(request.query["per_page"]), int(request.query.get("page", 1))
        query = urlencode({**request.query, "page": number + 1})
        link = f"{request.server.url}{request.route}?{query}"
        more = {"Link": f'<{link}0>; rel="last", <{link}>; rel="next"'}
        page = items[(number - 1) * size : number * size]
        return Answer(wrap(page), headers=more if number * size < len(items) else {})

    return answer


def searched(items, timed_out=False):
    found = {"total_count": len(items), "incomplete_results": timed_out}
    return paged(items, lambda page: {**found, "items": page})


def test_an_owners_repositories_are_fetched_with_the_token(site, settings, tmp_path, private):
    settings.environment["GH_ENTERPRISE_TOKEN"] = "s3cret"
    repository(tmp_path / "hosted/acme/tools", {"SKILL.md": manifest()})
    git(tmp_path, "init", "-q", "hosted/acme/empty")
    site.routes["/api/v3/users/acme"] = {"type": "Organization"}
    site.routes["/api/v3/orgs/acme/repos"] = [
        described("acme/tools", clone_url=private.url),
        described("acme/empty"),
        described("acme/off", disabled=True),
        described("acme/.."),
    ]
    crawled = Crawled("github:acme", settings)
    tools = crawled.packages[f"{site.url}/acme/tools"]
    assert (tools.stars, tools.updated_at, list(crawled.skills)) == (7, PUSHED, ["demo"])
    assert crawled.fetched[f"{site.url}/acme/empty"].found == ()
    assert [type(error) for error in crawled.errors.values()] == [Withdrawn, NotFollowed]
    assert None not in site.tokens


def test_every_page_is_listed_without_asking_git(site, settings):
    site.routes["/api/v3/users/ann"] = {"type": "User"}
    site.routes["/api/v3/users/ann/repos"] = paged([described(f"ann/r{n}") for n in range(250)])
    crawled = Crawled("github:ann", settings, fetch=False)
    assert (len(crawled.packages), crawled.incomplete, len(site.requests)) == (250, [], 4)
    assert all(PUSHED in package.revision for package in crawled.packages.values())


def test_a_next_page_cannot_lead_away_or_round(site, private, settings):
    site.routes["/api/v3/users/ann"] = {"type": "User"}
    for target, cause in ((private.url, "another host"), ("?page=2", "do not end")):
        link = {"Link": f'<{target}>; rel="next"'}
        site.routes["/api/v3/users/ann/repos"] = Answer([], headers=link)
        with pytest.raises(SourceError, match=cause):
            Crawled("github:ann", settings)


@pytest.mark.parametrize(
    ("count", "timed_out", "reason"),
    [(1000, False, ""), (1001, False, "1,000 of 1,001"), (3, True, "timed out")],
)
def test_a_capped_search_is_incomplete(count, timed_out, reason, site, settings):
    items = [described(f"ann/r{n}") for n in range(count)]
    site.routes["/api/v3/search/repositories"] = searched(items, timed_out)
    crawled = Crawled("github-topic:skills", settings, fetch=False)
    assert (len(crawled.packages), site.requests[0].query["q"]) == (
        min(count, 1000),
        "topic:skills",
    )
    assert [reason in text for text in crawled.incomplete] == [True] * bool(reason)


def test_a_code_search_gives_each_repository_once(site, settings):
    hits = [{"path": f"{n}/SKILL.md", "repository": {"full_name": "ann/r"}} for n in range(120)]
    site.routes |= {
        "/api/v3/search/code": searched(hits),
        "/api/v3/repos/ann/r": described("ann/r"),
    }
    crawled = Crawled("github-search:pdf", settings, fetch=False)
    assert (crawled.package.stars, crawled.incomplete) == (7, [])
    assert site.requests[0].query["q"] == "pdf filename:SKILL.md"


def test_githubs_own_words_are_passed_on(site, settings):
    invalid = {"message": "Validation Failed", "errors": [{"message": "The search is too long"}]}
    for answer, cause in (
        (Answer({"message": "Requires authentication"}, 401), "Set GH_ENTERPRISE_TOKEN"),
        (Answer(invalid, 422), "Validation Failed: The search is too long"),
    ):
        site.routes["/api/v3/search/code"] = answer
        with pytest.raises(SourceError, match=cause):
            Crawled("github-search:pdf", settings)


def test_each_token_belongs_to_one_server(site, settings):
    servers = [parse_url(url) for url in ("https://github.com", site.url, "https://other.test")]
    settings.environment.update(GITHUB_TOKEN="public", GH_ENTERPRISE_TOKEN="own")
    assert [github_token(url, settings) for url in servers] == ["public", "own", ""]
    settings.environment.update(GITHUB_SERVER_URL=site.url, GH_ENTERPRISE_TOKEN="")
    assert [github_token(url, settings) for url in servers] == ["", "public", ""]
    apis = ["https://api.github.com/", f"{site.url}/api/v3", "https://other.test/api/v3"]
    assert [str(api_of(url)) for url in servers] == apis
