"""A game's keys and metrics, and a study said back in plain English."""

import textwrap
from collections.abc import Iterator
from typing import Any

from ...analysis import Study
from ...analysis.stats.metrics import metric_meanings
from ...analysis.study.keys import Tables, design_keys, run_keys, sheet_keys, text_keys
from ...analysis.study.lineup import bot_keys, usual_bot
from ...analysis.study.rewording import NUMBER
from ...analysis.study.texts import described
from ...sim.engine.rules.game import Game
from ...sim.engine.schema.params import Param, show
from ...sim.engine.schema.sheets import SheetSpec, Table
from ..words import columns, counted, listing, range_of


def _entry(key: str, param: Param, origin: str = "") -> dict[str, Any]:
    origin = origin or ("assumed" if param.assumed else "rulebook")
    return {"key": key, "default": param.default, "allowed": param.allowed, "meaning": param.meaning, "origin": origin}


def declarations(study: Study) -> dict[str, Any]:
    """All that `params` lists."""
    game, bots = study.game, list(study.bots)
    keys = [_entry(key, param, "study") for key, param in run_keys(game).items()]
    seated = Param(usual_bot(game), "One for every seat, or one a seat", choices=tuple(bots))
    keys.append(_entry("bots", seated, "study"))
    if game.roles:
        roles = Param(None, "The roles to deal out; by default, all", choices=tuple(game.roles))
        keys.append(_entry("roles", roles, "study"))
    keys += [_entry(key, param, "" if param.assumed else "study") for key, param in sheet_keys(game).items()]
    keys += [_entry(key, param, "study") for key, param in text_keys(game).items()]
    keys += [_entry(key, param) for key, param in design_keys(game, study.tables).items()]
    for name, spec in game.sheets.items():
        spec = study.spec(name) if spec.is_open else spec
        cells = spec.columns | {"n1": spec.columns.get("n1", NUMBER)} if spec.text else spec.columns
        for header, column in cells.items() if spec.named else ():
            if not header[-1].isdigit() or column.repeats == 1:
                entry = _entry(f"{name}.<name>.{header}", column, "assumed" if spec.assumed else "sheet")
                keys.append(entry | {"default": "from the sheet"})
    return {
        "game": study.source.name,
        "keys": keys,
        "bots": {name: _bot(study, name) for name in bots} | _bases(study),
        "metrics": metric_meanings(game),
    }


def _bases(study: Study) -> dict[str, Any]:
    """Those that a study must fill in before they can play."""
    how = 'Give it a list for each verb, as in play = ["..."].'
    bases = {name: bot for name, bot in study.game.all_bots.items() if bot.follows_lists and name not in study.bots}
    return {name: {"about": f"{bot.about} {how}".strip(), "weights": []} for name, bot in bases.items()}


def _bot(study: Study, name: str) -> dict[str, Any]:
    player = study.bots[name]
    if player.search:
        about = "Monte Carlo tree search, with another bot playing out the games."
    elif player.learner:
        about = "Teaches itself the design by self-play, the first time that it is seated."
    else:
        about = study.game.all_bots[player.base].about if player.base.lower() == name else f"Based on {player.base}."
    keys = bot_keys(study.game, player, study.tables)
    if player.is_plain:
        about += "".join(f" To {verb}: {'; '.join(entries)}." for verb, entries in player.lists.items())
    return {"about": about, "weights": [_entry(key, keys[key], "assumed") for key in keys if key != "without"]}


def default_text(entry: dict[str, Any]) -> str:
    return "not set" if entry["default"] is None else show(entry["default"]).strip('"')


