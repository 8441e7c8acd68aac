import csv
import re
from urllib.parse import urlencode

from playwright.sync_api import expect
from services import eventually

from claimledger.streams import Client

MARKUP = "<img src=x onerror=alert(1)><b id=planted>'\"&amp;</b>{{7*7}}"


def press(page, key):
    """A key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)


def reloaded_until(page, locator, text):
    def shown():
        page.reload()
        return text in " ".join(locator.all_inner_texts())

    eventually(shown, interval=0.5, what=text)


def miscounted(console, *ids):
    return [({"id": each, "files": 3, "site": "lisbon"}, console.answer(files=4)) for each in ids]


def test_reviews_by_keyboard_change_the_agreement(console, signed_in):
    console.judge("keys", miscounted(console, "k1", "k2", "k3"))
    page = signed_in()
    versions = page.locator("section", has=page.get_by_role("link", name="keys", exact=True))
    others, authors = versions.locator("[data-agreement=others]"), versions.locator("[data-agreement=authors]")
    expect(others).to_have_text("not measured")

    page.keyboard.press("g")
    press(page, "q")
    page.keyboard.press("/")
    page.keyboard.type("keys")
    press(page, "Enter")
    press(page, "r")
    seen = [page.locator("h1").inner_text()]
    expect(page.locator(".claims tbody td")).to_contain_text(["The files were counted", "4", "3"])
    press(page, "a")
    expect(page.get_by_role("status")).to_contain_text(f"Agreed with Benign for {seen[0]}")
    seen.append(page.locator("h1").inner_text())
    page.keyboard.press("y")
    press(page, "a")
    seen.append(page.locator("h1").inner_text())
    for key in "2anc":  # once another verdict is chosen, `a` does nothing
        page.keyboard.press(key)
    page.keyboard.type("a jar, 1 key")
    press(page, "Control+Enter")
    assert sorted(seen) == ["k1", "k2", "k3"]
    expect(page.get_by_role("heading", name="No verdict matches")).to_be_visible()

    page.get_by_role("link", name="Look again").click()
    last = page.url
    reloaded_until(page, page.locator("[aria-labelledby=reviews]"), "Overrode with Malicious. The flag was wrong.")
    expect(page.locator("[aria-labelledby=reviews] blockquote")).to_have_text("a jar, 1 key")
    page.goto("/procedures")
    reloaded_until(page, others, "2 of 3 · 95% interval 21% to 94%")
    expect(authors).to_have_text("not measured")

    author = signed_in("author")
    author.goto(last)
    expect(author.locator("#review")).to_contain_text("so it is counted apart")
    press(author, "a")
    reloaded_until(page, authors, "1 of 1")
    expect(others).to_contain_text("2 of 3")
    page.goto("/procedure?id=keys")
    expect(page.get_by_role("row", name="lisbon").get_by_role("cell").nth(1)).to_contain_text("1 of 2")


def test_a_held_key_decides_nothing_and_single_keys_can_be_switched_off(console, signed_in):
    console.judge("held", miscounted(console, "h1", "h2"))
    page = signed_in()
    page.goto("/queue/next?run=held")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    with page.expect_navigation():
        page.keyboard.down("a")
    page.keyboard.down("a")
    page.keyboard.up("a")
    page.keyboard.press("?")
    page.get_by_label("Use single keys").uncheck()
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    page.get_by_role("link", name="Needs a person").click()
    expect(page.locator("#total")).to_have_text("1 verdict")
    assert len(posts) == 1


def test_a_key_pressed_while_skipping_does_not_decide_the_skipped_verdict(console, signed_in):
    console.judge("skip", miscounted(console, "s1"))
    page = signed_in()
    page.goto("/queue/next?run=skip")
    page.route("**/queue/next*", lambda route: route.fulfill(status=204))  # the next page never comes
    page.keyboard.press("j")
    page.keyboard.press("a")
    assert page.locator("#review").get_attribute("aria-busy") is None
    assert "done=" not in page.url


def test_markup_stays_text_on_every_page(console, signed_in):
    alert = {"id": MARKUP, "files": MARKUP, MARKUP: 1, "site": MARKUP, "user": MARKUP, "secret": "hunter2"}
    alert["url"] = "javascript:alert(1)"
    answer = console.answer(files=f"not {MARKUP}", claim=MARKUP) | {"reasoning": MARKUP}
    console.judge(MARKUP, [(alert, answer)], procedure=console.procedure("markup", 1, MARKUP))
    console.judge(MARKUP, [(alert, console.answer(MARKUP))], procedure=console.procedure("markup", 2), run_id="again")
    page = signed_in()
    page.goto("/queue?procedure=markup")
    page.get_by_label("Site").select_option(MARKUP)
    with page.expect_navigation():
        page.get_by_role("button", name="Apply").click()
    press(page, "r")
    verdict = page.url
    page.get_by_label("Note").fill(MARKUP)
    press(page, "Control+Enter")
    page.goto(verdict)
    reloaded_until(page, page.locator("[aria-labelledby=reviews] blockquote"), MARKUP)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".claim .words")).to_have_text(MARKUP)
    expect(page.locator(".view")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.locator(".about")).to_contain_text("javascript:alert(1)")

    run = "/run?" + urlencode({"id": MARKUP})
    console.shows("Complete", "/run", id=MARKUP)
    lists = ["/runs", "/queue?view=all", "/queue?" + urlencode({"search": MARKUP, "subject": MARKUP[:40]}), "/cost"]
    for path in [verdict, run, *lists, "/procedure?id=markup&version=1", "/compare?procedure=markup&old=1&new=2"]:
        page.goto(path)
        expect(page.locator("main")).to_contain_text("<img src=x")
        assert page.locator("main img, #planted, [href^=javascript]").count() == 0, path
        assert "hunter2" not in page.content()


def test_a_gap_opens_to_its_missing_ids_and_is_acknowledged(console, signed_in):
    console.judge("gappy", [({"id": "lost-1"}, None)], deadline_seconds=1)
    with Client(console.settings) as client:
        with client.run("gappy", "gappy", run_id="nothing-found") as run:
            run.found([])
        with client.run("gappy", "gappy", run_id="broken", every_seconds=1) as run:
            run.fail("the search timed out")
    page = signed_in()
    page.goto("/runs?pipeline=gappy")
    reloaded_until(page, page.locator("#alerts"), "3 need attention")
    badges = page.locator("#runs .badge")
    assert sorted(badges.all_inner_texts()) == ["Failed", "Gap", "Quiet", "Silent"]
    assert len({shape.inner_html() for shape in badges.locator("svg").all()}) == 4
    assert (page.locator(".chart .lost").count(), page.locator(".chart .mark").count()) == (1, 4)
    page.locator(".chart a", has=page.locator(".lost")).click()
    expect(page.locator("#runs")).to_contain_text("Runs that began from")
    page.get_by_role("link", name="Gap 1").click()
    expect(badges).to_have_text(["Gap"])

    for what, left in (("1 of 1 record not judged", "2 need attention"), ("No run since", "1 needs attention")):
        page.locator(".alerts li", has_text=what).get_by_role("link").click()
        page.get_by_label("What happened").fill(MARKUP)
        page.get_by_role("button", name="Acknowledge").click()
        expect(page.get_by_role("status")).to_contain_text("Acknowledged.")  # the page refreshes itself
        expect(page.locator(".entries .words")).to_have_text(MARKUP)
        page.goto("/runs?pipeline=gappy")
        expect(page.locator("#alerts")).to_have_text(left)
    page.goto("/run?id=gappy")
    expect(page.get_by_role("row", name="lost-1")).to_contain_text("No response came.")
    expect(page.locator("h1 + .badge")).to_have_text("Gap")


def test_a_late_answer_is_linked_from_the_timeout_that_it_supersedes(console, signed_in):
    console.judge("late", [({"id": "l1", "files": 3, "url": "https://example.com/l1"}, None)], deadline_seconds=1)
    console.shows("no_response", "/queue", run="late")
    page = signed_in()
    page.goto("/queue/next?run=late")
    expect(page.get_by_role("button", name="Agree")).to_have_count(0)
    with Client(console.settings) as client:
        client.run("late", "late", run_id="late").respond("l1", console.answer(3))
    reloaded_until(page, page.locator(".notice"), "no longer stands")
    page.get_by_role("link", name="superseded it").click()
    expect(page.locator("main h2").first).to_have_text("Proven facts")
    expect(page.locator(".facts")).to_have_text("files = 3")
    expect(page.get_by_role("link", name="Open the alert")).to_have_attribute("href", "https://example.com/l1")


def test_the_queue_pages_filters_samples_and_exports(console, signed_in):
    flagged = miscounted(console, "=1+1", *(f"many-{n}" for n in range(51)))
    flagged.append(({"id": "elsewhere", "site": "osaka"}, console.answer(1)))
    console.judge("many", [*flagged, ({"id": "fine", "files": 3}, console.answer(3))])
    page = signed_in("viewer")
    page.goto("/queue?procedure=many")
    rows = page.locator("a[data-row]")
    first = rows.all_inner_texts()
    press(page, "]")
    assert (len(first), sorted(first + rows.all_inner_texts())) == (50, sorted(alert["id"] for alert, _ in flagged))

    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        exported = {row["record_id"]: row["codes"] for row in csv.DictReader(file)}
    assert (len(exported), exported["'=1+1"], exported["elsewhere"]) == (53, "value_mismatch", "unknown_field")

    for query, ids in {
        "site=osaka": ["elsewhere"],
        "code=unknown_field": ["elsewhere"],
        "search=MANY-50": ["many-50"],
        "site=osaka&since=2020-01-01T00:00&until=": ["elsewhere"],
        "until=2020-01-01T00:00": [],
        "view=sample": ["fine"],
    }.items():
        page.goto(f"/queue?procedure=many&{query}")
        assert rows.all_inner_texts() == ids, query
    page.keyboard.press("j")
    press(page, "Enter")
    expect(page.locator("#review")).to_contain_text("signed in as a viewer")


def test_two_versions_are_compared_and_priced_in_a_narrow_window(console, signed_in):
    same, moving = {"id": "same", "files": 3}, {"id": "moving", "files": 3}
    for version, verdict in ((1, "Benign"), (2, "Malicious")):
        procedure = console.procedure("priced", version, f"Flag more than {version} files.")
        cases = [(same, console.answer(4)), (moving, console.answer(3, verdict))]
        console.judge("priced", cases, procedure=procedure, run_id=f"priced-{version}")
    console.shows("Complete", "/run", id="priced-2")
    page = signed_in(viewport={"width": 360, "height": 700})
    page.goto("/procedure?id=priced")
    expect(page.get_by_role("row", name="value_mismatch")).to_contain_text("files")
    page.get_by_role("link", name="What changed").click()
    expect(page.locator(".diff .added").last).to_contain_text("Flag more than 2 files.")
    expect(page.locator(".moves tbody tr")).to_have_text(re.compile(r"moving\s*Benign.*Malicious", re.S))
    page.goto("/cost")
    expect(page.get_by_role("row", name="priced version 2")).to_contain_text(re.compile(r"0\.0045\s*0\.0090"))
    for path in ("/runs", "/run?id=priced-2", "/queue", "/queue/next", "/procedures", "/procedure?id=priced", "/cost"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_a_review_needs_no_script_and_signing_out_ends_the_session(console, signed_in):
    console.judge("plain", miscounted(console, "p1"))
    page = signed_in(java_script_enabled=False)
    page.goto("/queue/next?run=plain")
    page.get_by_label("Requires investigation").check()
    page.get_by_role("button", name="Record and move on").click()
    expect(page.get_by_role("status")).to_contain_text("Recorded Requires investigation for p1")
    page.get_by_role("button", name="Sign out").click()
    page.goto("/queue")
    expect(page.locator("h1")).to_have_text("Sign in")


def test_a_wrong_address_gets_a_page_that_says_why(console):
    for path, params, status, why in [
        ("/queue", {"since": "yesterday"}, 400, "since: "),
        ("/queue", {"until": "0001-01-01T00:00+05:00"}, 400, "the year should be"),
        ("/queue", {"page": "0"}, 400, "page: "),
        ("/queue", {"search": "x" * 3000}, 400, "at most 2000"),
        ("/queue", {"site": "' OR 1=1 -- \\\0", "page": "9999"}, 200, "No verdict matches"),
        ("/runs", {"state": "fine"}, 400, "state: "),
        ("/run", {"id": "none"}, 404, "no such run"),
        ("/verdict", {}, 404, "no such verdict"),
        ("/procedure", {"id": "none"}, 404, "No such procedure"),
        ("/compare", {"old": "a", "new": "b"}, 200, "No record was judged both times"),
    ]:
        reply = console.get(path, **params)
        assert (reply.status_code, why in reply.text) == (status, True), (path, params)
