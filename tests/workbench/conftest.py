import os

import pytest
from workbench_driver import LAPTOP, Server, Tab, chromium, chromium_path, new_design

from tabletune.workbench.files.library import Library
from tabletune.workbench.state.bench import id_of


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH, so pages were not opened.")
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home"), TABLETUNE_HANG_SECONDS="3") as running:
        yield running
    assert "Traceback" not in running.log.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def context(browser):
    """One for all the tests of a file, so that the browser fetches and compiles the page's scripts once."""
    return browser.new_context(viewport=LAPTOP, reduced_motion="reduce")


@pytest.fixture
def open_tab(context):
    """Opens tabs, none of which may meet an error or ask anything of another site."""
    tabs = []

    def opened(address):
        tabs.append(Tab(context, address))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.page.close()
    assert [line for tab in tabs for line in tab.trouble] == []


@pytest.fixture
def address_of(server, monkeypatch):
    """The address of a study's screen, as if it were among the recent designs."""
    monkeypatch.setenv("TABLETUNE_DESIGNS", str(server.home / "designs"))

    def address(study, screen="design"):
        Library().remember(study.resolve())
        return f"{server.origin}/d/{id_of(study.resolve())}/{screen}?token={server.token}"

    return address


@pytest.fixture
def duel(tmp_path):
    return new_design(tmp_path / "duel", "duel", games=300, bots=["steady"])
