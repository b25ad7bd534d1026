"""The HTML report, in a real browser."""

from dataclasses import replace

from playwright.sync_api import expect

from bench.records.evidence import Approval, Evidence, FileFacts, HookCall, McpRequest, Output
from bench.records.network import Contact
from bench.records.receipt import FileRecord
from bench.reports.html import chunks as chunks
from bench.reports.html import details
from support.stored import MARKUP, PNG, play, receipt, run_of


def grid():
    return [
        receipt("edit", "pass", "x", tags=("policy",)),
        receipt("edit", "fail", "y", tags=("policy",), plays=[play("fail")]),
        receipt("write", "pass", "x", summary="Lands on Disk"),
        receipt("kill", "skipped", "x", family="shell"),
        receipt("kill", "skipped", "y", family="shell"),
    ]


def test_filters(show):
    page = show(grid())
    shown = page.locator("#matrix .id:visible")
    expect(shown).to_have_text(["edit", "write", "kill"])
    for control, choice, rows in (
        ("family", "shell", ["kill"]),
        ("verdict", "pass", ["edit", "write"]),
        ("tag", "policy", ["edit"]),
    ):
        page.select_option(f"#{control}", label=choice)
        expect(shown).to_have_text(rows)
        page.select_option(f"#{control}", index=0)
    page.fill("#text", "disk LANDS")
    expect(shown).to_have_text(["write"])
    expect(page.locator(".family:visible")).to_have_count(1)
    page.fill("#text", "")
    page.check("#differ")
    expect(shown).to_have_text(["edit"])


def test_verdicts_have_signs_and_bars_have_words(show):
    page = show(grid())
    expect(page.locator("#matrix button")).to_have_text(["✓", "✕", "✓", "\u2013", "\u2013"])
    expect(page.locator("#matrix thead")).not_to_contain_text("\\")
    bar = page.get_by_role("img", name="2 pass")
    assert bar.locator("i").bounding_box()["width"] == bar.bounding_box()["width"]


