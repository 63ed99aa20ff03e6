"""Study files and `--set` options, as flat maps from dotted keys to values."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ...sim.engine.schema.errors import InputError, Problem
from ...sim.engine.schema.params import key_of
from .files import path_from

# A backslash in a path is never meant as an escape: "cards\new.csv" has no line break in it.
_PATH_LINE = re.compile(
    r"""(^[ \t]*|[{,] *)["']?(game|([\w.]+\.)?file)["']?\s*=.*$|^[ \t]*"[^"=]*\.\w{2,4}",?\s*$""", re.M | re.I
)
_STRING_OR_CURLY = re.compile(r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'|[“”„]([^“”"\n]*)[“”"]|[‘’]([^‘’'\n]*)[‘’']|\xa0""")
# TOML wants quotes around a key with an accent, which nobody expects of a card's name.
_ACCENTED_KEY = re.compile(r"^([ \t]*\[?)((?=[\w.-]*[^\x00-\x7f])[\w.-]+)(?=[ \t]*[=\]])", re.M)
_LISTED = re.compile(r"""(?:"[^"]*"|'[^']*'|\[[^\]]*\]|[^,])+""")
_DEEPEST = 20  # far more than any key has parts, and far less than Python can recurse


def _straighten(match: re.Match[str]) -> str:
    inside = match[1] if match[1] is not None else match[2]
    return f'"{inside}"' if inside is not None else " " if match[0] == "\xa0" else match[0]


def _escape_backslashes(line: str) -> str:
    """One lone backslash shows that a path is as Windows writes it, and then a pair, before a server, is two."""

    def escaped(path: re.Match[str]) -> str:
        has_lone_backslash = "\\" in path[0].replace("\\\\", "")
        return path[0].replace("\\", "\\\\") if has_lone_backslash else path[0]

    return re.sub(r'"[^"]*"', escaped, line)


def _loads(text: str) -> dict[str, Any]:
    tree = tomllib.loads(text)
    repr(tree)  # raises ValueError now for a number that is too long to print in a message later
    return tree


def parse_study(text: str, name: str) -> dict[str, Any]:
    text = re.sub(r"\r+\n?", "\n", text)
    for attempt in (text, _ACCENTED_KEY.sub(r'\1"\2"', _STRING_OR_CURLY.sub(_straighten, text))):
        try:
            tree = _loads(_PATH_LINE.sub(lambda line: _escape_backslashes(line[0]), attempt))
        except (ValueError, RecursionError) as error:
            problem = str(error)
        else:
            return flatten(tree, name)
    found = re.search(r"at line (\d+)", problem)
    line = int(found[1]) if found else None
    said = f"{name} is not valid TOML: {problem}."
    if "Invalid value" in problem:
        said += ' Text needs quotes, as in movement = "next"; true and false are lower case.'
    if line:
        said += " The line is: " + text.split("\n")[line - 1].strip()[:200]
    raise InputError(Problem(said, file=name, line=line))


def flatten(tree: Mapping[str, Any], source: str) -> dict[str, Any]:
    """The tables of a study, as dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in _leaves(tree, ""):
        if key in flat:
            raise InputError(Problem(f"{source}: {key} is set twice.", key))
        flat[key] = value
    return flat


def _leaves(tree: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping) and prefix.count(".") < _DEEPEST:
            yield from _leaves(value, f"{prefix}{key_of(key)}.")
        else:
            # NumPy's numbers, from a notebook, are welcome as Python's.
            yield prefix + key_of(key), value.tolist() if hasattr(value, "tolist") else value


def parse_value(text: str) -> Any:
    """A TOML value, or else a bare word, taken as text."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"-?\.[0-9]+", text):
        return float(text)
    try:
        parsed = _loads(f"value = {text}")
    except (ValueError, RecursionError):
        # A shell takes the quotes out of ["a","b"].
        listed = re.fullmatch(r"\[([^\[\]]*)\]", text)
        return [parse_value(item) for item in listed[1].split(",")] if listed else text
    return parsed["value"] if len(parsed) == 1 else text


def parse_values(text: str) -> list[Any]:
    """Values with commas between them, or one list of them."""
    values = [parse_value(item) for item in _LISTED.findall(text) if item.strip()]
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def split_option(option: str, flag: str) -> tuple[str, str]:
    # A card's name may hold "=", but a key never ends in its name.
    match = re.fullmatch(r"(?s)([a-z_]+\..*=.*\.\w+)\s*=(.*)", option) or re.fullmatch(r"(?s)([^=]+)=(.*)", option)
    if not match or not match[1].strip() or not match[2].strip():
        raise InputError(f'{flag} takes KEY=VALUE, as in players=2, but was given "{option}".')
    key, value = key_of(match[1]), match[2].strip()
    if ".columns." in key and flag != "--vary" and re.match(r"[\[{]|[^\"'].*#", value):
        return key, json.dumps(value, ensure_ascii=False)  # a header such as [G] or 2 #, not a list or a comment
    return key, _escape_backslashes(value) if key.endswith(".file") else value


def parse_vary(options: Iterable[str]) -> dict[str, str]:
    varied: dict[str, str] = {}
    for key, values in (split_option(option, "--vary") for option in options):
        if varied.setdefault(key, values) != values:
            raise InputError(f"--vary gives {key} twice. List all its values in one, as in {key}=a,b,c.")
    return varied


def parse_settings(options: Iterable[str], flag: str = "--set") -> dict[str, Any]:
    """Later options win over earlier ones."""
    return {key: parse_value(text) for key, text in (split_option(option, flag) for option in options)}


def with_full_paths(given: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    def full(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [full(item) for item in value]
        return str(path_from(str(value), folder)) if isinstance(value, str | Path) else value

    def listed(key: str, value: Any) -> Any:
        """Sheets to choose from may be written as a.csv,b.csv, and each needs its own path."""
        return parse_values(value) if key.startswith(("sweep.", "tune.")) and isinstance(value, str) else value

    paths = [key for key in given if key.endswith(".file") and not key.endswith(".columns.file")]
    return {**given, **{key: full(listed(key, given[key])) for key in paths}}
