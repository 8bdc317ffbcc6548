"""Using a page as a person does, and waiting for what follows."""

import io
import time

from PIL import Image
from selenium.common import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

# Long enough for a busy machine to compile the miner.
PATIENCE = 60


def until(condition, patience=PATIENCE):
    """Wait for a function to return something true, and return that."""
    deadline = time.monotonic() + patience
    while True:
        try:
            if result := condition():
                return result
            failure = AssertionError(f"still {result!r} after {patience} s")
        except (AssertionError, WebDriverException) as error:  # pages change under the driver
            failure = error
        if time.monotonic() > deadline:
            raise failure
        time.sleep(0.05)


def eventually(value, expected):
    """Wait for a function to return what is expected, and show what it returned if it does not."""

    def matches():
        actual = value()
        assert actual == expected, f"{actual!r} != {expected!r}"
        return True

    until(matches)


class Steering:
    """What can be done on any page, given a Selenium `driver`."""

    def go(self, url):
        self.driver.get(url)

    def run(self, script, *arguments):
        """Run the body of an async function, whose arguments are `args`, and return its result."""
        return self.driver.execute_script(
            f"return (async (...args) => {{ {script} }})(...arguments)", *arguments
        )

    def find(self, selector):
        return until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def texts(self, selector):
        script = "return [...document.querySelectorAll(args[0])].map((e) => e.innerText)"
        return self.run(script, selector)

    def await_text(self, text, selector="body"):
        def shown():
            texts = self.texts(selector)
            assert any(text in one for one in texts), f"{text!r} is not in {texts!r}"
            return True

        until(shown)

    def click(self, selector):
        until(lambda: self.find(selector).click() or True)

    def follow(self, href, arrives_at=None):
        """Click the link written as `href`, and wait for the page."""
        link = self.find(f'a[href="{href}"]')
        expected = arrives_at or link.get_attribute("href")
        link.click()
        eventually(
            lambda: self.run("return [location.href, document.readyState]"), [expected, "complete"]
        )

    def press(self, label, within="body"):
        """Click the button, link or switch whose text or label starts so."""
        script = """return [...document.querySelectorAll(args[1] + " :is(button, a, label)")].find(
            (e) => !e.disabled && (e.ariaLabel ?? e.innerText).trim().startsWith(args[0]))"""

        def pressed():
            control = self.run(script, label, within)
            assert control, f"no {label!r} in {self.texts(within)!r}"
            self.run("args[0].focus()", control)  # some controls show only on hover or focus
            try:
                control.click()
            except WebDriverException as error:  # a frame's own button may remove the frame
                if not any(word in error.msg for word in ("detached", "discarded")):
                    raise
            return True

        until(pressed)

    def type(self, label, text):
        """Write in the field with this label, and press Enter."""
        field = self.find(f'input[aria-label="{label}"]')
        field.clear()
        field.send_keys(text, Keys.ENTER)

    def screenshot(self):
        return Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")
