"""A real browser for the tests of pages: Chromium, or with BENCH_TEST_BROWSER=firefox the system's Firefox."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from .needs import missing

FIREFOX = os.environ.get("BENCH_TEST_BROWSER") == "firefox"
PROGRAMS = ("firefox", "firefox-esr") if FIREFOX else ("chromium", "chromium-browser")


@contextmanager
def launched():
    if not (program := next(filter(None, map(shutil.which, PROGRAMS)), None)):
        missing(f"{PROGRAMS[0]} is not installed")
    expect.set_options(timeout=60_000)  # The default, 5 s, is within reach of a loaded machine.
    with sync_playwright() as playwright:
        if FIREFOX:  # This channel drives a Firefox that lacks Playwright's patches.
            yield playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        else:
            yield playwright.chromium.launch(executable_path=program)
