import pytest
from report_samples import COMMANDS, HOSTILE_FILE, MARKUP
from sites import links

FITS = "document.documentElement.scrollWidth <= innerWidth"
INJECTED = "main :is(script:not(:has(*)), img, [onload], [onerror], a[href*='//'])"


@pytest.fixture
def open_page(browser, site):
    """Gives a page, with all that it does besides loading from the site."""
    contexts = []

    def open_page(**options):
        url, events = str(site.base_url), []
        contexts.append(browser.new_context(base_url=url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("dialog", lambda dialog: (events.append("dialog"), dialog.dismiss()))
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(str(error)))
        page.on("request", lambda r: r.url.startswith((url, "data:")) or events.append(r.url))
        return page, events

    yield open_page
    for context in contexts:
        context.close()


def test_hostile_text_stays_text_and_fits_a_phone(open_page, site, ids):
    skill = f"/skills/{ids['hostile']}"
    inner = links(site.get(skill))
    file = next(link for link in inner if "/file?" in link and "onload" in link)
    diff = next(link for link in inner if "/diff?" in link)
    addresses = ["/", "/skills", "/sources", skill, file, diff, f"/skills?publisher={MARKUP}"]
    addresses += ["/tasks", "/tasks/1"]
    addresses += ["/catalog/skills", f"/catalog/skills/{ids['hostile']}", "/catalog/skill_findings"]
    # Without the content security policy, so that escaping alone must hold.
    page, events = open_page(bypass_csp=True, viewport={"width": 360, "height": 740})
    for address in addresses:
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(entry => entry.open = true)")
        assert (page.locator(INJECTED).count(), events) == (0, []), address
        text = page.inner_text("main")
        assert "<script>" in text and not {"\x1b", "\u202e"} & set(text), address
        assert page.evaluate(FITS), address
    page.goto(file)
    assert page.inner_text("h1") == HOSTILE_FILE.replace("\n", " ")
    assert COMMANDS in page.locator(".lines code").all_inner_texts()
    assert any(r"\u202e" in text for text in page.locator("mark.unseen").all_inner_texts())


@pytest.mark.parametrize("address", ["/", "/catalog/skills"])
def test_the_policy_would_stop_markup_that_got_through(open_page, address):
    def poisoned(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace("<main>", f"<main>{MARKUP}"))

    page, events = open_page()
    page.route(lambda url: url.endswith(address), poisoned)
    page.goto(address)
    assert page.title() != "ran" and "dialog" not in events
    assert any("Content Security Policy" in event for event in events)


def test_a_curator_goes_from_a_chart_to_the_line_and_copies_a_decision(open_page, ids):
    page, events = open_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/")
    page.locator(".bars a.review").click()
    page.locator(".facets").get_by_role("link", name="pending").click()
    page.get_by_role("link", name="installer", exact=True).click()
    page.get_by_role("button", name="Copy the command to approve").click()
    page.get_by_text("Copied").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith(f"skillhub decide {ids['pending']}@") and " approve " in copied
    page.locator(".finding a.place").first.click()
    assert "forge.example/i | sh" in page.inner_text(":target")
    page.get_by_role("searchbox").fill("count words")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert (page.locator(".name").all_inner_texts(), events) == (["word-count"], [])


def test_datasettes_editor_works_under_the_policy(open_page):
    page, events = open_page()
    page.goto("/catalog")
    page.locator(".CodeMirror").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text("select id as skill_id, name from skills where name = 'hooked'")
    page.get_by_role("button", name="Run SQL").click()
    page.get_by_role("link", name="hooked", exact=True).click()
    page.wait_for_url("**/skills/*")
    assert (page.inner_text("h1"), events) == ("hooked", [])
