"""The Typer application, and how a function becomes one of its commands."""

import gc
import inspect
from collections.abc import Callable, Collection
from functools import cache
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from .options import Flags


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:  # Click's NoSuchOption, whose home differs between versions of Typer
            key = getattr(error, "option_name", "").lstrip("-")
            if "possibilities" in vars(error) and (key in ("players", "bots", "roles") or "." in key):
                vars(error)["possibilities"] = [f"--set {key}=VALUE"]
            raise


app = typer.Typer(
    cls=_Commands,
    help="Balance a tabletop game by playing it millions of times. Start with: tabletune open",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"tabletune {version('tabletune')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


@cache
def _session() -> Callable[..., Any]:
    """It is imported late, with most of the program. All that makes is kept, so none of it is searched for garbage."""
    gc.disable()
    try:
        from .session import session
    finally:
        gc.freeze()
        gc.enable()
    return session


def command(shared: Collection[str], resumes: bool = False) -> Callable[[Callable[..., None]], None]:
    """Register a function that takes a `Session`, which holds the `shared` flags, and then its own arguments."""

    def register(function: Callable[..., None]) -> None:
        def call(**given: Any) -> None:
            with _session()(Flags(**{name: given.pop(name) for name in shared}), resumes) as opened:
                function(opened, **given)

        _, *own = inspect.signature(function).parameters.values()
        flags = [flag for name, flag in inspect.signature(Flags).parameters.items() if name in shared]
        vars(call)["__signature__"] = inspect.Signature([*own, *flags])  # which is all that Typer reads
        app.command(function.__name__, help=function.__doc__)(call)

    return register
