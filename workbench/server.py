"""Start the workbench, on this machine alone."""

import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from ..analysis.inputs.files import path_from
from ..sim.engine.schema.errors import InputError
from .files.library import STUDY, Library
from .guard import Guard
from .state.bench import id_of
from .state.workshop import Workshop

# The same port each time, where it is free: a browser keeps its unsent edits, and its theme, by address.
_USUAL_PORT = 8642
_STATIC = Path(__file__).parent / "static"


def _listen(port: int | None) -> socket.socket:
    for tried in (_USUAL_PORT, 0) if port is None else (port,):
        try:
            return socket.create_server(("127.0.0.1", tried))
        except (OSError, OverflowError) as error:
            why = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else "there is no such port"
    raise InputError(f"--port {port} cannot be used: {why}. Leave it out, and a free one is found.")


def serve(study: str | None, port: int | None, with_browser: bool, say: Callable[[str], None]) -> None:
    """Runs until it is interrupted. A folder with no design in it becomes the place for new ones."""
    from .screens.routes import add_routes

    folder = path_from(study, Path()) if study else None
    is_home = bool(folder and folder.is_dir() and not any((folder / name).exists() for name in (STUDY, "rules.md")))
    library = Library(folder if is_home else None)
    listener, token = _listen(port), secrets.token_urlsafe(24)
    first = library.study_named(study) if study and not is_home else None
    workshop, port = Workshop(library), listener.getsockname()[1]
    address = f"http://127.0.0.1:{port}{workshop.admit(first) if first else '/'}?token={token}"
    failures: list[InputError] = []

    def begin() -> None:
        try:
            if first:
                workshop.bench(id_of(first))
        except InputError as error:
            failures.append(error)
            server.should_exit = True
            return
        say(address)
        if with_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    add_routes(workshop)
    app.add_static_files("/static", _STATIC, max_cache_age=0)
    app.on_startup(begin)
    app.on_shutdown(workshop.close)
    site = FastAPI(openapi_url=None)
    ui.run_with(
        site,
        title="tabletune",
        favicon=_STATIC / "icon.svg",
        dark=None,
        tailwind=False,
        reconnect_timeout=15,
        binding_refresh_interval=None,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    config = uvicorn.Config(Guard(site, token, port), log_level="warning", ws="wsproto", timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    server.run(sockets=[listener])
    if failures:
        raise failures[0]
