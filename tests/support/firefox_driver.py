"""Drives the installed Firefox through its Marionette protocol."""

import json
import socket
from pathlib import Path

import pytest

from pages import browser_path

# Marionette's own scripts cannot see a page's constants.
_IN_THE_PAGE = """
const script = document.createElement("script");
script.textContent = `document.currentScript.dataset.outcome = JSON.stringify((() => {
  try { return { value: ${arguments[0]} } } catch (error) { return { error: String(error) } }
})())`;
document.head.append(script);
script.remove();
return script.dataset.outcome;
"""


class Firefox:
    """Adapts Firefox to the shared checks. A frame stands for a phone: no window is so narrow."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, file, link="", width=None):
        address = Path(file).absolute().as_uri() + link
        self.driver.navigate("about:blank")
        if width:
            frame = Path("frame.html").absolute()
            frame.write_text(f'<iframe src="{address}" width="{width}" height="700"></iframe>')
            self.driver.navigate(frame.as_uri())
            self.driver.switch_to_frame(0)
        else:
            self.driver.navigate(address)
        self.wait_for("document.body?.classList.contains('ready')")

    def evaluate(self, function, argument=None):
        call = f"({function})({json.dumps(argument)})"
        outcome = json.loads(self.driver.execute_script(_IN_THE_PAGE, [call]))
        assert "error" not in outcome
        return outcome.get("value")

    def wait_for(self, condition):
        from marionette_driver import Wait

        Wait(self.driver, timeout=30).until(lambda _: self.evaluate(f"() => {condition}"))

    def find(self, selector):
        return self.driver.find_element("css selector", selector)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    path = browser_path("FIREFOX", "firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    folder = tmp_path_factory.mktemp("firefox")
    options = {"workspace": str(folder), "gecko_log": str(folder / "log"), "headless": True}
    driver = Marionette(bin=path, app="fxdesktop", port=free_port(), **options)
    try:
        driver.start_session()
        yield Firefox(driver)
    finally:
        driver.cleanup()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