def params_lines(study: Study) -> Iterator[str]:
    declared = declarations(study)

    def lines(entry: dict[str, Any], prefix: str = "") -> Iterator[str]:
        origin = f"  [{entry['origin']}]" if entry["origin"] in ("assumed", "rulebook") and not prefix else ""
        yield f"  {prefix}{entry['key']} = {default_text(entry)}{origin}"
        about, indent = f"{entry['meaning']}. Allowed: {entry['allowed']}.", " " * 6
        yield from textwrap.wrap(about, 100, initial_indent=indent, subsequent_indent=indent)

    yield f"{study.game.title}\n\nKeys"
    for entry in declared["keys"]:
        yield from lines(entry)
    yield '\nBots (make your own with a [bot.<name>] table that has base = "<one of these>")'
    explained = set()
    for name, bot in declared["bots"].items():
        yield f"\n  {name}: {bot['about']}"
        for entry in bot["weights"]:
            said = list(lines(entry, f"  bot.{name}."))
            yield from said[:1] if entry["meaning"] in explained else said
            explained.add(entry["meaning"])
    yield "\nMetrics that can be targets"
    yield from columns(list(map(list, declared["metrics"].items())))


def study_lines(study: Study) -> Iterator[str]:
    """What was understood."""
    game = study.game
    seating = "seated at random" if study.values["rotate_seats"] else "in that order"
    yield f"{game.title} for {counted(study.players, 'player')}: {counted(study.games, 'game')} with seed {study.seed}."
    yield f"Bots: {', '.join(study.values['bots'])}, {seating}."
    if game.roles:
        yield f"Roles: {', '.join(study.values['roles'])}."
    if game.rulebook:
        yield f"\n{study.source.name}, line by line, as it is played"
        yield from (f"  {line or '':>3}  {text}" for line, text in game.rulebook.read_back(study.inputs))
    for name, spec in game.sheets.items():
        for table in study.tables[name]:
            size = f", {sum(row['count'] for row in table.rows):,} in all" if spec.counted else ""
            stand_in = " (an assumed stand-in)" if spec.assumed and f"{spec.group}.file" not in study.given else ""
            yield f"\n{table.source}{stand_in}: {counted(len(table.rows), 'row')}{size}"
            yield from sheet_lines(spec, table) if spec.named else ()
            if table.ignored:
                yield f"  Ignored columns: {', '.join(table.ignored)}"
    skipped = ("targets.", "sweep.", "tune.", "players", "games", "seed", "bots", *(f"{name}." for name in game.sheets))
    changed = []
    for key, value in study.given.items():
        if key in game.params and value != game.params[key].default:
            changed.append(f"  {key} = {show(value)}, not the default {show(game.params[key].default)}")
        elif key in game.params or not key.startswith(skipped):
            changed.append(f"  {key} = {show(value)}")
    if changed or study.notes:
        yield "\nThe study sets"
        yield from [*changed, *(f"  {note}" for note in study.notes)]
    yield "\nTargets"
    for count in study.targets.counts(study.players):
        ranges = (f"{metric} {range_of(wanted, metric)}" for metric, wanted in study.targets.at(count).items())
        yield f"  With {count}: {listing(ranges, 99)}"


def _does(spec: SheetSpec, table: Table, index: int) -> str:
    cells = (f"{h} {show(v)}" for h, v in table.rows[index].items() if h not in ("name", "count") and v is not None)
    said = described(spec, table, index)
    return ", ".join(cells) if said is None else said


def sheet_lines(spec: SheetSpec, table: Table) -> list[str]:
    rows = []
    for index, row in enumerate(table.rows):
        does = _does(spec, table, index)
        rows.append([row["name"], f"×{row['count']}", does] if spec.counted else [row["name"], does])
    return columns(rows)


def card_readings(game: Game, tables: Tables) -> Iterator[dict[str, Any]]:
    """Each card or item with its read-back, which is None if its text cannot be read."""
    for name, spec in game.sheets.items():
        for table in tables[name] if spec.named else ():
            for index, row in enumerate(table.rows):
                if index in table.readings:
                    reading = table.readings[index].read_back
                elif spec.does_nothing(row):
                    reading = "Nothing happens."
                else:
                    reading = None if spec.is_in_words(row) else _does(spec, table, index)
                yield {"name": row["name"], "reading": reading}
