"""From a sweep's recommendation to the designer's sheet, on the command line."""

from pathlib import Path

from cli_calls import as_json, tabletune

STUDY = "shapes-and-colors --set deck.file=mine.csv"


def test_a_recommended_number_is_written_into_the_cards_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheet = "Name;Qty;Text;Art\r\nDash;9;Move forward 3 tiles.;dash.png\r\n"
    Path("mine.csv").write_bytes(sheet.encode())
    swept = as_json(f"sweep {STUDY} --set targets.minutes.p50=[0,25] --vary cards.dash.n1=3,60 --games 500 --worth ''")
    assert swept["recommendation"]["set"] == {"cards.dash.n1": 60}
    assert swept["recommendation"]["text"].startswith("We recommend cards.dash.n1 = 60.")

    printed = tabletune(f"apply {STUDY} --set cards.dash.n1=60 --out copy").stdout
    assert "C2  Move forward 3 tiles. → Move forward 60 tiles." in printed
    assert Path("copy/mine.csv").read_bytes() == sheet.replace("3", "60").encode()
    assert as_json("run copy --games 500 --worth Dash")["worth"]["dash"]["low"] > 0
    assert "nothing to change" in tabletune("apply copy --out again", code=2).stderr
