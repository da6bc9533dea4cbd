from itertools import count
from pathlib import Path

import pytest

from cardcore_tournaments.hosting.runtime.loader import registry
from firefox_driver import firefox  # noqa: F401
from installed_games import install_games  # noqa: F401
from pages import browser_path


@pytest.fixture
def outside_games(write, monkeypatch):
    """Install the toy games as a plugin, for commands that run in this process."""
    write("site/toys-1.dist-info/METADATA", "Name: toys\nVersion: 1\n")
    points = write("site/toys-1.dist-info/entry_points.txt", "[cardcore]\ntoys = outside_games\n")
    monkeypatch.syspath_prepend(points.parents[1])
    registry.cache_clear()
    yield
    registry.cache_clear()


@pytest.fixture
def released_games(outside_games, write):
    """Install the toy games under the keys that the released results files name, too."""
    points = "[cardcore]\ntoys = outside_games\nskat = released_skat\n"
    write("site/toys-1.dist-info/entry_points.txt", points)


@pytest.fixture(scope="module")
def tab():
    """One for all the tests of a module, as a new one costs more than most of them."""
    path = browser_path("CHROMIUM", "chromium", "chromium-browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-gpu"]
        chromium = playwright.chromium.launch(executable_path=path, args=flags)
        yield chromium.new_page(offline=True)
        chromium.close()


_VISITS = count()


@pytest.fixture
def open_page(tab):
    """Opens a file offline. Any script error, dialog or request for another file fails the test."""
    troubles, opened = [], []

    def open_file(file, link="", viewport=None, color_scheme="light"):
        tab.set_viewport_size(viewport or {"width": 1280, "height": 720})
        tab.emulate_media(color_scheme=color_scheme)
        # The query makes it a new visit, even to the same file.
        opened.append(f"{Path(file).absolute().as_uri()}?{next(_VISITS)}")
        tab.goto(opened[-1] + link)
        if not tab.evaluate("document.body.classList.contains('ready')"):
            tab.wait_for_selector("body.ready")
        return tab

    def note(trouble):
        troubles.append(trouble)

    def check(request):
        if not request.url.startswith((opened[-1], "data:")):
            note(request)

    handlers = {"pageerror": note, "dialog": note, "request": check}
    for event, handler in handlers.items():
        tab.on(event, handler)
    yield open_file
    if opened:
        tab.evaluate("localStorage.clear()")
    for event, handler in handlers.items():
        tab.remove_listener(event, handler)
    assert not troubles
