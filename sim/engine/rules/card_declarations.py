"""Faults in a game's zones, named actions and choices, found as its file loads."""

from collections.abc import Mapping
from types import FunctionType
from typing import TYPE_CHECKING, Any

from ..schema.errors import FieldError, GameError, did_you_mean
from ..schema.limits import MAX_CARDS
from ..schema.records import params_of
from .actions import DECLINE, Action
from .choices import questions_of
from .zones import MAX_ZONES, SEEN_BY, ZoneSpec, store_of

if TYPE_CHECKING:
    from .game import Game


def check_actions(game: "Game") -> None:
    if not isinstance(game.actions, list | tuple) or not all(isinstance(one, Action) for one in game.actions):
        raise GameError("actions must be a list of those made with Action(...) or Choice(...), as in actions=[PLAY].")
    kinds = ["seat", "roles", *game.labels, *(name for name, spec in game.sheets.items() if spec.named)]
    taken: dict[int, Action] = {DECLINE: DECLINE} if game.choices else {}
    for action in game.actions:
        if action in taken:
            raise GameError(f'The action "{action.wording}" clashes with "{taken[action].wording}". Reword one.')
        taken[action] = action
        for kind in action.parts.values():
            if kind and kind not in kinds:
                raise GameError(
                    f'The action "{action.wording}" refers to "{kind}", but no sheet or list of labels has that name.'
                    f"{did_you_mean(kind, kinds)}"
                )


def check_use(game: "Game", copies: Mapping[Any, FunctionType]) -> None:
    """`copies` are those of all the functions that a kernel reaches, each with only the globals that it reads."""
    for copy in copies.values():
        for value in copy.__globals__.values():
            if isinstance(value, Action) and value not in (*game.actions, DECLINE):
                raise GameError(f'The rules use the action "{value.wording}", but Game(actions=[...]) lacks it.')
    if questions_of in copies and not game.choices:
        raise GameError("The rules ask for choices, but Game(actions=[...]) lists no Choice.")
    if store_of in copies and not game.store:
        raise GameError(f"The rules use zones, but {game.state.__name__} declares no zone(...).")


def check_zones(game: "Game") -> None:
    if game.zones and game.zones_of:
        raise GameError(f"The game has zones_of, so {game.state.__name__} cannot declare a zone(...) too.")
    for name, spec in game.zones.items():
        if fault := _fault_of_zone(game, name, spec):
            raise FieldError(game.state, name, fault)
    if sum(game.players[1] if spec.each_seat else 1 for spec in game.zones.values()) > MAX_ZONES:
        raise GameError(f"A game has at most {MAX_ZONES} zones, counting each seat's.")


def _fault_of_zone(game: "Game", name: str, spec: ZoneSpec) -> str:
    # Reports bar seats from the rows of the first sheet.
    first = next((sheet for sheet, its in game.sheets.items() if its.named), None)
    if first is None or spec.sheet != first or not game.sheets[first].counted:
        return f'holds "{spec.sheet}", but zones hold the cards of the design\'s first sheet, which must be a Deck.'
    if spec.seen_by not in SEEN_BY:
        return f'has seen_by="{spec.seen_by}", but that must be "all", "owner", "others" or "nobody".'
    if spec.seen_by in ("owner", "others") and not spec.each_seat:
        return "is the table's, so it has no owner to be seen by. Give it each_seat=True, or another seen_by."
    columns = game.sheets[first].columns.items()
    counts = [header for header, its in columns if its.kind is int and its.repeats == 1 and not its.choices]
    if spec.start and spec.start not in counts:
        hint = did_you_mean(str(spec.start), counts)
        return f'has start="{spec.start}", but that must name a column of whole numbers, such as "count".{hint}'
    others = [other for other, its in game.zones.items() if other != name and (spec.each_seat or not its.each_seat)]
    for argument, named in {"refill": spec.refill, "deal_from": spec.deal_from}.items():
        if named and named not in others:
            whose, hint = "the game's" if spec.each_seat else "the table's", did_you_mean(str(named), others)
            return f'has {argument}="{named}", but that must name another of {whose} zones.{hint}'
    return _fault_of_deal(game, spec)


def _fault_of_deal(game: "Game", spec: ZoneSpec) -> str:
    if bool(spec.deal) != bool(spec.deal_from):
        return 'needs both deal and deal_from, as in deal=3, deal_from="deck".'
    numbers = [name for name, its in params_of(game.design).items() if its.kind is int and not its.choices]
    if spec.deal not in numbers and spec.deal not in range(MAX_CARDS + 1):
        hint = did_you_mean(str(spec.deal), numbers)
        return f"has deal={spec.deal!r}, but that must be a number of cards, or name a whole-number parameter.{hint}"
    if spec.deal_from and not game.zones[spec.deal_from].start:
        return f'is dealt from "{spec.deal_from}", which has no start, so is empty. Deal in setup, with deal_card().'
    return ""
