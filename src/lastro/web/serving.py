"""`lastro serve`: the app on a port of its own."""

import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from lastro.errors import UsageError
from lastro.settings import Settings
from lastro.web.access import is_loopback
from lastro.web.app import standalone_app

# A request in flight gets this long to end, once the server is told to stop.
GRACE_SECONDS = 10


def serve(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serves until interrupted. `announce` is called with the address once the port is open."""
    if not (is_loopback(host) or settings.server.api_key):
        raise UsageError(
            f"{host or 'An empty host'} can be reached from other machines, so it needs a key. "
            "Set LASTRO_API_KEY to a long random one, or leave --host out."
        )
    app = standalone_app(settings)
    with _listener(host, port) as listener:
        name = f"[{host}]" if ":" in host else host
        announce(f"http://{name}:{listener.getsockname()[1]}")
        app.state.site.read_ahead()
        # No access log: a page's address holds the query, which may name a client.
        config = uvicorn.Config(
            app, log_level="warning", access_log=False, timeout_graceful_shutdown=GRACE_SECONDS
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listener(host: str, port: int) -> socket.socket:
    if not 0 <= port < 65536:
        raise UsageError(f"Port {port} does not exist. Choose one from 1 to 65535 with --port.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise UsageError(
            f"Port {port} of {host} cannot be used: {error.strerror}. Choose another with --port or --host."
        ) from error
    # Connections inherit this. Without it, each reply on a kept connection is delayed by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
