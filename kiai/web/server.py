"""Running an application under waitress."""

import logging
import signal
import socket
import sys
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

import waitress

from kiai.web.limits import MAX_UPLOAD
from kiai_engine.errors import KiaiError


def listen(host: str, port: int) -> socket.socket:
    """From now on a visitor waits for the server, and is not refused."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise KiaiError(
            f"cannot listen on {host}, port {port} ({reason}); try another --port or --host"
        ) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}/"


def run(app: WSGIApplication, listener: socket.socket, public_url: str | None) -> None:
    """Until Ctrl-C or SIGTERM. Requests that are under way then get a few seconds to end."""
    public = urlsplit(public_url or "http:")
    behind_proxy = {"trusted_proxy": "::1" if listener.family == socket.AF_INET6 else "127.0.0.1"}
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
    waitress.create_server(
        app,
        sockets=[listener],
        url_scheme=public.scheme,
        url_prefix=public.path.rstrip("/"),
        threads=32,  # most of them wait for the disk together
        connection_limit=500 if sys.platform == "win32" else 1000,  # Windows can watch only 512
        asyncore_use_poll=True,
        channel_timeout=15,
        cleanup_interval=5,
        max_request_body_size=MAX_UPLOAD,
        ident="kiai",
        **(behind_proxy | {"trusted_proxy_headers": "x-forwarded-for"} if public_url else {}),
    ).run()
