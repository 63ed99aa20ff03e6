"""The learner in games that are written in words."""

from itertools import count, product
from random import Random

import pytest
from engine_toys import TOYS
from rules_files import study_in

from tabletune.analysis import learn, load_study, run
from tabletune.analysis.runner.runner import Runner
from tabletune.configs import templates
from tabletune.reports.terminal.learning import learning_lines
from tabletune.sim.engine.compiler.specialise import Specialiser
from tabletune.sim.engine.kernel import Mode, bindings
from tabletune.sim.engine.learning.choosing import TRACES
from tabletune.sim.engine.rules import hooks
from tabletune.sim.engine.simulator import new_heartbeat
from tabletune.sim.engine.stepper import Stepper


class Kuhn:
    """The whole game's tree, with the learner's chances at each decision."""

    def __init__(self, simulator):
        self._simulator, self._buffers = simulator, simulator.buffers(False, new_heartbeat())
        self._decide = Specialiser(bindings(simulator.game, Mode(jit=False, learner=True)))(hooks.decide)
        self.nodes, deals = {}, set()
        for number in count():
            if (deal := tuple(self._at(number, ()).view(seat).text for seat in (0, 1))) not in deals:
                deals.add(deal)
                self._walk(number, deal, ())
            if len(deals) == 6:
                break
        self.deals = sorted(deals)

    def _at(self, number, path):
        stepper = Stepper(self._simulator, number)
        stepper.start()
        for index in path:
            stepper.step(stepper.legal()[index])
        return stepper

    def _walk(self, number, deal, path):
        stepper = self._at(number, path)
        if stepper.state.over:
            self.nodes[deal, path] = None, [stepper.state.score[seat] - 2 for seat in (0, 1)]
            return
        self._decide(stepper.job, stepper._states, stepper.design, stepper.bots, self._buffers)
        self.nodes[deal, path] = stepper.state.seat, self._buffers[TRACES][0].chance[:2].tolist()
        for index in range(2):
            self._walk(number, deal, (*path, index))

    def _value(self, seat, plan, deal, path):
        decider, found = self.nodes[deal, path]
        if decider is None:
            return found[seat]
        chances = [1 - plan[path], plan[path]] if decider == seat else found
        return sum(chance * self._value(seat, plan, deal, (*path, index)) for index, chance in enumerate(chances))

    def best_response(self, seat):
        """Chips a hand. Each card that the seat may hold has a plan of its own."""
        paths = sorted({path for (_, path), (decider, _) in self.nodes.items() if decider == seat})
        plans = [dict(zip(paths, picks, strict=True)) for picks in product((0, 1), repeat=len(paths))]
        return sum(
            max(sum(self._value(seat, plan, deal, ()) for deal in self.deals if deal[seat] == held) for plan in plans)
            for held in {deal[seat] for deal in self.deals}
        ) / len(self.deals)


def exploitability(settings):
    with Runner(jobs=1) as runner:
        study = load_study(TOYS / "kuhn", {"bots": ["learner"], "bot.learner.aim": "score"} | settings)
        game = Kuhn(runner.simulator(study))
    return (game.best_response(0) + game.best_response(1)) / 2


@pytest.mark.trial
def test_random_play_of_kuhn_poker_is_as_exploitable_as_it_is_known_to_be():
    assert exploitability({"bot.learner.skill": 0, "bot.learner.games": 100}) == pytest.approx(11 / 24)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.trial) for seed in range(2, 11))])
def test_it_learns_to_bluff_in_kuhn_poker(seed):
    assert exploitability({"bot.learner.seed": seed}) < 0.03


def share_against(study, bot, games):
    """With half the seats."""
    return learn(study, bots=[bot], games=games).against[bot]


@pytest.mark.trial
def test_it_beats_the_deck_builders_lists_on_nine_seeds_of_ten():
    def does(study):
        aims = {"money": 0.9, "library": 0.78, "hag": 0.62}
        return all(share_against(study, bot, 6000).value >= least for bot, least in aims.items())

    assert sum(does(load_study("deck-builder", {"bot.learner.seed": seed})) for seed in range(1, 11)) >= 9


ACTIONS = ("Library", "Hamlet", "Study", "Bazaar", "Fair", "Peddler", "Hag", "Wall", "Bandit", "Bonfire")


