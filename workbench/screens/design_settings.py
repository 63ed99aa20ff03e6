"""Settings: the table, each key as a slider or a menu, and the bots' lists."""

import math
import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

from nicegui import ui

from ...analysis.inputs.toml import parse_value
from ...analysis.tuning.rules_numbers import number_in
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import Param, as_typed, key_of
from ..answers import Knob
from ..state.bench import Bench
from ..widgets.basics import (
    box,
    button,
    dialog,
    heading,
    icon_button,
    plain,
    select,
    small,
    telling_why_not,
    text_field,
)
from ..widgets.following import follow, redraw

_SEATS = ("players", "games")
_USUAL_VERBS = ("play", "buy", "take", "discard")


def slider_range(param: Param) -> tuple[float, float, float]:
    """Its whole range if that is short, and else a stretch round its value; and a step."""
    low, high = param.bounds
    value = float(param.default) if isinstance(param.default, int | float) else max(low, 0)
    if high - low > (20 if param.kind is int else 10):
        reach = max(abs(value), 4 if param.kind is int else 1)
        low, high = max(low, value - reach), min(high, value + reach)
    step = 10.0 ** math.floor(math.log10((high - low) / 20 or 1))
    return (int(low), int(high), max(1, int(step))) if param.kind is int else (low, high, step)


def settings_pane(bench: Bench) -> None:
    def shape() -> object:
        return [(knob.key, knob.param.allowed) for knob in bench.outline.knobs], list(bench.outline.bots)

    def draw(_: object) -> None:
        knobs = bench.outline.knobs
        if knobs:
            heading("The table", 3)
            for knob in (knob for knob in knobs if knob.key in _SEATS):
                _knob_row(bench, knob)
            redraw(bench, lambda: bench.outline.seated, partial(_seating, bench))
        else:
            small("The game's own settings show here once its rules and cards can be read.")
        grouped = sorted((knob for knob in knobs if knob.group), key=lambda k: (k.group != "Rules", k.group))
        for group, members in groupby(grouped, lambda knob: knob.group):
            heading(group, 3)
            for knob in members:
                _knob_row(bench, knob)
        redraw(bench, lambda: _list_bots(bench), partial(_bot_lists, bench))
        if knobs:
            heading("Seldom needed", 3)
            for knob in (knob for knob in knobs if not knob.group and knob.key not in _SEATS):
                _knob_row(bench, knob)

    redraw(bench, shape, draw, "tt-settings")


def _value_of(bench: Bench, key: str) -> Any:
    """What the draft says, which is ahead of what the worker has read."""
    given, rules = bench.design.settings(), bench.design.rules()
    if key in given:
        return given[key]
    if rules and key.startswith("rules."):
        return number_in(bench.design.text(rules), key)
    return bench.outline.value(key)


def _problem_with(bench: Bench, key: str) -> None:
    def texts() -> list[str]:
        return [plain(problem.text) for problem in bench.problems if problem.key == key]

    redraw(bench, texts, lambda found: [ui.label(text).classes("tt-missed tt-message tt-whole") for text in found])


def _knob_row(bench: Bench, knob: Knob) -> None:
    key, param = knob.key, knob.param

    def put(value: Any) -> None:
        if value != _value_of(bench, key):
            changes = {key: value}
            if key == "players" and len(set(bench.outline.seated)) > 1 and type(value) is int and 0 < value < 99:
                changes["bots"] = [bench.outline.seated[seat % len(bench.outline.seated)] for seat in range(value)]
            with telling_why_not():
                bench.set_keys(changes, gesture=key)

    with box("tt-knob") as row:
        row.props["data-key"] = key
        with box():
            ui.label(knob.label).classes("tt-strong")
            small(param.meaning + (" (our assumption)" if param.assumed else ""))
            if param.takes_numbers and param.choices:
                small(f"Type {param.allowed}.")
        with box("tt-control"):
            show = _control(knob, put)
        _problem_with(bench, key)
        follow(bench, lambda: _value_of(bench, key), show)


def _control(knob: Knob, put: Callable[[Any], None]) -> Callable[[Any], object]:
    """Returns how to make it show a value."""
    param = knob.param
    if param.kind is bool:
        switch = ui.switch(value=bool(param.default))
        switch.props["aria-label"] = knob.label
        switch.on("update:model-value", lambda event: put(switch.value))
        return lambda value: switch.set_value(bool(value))
    if param.choices and not param.takes_numbers:
        menu = ui.select(list(param.choices)).props("outlined dense options-dense").classes("tt-grow")
        menu.props["aria-label"] = knob.label
        menu.on("update:model-value", lambda event: put(menu.value))
        return lambda value: menu.set_value(value if value in param.choices else None)
    slider = None
    if (
        param.takes_numbers
        and not param.choices
        and param.default is not None
        and not knob.key.endswith(("seed", "games", "steps"))
    ):
        low, high, step = slider_range(param)
        slider = ui.slider(min=low, max=high, step=step).props("dense").classes("tt-grow")
        slider.props["aria-label"] = f"{knob.label}, as a slider"
        slider.on("update:model-value", lambda event: put(param.kind(round(event.args, 6))), throttle=0.15)
    field = text_field("").classes("tt-number" if slider else "tt-grow")
    field.props["aria-label"] = knob.label

    def typed() -> None:
        text = field.value.strip()
        put(None if not text else text if param.kind is str else parse_value(re.sub(r",(?=\d{3}\b)", "", text)))

    def show(value: Any) -> None:
        field.value = "" if value is None else as_typed(value)
        if slider and isinstance(value, int | float):
            slider.props["min"], slider.props["max"] = min(slider.props["min"], value), max(slider.props["max"], value)
            slider.value = value

    field.on("blur", typed).on("keydown.enter", typed)
    return show


