"""A real Chromium, for the tests of pages."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from .needs import missing


@contextmanager
def launched():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        missing("Chromium is not installed")
    expect.set_options(timeout=60_000)  # The default, 5 s, is within reach of a loaded machine.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
