"""Real Chromium and Firefox, with the extension and the real host.

with open_browser("firefox", tmp_path / "browser", home) as browser:
    browser.go(url)
    browser.card()  # the text of each row, once a card shows
    browser.toggle_analyzer()
    browser.await_marks({"a[href='/used']": "green"})
"""

import json
import os
import shutil
from collections import Counter
from contextlib import contextmanager, suppress
from unittest import mock

from selenium import webdriver
from selenium.common import NoSuchWindowException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from support.steering import Steering, eventually, until
from trodden.browsers.extension import bundled_folder
from trodden.browsers.launcher import write_launcher
from trodden.browsers.registration import extension_id, write_manifest

FAMILIES = ["chromium", "firefox"]
INKS = {"green": (0x16, 0x99, 0x4E), "amber": (0xD9, 0x86, 0x00), "red": (0xE0, 0x38, 0x3B)}


def open_browser(family, folder, home, **options):
    """Start a browser whose HOME is `folder` and whose host works on the TRODDEN_HOME `home`.

    Its profile is `folder / "profile"` unless `profile` names another. `extension=False` leaves
    Trodden out, and `host=False` leaves only the host unregistered. `dark=True` is for dark mode.
    """
    return {"chromium": Chromium, "firefox": Firefox}[family](folder, home, **options)


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"the browser tests need {' or '.join(names)} on PATH"
    return found


