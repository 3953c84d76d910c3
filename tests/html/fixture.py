"""Makes a report as a user would, and opens it in headless Chromium."""

import atexit
import functools
import json
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from tests.harness import ROOT, execute
from tests.profile.fixture import BUILD_TREE, PATIENCE_SECONDS, Launch

SCENES = ROOT / "tests/html/programs/scenes.cu"
VIEWS = ("overview", "source", "zoom", "warp", "scheduler", "memory", "occupancy")
HANG_SECONDS = 60
LAPTOP, PHONE = (1366, 768), (390, 844)


@functools.cache
def scratch() -> Path:
    folder = tempfile.mkdtemp(prefix="café page ")
    atexit.register(shutil.rmtree, folder)
    return Path(folder)


def take_log(session: webdriver.Chrome, kind: str) -> list[dict[str, str]]:
    return list(session.execute("getLog", {"type": kind})["value"])


@functools.cache
def browser() -> webdriver.Chrome:
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert chromium and driver, "chromium and chromedriver must be on PATH; 'tools/setup test' installs them"
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    # The sandbox cannot start as root. No name resolves, so the browser's own services reach nothing.
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    session = webdriver.Chrome(options, webdriver.ChromeService(driver, log_output=subprocess.DEVNULL))
    atexit.register(session.quit)
    session.get("about:blank")
    take_log(session, "performance")
    return session


@dataclass(frozen=True)
class Report:
    html: Path
    json_path: Path
    source: Path
    status: int | None
    stderr: str

    @functools.cached_property
    def fields(self) -> Mapping[str, Any]:
        return dict(json.loads(self.json_path.read_text()))

    def __getitem__(self, kernel: str) -> Launch:
        launches = (Launch(self.source, fields) for fields in self.fields["launches"])
        return next(launch for launch in launches if launch.name == kernel)


def softwarp(*arguments: str | Path) -> tuple[int | None, str]:
    command: list[str | Path] = [BUILD_TREE / "bin/softwarp", *arguments]
    outcome = execute(command, {"SOFTWARP_CACHE": str(BUILD_TREE / "cache")}, PATIENCE_SECONDS)
    return outcome.status, outcome.stderr


@functools.cache
def report_on(source: Path, *options: str, verb: str = "profile", arguments: tuple[str, ...] = ()) -> Report:
    folder = Path(tempfile.mkdtemp(dir=scratch()))
    html, json_path = folder / "report.html", folder / "report.json"
    rest = ("--", *arguments) if arguments else ()
    status, stderr = softwarp(verb, "--html", html, "--json", json_path, *options, source, *rest)
    assert html.exists(), stderr
    return Report(html, json_path, source, status, stderr)


def number(text: str) -> float:
    """The first in a text such as "1,024 of 2,048" or "12.5%"."""
    return float(text.split()[0].replace(",", "").rstrip("%"))


def nanoseconds(text: str) -> float:
    return number(text) * {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}[text.split()[1]]


class PageTest(unittest.TestCase):
    """Every test also fails on a word in the console, or a request for anything but the page itself."""

    def setUp(self) -> None:
        self.page = browser()
        self.opened: set[str] = set()
        self.present(LAPTOP, "light")

    def tearDown(self) -> None:
        requests = self.requests()
        self.assertEqual(take_log(self.page, "browser"), [])
        self.assertEqual(requests, self.opened)

    def requests(self) -> set[str]:
        events = (json.loads(entry["message"])["message"] for entry in take_log(self.page, "performance"))
        urls = {e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"}
        return {url for url in urls if not url.startswith("data:")}

    def present(self, size: tuple[int, int], scheme: str) -> None:
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def load(self, html: Path) -> None:
        self.page.get("about:blank")
        self.page.get(html.as_uri())
        self.opened.add(html.as_uri())

    def open(self, report: Report, view: str = "overview", kernel: str | None = None) -> None:
        self.load(report.html)
        if kernel:
            names = [text.split(" · ")[0] for text in self.texts("#kernel option")]
            self.choose("kernel", names.index(kernel))
            self.await_view("overview")
        if view != "overview":
            self.show(view)

    def show(self, view: str) -> None:
        self.click(f"#tab-{view}")
        self.await_view(view)

    def await_view(self, view: str) -> None:
        """A change of view comes through the address, and so a moment after the click."""
        script = """return document.querySelector('main').dataset.shows
            === `${arguments[0]} ${document.getElementById('kernel').selectedIndex}`"""
        self.wait_until(lambda: self.page.execute_script(script, view))

    def wait_until(self, condition: Callable[[], bool]) -> None:
        WebDriverWait(self.page, HANG_SECONDS, 0.01).until(lambda _: condition())

    def one(self, selector: str) -> WebElement:
        return self.page.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector: str) -> list[WebElement]:
        return self.page.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector: str, attribute: str | None = None) -> list[str]:
        script = """return [...document.querySelectorAll(arguments[0])].map((element) =>
            arguments[1] ? element.getAttribute(arguments[1]) : element.textContent)"""
        return list(self.page.execute_script(script, selector, attribute))

    def text(self, selector: str) -> str:
        (text,) = self.texts(selector)
        return text

    def figure(self, selector: str) -> float:
        return number(self.text(selector))

    def click(self, selector: str) -> None:
        self.one(selector).click()

    def follow(self, text: str, view: str) -> None:
        self.page.find_element(By.PARTIAL_LINK_TEXT, text).click()
        self.await_view(view)

    def choose(self, picker: str, index: int) -> None:
        Select(self.one(f"#{picker}")).select_by_index(index)

    def choose_segment(self, group: str, text: str) -> None:
        self.all(f"#{group} label")[self.texts(f"#{group} label").index(text)].click()

    def press(self, *keys: str) -> None:
        webdriver.ActionChains(self.page).send_keys(*keys).perform()

    def is_rounded(self, shown: float, exact: float) -> None:
        """To the three digits that the page gives."""
        self.assertAlmostEqual(shown, exact, delta=exact * 0.005)
