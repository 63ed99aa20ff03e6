"""Nothing reaches the app but the designer's own browser, since a game's Python runs with their rights."""

import hmac

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..analysis.inputs.files import MAX_BYTES

_REFUSAL = "This is not the address of the workbench that is running. Use the one that `tabletune open` printed."
# NiceGUI needs scripts in the page. The rest keeps anything from being fetched from, or sent to, another site.
_HEADERS = {
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: {sockets}; "
    "frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Every request and socket needs the token, in its address or in the cookie that such an address sets."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]
        self._cookie = f"tabletune-{port}"  # browsers share cookies between ports

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        if not self._admits(request):
            if scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": 1008})
            else:
                await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value.format(sockets=f"ws://{request.headers['host']}"))
                if "token" in request.query_params:
                    headers.append("Set-Cookie", f"{self._cookie}={self._token}; HttpOnly; Path=/; SameSite=Strict")
            await send(message)

        await self._app(scope, receive, send_with_headers)

    def _admits(self, request: HTTPConnection) -> bool:
        host, size = request.headers.get("host"), request.headers.get("content-length", "0")
        token = request.query_params.get("token") or request.cookies.get(self._cookie, "")
        return (
            host in self._hosts
            and request.headers.get("origin", f"http://{host}") == f"http://{host}"
            and hmac.compare_digest(token.encode(), self._token.encode())
            and not {".."} & set(request.scope["path"].replace("\\", "/").split("/"))
            and size.isdecimal()
            and int(size) <= 2 * MAX_BYTES
        )
