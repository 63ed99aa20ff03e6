"""A replay of a card game is drawn from its zones."""

from engine_toys import toy

from tabletune.analysis import replay
from tabletune.reports.render.tabletop import Tabletop
from tabletune.reports.render.viewer import pack
from tabletune.sim.engine.rules.seat_view import ZoneView


def words(marks):
    return {mark.text: mark.points[0] for mark in marks if mark.kind == "label"}


def test_a_replay_shows_every_hand_and_of_a_deck_only_its_size():
    packed = pack({"": replay(toy("market", {"max_rounds": 1}), 0, jit=False)})
    first = [packed["marks"][index][5] for index in packed["games"][0]["steps"][0][1]]
    assert first.count("5 face down") == 2
    assert sum(text.startswith("Penny ×") for text in first) == 2
    assert "Castle ×4" in first
    assert "trash" not in first  # it stays empty


def test_a_zone_keeps_its_place_however_long_the_one_above_grows():
    def table(cards):
        return [ZoneView("supply", None, tuple(f"Card {n}" for n in range(cards))), ZoneView("hand", 0, ("Ace",))]

    tabletop = Tabletop([table(1), table(500)])
    few, many = (words(tabletop.marks(table(cards), [])) for cards in (1, 500))
    assert few["Ace"] == many["Ace"]
    assert many["and more"][1] < many["Ace"][1]