def changed_costs():
    """Study at 3, and then others at random."""
    yield {"study": 3}
    random, cards = Random(1), [card.lower() for card in (*ACTIONS, "Shilling", "Crown")]
    for _ in range(19):
        yield {card: random.randint(2, 7) for card in random.sample(cards, random.randint(1, 2))}


def with_copies(study, card, copies):
    """The template's list for money, which also buys so many of one card."""
    *first, last = study.bots["money"].lists["buy"]
    *junk, best = study.bots["money"].lists["discard"]
    buy = [*first, f"{card} if you own fewer than {copies} {card}", last]
    return study.set({"bot.rival": {"base": "money", "buy": buy, "play": [card], "discard": [*junk, card, best]}})


@pytest.mark.trial
@pytest.mark.parametrize("costs", list(changed_costs()), ids=str)
def test_it_is_behind_no_list_at_other_costs(costs):
    study = load_study("deck-builder", {f"cards.{card}.cost": cost for card, cost in costs.items()})
    for card, copies in product(ACTIONS, (1, 2, 4, 10)):
        table = with_copies(study, card, copies).set({"bots": ["learner", "rival"]})
        assert run(table, games=400)["bots.learner"].high > 0.5, (card, copies)


@pytest.mark.trial
@pytest.mark.parametrize("template", templates())
def test_it_beats_a_templates_own_bots(template):
    done = learn(template, games=2000)
    assert done.against.pop("random").low > 0.6 and all(share.low > 0.48 for share in done.against.values())


# Each game takes about a second. The nearer the two are, the more it takes to tell.
GAMES_AGAINST_SEARCH = {
    "auction": 30,
    "deck-builder": 30,
    "deduction": 200,
    "draft": 600,
    "duel": 2800,
    "push-your-luck": 400,
}


@pytest.mark.trial
@pytest.mark.parametrize("template", templates())
def test_it_is_no_worse_than_search(template):
    study = load_study(template, {"bot.search.playouts": 1000})
    assert share_against(study, "search", GAMES_AGAINST_SEARCH.get(template, 800)).low > 0.48


RIPENING = """# Ripening
For 2 players.
## Parts
Each player has a hand, a discard pile and points.
## Setup
Each player puts each card's start in their hand.
## Turn
Roll a die. Gain that many points.
You may play a card.
## End
The game ends after 12 rounds.
Most points wins.
"""


@pytest.mark.slow
def test_it_puts_off_a_card_that_its_guide_plays_too_early(tmp_path):
    """The cheese is best kept. The milk is not, though the guide waits with that."""
    cards = "name,start,text\nCheese,1,Gain points equal to the round number.\nMilk,1,Gain 3 points.\n"
    bots = 'bots = ["eager"]\n[bot.eager]\nbase = "list"\nplay = ["Cheese", "Milk if you have at least 30 points"]'
    settings = {"bot.learner.guide": "eager", "bot.learner.against": "eager", "bot.learner.games": 8000}
    done = learn(study_in(tmp_path, RIPENING, cards, bots, **settings), "learner", bots=["eager"], games=1000)
    assert [(delay.action, delay.until) for delay in done.habits.delays] == [("play Cheese", 0.85)]
    assert done.against["eager"].low > 0.7
    assert 'It puts off "play Cheese" until somebody is 85% of the way to winning.' in learning_lines(done)


GLOVES = """# Gloves
For 2 players.
## Parts
Each player has a play area and points.
The table has a supply.
Gained cards go to your play area.
## Setup
Put each card's count in the supply.
Each player does this:
- Roll a die. Gain that many Gloves.
## Turn
Gain a card from the supply.
## End
The game ends after 1 round.
Most points wins.
"""


@pytest.mark.slow
def test_it_soon_learns_which_card_completes_a_set(tmp_path):
    """Always to take a glove scores 10, and to take one only for an odd one 11."""
    cards = "name,count,text\nGlove,20,Each pair is worth 5 points.\nHat,20,Worth 2 points.\n"
    study = study_in(tmp_path, GLOVES, cards, "", **{"bot.learner.games": 4000, "bot.learner.aim": "score"})
    assert run(study.set({"bots": ["learner"]}), games=4000)["score.mean"].low > 10.5