def test_the_keyboard_alone_is_enough(show):
    page = show(grid())
    focused = page.locator(":focus")
    for key in ["/", *["Tab"] * 6]:
        page.keyboard.press(key)
    for key, cell in (
        ("ArrowRight", "edit on y"),
        ("ArrowDown", "kill on y"),
        ("Home", "kill on x"),
        ("PageUp", "edit on x"),
        ("End", "edit on y"),
    ):
        page.keyboard.press(key)
        assert cell in focused.get_attribute("aria-label")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("exit == 1")
    expect(page.locator("#content")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(focused).to_have_attribute("aria-label", "pack/edit on y: fail")


def test_a_cell_opens_all_its_evidence_with_the_worst_variant_first(show):
    variants = [
        play("pass", "fine", "lf", twin=play("pass", "twin's words", screen="on the screen")),
        play("fail", "bad", "crlf", images=(PNG,), score=0.75),
    ]
    page = show([receipt("edit", "fail", plays=variants, source=("https://example.invalid/bug",))])
    page.click("#matrix button")
    dialog = page.get_by_role("dialog")
    for text in ("asked bad", "got bad", "said bad", "value bad", "printed bad", "0 of 0.25", "bench exec edit"):
        expect(dialog.get_by_text(text).first).to_be_visible()
    expect(dialog.locator("del")).to_have_text("-old\\r")
    expect(dialog.locator("ins")).to_have_text("+new bad")
    expect(dialog.locator("img")).to_have_js_property("naturalWidth", 1)
    expect(dialog.get_by_role("link")).to_have_attribute("href", "https://example.invalid/bug")
    expect(dialog.get_by_text("You are an agent.")).to_be_hidden()
    dialog.get_by_text("system prompt").click()
    expect(dialog.get_by_text("You are an agent.")).to_be_visible()
    dialog.get_by_role("button", name="twin of lf").click()
    expect(dialog.locator(".screen")).to_have_text("on the screen")


def test_an_acp_session_shows_what_the_editor_got(show):
    pieces = [{"sessionUpdate": "agent_message_chunk", "content": {"text": text}} for text in ("<b>Hel", "lo</b>")]
    updates = (*pieces, {"sessionUpdate": "tool_call", "title": "Run"})
    run = run_of(updates=updates, stop_reason="error", answer="no key")
    page = show([receipt("acp", "fail", plays=[replace(play("fail"), runs=(run,))])])
    page.click("#matrix button")
    expect(page.locator(".update pre")).to_have_text(["<b>Hello</b>", '{"title": "Run"}', "error: no key"])


def test_a_hooks_call_is_shown_as_text(show):
    calls = [HookCall("on_stop", "guard", "<b>given</b>", 2, Output(""), Output("<i>no</i>"))]
    played = replace(
        play("fail", "bad"), fixtures=Evidence(dirs={}, harness_name="x", harness_version=None, hook_calls=calls)
    )
    page = show([receipt("hook", "fail", plays=[played])])
    page.click("#matrix button")
    expect(page.locator(".hook pre")).to_have_text(["on_stop `guard`: exit 2: <i>no</i>", "<b>given</b>"])


def test_a_list_that_is_cut_or_incomplete_says_so():
    calls = [HookCall("on_stop", "guard", "{}", 0, Output(""), Output(""))] * 130
    fixtures = Evidence("x", None, {}, hook_calls=calls, unwatched_hooks="it is a plug-in", network=[])
    (shown,) = details.Details().of(receipt("a", plays=[replace(play("pass"), fixtures=fixtures)]))["plays"]
    assert shown["hooks"][0][0] == "some calls may be missing: it is a plug-in"
    assert ["31 more are only in the receipt", ""] in shown["hooks"]
    assert shown["network"] == ["no host was contacted"]


def test_flaky_cells_and_upgrades_open_their_attempts(show):
    attempts = [receipt("a", v, "x@2", attempt=n, plays=[play(v, f"try {n}")]) for n, v in ((1, "pass"), (2, "fail"))]
    page = show([receipt("a", "pass", "x@1"), *attempts])
    expect(page.locator(".upgrade")).to_contain_text("From x@1 to x@2: 1 of 1 verdicts changed")
    expect(page.locator("#matrix .flaky")).to_have_text("✕ 1/2")
    page.click("#flaky button")
    expect(page.get_by_role("dialog")).to_contain_text("said try 2")
    page.get_by_role("button", name="attempt 1").click()
    expect(page.get_by_role("dialog")).to_contain_text("said try 1")


def test_harness_text_stays_text(show):
    images = ("https://example.invalid/a.png", "javascript:x", "data:image/svg+xml;base64,PHN2Zy8+")
    plays = [play("fail", MARKUP, MARKUP, images, system=MARKUP, screen=MARKUP, score=0.5)]
    texts = dict.fromkeys(("family", "summary", "description", "reason", "harness_version"), MARKUP)
    lists = {"source": ("javascript:x", MARKUP), "tags": (MARKUP,), "rerun": (MARKUP,)}
    page = show(
        [receipt(MARKUP, "fail", MARKUP, MARKUP, plays=plays, pack=MARKUP, score=0.5, cost=1, **texts, **lists)]
    )
    page.click("#matrix button")
    expect(page.locator(".by-user pre")).to_have_text(f"asked {details.shown(MARKUP)}")
    expect(page.get_by_text("an image that is not loaded")).to_have_count(3)
    expect(page.locator("img, a")).to_have_count(0)
    expect(page.locator("script")).to_have_count(2)
    assert page.title().endswith("· bench")


def test_text_stays_text_in_every_section(show):
    fixtures = Evidence(
        dirs={},
        harness_name="x",
        harness_version=None,
        hook_calls=[HookCall("on_stop", MARKUP, MARKUP, 2, Output(MARKUP), Output(MARKUP))],
        mcp_requests=[McpRequest(MARKUP, MARKUP, {})],
        network=[Contact(MARKUP, 443)],
    )
    asked = replace(play("fail").runs[0].exchanges[0], agent=MARKUP)
    updates = ({"sessionUpdate": MARKUP, "content": {"text": MARKUP}},)
    run = run_of(asked, updates=updates, approvals=(Approval(MARKUP, "reject"),))
    page = show([receipt("a", "fail", plays=[replace(play("fail"), runs=(run,), fixtures=fixtures)])])
    page.click("#matrix button")
    for title in ("Conversation", "Editor", "Approvals", "Network", "Hook calls", "The servers got"):
        expect(page.locator(f"h3:text-is('{title}') + *")).to_contain_text("</script><script>")
    assert not {"\x1b", "\x00", "\u202e"} & set(page.get_by_role("dialog").text_content())
    expect(page.locator("dialog :is(img, a, script)")).to_have_count(0)


def test_the_panel_has_one_clock_the_live_model_and_the_old_mode(show):
    played = play("pass")
    steps = (played.steps[0], replace(played.steps[1], at=0.2, ended=0.75))
    files = (FileRecord("run.sh", "modified", FileFacts("file", size=1, mode=0o644), "x", "x", mode_before=0o755),)
    page = show([receipt("a", model="live-2", plays=[replace(played, steps=steps, files=files)])])
    page.click("#matrix button")
    expect(page.locator(".line > :first-child")).to_have_text(["0.10 s", "0.75 s"])
    expect(page.locator(".request").first).to_have_text(
        "main request at 0.60 s · live-2 (the harness asked for model-1)"
    )
    expect(page.locator(".file")).to_contain_text("mode 755 → 644")


def test_long_names_do_not_make_the_headings_cover_the_row_in_focus(show):
    harness, model = "harness-" * 40, "model-" * 40
    page = show([receipt(f"s{n:02}", "pass", harness, model) for n in range(60)])
    page.locator("#matrix button").last.focus()
    for _ in range(40):
        page.keyboard.press("ArrowUp")
    heading, cell = page.locator("#matrix thead th").last, page.locator("#matrix button:focus").bounding_box()
    assert heading.bounding_box()["y"] + heading.bounding_box()["height"] <= cell["y"]
    expect(heading).to_have_attribute("title", f"{harness} with {model}")


def test_each_cell_opens_its_own_details_and_a_full_page_drops_passes_only(show, monkeypatch):
    monkeypatch.setattr(chunks, "RESULTS", 2)
    monkeypatch.setattr(chunks, "PAGE_BYTES", 2000)
    verdicts = ["pass"] * 17 + ["fail"] * 3
    page = show([receipt(f"s{n}", verdict, plays=[play(verdict, f"text {n}.")]) for n, verdict in enumerate(verdicts)])
    for number, text in ((17, "said text 17."), (19, "said text 19."), (0, "said text 0."), (16, "had no room")):
        page.get_by_label(f"pack/s{number} on").click()
        expect(page.get_by_role("dialog")).to_contain_text(text)
        page.keyboard.press("Escape")


def test_scores_bring_the_leaderboard_the_heat_map_and_the_plot(show):
    entrants = (("dear", 0.5, 2.0), ("good", 0.9, 1.0), ("unpriced", 0.7, None))
    page = show([receipt("task", "pass", name, "m", score=score, cost=cost) for name, score, cost in entrants])
    expect(page.locator("#leaderboard tbody th")).to_have_text(["good with m", "unpriced with m", "dear with m"])
    expect(page.locator("[data-heat]")).to_have_text(["0.90", "0.70", "0.50"])
    expect(page.locator("#plot")).to_contain_text("not shown: unpriced with m")
    dear, good = (circle.bounding_box() for circle in page.locator("#plot circle").all())
    assert good["x"] < dear["x"]
    assert good["y"] < dear["y"]
    expect(page.locator(".unbeaten")).to_have_count(1)


def test_a_long_system_prompt_stands_once_and_a_flood_is_cut(write):
    system = " ".join(str(number * 7919 % 100_003) for number in range(6500))
    receipts = [receipt(f"s{n}", plays=[play("pass", system=system)]) for n in range(50)]
    page = write([*receipts, receipt("flood", plays=[play("pass", system * 30)])])
    assert page.stat().st_size < 350_000


def test_a_change_late_in_a_long_file_is_found():
    before = "".join(f"{number}\n" for number in range(20_000))
    assert "-15000\n+changed" in details._diff(before, before.replace("\n15000\n", "\nchanged\n"))
