"""Which bots and roles a study seats."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...sim.engine.rules.bars import MAX_BARS, bars_of, rows_in
from ...sim.engine.rules.declarations import LEARNER_WEIGHTS, SEARCH_WEIGHTS
from ...sim.engine.rules.game import Game
from ...sim.engine.schema.errors import InputError, did_you_mean
from ...sim.engine.schema.limits import MAX_ROLES
from ...sim.engine.schema.params import Param, key_of, show
from ...sim.engine.simulator import Player
from ..inputs.problems import Problems
from .keys import Tables

# A game may give the first few other defaults.
_LEARNER_KEYS = LEARNER_WEIGHTS | {
    "trainings": Param(1, "So many are trained apart and take turns, so that intervals include that noise", 1, 20),
    "adapts_from": Param("", "As JSON, the keys of a design that it learns before a short training here", kind=str),
    "adapts_for": Param(1.0, "That training, against its usual length. With 0 it has none", 0, 8, kind=float),
    "exploits": Param(True, "Whether a standard report trains one against the study's bots", kind=bool),
}


def define_bots(game: Game, given: Mapping[str, Any], tables: Tables, problems: Problems) -> dict[str, Player]:
    """The game's bots and those of the study's `[bot.<name>]` tables."""
    settings: dict[str, dict[str, Any]] = {}
    for key, value in given.items():
        if key.startswith("bot."):
            name, _, weight = key.removeprefix("bot.").rpartition(".")
            if name:
                settings.setdefault(name, {})[weight] = value
            else:
                problems.add(key, f"{key} is not a key. A bot's weights are set as bot.<name>.<weight>.")
    bots = {key_of(name): Player(key_of(name), name) for name in game.all_bots}
    usual = {name: weight.default for name, weight in SEARCH_WEIGHTS.items()} | dict(game.search)
    rollout = key_of(str(usual.pop("rollout", _default(game))))
    bots["search"] = Player("search", "random", search=usual, rollout=rollout)
    usual = {name: weight.default for name, weight in _LEARNER_KEYS.items()} | dict(game.learner)
    guide = key_of(str(usual.pop("guide", "random")))
    if guide == "first" and guide not in bots:  # which still holds in a copy of the game with other bots
        guide = _default(game)
    if not _is_made_from_another("learner", settings):  # games and studies may have bots of their own by this name
        bots.setdefault("learner", Player("learner", "random", learner=usual, rollout=guide))
    pending = dict(settings)

    def define(name: str, path: tuple[str, ...]) -> Player | None:
        if name not in pending:
            return bots.get(name)
        base = key_of(str(pending[name].get("base", name)))
        if base in path and base != name:
            problems.add(f"bot.{name}.base", f"bot.{name}.base goes round in a circle: {' to '.join(path)}.")
            return None
        parent = bots.get(base) if base == name else define(base, (*path, name))
        own = pending.pop(name, {})
        if parent is not None:
            bots[name] = _adjust(game, replace(parent, name=name), own, tables, problems)
        elif own and (base == name or base not in settings):
            said = f"is {show(own['base'])}" if "base" in own else "is missing"
            hint = did_you_mean(base, bots)
            problems.add(f"bot.{name}.base", f"bot.{name}.base {said}, but must be one of {', '.join(bots)}.{hint}")
        return bots.get(name)

    for name in settings:
        define(name, ())
    plain = Param(None, "", choices=tuple(name for name, player in bots.items() if player.is_plain))
    for name, player in bots.items():
        with problems.about(key := f"bot.{name}.{_helper_key(player)}"):
            if not player.is_plain:
                policy = bots[str(plain.validate(player.rollout, key))]
                bots[name] = replace(player, base=policy.base, weights=policy.weights, lists=policy.lists)
    _find_rivals(bots, problems)
    return bots


def _find_rivals(bots: dict[str, Player], problems: Problems) -> None:
    """Until now, a learner's `rival` has had only a name."""
    able = Param(None, "", choices=tuple(name for name, bot in bots.items() if not (bot.search or bot.rival)))
    for name, player in bots.items():
        with problems.about(key := f"bot.{name}.against"):
            if player.rival:
                bots[name] = replace(player, rival=bots[str(able.validate(player.rival.name, key))])


def _is_made_from_another(name: str, settings: Mapping[str, Mapping[str, Any]]) -> bool:
    return key_of(str(settings.get(name, {}).get("base", name))) != name


def _helper_key(player: Player) -> str:
    return "guide" if player.learner else "rollout"


def _default(game: Game) -> str:
    return next(key_of(name) for name, bot in game.all_bots.items() if not bot.follows_lists)


def usual_bot(game: Game) -> str:
    """For a study that seats none."""
    return "learner" if game.rulebook else _default(game)


def _follows_lists(game: Game, player: Player) -> bool:
    return player.is_plain and game.all_bots[player.base].follows_lists


def is_bare(game: Game, player: Player) -> bool:
    """A game's `list` with no lists is only a base for others, and is seated only by name."""
    return _follows_lists(game, player) and not player.lists and player.name == key_of(player.base)


