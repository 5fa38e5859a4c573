"""One Chromium, and for each test a page that must end without having complained."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from served import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need chromium on PATH"
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def complaints():
    """The page's exceptions, and what it logs as errors: breaches of its policy, for one."""
    return []


@pytest.fixture
def page(browser, complaints):
    def note(message):
        # A program that has stopped refuses connections, and the page is to carry on.
        if message.type == "error" and "net::ERR_" not in message.text:
            complaints.append(message.text)

    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(PATIENCE * 1000)
    page = context.new_page()
    page.on("pageerror", lambda error: complaints.append(error.stack))
    page.on("console", note)
    yield page
    context.close()
    assert complaints == []
