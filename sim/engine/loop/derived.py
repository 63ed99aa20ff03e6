"""The steps that zones and choices add around a game's own. A game with neither gets none of them."""

from collections.abc import Sequence
from typing import Any

from ..compiler.inlining import inline
from ..rules import hooks
from ..rules.answering import offer_answers, offer_zone, redeal_answers, settle, show_zone
from ..rules.choices import ANSWER, Choice, next_question, questions_of
from ..rules.game import Function, Game
from ..rules.knowledge import redeal_zones
from ..rules.moving import deal_starting_cards
from ..rules.shuffling import shuffle_starting_cards
from ..rules.state import offer
from .audit import verify_cards
from .card_counts import write_card_counts


def _nothing(*arguments: Any) -> None:
    """Takes the place of a function that the game leaves out."""


def _anything(state: Any, design: Any, seat: int, option: int) -> bool:
    return True


def _the_one_action(state: Any, design: Any) -> None:
    offer(state, 0)


def _with_zones(game: Game) -> dict[Any, Any]:
    own_setup, own_redeal, own_invariant = game.setup or _nothing, game.redeal or _nothing, game.invariant or _nothing
    deal: Function = deal_starting_cards if any(spec.deal_from for spec in game.zones.values()) else _nothing

    def setup(state: Any, design: Any) -> None:
        shuffle_starting_cards(state)
        deal(state)
        own_setup(state, design)

    def redeal(state: Any, design: Any, seat: int) -> None:
        redeal_zones(state, seat)
        own_redeal(state, design, seat)

    def invariant(state: Any, design: Any) -> None:
        verify_cards(state)
        own_invariant(state, design)

    return {hooks.setup: setup, hooks.redeal: redeal, hooks.invariant: invariant, hooks.count_cards: write_card_counts}


def _by_choice(functions: Sequence[Function], index: int = 0) -> Function:
    """One function that calls whichever belongs to a choice, and says whether it returned something true."""
    this = functions[index]
    rest = _by_choice(functions, index + 1) if index + 1 < len(functions) else _no_choice

    @inline
    def call(state: Any, design: Any, choice: int, seat: int, option: int) -> Any:
        if choice == index:
            return bool(this(state, design, seat, option))
        return rest(state, design, choice, seat, option)

    return call


def _no_choice(state: Any, design: Any, choice: int, seat: int, option: int) -> bool:
    return False


def _then(choice: Choice) -> Function:
    own = choice.then

    def then(state: Any, design: Any, seat: int, answer: int) -> bool:
        own(state, design, seat, answer)
        return True

    return then


def _otherwise(choice: Choice) -> Function:
    own = choice.otherwise or _nothing

    def otherwise(state: Any, design: Any, seat: int, answer: int) -> bool:
        own(state, design, seat)
        return True

    return otherwise


def _with_choices(game: Game, own_setup: Function, own_redeal: Function) -> dict[Any, Any]:
    own_legal, own_apply = game.legal or _the_one_action, game.apply

    def setup(state: Any, design: Any) -> None:
        own_setup(state, design)
        settle(state, design)

    def legal(state: Any, design: Any) -> None:
        questions = questions_of(state)
        if questions.count:
            offer_answers(state, design, next_question(questions))
        else:
            own_legal(state, design)

    def apply(state: Any, design: Any, action: int) -> None:
        questions = questions_of(state)
        if questions.count:
            questions.stack[next_question(questions), ANSWER] = action
        else:
            own_apply(state, design, action)
        settle(state, design)

    def redeal(state: Any, design: Any, seat: int) -> None:
        own_redeal(state, design, seat)
        redeal_answers(state, design, seat)

    return {
        hooks.setup: setup,
        hooks.legal: legal,
        hooks.apply: apply,
        hooks.redeal: redeal,
        hooks.then: _by_choice([_then(choice) for choice in game.choices]),
        hooks.otherwise: _by_choice([_otherwise(choice) for choice in game.choices]),
        hooks.allows: _by_choice([choice.allows or _anything for choice in game.choices]),
    }


def derived_bindings(game: Game) -> dict[Any, Any]:
    bound = _with_zones(game) if game.store else {}
    if game.choices:
        setup, redeal = bound.get(hooks.setup, game.setup), bound.get(hooks.redeal, game.redeal)
        bound |= _with_choices(game, setup or _nothing, redeal or _nothing)
        if not game.store:
            bound |= {offer_zone: _nothing, show_zone: _nothing}
    return bound
