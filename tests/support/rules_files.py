"""Studies of rules files, for tests."""

import csv
import pathlib
import re

from tabletune.analysis import load_study
from tabletune.configs import TEMPLATES
from tabletune.sim.engine.stepper import Stepper

LIST_BOTS = {
    "auction": "thrifty",
    "deck-builder": "library",
    "deduction": "cautious",
    "draft": "gardener",
    "duel": "steady",
    "market-row": "spender",
    "push-your-luck": "careful",
    "trick-taking": "counter",
}


def listed(template, changes=None, folder=None):
    """A template, or a copy of it, with its list bot in place of the learner."""
    return load_study(folder or template, {"bots": [LIST_BOTS[template]], **(changes or {})})


def rules_of(template):
    return (TEMPLATES / template / "rules.md").read_text(encoding="utf-8").partition("## Examples")[0]


def rows_of(path):
    with pathlib.Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def study_in(folder, rules, cards, toml="", **changes):
    """`cards` is a sheet's text, or its rows. Unless `toml` seats others, the bots play at random."""
    toml = toml if re.search(r"^bots\b", toml, re.MULTILINE) else f'bots = ["random"]\n{toml}'
    (folder / "rules.md").write_text(rules, encoding="utf-8")
    (folder / "study.toml").write_text(f'game = "rules.md"\n{toml}', encoding="utf-8")
    with pathlib.Path(folder / "cards.csv").open("w", encoding="utf-8", newline="") as file:
        if isinstance(cards, str):
            file.write(cards)
        else:
            writer = csv.DictWriter(file, list(dict.fromkeys(name for row in cards for name in row)))
            writer.writeheader()
            writer.writerows(cards)
    return load_study(folder / "study.toml").set(changes)


def failed_examples(study):
    return study.game.rulebook.run_examples(study.simulator())


def played_out(study, number=0):
    """A game in plain Python: the stepper at its end, and its events."""
    stepper = Stepper(study.simulator(), number, strict=True)
    events = stepper.start()
    while not stepper.state.over:
        events += stepper.step(stepper.choice())
    return stepper, events
