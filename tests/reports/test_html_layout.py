"""Whether the HTML report can be read: on a phone, on a laptop, and in both colour schemes."""

from dataclasses import replace

from playwright.sync_api import expect

from bench.records.checks import CheckResult, Operand
from support.stored import SPAN, play, receipt

# The contrast of each node's text with its background, as WCAG defines it. The canvas turns any colour into sRGB.
CONTRASTS = """nodes => nodes.map((node) => {
  const [dark, light] = ["color", "backgroundColor"].map((property) => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.fillStyle = getComputedStyle(node)[property];
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  }).sort();
  return light / dark;
})"""


def test_on_a_phone_names_stay_in_view_and_values_have_room(show):
    source = 'file("a/long/path/to/some/file.txt").text'
    check = CheckResult(f'{source} == ""', SPAN, "false", (Operand(source, "list of string", "a value " * 9),))
    failed = play("fail")
    failed = replace(failed, steps=(replace(failed.steps[1], checks=(check,)),))
    page = show([receipt("edit-keeps-crlf", "fail", f"harness-{n}", plays=[failed]) for n in range(8)])
    page.set_viewport_size({"width": 390, "height": 800})
    page.locator("#matrix button").last.scroll_into_view_if_needed()
    expect(page.locator("#matrix .id")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.locator("#matrix button").last.click()
    expect(value := page.locator(".check td").nth(1)).to_be_visible()
    assert value.bounding_box()["width"] > 200


def test_on_a_laptop_the_leaderboard_fits_and_the_heat_map_has_contrast(show):
    usage = {"requests": 120, "input": 1_234_567, "output": 1000}
    facts = [{"score": n / 10, "cost": 0.0003, "usage": usage, "family": f"f{n}"} for n in range(11)]
    names, model = ("mini-swe-agent@2.4.6", "claude-code"), "some-vendor/a-long-model-name-2026"
    page = show([receipt(f"t{n}", "pass", name, model, **more) for n, more in enumerate(facts) for name in names])
    page.set_viewport_size({"width": 1280, "height": 800})
    expect(page.locator("#leaderboard td").last).to_have_text("0.0003")
    assert page.locator("#leaderboard .scroll").evaluate("box => box.scrollWidth - box.clientWidth") == 0
    expect(page.locator("#leaderboard .legend")).to_contain_text("at 0.8, at 1: the share of tasks")
    for theme in ("light", "dark"):
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        assert min(page.locator("[data-heat]").evaluate_all(CONTRASTS)) >= 4.5


def test_a_drag_past_the_panel_leaves_it_open_and_a_click_there_closes_it(show):
    page = show([receipt("a", "fail", plays=[play("fail")])], "#scenario=pack/a&on=agent")
    page.get_by_text("it went so").hover()
    page.mouse.down()
    page.mouse.move(10, 300)
    page.mouse.up()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.mouse.click(10, 300)
    expect(page.get_by_role("dialog")).to_be_hidden()
