"""A document as one self-contained HTML file, or as Markdown with PNGs."""

import base64
import io
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
from matplotlib import font_manager, style
from matplotlib.figure import Figure

from ...analysis.storage.writing import file_name
from ..findings.finding import Finding
from .document import Block, Chart, Document, KeyFigures, Link, Note, Notice, Table, Viewer
from .downloads import chart_csv, table_csv
from .viewer import pack

# Every page and Markdown file carries this, so that we never replace a file that is not ours.
SIGNATURE = "Made with tabletune"
SEVERITY_NAMES = {"problem": "Problem", "watch": "Watch", "unsettled": "Unsettled", "fine": "Fine"}

# Narrow, so that text is still legible when a phone shrinks a chart.
_WIDTH = 4.8
_WIDE_FONTS = (
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans",
    "Arial Unicode MS",
    "WenQuanYi Zen Hei",
)
_MOST_CSV_ROWS = 3000
_INTERVAL = re.compile(r"(\([-+−\d.,?]+ to [-+−\d.,?]+\))")


@cache
def _style() -> dict[str, Any]:
    installed = set(font_manager.fontManager.get_font_names())
    families = ["DejaVu Sans", *(font for font in _WIDE_FONTS if font in installed), "sans-serif"]
    # SVG text stays text, so the browser can draw characters that matplotlib's fonts lack.
    return {"font.size": 10, "font.family": families, "svg.fonttype": "none", "svg.hashsalt": "tabletune"}


@contextmanager
def drawn(chart: Chart) -> Iterator[Figure]:
    """A chart in the reports' own style, whatever style the caller has set."""
    with style.context(["default", _style()]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(_WIDTH, chart.height), layout="constrained")
        chart.draw(figure.subplots())
        yield figure


def image(chart: Chart, kind: str) -> bytes:
    output = io.BytesIO()
    with drawn(chart) as figure:
        figure.savefig(output, format=kind, dpi=150, metadata={"Date": None} if kind == "svg" else {})
    return output.getvalue()


def _data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def as_html(document: Document) -> str:
    templates = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    environment = jinja2.Environment(loader=templates, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html").render(
        page=document,
        kind=lambda block: type(block).__name__,
        svg=lambda chart: _data_url("image/svg+xml", image(chart, "svg")),
        chart_csv=lambda chart: _data_url("text/csv", chart_csv(chart, _MOST_CSV_ROWS)),
        table_csv=lambda table: _data_url("text/csv", table_csv(table)),
        cut=lambda chart: _MOST_CSV_ROWS if len(chart.data) > _MOST_CSV_ROWS else 0,
        file_name=file_name,
        pack=pack,
        split_at_intervals=_INTERVAL.split,
        names=SEVERITY_NAMES,
        anchors={one.name: f"#{one.name}" for one in document.sections},
        made_with=f"{SIGNATURE} {version('tabletune')}",
    )


def _escape(text: str) -> str:
    text = re.sub(r"([\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(text.split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _next_name(files: Mapping[str, bytes], kind: str, title: str) -> str:
    """Charts are numbered as 01, and tables as table-01."""
    charts = sum(name.endswith(".png") for name in files)
    number = f"{charts + 1:02}" if kind == "chart" else f"table-{len(files) - 2 * charts + 1:02}"
    return f"{number}-{file_name(title).lower()[:50]}"


def _markdown(block: Block, files: dict[str, bytes], folder: str, links: Mapping[str, str]) -> Iterator[str]:
    if isinstance(block, Chart):
        name = f"{folder}/{_next_name(files, 'chart', block.title)}"
        files[f"{name}.png"], files[f"{name}.csv"] = image(block, "png"), chart_csv(block)
        yield f"**{_escape(block.title)}** ([data]({name}.csv))\n\n![{_escape(block.alt)}]({name}.png)"
    elif isinstance(block, Table):
        rows = [[_escape(c.text) + (f" ({c.aside})" if c.aside else "") for c in row] for row in block.cells]
        lines = [list(map(_escape, block.headings)), ["---"] * len(block.headings), *rows]
        name = f"{folder}/{_next_name(files, 'table', block.title)}.csv"
        files[name] = table_csv(block)
        yield f"**{_escape(block.title)}** ([data]({name}))"
        yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
    elif isinstance(block, Notice):
        warnings = [f"- **Warning:** {_escape(line)}" for line in block.warnings]
        yield f"**{_escape(block.title)}**"
        yield "\n".join([*warnings, *(f"- {_escape(line)}" for line in block.lines)])
    elif isinstance(block, Viewer):
        for name, replay in block.replays.items():
            ending = _escape(replay.steps[-1].events[-1].text)
            yield f"- {name or 'This game'}, `replay --game {replay.number}`: {ending}"
    elif isinstance(block, Finding):
        lead = f"{SEVERITY_NAMES[block.severity]}: {_escape(block.lead)}".rstrip()
        # Markdown's readers differ in how they name a heading, so the link is to the page.
        link = f" [Details]({links[block.section].partition('#')[0]})" if block.section in links else ""
        yield f"- **{lead}** {_escape(block.evidence)}{link}"
    elif isinstance(block, KeyFigures):
        yield "\n".join(f"- **{_escape(value)}** {_escape(what)}" for what, value in block.figures.items())
    elif isinstance(block, Link):
        yield f"[{_escape(block.text)}]({block.target})"
    else:
        yield f"*{_escape(block.text)}*" if isinstance(block, Note) else _escape(block)


def as_markdown(document: Document, folder: str) -> tuple[str, dict[str, bytes]]:
    """The text, and the charts that it links to in `folder`."""
    files: dict[str, bytes] = {}
    parts = [f"# {_escape(document.title)}", _escape(document.subtitle)]
    parts += [text for block in document.opening for text in _markdown(block, files, folder, {})]
    parts += ["## Verdicts"] * bool(document.findings)
    parts += [text for finding in document.top_findings for text in _markdown(finding, files, folder, {})]
    for one in document.sections:
        parts.append(f"## {_escape(one.title)}")
        parts += [text for block in one.blocks for text in _markdown(block, files, folder, one.links)]
    parts.append(f"---\n\n{SIGNATURE} {version('tabletune')}.")
    if document.command:
        parts.append(f"To make it again:\n\n    {document.command}")
    return "\n\n".join(parts) + "\n", files
