"""`open`: the workbench."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .app import command

if TYPE_CHECKING:
    from .session import Session


@command(())
def open(
    s: "Session",
    study: Annotated[
        str | None, Argument(metavar="[STUDY]", help="A study, a folder or a template. Without one, you choose there.")
    ] = None,
    port: Annotated[int | None, Option(metavar="N", help="The port to listen on. By default, a free one.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Open the workbench in your browser: change a card, and see what it did."""
    from ..workbench.launching import launch_a_spare

    launch_a_spare()
    from ..workbench.server import serve

    def say(address: str) -> None:
        print("The workbench is at this address. Leave this window open, and stop it with Ctrl-C.", file=sys.stderr)
        print(address, flush=True)

    serve(study, port, not no_browser, say)
