"""What the tuner may change, and what it refuses to."""

import numpy as np
import pytest

from tabletune.analysis import InputError, load_study, tune
from tabletune.analysis.study.knobs import read_knobs
from tabletune.analysis.tuning.proposals import explore
from tabletune.analysis.tuning.space import Space

TWO_COUNTS = {"deck.size": 54, "tune.cards.hop.count": "2..12", "tune.cards.slip.count": "3..6"}


def space_of(study, settings=None):
    loaded = load_study(study, settings)
    return Space(loaded, read_knobs(loaded, loaded.section("tune")))


def counts(study):
    return {row["name"]: row["count"] for row in study.tables["cards"][0].rows}


@pytest.mark.parametrize(
    ("study", "settings", "size"),
    [
        ("tune-deck", {}, 54),
        ("tune-deck", {"tune.cards.hop.count": "10..12"}, 54),
        ("tune-deck", {"deck.size": 60}, 60),
        ("shapes-and-colors", TWO_COUNTS, 54),
        ("shapes-and-colors", TWO_COUNTS | {"deck.size": 41}, 41),
    ],
)
def test_every_design_keeps_the_decks_size_and_each_range_and_lists_all_its_changes(study, settings, size):
    space, rng = space_of(study, settings), np.random.default_rng(0)
    points = [space.start, *space.probes(2)]
    points += explore(space, {point: space.size(point) for point in points}, 5, rng)
    points += map(tuple, rng.permutation(space.neighbours(points[-1], rng))[:20].tolist())
    points += space.ways_back(points[-1])
    own = counts(space.study)
    for point in points:
        design = space.study_at(point)
        assert sum(counts(design).values()) == size
        assert all(design.param(knob.key).default in knob.values for knob in space.knobs)
        changed = {name: (own[name], count) for name, count in counts(design).items() if count != own[name]}
        assert {change.label: (change.before, change.after) for change in space.changes(point)} == changed


def test_a_trade_between_tuned_cards_is_smaller_than_scaling_the_others():
    space = space_of("shapes-and-colors", TWO_COUNTS)
    hop, slip = space.start
    assert list(map(str, space.changes((hop + 2, slip - 2)))) == ["Hop 7 → 9", "Slip 5 → 3"]
    assert space.size((hop + 2, slip - 2)) < space.size((hop + 2, slip))


def test_the_designers_value_stays_allowed_between_two_steps():
    (knob,) = space_of("shapes-and-colors", {"tune.board.tiles": "100..200:25"}).knobs
    assert knob.values == (100, 125, 144, 150, 175, 200)


def test_a_vast_range_is_thinned():
    (knob,) = space_of("shapes-and-colors", {"tune.board.seed": "1..1000000000"}).knobs
    assert (len(knob.values), knob.values[0], knob.values[-1]) == (2001, 1, 10**9)


@pytest.mark.parametrize(
    ("settings", "options", "message"),
    [
        ({}, {}, r"Add a \[tune\] table"),
        ({"tune.board.tile": "1..9"}, {}, 'Did you mean "board.tiles"'),
        ({"tune.rules.hand_limit": "1..99"}, {}, "rules.hand_limit is 99, but must be"),
        ({"tune.rules.movement": "next,far"}, {}, 'rules.movement is "far"'),
        ({"tune.seed": "1..9"}, {}, "lucky seed"),
        ({"tune.players": "2..4"}, {}, "for_players"),
        ({"deck.size": 54, "tune.cards.hop.count": "60..70"}, {}, "make up deck.size"),
        (TWO_COUNTS | {"tune.deck.size": "40..60"}, {}, "cannot be tuned beside counts"),
        (TWO_COUNTS, {"budget": 20}, "need at least"),
        (TWO_COUNTS, {"budget": 0}, "--budget is 0"),
        ({}, {"bot": "balancd"}, 'Did you mean "balanced"'),
        ({}, {"bot": "random"}, "has no weights to fit. These have: balanced"),
        ({}, {"bot": "search"}, "Fit its rollout bot"),
        ({}, {"bot": "balanced", "budget": 20}, "needs at least"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(settings, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        tune(load_study("shapes-and-colors", settings), out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()