def _seating(bench: Bench, seated: list[str]) -> None:
    def put(seat: int | None, bot: str) -> None:
        bots = [bot if seat in (None, at) else other for at, other in enumerate(seated)]
        bench.set_keys({"bots": bots if len(set(bots)) > 1 else bots[:1]})

    names = list(bench.outline.bots)
    with box("tt-knob"):
        with box():
            ui.label("Bots").classes("tt-strong")
            small("Every figure holds for the bots that played. People may play otherwise.")
            for bot in dict.fromkeys(seated):
                small(f"{bot}: {bench.outline.bots.get(bot, '').partition(' To ')[0]}")
        with box("tt-stack"):
            select(names, "In every seat", seated[0] if len(set(seated)) == 1 else None, partial(put, None))
            with ui.expansion("Seat by seat", value=len(set(seated)) > 1).props("dense"), box("tt-stack"):
                for seat, bot in enumerate(seated):
                    select(names, f"Bot {seat + 1}", bot, partial(put, seat))
        _problem_with(bench, "bots")


def _list_bots(bench: Bench) -> dict[str, list[str]]:
    """The verbs of each bot that the study makes from lists. They are read from its file, which may be refused."""
    given, bots = bench.design.settings(), dict[str, list[str]]()
    for key, value in given.items():
        name, _, verb = key.removeprefix("bot.").rpartition(".")
        if key.startswith("bot.") and (isinstance(value, list) or (verb, value) == ("base", "list")):
            bots.setdefault(name, []).extend([verb] if verb != "base" else [])
    return bots


def _bot_lists(bench: Bench, bots: dict[str, list[str]]) -> None:
    if not (bots or bench.design.rules()):
        return
    heading("Bots from lists", 3)
    small("A bot takes the first line of its list that it can, and never tries a card that is in no list.")
    for name, verbs in bots.items():
        with box("tt-bot"):
            with box("tt-row"):
                ui.label(name).classes("tt-strong")
                base = bench.design.settings().get(f"bot.{name}.base", "list")
                small("" if base == "list" else f"otherwise like {base}").classes("tt-grow")
                button("Add a list", partial(_ask_for_a_list, bench, name), "quiet", "add")
                icon_button("delete", f"Remove the bot {name}", partial(_remove_bot, bench, name))
            with box("tt-fields"):
                for verb in verbs:
                    _list_field(bench, f"bot.{name}.{verb}")
    with box("tt-row"):
        button("Add a bot", partial(_ask_for_a_list, bench, ""), icon="add")


def _list_field(bench: Bench, key: str) -> None:
    def typed() -> None:
        with telling_why_not():
            bench.set_keys({key: [line.strip() for line in field.value.splitlines() if line.strip()] or None})

    with box("tt-stack"):
        field = ui.textarea(f"To {key.rpartition('.')[2]}").props("outlined dense autogrow").on("blur", typed)
        follow(
            bench, lambda: bench.design.settings().get(key), lambda new: field.set_value("\n".join(map(str, new or ())))
        )
        _problem_with(bench, key)


def _remove_bot(bench: Bench, name: str) -> None:
    given = bench.design.settings()
    changes: dict[str, Any] = {key: None for key in given if key.rpartition(".")[0] == f"bot.{name}"}
    if name in given.get("bots", ()):
        others = [bot for bot in _list_bots(bench) if bot != name]
        changes["bots"] = others[:1] or ["random"]
    bench.set_keys(changes)


def _ask_for_a_list(bench: Bench, bot: str) -> None:
    def add() -> None:
        own, entries = key_of(bot or name.value), [line.strip() for line in lines.value.splitlines() if line.strip()]
        if not (own and verb.value.strip() and entries) or "." in own + verb.value:
            raise InputError("Give the bot a name and its list a verb, without full stops, and at least one line.")
        if not bot and (own in bench.outline.bots or own in _list_bots(bench)):
            raise InputError(f"There is a bot called {own} already.")
        new = {} if bot else {f"bot.{own}.base": "list", "bots": [own]}
        bench.set_keys(new | {f"bot.{own}.{key_of(verb.value)}": entries})
        opened.close()

    with dialog(f"A list for {bot}" if bot else "A new bot") as opened:
        name = text_field("Its name", "mine")
        name.visible = not bot
        verb = text_field(f"What the list is for: {', '.join(_USUAL_VERBS)} or another verb of your rules", "play")
        lines = ui.textarea("One choice a line, best first").props("outlined dense")
        small('A line is a card\'s name, or such as "the dearest card", "any card" or "Potion if you hold 3 cards".')
        if not bot:
            small("It takes every seat, until you choose another.")
        with box("tt-row tt-end"):
            button("Cancel", opened.close)
            button("Add", add, "main")
