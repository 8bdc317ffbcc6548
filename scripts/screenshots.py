"""Take the pictures in docs/images: real Chromium on the demo's site, with its simulated data."""

import time
from pathlib import Path
from typing import Any

from PIL import Image
from selenium.webdriver import ActionChains

from driving import drivers
from trodden.demo.stage import staged

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SCALE = 2


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with staged() as stage:
        user, home = stage.folder / "user", stage.folder / "data"
        with drivers.open_browser("chromium", user, home, scale=SCALE) as browser:
            with browser.popup():  # the first popup after a start is about where to pick up
                pass
            _resize(browser, 1180, 876)
            browser.go(stage.origin)
            browser.card()
            browser.toggle_analyzer()
            browser.await_marks({"main a[href='/conditions']": "green"})
            overlooked = browser.find("main a[href='/shuttle']")
            ActionChains(browser.driver).move_to_element(overlooked).perform()
            _save(browser, "hero")

            with browser.popup():
                browser.await_text("Where next")
                _save(browser, "popup", "body")

            browser.dashboard("learned")
            browser.type("Page to show", "Granite Ridge")
            browser.await_text("Granite Ridge", ".trunk")
            _save(browser, "dashboard")


def _resize(browser: Any, width: int, height: int) -> None:
    chrome = browser.run("return outerHeight - innerHeight")
    browser.driver.set_window_size(width, height + chrome)


def _save(browser: Any, name: str, element: str | None = None) -> None:
    time.sleep(0.6)  # for transitions
    picture: Image.Image = browser.screenshot()
    if element:
        size = browser.find(element).size
        picture = picture.crop((0, 0, size["width"] * SCALE, size["height"] * SCALE))
    path = IMAGES / f"{name}.png"
    palette = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=100)
    palette.save(path, optimize=True)
    print(f"{path}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
