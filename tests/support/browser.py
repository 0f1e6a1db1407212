"""Chromium, and the pages served to it."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.testcases import LiveServerThread
from playwright.sync_api import expect, sync_playwright

from tests.support.waiting import PATIENCE, eventually

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 860}

FLAGS = (
    *("--headless", "--no-sandbox", "--remote-debugging-port=0", "--no-startup-window"),
    *("--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"),
    "--hide-scrollbars",
)

# Playwright's own scripts trip the sandbox of the frame that shows a mail. The rest is logged
# when a test goes offline.
EXPECTED = ("about:srcdoc", "ERR_INTERNET_DISCONNECTED", "htmx:sendError", "htmx:afterRequest")


@contextmanager
def chromium():
    """Runs Chromium, and gives the address at which Playwright finds it."""
    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, (shutil.which(name) for name in names if name)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH, and CHROMIUM does not name it")
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(
            [program, *FLAGS, f"--user-data-dir={profile}"], stderr=subprocess.DEVNULL
        ) as process,
    ):
        try:
            note = Path(profile, "DevToolsActivePort")
            port = eventually(lambda: note.exists() and note.read_text().partition("\n")[0])
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@contextmanager
def page(address, viewport):
    """Playwright starts anew for each page, as its event loop would trouble other tests."""
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright, _orm_beside_playwright():
        browser = playwright.chromium.connect_over_cdp(address)
        opened, errors = browser.new_context(viewport=viewport).new_page(), []
        opened.set_default_timeout(PATIENCE * 1000)
        opened.on("console", lambda entry: entry.type == "error" and errors.append(entry.text))
        opened.on("pageerror", errors.append)
        yield opened
        browser.close()
    assert [error for error in errors if not any(each in str(error) for each in EXPECTED)] == []


@contextmanager
def _orm_beside_playwright():
    """It keeps an event loop running, within which Django has a connection of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        try:
            yield
        finally:
            connection.close()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")


def faults(page):
    """What axe finds serious or worse, and whether the page is too wide for its window."""
    found = Axe().run(page, options={"preload": False}).response["violations"]
    return [
        f"{each['id']}: {node['html'][:200]}"
        for each in found
        for node in each["nodes"]
        if each["impact"] in ("serious", "critical")
    ] + ["it scrolls sideways"] * (not fits(page))


class Site:
    def __enter__(self):
        self._thread = LiveServerThread("127.0.0.1", lambda application: application)
        self._thread.daemon = True
        self._thread.start()
        self._thread.is_ready.wait()
        self.url = f"http://127.0.0.1:{self._thread.port}"
        return self

    def __exit__(self, *_):
        self._thread.terminate()

    def visit(self, page, path, player=None):
        """Open a page, signed in as this member."""
        if player:
            client, name = Client(), settings.SESSION_COOKIE_NAME
            client.force_login(player)
            cookie = {"name": name, "value": client.cookies[name].value, "url": self.url}
            page.context.add_cookies([cookie])
        return page.goto(self.url + path)
