"""A document as one self-contained HTML file, or as Markdown with PNGs."""

import base64
import io
import re
import warnings
from functools import cache
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

import jinja2
from matplotlib import font_manager, style
from matplotlib.figure import Figure

from ...analysis.storage.unrecorded import SIGNATURE
from ...analysis.storage.writing import file_name
from .document import Chart, Document, Table
from .downloads import chart_csv, table_csv
from .viewer import pack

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


def image(chart: Chart, kind: str) -> bytes:
    """A chart in the reports' own style, whatever style the caller has set."""
    output = io.BytesIO()
    with style.context(["default", _style()]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(_WIDTH, chart.height), layout="constrained")
        chart.draw(figure.subplots())
        figure.savefig(output, format=kind, dpi=150, metadata={"Date": None} if kind == "svg" else {})
    return output.getvalue()


def _data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _render(template: str, document: Document, **helpers: Any) -> str:
    templates = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    is_html = template.endswith(".html")
    environment = jinja2.Environment(loader=templates, autoescape=is_html, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["md"] = _escape
    environment.globals |= {"kind": lambda block: type(block).__name__, **helpers}
    return environment.get_template(template).render(page=document, made_with=f"{SIGNATURE} {version('tabletune')}")


def as_html(document: Document) -> str:
    return _render(
        "page.html",
        document,
        svg=lambda chart: _data_url("image/svg+xml", image(chart, "svg")),
        chart_csv=lambda chart: _data_url("text/csv", chart_csv(chart, _MOST_CSV_ROWS)),
        table_csv=lambda table: _data_url("text/csv", table_csv(table)),
        cut=lambda chart: _MOST_CSV_ROWS if len(chart.data) > _MOST_CSV_ROWS else 0,
        file_name=file_name,
        pack=pack,
        split_at_intervals=_INTERVAL.split,
        anchors={one.name: f"#{one.name}" for one in document.sections},
    )


def _escape(text: str) -> str:
    text = re.sub(r"([\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(text.split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_markdown(document: Document, folder: str) -> tuple[str, dict[str, bytes]]:
    """The text, and the charts and tables that it links to in `folder`."""
    files: dict[str, bytes] = {}
    charts, tables = count(1), count(1)

    def attach(block: Chart | Table) -> str:
        """Make a block's files, and return their name without its suffix."""
        title = file_name(block.title).lower()[:50]
        if isinstance(block, Chart):
            name = f"{folder}/{next(charts):02}-{title}"
            files[f"{name}.png"], files[f"{name}.csv"] = image(block, "png"), chart_csv(block)
        else:
            name = f"{folder}/table-{next(tables):02}-{title}"
            files[f"{name}.csv"] = table_csv(block)
        return name

    return _render("page.md.jinja", document, attach=attach), files