class Browser(Steering):
    def __init__(self, folder, home, profile=None, extension=True, host=True, dark=False, scale=1):
        self.folder, self.home, self.profile = folder, home, profile or folder / "profile"
        self.downloads = folder / "Downloads"
        for needed in (self.profile, self.downloads):
            needed.mkdir(parents=True, exist_ok=True)
        # Compiled code stays in the real cache, or every browser's host would compile it anew.
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
        inherited = {name: value for name, value in os.environ.items() if "XDG_" not in name}
        self.environment = inherited | {"HOME": str(folder), "XDG_CACHE_HOME": cache}
        if extension and host:
            self.connect_host()
        with mock.patch.dict(os.environ, SE_OFFLINE="true", SE_AVOID_STATS="true"):
            self.driver = self._start(extension, dark, scale)
        self.tab = self.driver.window_handles[0]
        try:
            self.driver.set_window_size(1200, 900)
            if extension:
                self._await_extension()
        except BaseException:
            self.driver.quit()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def connect_host(self):
        """Register the host, and return the path of the script that starts it."""
        variables = self.environment | {"TRODDEN_HOME": str(self.home)}
        with mock.patch.dict(os.environ, variables, clear=True):
            self.manifest = write_manifest(self._hosts_folder(), self.family)
            return write_launcher()

    def move_to(self, home):
        """Carry on with another TRODDEN_HOME, unpaused."""
        self.home = home
        self.connect_host()
        self.restart_host()
        self.ask("pause", paused=False)
        self.go("about:blank")

    def restart_host(self):
        """The host ends with the background script, which is made to forget its state too."""
        self.dashboard("history")
        until(lambda: self.texts("[aria-busy=false]"))
        self.run("await chrome.storage.session.clear()")
        self.stop_background()
        until(lambda: "visits" in self.ask("status"))

    def _await_extension(self):
        until(lambda: self.dashboard("sites") or self.texts("nav a"))
        self.ask("status")
        self.go("about:blank")

    def dashboard(self, view):
        self.go("about:blank")
        self.go(f"{self.origin}/dashboard/dashboard.html#{view}")

    def ask(self, message_type, **fields):
        """From an extension page, ask as the dashboard does. A failure gives `{code, message}`."""
        script = """const port = chrome.runtime.connect({name: "request"});
            port.postMessage({type: args[0], fields: args[1]});
            return new Promise((done) => port.onMessage.addListener(
                ({progress, reply, error}) => progress || done(reply ?? error ?? null)))"""
        return self.run(script, message_type, fields)

    @contextmanager
    def aside(self, view="sites"):
        """Work on the dashboard in a second tab, then return to the first."""
        before = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        try:
            self.dashboard(view)
            yield
        finally:
            with suppress(NoSuchWindowException):  # the popup closes itself after some clicks
                self.driver.close()
            self.driver.switch_to.window(before)

    @contextmanager
    def popup(self):
        """Work on the toolbar popup for the current tab. Drivers can reach it only as a tab."""
        script = """const me = await chrome.tabs.getCurrent();
            const others = (await chrome.tabs.query({windowId: me.windowId, active: false}));
            const page = others.reduce((a, b) => (b.lastAccessed > a.lastAccessed ? b : a));
            await chrome.tabs.update(page.id, {active: true})"""
        with self.aside():
            self.run(script)
            self.go(f"{self.origin}/popup/popup.html")
            self.find("#state small")
            self.run(
                "await chrome.tabs.update((await chrome.tabs.getCurrent()).id, {active: true})"
            )
            yield

    def close_other_tabs(self):
        for handle in self.driver.window_handles:
            if handle != self.tab:
                self.driver.switch_to.window(handle)
                self.driver.close()
        self.driver.switch_to.window(self.tab)

    def frames(self):
        """The extension's frames on this page, by their titles."""
        holders = self.driver.find_elements(By.CSS_SELECTOR, "html > div")
        found = [holder.shadow_root.find_element(By.CSS_SELECTOR, "iframe") for holder in holders]
        return {frame.get_attribute("title"): frame for frame in found}

    @contextmanager
    def inside(self, name):
        """Work within the frame of the `card`, the `marks` or the `legend`."""
        title = {"card": "suggestions", "marks": "link marks", "legend": "Link Analyzer"}[name]

        def entered():
            self.driver.switch_to.default_content()
            frame = self.frames().get(f"Trodden’s {title}")
            assert frame, f"the {name} is not shown"
            self.driver.switch_to.frame(frame)
            return self.run("return location.pathname") == f"/frames/{name}.html"

        until(entered)
        try:
            yield
        finally:
            self.driver.switch_to.default_content()

    def card(self):
        """Wait for the card, and return the text of each row."""
        with self.inside("card"):
            return until(lambda: self.texts("#rows li"))

    def marks(self, *selectors):
        """The color that is drawn on each link, read from a screenshot, or None."""
        script = """return args.map((selector) => {
            const link = typeof selector === "string" ? document.querySelector(selector) : selector;
            const {left, top, right, bottom} = link.getBoundingClientRect();
            return [left - 4, top + 1, right + 4, bottom + 1].map((x) => x * devicePixelRatio);
        })"""
        boxes, picture = self.run(script, *selectors), self.screenshot()
        return [ink_in(picture.crop(tuple(map(round, box)))) for box in boxes]

    def await_marks(self, expected):
        eventually(lambda: dict(zip(expected, self.marks(*expected), strict=True)), expected)


def ink_in(picture):
    """Which of the marks' colors a picture holds most of, if any."""
    found = Counter()
    for amount, pixel in picture.getcolors(1 << 24):
        for color, ink in INKS.items():
            if max(abs(a - b) for a, b in zip(pixel, ink, strict=True)) < 24:
                found[color] += amount
    return next((color for color, amount in found.most_common(1) if amount >= 6), None)


