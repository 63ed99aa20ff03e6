"""Parts of a page that follow the open design."""

from collections.abc import Callable
from typing import TypeVar

from nicegui import ui

from ..state.bench import Bench

T = TypeVar("T")


def follow(bench: Bench, select: Callable[[], T], update: Callable[[T], object]) -> Callable[[], None]:
    """Call `update` now, and whenever what `select` gives has changed, for as long as this place is on the page.

    Returns a function that looks at once, for when the change is the page's own.
    """
    slot, last = ui.context.slot, list[T]()
    parent = slot.parent

    def look() -> None:
        if parent.is_deleted:
            bench.listeners.pop(look, None)
        elif [now := select()] != last:
            last[:] = [now]
            with slot:
                update(now)

    bench.listeners[look] = ui.context.client.id
    look()
    return look


def redraw(
    bench: Bench, select: Callable[[], T], draw: Callable[[T], object], classes: str = "tt-contents"
) -> Callable[[], None]:
    """As `follow`, for a part that is drawn afresh."""
    inner: list[Callable[[], None]] = []  # those that the last drawing set up
    with ui.element().classes(classes) as holder:

        def update(value: T) -> None:
            for listener in inner:
                bench.listeners.pop(listener, None)
            holder.clear()
            others = set(bench.listeners)
            draw(value)
            inner[:] = bench.listeners.keys() - others

        return follow(bench, select, update)
