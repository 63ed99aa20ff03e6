"""Replays for tests that read only the events."""

from unittest.mock import patch

from tabletune.analysis import replay


def events_of(study, number):
    """With no picture of each step, which takes from half to nine tenths of a replay's time."""
    with patch.dict(vars(study.game), picture=None, show=None):
        return replay(study, number).events


def first_games(study, games):
    """The events of each. The first is drawn too, which shows that the design can be."""
    return [replay(study, 0).events, *(events_of(study, number) for number in range(1, games))]