class Chromium(Browser):
    family = "chromium"
    origin = f"chrome-extension://{extension_id('chromium')}"

    def _hosts_folder(self):
        return self.profile / "NativeMessagingHosts"

    def _start(self, extension, dark, scale):
        options = webdriver.ChromeOptions()
        options.binary_location = _program("chromium", "chromium-browser")
        flags = [
            "headless",
            f"user-data-dir={self.profile}",
            f"force-device-scale-factor={scale}",
            "disable-gpu",
            "disable-quic",
            "no-first-run",
            "disable-sync",
            "disable-background-networking",
            "disable-component-update",
        ]
        flags += [f"load-extension={bundled_folder()}"] * extension
        # Without a screen the browser believes that there is no mouse either.
        flags += [f"blink-settings=primaryHoverType=2,preferredColorScheme={int(not dark)}"]
        flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        for flag in flags:
            options.add_argument(f"--{flag}")
        preferences = {
            "download.default_directory": str(self.downloads),
            "extensions.ui.developer_mode": True,  # as for anyone who loads an unpacked folder
        }
        options.add_experimental_option("prefs", preferences)
        service = webdriver.ChromeService(_program("chromedriver"), env=self.environment)
        return webdriver.Chrome(options, service)

    def toggle_analyzer(self):
        """Alt+Shift+L. Keys sent the ordinary way do not reach the browser's shortcuts."""
        key = {"modifiers": 9, "key": "L", "code": "KeyL"}
        codes = {"windowsVirtualKeyCode": ord("L"), "nativeVirtualKeyCode": ord("L")}
        for stroke in ("rawKeyDown", "keyUp"):
            self.driver.execute_cdp_cmd("Input.dispatchKeyEvent", {"type": stroke, **key, **codes})

    def stop_background(self):
        self.driver.execute_cdp_cmd("ServiceWorker.enable", {})
        self.driver.execute_cdp_cmd("ServiceWorker.stopAllWorkers", {})

    def open_private(self, url):
        with self.aside():
            self.run("await chrome.windows.create({incognito: true, url: args[0]})", url)


class Firefox(Browser):
    family = "firefox"
    uuid = "7d0dde40-0000-4000-8000-000000000001"
    origin = f"moz-extension://{uuid}"

    def _hosts_folder(self):
        return self.folder / ".mozilla" / "native-messaging-hosts"

    def _start(self, extension, dark, scale):
        options = webdriver.FirefoxOptions()
        options.binary_location = _program("firefox", "firefox-esr")
        for argument in ("-headless", "-profile", str(self.profile)):
            options.add_argument(argument)
        preferences = {
            "extensions.webextensions.uuids": json.dumps({extension_id("firefox"): self.uuid}),
            # A temporary add-on would otherwise lose its storage when the browser closes.
            "extensions.webextensions.keepStorageOnUninstall": True,
            "extensions.webextensions.keepUuidOnUninstall": True,
            "ui.primaryPointerCapabilities": 6,  # a mouse, although there is no screen
            "ui.systemUsesDarkTheme": int(dark),
            "layout.css.devPixelsPerPx": str(scale),
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "browser.download.alwaysOpenPanel": False,
            # No background networking: any address but loopback fails without a look-up.
            "network.dns.disabled": True,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "services.settings.server": "data:,",
        }
        for name, value in preferences.items():
            options.set_preference(name, value)
        service = webdriver.FirefoxService(
            _program("geckodriver"), service_args=["--allow-system-access"], env=self.environment
        )
        driver = webdriver.Firefox(options, service)
        if extension:
            driver.install_addon(str(bundled_folder()), temporary=True)
        return driver

    def toggle_analyzer(self):
        """Alt+Shift+L, pressed on the browser's own window."""
        with self.driver.context(self.driver.CONTEXT_CHROME):
            keys = ActionChains(self.driver).key_down(Keys.ALT).key_down(Keys.SHIFT)
            keys.send_keys("l").key_up(Keys.SHIFT).key_up(Keys.ALT).perform()

    def stop_background(self):
        script = "await WebExtensionPolicy.getByID(args[0]).extension.terminateBackground(args[1])"
        with self.driver.context(self.driver.CONTEXT_CHROME):
            self.run(script, extension_id("firefox"), {"disableResetIdleForTest": True})

    def open_private(self, url):
        with self.driver.context(self.driver.CONTEXT_CHROME):
            self.run("openTrustedLinkIn(args[0], 'window', {private: true})", url)
