"""The four parts that have a script of their own. What they show is sent as JSON text, which is cheap to compare."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

# Importing these registers the libraries that NiceGUI bundles, which the scripts import by name.
import nicegui.elements.echart  # noqa: F401
from nicegui.element import Element

from ...sim.drawing import Mark
from ..answers import Fault


class _Component(Element):
    def put(self, **props: Any) -> None:
        for name, value in props.items():
            text = value if isinstance(value, str | bool) else json.dumps(value, separators=(",", ":"))
            if self.props.get(name) != text:
                self.props[name] = text


class Grid(_Component, component="grid.js"):
    pass


class Editor(_Component, component="editor.js"):
    def __init__(self, label: str, readonly: bool = False) -> None:
        super().__init__()
        self.classes("tt-editor")
        self.put(label=label, readonly=readonly, vocabulary={"words": [], "names": [], "sentences": []})
        self.show({}, "", ())

    def show(self, target: dict[str, Any], text: str, faults: Sequence[Fault]) -> None:
        self.put(target=target, text=text, faults=list(map(asdict, faults)))


class Chart(_Component, component="chart.js"):
    def __init__(self, label: str, height: int) -> None:
        super().__init__()
        self.classes("tt-chart").style(f"height: {height}px")
        self.put(option={}, **{"aria-label": label})


class Board(_Component, component="board.js"):
    def __init__(self, marks: Sequence[Mark], bounds: Sequence[float]) -> None:
        super().__init__()
        points = [vars(mark) | {"points": [[round(float(v), 2) for v in at] for at in mark.points]} for mark in marks]
        self.put(marks=json.dumps(points, default=float), bounds=" ".join(map(str, bounds)))
