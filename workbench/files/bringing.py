"""A new design from the designer's own spreadsheet, and a template's rules."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from ...analysis.inputs.files import MAX_BYTES, decode, too_large
from ...analysis.inputs.sheets.cells import word_of
from ...analysis.inputs.sheets.grid import Tab, column_name
from ...analysis.storage.bundle import study_text
from ...analysis.storage.writing import file_name
from ...configs import RULES
from ...sim.engine.schema.errors import InputError
from ...sim.games import shipped_game
from .library import STUDY, files_of_template
from .settings import with_settings
from .sheets import likely_header, shown, tabs_of
from .snapshot import SHEET_SUFFIXES, Snapshot

# Only a first offer in a form, where the designer sees it beside their own rows.
_OTHER_TITLES = {
    "name": ("card", "title", "item"),
    "count": ("qty", "quantity", "copies", "number", "amount", "many"),
    "text": ("effect", "ability", "rules", "rulestext", "cardtext", "description", "does"),
    "cost": ("price",),
    "price": ("cost",),
    "kind": ("type", "category"),
}


def checked_upload(name: str, data: bytes, suffixes: tuple[str, ...] = SHEET_SUFFIXES) -> str:
    """A name that is safe to store the file under."""
    last = re.split(r"[/\\]", name)[-1]
    stem, suffix = Path(last).stem, Path(last).suffix.lower()
    if suffix not in suffixes:
        advice = "Save it as XLSX first." if suffix in (".xls", ".numbers") else f"It must be {', '.join(suffixes)}."
        raise InputError(f"{last} is not a kind of file that can be brought in. {advice}")
    if len(data) > MAX_BYTES:
        raise too_large(last, len(data))
    if suffix in SHEET_SUFFIXES and not any(tab.cells for tab in tabs_of(data, last)):
        raise InputError(f"{last} is empty.")
    return " ".join(file_name(word) for word in stem.split() or [""])[:80] + suffix


def titles_of(tab: Tab, header: int) -> list[str]:
    """What a study would call each column: its title, or its letter if that title is blank or used twice."""
    titles = [" ".join(shown(cell).split()) for cell in tab.cells.get(header, [])]
    return [t if t and titles.count(t) == 1 else f"column {column_name(at)}" for at, t in enumerate(titles)]


def likely_columns(roles: list[str], titles: list[str]) -> dict[str, str]:
    free = {word_of(title): title for title in reversed(titles)}
    found = {role: free.pop(word_of(role), "") for role in roles}
    for role in (role for role in roles if not found[role]):
        found[role] = next((free.pop(word) for word in _OTHER_TITLES.get(role, ()) if word in free), "")
    # A longer title says what it is in its last word, as "Grog cost" and "How many" do.
    for role in (role for role in roles if not found[role]):
        endings = (word_of(role), *_OTHER_TITLES.get(role, ()))
        word = next((word for word in reversed(free) if word.endswith(endings)), None)
        found[role] = free.pop(word) if word else ""
    # Or else in any word, as "How many in the box" and "Each player starts with" do.
    for role in (role for role in roles if not found[role]):
        said = "|".join(map(re.escape, (role, *_OTHER_TITLES.get(role, ()))))
        word = next((word for word in reversed(free) if re.search(rf"(?i)\b({said})(s|ing)?\b", free[word])), None)
        found[role] = free.pop(word) if word and role != "name" else ""
    return found


def column_settings(group: str, chosen: Mapping[str, str], titles: list[str]) -> dict[str, Any]:
    """A key for each choice that the reader would not make by itself."""
    settings: dict[str, Any] = {}
    for role, title in chosen.items():
        key = f"{group}.columns.{role}"
        if title:
            settings[key] = None if title.lower() == role else title
        else:
            settings[key] = False if role == "count" or word_of(role) in map(word_of, titles) else None
    return settings


@dataclass(frozen=True)
class Starter:
    """A template's files, and the sheet of them that the designer's own is to replace."""

    files: dict[str, bytes]
    sheet: str
    group: str

    @classmethod
    def of(cls, template: str) -> "Starter":
        files = files_of_template(template)
        if RULES in files:
            return cls(files, "cards.csv", "deck")
        spec = next(spec for spec in shipped_game(template).sheets.values() if spec.named)
        assert spec.file
        return cls(files, spec.file.name, spec.group)

    @property
    def _tab(self) -> Tab:
        return tabs_of(self.files[self.sheet], self.sheet)[0]

    @property
    def roles(self) -> list[str]:
        return titles_of(self._tab, 1)

    @property
    def is_in_words(self) -> bool:
        return RULES in self.files

    def share_in(self, tab: Tab) -> float:
        """How many of the template's cards a tab has too, from 0 to 1."""
        theirs = {shown(cell).lower() for row in tab.cells.values() for cell in row}
        return fmean(row[0].lower() in theirs for row in list(self._tab.cells.values())[1:])

    def lacking(self, tab: Tab, chosen: Mapping[str, str]) -> str:
        """A sentence on the cards and columns that the template's rules speak of, and the designer's sheet has not."""
        lines = decode(self.files.get(RULES, b"none"), RULES).partition("\n## Examples")[0].splitlines()
        rules = " ".join(line for line in lines if not line.startswith((">", "#")))
        theirs = {shown(cell).lower() for row in tab.cells.values() for cell in row}
        names = [row[0] for row in list(self._tab.cells.values())[1:] if row[0].lower() not in theirs]
        said = [f"the card {name}" for name in names if re.search(rf"\b{re.escape(name)}", rules)]
        absent = [role for role in self.roles if not chosen.get(role) and role not in ("count", "text")]
        said += [f'a column "{role}"' for role in absent if re.search(rf"\b{re.escape(role)}\b(?! of)", rules)]
        if not said:
            return ""
        if "faction" in absent and "of their faction" in rules:
            return (
                f"These rules speak of {', '.join(said)}, which your sheet lacks. For two like decks, delete the line "
                "that names the factions, and start the setup with \"Each player shuffles each card's count into their "
                'deck".'
            )
        return (
            f"These rules speak of {', '.join(said)}, which your sheet lacks. Reword those lines, or add to your sheet."
        )

    def with_sheet(
        self, title: str, name: str, data: bytes, tab: Tab, chosen: Mapping[str, str], rules: bytes | None = None
    ) -> dict[str, bytes]:
        files = {file: content for file, content in self.files.items() if file != self.sheet}
        study = Snapshot(Path(), STUDY, files)
        settings = column_settings(self.group, chosen, titles_of(tab, likely_header(tab)))
        settings |= {f"{self.group}.file": name, f"{self.group}.sheet": tab.name or None}
        if self.is_in_words:
            lacking = self.share_in(tab) < 1
            text = decode(files[RULES], RULES)
            text = re.sub(r"\A# .*", lambda _: f"# {' '.join(title.split())}", text)
            if advice := self.lacking(tab, chosen):
                text = text.replace("\n## ", f"\n> {advice}\n\n## ", 1)
            # The template's examples, bots and sweep speak of its own cards.
            files[RULES] = rules or (text.partition("\n## Examples")[0] if lacking else text).encode()
            if lacking or rules:
                settings |= {key: None for key in study.given() if key.startswith(("bot.", "sweep.", "targets."))}
                settings |= {"bots": ["learner"]} | ({"players": None} if rules else {})
                given = {key: value for key, value in (study.given() | settings).items() if value is not None}
                return files | {name: data, STUDY: study_text(given).encode()}
        else:
            settings["title"] = title
        return files | {name: data, STUDY: with_settings(study.text(STUDY), STUDY, settings).encode()}
