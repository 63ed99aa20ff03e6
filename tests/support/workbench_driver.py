"""Starts `tabletune open` as a designer would, and works its pages in Chromium."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect, sync_playwright

from tabletune.analysis.commands.init import init
from tabletune.workbench.files.settings import with_settings

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LAPTOP, TABLET = {"width": 1366, "height": 768}, {"width": 820, "height": 1100}
# In milliseconds. It is long enough for a game to compile on a busy machine, and no test measures time.
PATIENCE = int(os.environ.get("WORKBENCH_PATIENCE", 300_000))
expect.set_options(timeout=PATIENCE)


def chromium_path():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=[*OFFLINE, "--disable-gpu"])
        yield browser
        browser.close()


def new_design(folder, template, **settings):
    """Each `__` in a setting's name is a dot."""
    init(template, folder)
    study = Path(folder) / "study.toml"
    changes = {key.replace("__", "."): value for key, value in settings.items()}
    study.write_text(with_settings(study.read_text(encoding="utf-8"), study.name, changes), encoding="utf-8")
    return study


class Server:
    def __init__(self, home, study=None, port=0, python=sys.executable, **environment):
        self.home, self.log = Path(home), Path(home) / "server.log"
        self.home.mkdir(parents=True, exist_ok=True)
        words = [python, "-m", "tabletune.cli", "open", *([study] if study else []), "--no-browser", "--port", port]
        # NiceGUI acts otherwise if it sees that it is under pytest.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                list(map(str, words)),
                cwd=home,
                env=inherited | {"TABLETUNE_DESIGNS": str(self.home / "designs"), **environment},
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.log.read_text(encoding="utf-8")
        parts = urlsplit(self.address)
        self.port, self.origin, self.token = parts.port, f"http://{parts.netloc}", parts.query.removeprefix("token=")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()

    @property
    def workers(self):
        children = (child for child in psutil.Process(self.process.pid).children() if child.status() != "zombie")
        return [child for child in children if "tabletune.workbench.worker" in child.cmdline()]


class Tab:
    """One tab. It notes each error in the page, each request to another site, and all that the server sends."""

    def __init__(self, context, address):
        self.page, self.trouble, self.received = context.new_page(), [], []
        page, site = self.page, urlsplit(address).netloc
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.trouble.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self.trouble.append(message.text))
        page.on("request", lambda one: urlsplit(one.url).netloc not in (site, "") and self.trouble.append(one.url))
        page.on("websocket", lambda socket: socket.on("framereceived", self.received.append))
        page.goto(address)
        self.connected()

    def connected(self):
        self.page.wait_for_function("window.did_handshake && window.socket.connected")

    def go(self, screen):
        self.page.get_by_role("navigation").get_by_role("link", name=screen, exact=True).click()
        self.page.wait_for_url(f"**/{screen.lower()}")
        self.connected()

    def button(self, name, exact=True):
        return self.page.get_by_role("button", name=name, exact=exact)

    def click(self, name):
        self.button(name).last.click()

    def pane(self, name):
        self.page.get_by_role("tab", name=name).click()

    def choose(self, label, option):
        menu = self.page.locator(".q-select", has=self.page.get_by_text(label, exact=True))
        menu.click()
        if menu.locator("input.q-field__input").count():
            self.page.keyboard.type(option[:20])
        self.page.get_by_role("option", name=option).first.click()

    def cell(self, row, column):
        """By the row's number in the sheet, and the column's from 0, or "uses" or "worth"."""
        name = column if isinstance(column, str) else f"c{column}"
        return self.page.locator(f'.ag-row[row-id="{row}"] [col-id="{name}"]')

    def type_cell(self, row, column, text):
        self.cell(row, column).dblclick()
        self.page.locator(".ag-cell-inline-editing input").fill(text)
        self.page.keyboard.press("Enter")

    def paste(self, text):
        self.page.evaluate(
            """text => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
            }""",
            text,
        )

    def retype_line(self, old, new):
        self.page.locator(".cm-line", has_text=old).first.click()
        self.page.keyboard.press("End")
        self.page.keyboard.press("Shift+Home")
        self.page.keyboard.insert_text(new)

    def state_is(self, state):
        expect(self.page.locator(".tt-figures")).to_have_attribute("data-state", re.compile(state))

    def figure(self, metric):
        return self.page.locator(f'.tt-figure[data-metric="{metric}"] .tt-figure-value')

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def save(self, note=""):
        self.page.locator(".tt-save").click()
        self.page.get_by_label("A note for History").fill(note)
        self.page.get_by_role("dialog").get_by_role("button", name="Save", exact=True).click()
        expect(self.page.locator(".tt-save")).to_have_text("Saved")

    def drop(self, path):
        self.page.locator(".tt-drop input[type=file]").last.set_input_files(path)
