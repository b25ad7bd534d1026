"""The HTML report's address, its cells side by side, and its baseline marks."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from bench.reports.html.details import shown
from support.stored import MARKUP, play, receipt


def grid():
    return [
        receipt("edit", "pass", "x@1", plays=[play("pass", "good")]),
        receipt("edit", "fail", "y", plays=[play("fail", "bad")]),
        receipt("kill", "pass", "x@1", family="shell"),
    ]


def test_back_and_reload_restore_the_filters_and_the_open_cell(show):
    page = show(grid())
    rows, dialog = page.locator("#matrix .id:visible"), page.get_by_role("dialog")
    page.locator("#text").press_sequentially("edi")
    page.select_option("#verdict", "fail")
    page.get_by_label("pack/edit on y").click()
    expect(page).to_have_url(re.compile("#text=edi&verdict=fail&scenario=pack/edit&on=y$"))
    page.reload()
    expect(dialog).to_contain_text("said bad")
    page.go_back()
    expect(dialog).to_be_hidden()
    expect(rows).to_have_text(["edit"])
    page.go_back()
    expect(page.locator("#verdict")).to_have_value("")
    expect(page.locator("#text")).to_have_value("edi")
    page.go_back()
    expect(rows).to_have_text(["edit", "kill"])


def test_a_link_opens_its_cell_in_a_fresh_browser_whatever_its_name(show, browser):
    odd = f"a&b=c#d+%41 {MARKUP}"
    variants = [play("fail", "worst", "lf"), play("pass", "chosen", odd)]
    page = show([*grid(), receipt(odd, "fail", odd, odd, plays=variants, family=odd, tags=(odd,))])
    for name in ("family", "tag", "harness"):
        page.select_option(f"#{name}", shown(odd))
    page.locator("#matrix button:visible").click()
    page.locator(".choices button").last.click()
    expect(page).to_have_url(re.compile("variant="))
    with browser.new_context() as fresh:
        other = fresh.new_page()
        other.goto(page.url)
        expect(other.get_by_role("dialog")).to_contain_text("said chosen")
        other.keyboard.press("Escape")
        expect(other).not_to_have_url(re.compile("scenario="))
        expect(other.locator("#shown")).to_have_text("1 of 3 shown")
        expect(other.locator("#matrix button:visible")).to_be_focused()


def test_a_link_to_what_is_not_there_says_so(show):
    page = show(grid(), "#family=<b>gone&scenario=pack/kill&on=y")
    expect(page.locator("#unknown")).to_contain_text("family “<b>gone”; result for pack/kill on y")
    expect(page.locator("#shown")).to_have_text("2 of 2 shown")


def test_the_search_and_the_filter_by_harness(show):
    page = show(grid())
    rows = page.locator("#matrix .id:visible")
    for text, found in (("shell", ["kill"]), ("pack/edit", ["edit"]), ("pack/kill on x@1", ["kill"])):
        page.fill("#text", text)
        expect(rows).to_have_text(found)
    page.fill("#text", "")
    page.select_option("#harness", "y")
    expect(rows).to_have_text(["edit"])
    expect(page.locator("#matrix .name:visible")).to_have_text(["y"])
    page.select_option("#verdict", "pass")
    expect(rows).to_have_count(0)


def test_rows_whose_scores_differ_count_as_differing(show):
    scores = {"same": (0.1 + 0.2, 0.3), "apart": (0.9, 1.0)}
    results = [receipt(s, "pass", h, score=v) for s, pair in scores.items() for h, v in zip("xy", pair, strict=True)]
    expect(show(results, "#differ=yes").locator("#matrix .id:visible")).to_have_text(["apart"])


def test_a_cell_beside_another_shows_the_variant_that_differs(show):
    def variants(verdict):
        return [play("fail", "same", "lf"), play(verdict, "other", "crlf")]

    page = show([receipt("a", "fail", "x", plays=variants("fail")), receipt("a", "fail", "y", plays=variants("pass"))])
    page.get_by_label("pack/a on x").click()
    page.select_option("#beside", "y")
    expect(page.locator(".told")).to_have_text(["x: false: exit == 1", "y: true: exit == 1"])
    expect(page.locator(".differs > .badge")).to_have_text(["false", "true"])
    page.locator("#other").get_by_role("button", name=re.compile(r"\blf$")).click()
    expect(page.locator("#difference")).to_contain_text("No difference")
    expect(page.locator(":focus")).to_have_text("fail lf")


SAME = play("pass")
STOPPED = replace(SAME, verdict="fail", steps=SAME.steps[:1])


@pytest.mark.parametrize(
    ("other", "told", "marks"),
    [
        (STOPPED, "step 1, stimulus, ended the scenario", 2),
        (replace(SAME, files=()), "notes.txt shows no change", 1),
        (replace(SAME, runs=play("pass", MARKUP).runs), "y: user: asked </script>", 2),
        (play("pass", system="You are an agent. Hurry."), "in the system prompt", 2),
        (replace(SAME, verdict="skipped", steps=()), "Nothing to compare", 0),
    ],
    ids=["step", "file", "conversation", "system", "skipped"],
)
def test_the_first_difference(show, other, told, marks):
    results = [receipt("a", "pass", "x", plays=[SAME]), receipt("a", other.verdict, "y", plays=[other])]
    page = show(results, "#scenario=pack/a&on=x&beside=y")
    expect(page.locator("#difference")).to_contain_text(told)
    expect(page.locator(".differs")).to_have_count(marks)


def test_new_failures_stand_out_from_known_ones(show):
    expected = {"pack/known": ("fail",), "pack/broke": ("pass",), "pack/mended": ("fail",), "pack/fine": ("pass",)}
    verdicts = {"known": "fail", "broke": "fail", "added": "fail", "mended": "pass", "fine": "pass"}
    page = show([receipt(name, verdict) for name, verdict in verdicts.items()], baseline={"agent": expected})
    cells = page.locator("#matrix button")
    expect(cells).to_have_text(["✕ known", "✕ new", "✕ new", "✓ changed", "✓"])
    known, new = cells.evaluate_all("all => all.map(cell => getComputedStyle(cell).backgroundColor)")[:2]
    assert known != new
    page.get_by_role("link", name="2 new failures").click()
    expect(page.locator("#matrix .id:visible")).to_have_text(["broke", "added"])
    page.get_by_label("pack/broke on").click()
    expect(page.get_by_role("dialog")).to_contain_text("The baseline has pass.")