def _entries(key: str, value: object) -> tuple[str, ...]:
    listed = value if isinstance(value, list | tuple) else [value]
    if not all(type(entry) in (str, int) and str(entry).strip() for entry in listed):
        raise InputError(f'{key} is {show(value)}, but must be a list of entries in quotes, as in ["Crown", "Penny"].')
    return tuple(str(entry).strip() for entry in listed)


def weights_of(game: Game, player: Player) -> dict[str, Any]:
    """All of a bot's weights, with the defaults that the study leaves alone."""
    return {name: weight.default for name, weight in game.all_bots[player.base].weights.items()} | dict(player.weights)


def bot_keys(game: Game, player: Player, tables: Tables) -> dict[str, Param]:
    """The keys under `bot.<name>`, with this bot's values as their defaults."""
    if player.search:
        keys = {name: replace(weight, default=player.search[name]) for name, weight in SEARCH_WEIGHTS.items()}
        keys["rollout"] = Param(player.rollout, "The bot that plays the playouts", kind=str)
    elif player.learner:
        keys = {name: replace(weight, default=player.learner[name]) for name, weight in _LEARNER_KEYS.items()}
        keys["guide"] = Param(player.rollout, "A bot whose choice it is told, and starts by trusting", kind=str)
        rival = player.rival.name if player.rival else None
        keys["against"] = Param(rival, "A bot that it trains against, in place of itself", kind=str)
    else:
        weights = game.all_bots[player.base].weights
        keys = {name: replace(w, default=player.weights.get(name, w.default)) for name, w in weights.items()}
    # A bot can be barred from a row of the game's first sheet with names.
    if first := next((name for name, spec in game.sheets.items() if spec.named), None):
        names = tuple(row["name"] for row in tables[first][0].rows)
        without = "+".join(names[row] for row in rows_in(player.barred)) or None
        keys["without"] = Param(without, "A card or item that this bot may not use, or a list of them", choices=names)
    return keys


def _bars(without: Param, value: object, key: str) -> int:
    """From one name, a list, or names joined by + or commas."""
    if isinstance(value, str) and key_of(value) not in map(key_of, without.choices):
        value = re.split("[+,]", value)
    names = {str(without.validate(name, key)) for name in (value if isinstance(value, list | tuple) else [value])}
    if len(names) > MAX_BARS:
        raise InputError(f"{key} has {len(names)} names, but the most is {MAX_BARS}.")
    return bars_of(map(without.choices.index, names))


def _adjust(game: Game, player: Player, own: Mapping[str, Any], tables: Tables, problems: Problems) -> Player:
    allowed, changes = bot_keys(game, player, tables), {}
    for weight, value in own.items():
        key = f"bot.{player.name}.{weight}"
        with problems.about(key):
            if weight == "without" and weight in allowed:
                player = replace(player, barred=_bars(allowed[weight], value, key))
            elif weight in allowed:
                changes[weight] = allowed[weight].validate(value, key)
            elif weight != "base" and _follows_lists(game, player):
                player = replace(player, lists={**player.lists, weight: _entries(key, value)})
            elif weight != "base":
                kind = "search" if player.search else "learner" if player.learner else player.base
                has = ", ".join(allowed) or "no weights"
                raise InputError(f"{key} is not a key: {kind} has {has}.{did_you_mean(weight, allowed)}")
    if not player.is_plain:
        player = replace(player, rollout=key_of(str(changes.pop(_helper_key(player), player.rollout))))
    if player.search:
        return replace(player, search={**player.search, **changes})
    if player.learner:
        rival = Player(key_of(str(changes.pop("against"))), "") if "against" in changes else player.rival
        return replace(player, learner={**player.learner, **changes}, rival=rival)
    return replace(player, weights={**player.weights, **changes})


def seat(
    game: Game, given: Mapping[str, Any], bots: Mapping[str, Player], players: int, problems: Problems
) -> dict[str, list[str]]:
    """The values of `bots` and `roles`."""
    seated = {"bots": [usual_bot(game)] * players}
    with problems.about("bots"):
        names = names_from("bots", given.get("bots", seated["bots"]), tuple(bots))
        seated["bots"] = names * players if len(names) == 1 else names
    if game.roles:
        with problems.about("roles"):
            seated["roles"] = role_pool(game, given.get("roles"), players)
    return seated


def names_from(key: str, value: object, known: tuple[str, ...]) -> list[str]:
    listed = value.split(",") if isinstance(value, str) else value
    if not isinstance(listed, list | tuple) or not listed:
        raise InputError(f"{key} is {show(value)}, but must be a list of names from {', '.join(known)}.")
    return [str(Param(None, "", choices=known).validate(name, f"A name in {key}")) for name in listed]


def role_pool(game: Game, value: object, players: int) -> list[str]:
    """The roles to deal from. With more than there are seats, each game takes some of them."""
    if value is None:
        return [game.roles[index % len(game.roles)] for index in range(max(players, len(game.roles)))]
    names = names_from("roles", value, tuple(game.roles))
    if len(names) != 1 and not players <= len(names) <= MAX_ROLES:
        raise InputError(f"roles has {len(names)} names, but must have one, or from {players} to {MAX_ROLES}.")
    return names * players if len(names) == 1 else names
