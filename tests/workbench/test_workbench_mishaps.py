"""Reloads, second tabs, changes from outside, hangs and killed processes lose nothing. And strangers get nothing."""

import http.client
import shutil
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from workbench_driver import Server, Tab

pytestmark = pytest.mark.slow

JAB, BRACE, SLEDGE = 2, 3, 6  # rows of the duel's sheet
COST, COUNT = 3, 4
FAULTY = Path(__file__).parents[1] / "support" / "toys" / "faulty.py"


def retype(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_a_draft_outlasts_a_reload_a_second_tab_and_changes_from_outside(address_of, open_tab, duel):
    cards = duel.with_name("cards.csv")
    first, second = open_tab(address_of(duel)), open_tab(address_of(duel))
    first.state_is("final")
    first.type_cell(JAB, COST, "2")
    expect(second.cell(JAB, COST)).to_have_text("2")
    second.type_cell(BRACE, COUNT, "5")
    expect(first.cell(BRACE, COUNT)).to_have_text("5")
    second.page.close()
    first.page.reload()
    expect(first.cell(JAB, COST)).to_have_text("2")

    # A card put in above them moves the edited rows down.
    retype(cards, "Jab,", "Poke,,attack,0,1,Deal 1 damage.\nJab,")
    expect(first.cell(JAB, 0)).to_have_text("Poke")
    expect(first.cell(JAB + 1, COST)).to_have_text("2")
    expect(first.cell(BRACE + 1, COUNT)).to_have_text("5")

    retype(cards, "Jab,,attack,1", "Jab,,attack,3")
    theirs = cards.read_bytes()
    first.sees("Jab, cost is 2 here, and 3 in the file")
    first.click("Save my draft as a copy")
    expect(first.cell(JAB + 1, COST)).to_have_text("3")
    assert cards.read_bytes() == theirs
    assert "Jab,,attack,2,4" in duel.with_name("cards (copy).csv").read_text(encoding="utf-8")


def test_a_killed_worker_is_replaced_and_a_killed_server_loses_no_edit(context, duel, tmp_path):
    with Server(tmp_path / "home", duel) as server:
        tab = Tab(context, server.address)
        tab.state_is("final")
        before = tab.figure("roles.smith").inner_text()
        (worker,) = server.workers
        worker.suspend()  # so that it dies with the edit in hand
        tab.type_cell(SLEDGE, COST, "0")
        tab.state_is("old")
        worker.kill()
        tab.state_is("final")
        assert tab.figure("roles.smith").inner_text() != before

        workers = server.workers
        psutil.Process(server.process.pid).suspend()
        tab.type_cell(JAB, COUNT, "9")  # which the server never hears of
        server.process.kill()
        tab.sees("The workbench has stopped answering")
        assert psutil.wait_procs(workers, timeout=60)[1] == [] or all(w.status() == "zombie" for w in workers)
        tab.page.close()
    assert "Sledge,Smith,attack,3" in duel.with_name("cards.csv").read_text(encoding="utf-8")

    with Server(tmp_path / "home", duel, server.port) as server:
        tab = Tab(context, server.address)
        expect(tab.cell(SLEDGE, COST)).to_have_text("0")
        expect(tab.cell(JAB, COUNT)).to_have_text("9")
        tab.page.close()


@pytest.mark.trial
def test_a_game_that_hangs_gets_a_message_and_the_server_lives_on(address_of, open_tab, tmp_path):
    game = Path(shutil.copy(FAULTY, tmp_path))
    study = tmp_path / "study.toml"
    study.write_text('game = "faulty.py"\ngames = 100\n', encoding="utf-8")
    tab = open_tab(address_of(study))
    tab.state_is("final")
    tab.pane("Settings")
    tab.page.locator('[data-key="fault"] .q-select').click()
    tab.page.get_by_role("option", name="loop").click()
    tab.state_is("refused")
    expect(tab.page.locator(".tt-messages")).to_contain_text("faulty.py")
    tab.click("Undo")
    tab.state_is("final")

    source = game.read_text(encoding="utf-8")
    game.write_text(f"while True:\n    pass\n{source}", encoding="utf-8")
    tab.sees("Is there a loop that never ends, near faulty.py")
    game.write_text(source, encoding="utf-8")
    tab.state_is("final")


def status(server, path, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
    with connection.getresponse() as response:
        return response.status


SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec_WebSocket_Version": "13",
    "Sec_WebSocket_Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


@pytest.mark.parametrize(
    ("path", "headers", "admitted"),
    [
        ("/", {}, 200),
        ("/static/style.css", {}, 200),
        ("/_nicegui_ws/socket.io/?EIO=4&transport=polling", {}, 200),
        ("/_nicegui_ws/socket.io/?EIO=4&transport=websocket", SOCKET, 101),
    ],
)
def test_only_the_token_from_our_own_host_and_origin_is_admitted(server, path, headers, admitted):
    ours = headers | {"Cookie": f"tabletune-{server.port}={server.token}"}
    assert status(server, path, **ours) == status(server, path, **ours, Origin=server.origin) == admitted
    assert status(server, path, **headers) == 403
    assert status(server, path, **headers, Cookie=f"tabletune-{server.port}=guess") == 403
    for origin in ("http://other.invalid", f"http://127.0.0.1:{server.port + 1}", "null"):
        assert status(server, path, **ours, Origin=origin) == 403
    assert status(server, path, **ours, Host=f"other.invalid:{server.port}") == 403


def test_it_listens_on_loopback_alone_and_serves_no_file_by_its_path(server):
    listening = [one.laddr.ip for one in psutil.Process(server.process.pid).net_connections() if one.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    for path in ("/static/../server.py", "/static/%2e%2e/server.py", "/static/..%5cserver.py"):
        assert status(server, f"{path}?token={server.token}") == 403


def test_the_page_can_reach_no_file_outside_the_design_and_bring_in_no_python(address_of, open_tab, server, duel):
    outside = duel.parents[1] / "private.csv"
    outside.write_text("name,count,text\nSecret,1,Draw a card.\n", encoding="utf-8")
    tab = open_tab(address_of(duel))
    tab.state_is("final")
    tab.page.evaluate("tabletune.outbox.send('1', {file: '../private.csv', before: '', text: 'gone'})")
    tab.sees("../private.csv cannot be edited here")
    tab.pane("Study file")
    tab.retype_line("games = 300", 'deck.file = "../private.csv"')
    tab.sees("is outside the design's folder")
    tab.retype_line('game = "rules.md"', 'game = "other.py"')
    tab.sees("Which Python file is run cannot be changed from the page")
    assert "Secret" not in "".join(map(str, tab.received))
    assert outside.read_text(encoding="utf-8").startswith("name")

    start = open_tab(server.address)
    start.drop(FAULTY)
    start.sees("faulty.py is not a kind of file that can be brought in")
