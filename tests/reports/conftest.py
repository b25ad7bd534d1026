import pytest

from bench.reports.html.page import as_html
from bench.reports.runs import Runs
from bench.studies.compare import charts_for
from support.browser import launched
from support.stored import store


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


@pytest.fixture
def write(tmp_path):
    def write_report(receipts, **run):
        runs = Runs.read([store(tmp_path / "run", receipts, **run)])
        (tmp_path / "report.html").write_text("\n".join(as_html(runs, charts_for(runs.results))), encoding="utf-8")
        return tmp_path / "report.html"

    return write_report


@pytest.fixture
def show(browser, write):
    """Opens a report. Its test fails if the page asks for anything, throws, or breaks its own policy."""
    page, trouble = browser.new_page(offline=True), []
    page.on(
        "request",
        lambda request: (
            request.is_navigation_request() or request.url.startswith("data:") or trouble.append(request.url)
        ),
    )
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))

    def open_report(receipts, link="", **run):
        page.goto(write(receipts, **run).as_uri() + link)
        return page

    yield open_report
    page.close()
    assert trouble == []
