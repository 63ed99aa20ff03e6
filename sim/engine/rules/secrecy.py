"""Events that only some seats may read, for a person who takes a seat."""

import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..schema.errors import GameError, did_you_mean


@dataclass(frozen=True)
class Secret:
    """The seats in the event's fields `seen_by` read the event. The others read `wording`, if there is any."""

    wording: str = ""
    seen_by: Sequence[str] = ()

    def is_seen_by(self, seat: int, fields: Mapping[str, Any]) -> bool:
        # An event's fields count seats from 1.
        return any(fields[name] == seat + 1 for name in self.seen_by)


def fields_of(template: str) -> dict[str, str]:
    """The kind of each field of an event's template, by name."""
    return {field: kind or "" for _, field, kind, _ in string.Formatter().parse(template) if field}


def fill_in(template: str, fields: Mapping[str, Any]) -> str:
    kinds = fields_of(template)
    shown = {name: f"Seat {fields[name]}" if kind == "seat" else str(fields[name]) for name, kind in kinds.items()}
    return "".join(words + (shown[name] if name else "") for words, name, _, _ in string.Formatter().parse(template))


def check_secrets(secrets: object, events: Mapping[str, str]) -> None:
    if secrets is None:
        return
    if not isinstance(secrets, Mapping) or not all(isinstance(secret, Secret) for secret in secrets.values()):
        raise GameError('secrets must be a dict, as in secrets={"draw": Secret("A card is drawn", seen_by=["who"])}.')
    for name, secret in secrets.items():
        if name not in events:
            raise GameError(f'secrets has "{name}", but events does not.{did_you_mean(str(name), events)}')
        kinds = fields_of(events[name])
        if isinstance(secret.seen_by, str) or not isinstance(secret.seen_by, Sequence):
            raise GameError(f'The secret "{name}" needs a list of the event\'s fields, as in seen_by=["who"].')
        for field in secret.seen_by:
            if kinds.get(field) != "seat":
                raise GameError(f'The secret "{name}" is seen by "{field}", but its event has no {{{field}:seat}}.')
        try:
            worded = fields_of(secret.wording)
        except (TypeError, ValueError):
            raise GameError(f'The secret "{name}" must be worded as an event is, with its braces in pairs.') from None
        for field in worded:
            if field not in kinds:
                raise GameError(f'The secret "{name}" has the field "{field}", but its event does not.')
