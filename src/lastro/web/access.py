"""Authentication: the `Gate` protocol, the two gates of `lastro serve`, and keys limited to folders."""

import hmac
import ipaddress
import time
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request

from lastro.folders import WHOLE_VAULT, View
from lastro.messages import Message
from lastro.vault.keys import Keys
from lastro.vault.vault import Vault
from lastro.web.login_throttle import Guesses

COOKIE = "lastro_session"
SESSION_SECONDS = 12 * 3600
STATIC = "/static/"
WITHOUT_KEY = ("/health", "/login", "/logout", STATIC)


@dataclass(frozen=True)
class Visitor:
    name: str | None
    # Whether they may spend money and change the vault.
    may_change: bool
    view: View = WHOLE_VAULT


class Gate(Protocol):
    async def admit(self, request: Request, path: str) -> Visitor | None:
        """Raises a 401 or a 403. Returns None for an anonymous request to a public path."""

    def login_url(self, root: str, back: str) -> str:
        """Where a browser goes after a 401. `back` is the address that it asked for, below `root`."""


class LoopbackGate:
    """Admits any request from this machine, with no key."""

    async def admit(self, request: Request, path: str) -> Visitor:
        # Another site can point its own name at 127.0.0.1, and its page would then count as one of ours.
        host = request.headers.get("host", "")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if not is_loopback(name):
            raise HTTPException(403, Message("web.other_host", host=host))
        return Visitor(None, may_change=True)

    def login_url(self, root: str, back: str) -> str:
        return f"{root}/"


class KeyGate:
    """Requires the server's key: as a Bearer token, or as the signed cookie that a browser's login sets."""

    def __init__(self, key: str) -> None:
        self._key = key.encode()
        self._guesses = Guesses()

    async def admit(self, request: Request, path: str) -> Visitor | None:
        is_open = path.startswith(WITHOUT_KEY)
        if (token := bearer_of(request)) is not None and not is_open:
            known = self._is_the_key(request, token.encode("latin-1"))
        else:
            known = self._is_live(request.cookies.get(COOKIE, ""))
        if known:
            return Visitor(None, may_change=True)
        if is_open:
            return None
        raise unauthorized(Message("web.send_key"))

    def login_url(self, root: str, back: str) -> str:
        return f"{root}/login" + ("" if back == "/" else f"?{urlencode({'next': back})}")

    def session_for(self, request: Request, key: str) -> str:
        if not self._is_the_key(request, key.strip().encode(errors="replace")):
            raise unauthorized(Message("web.wrong_key"))
        return self._signed(str(int(time.time()) + SESSION_SECONDS))

    def _is_the_key(self, request: Request, key: bytes) -> bool:
        address = request.client.host if request.client else ""
        self._guesses.require_turn(address)
        if not (is_right := hmac.compare_digest(key, self._key)):
            self._guesses.count(address, key)
        return is_right

    def _is_live(self, session: str) -> bool:
        ends = session.partition(".")[0]
        return hmac.compare_digest(session.encode(), self._signed(ends).encode()) and time.time() < int(ends)

    def _signed(self, ends: str) -> str:
        return f"{ends}.{hmac.new(self._key, f'session until {ends}'.encode(), 'sha256').hexdigest()}"


def bearer_of(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def holder_of(secret: str, vault: Vault, gate: Gate) -> Visitor:
    """Who has this limited key. It is too long to guess, so wrong ones are not counted.

    They may spend. The routes that change the vault refuse them, as all do that have no view.
    """
    if isinstance(gate, LoopbackGate):
        raise unauthorized(Message("folders.server_is_open"))
    if not (key := Keys(vault).find(secret)):
        raise unauthorized(Message("folders.key_unknown"))
    return Visitor(key.name, may_change=True, view=key.view)


def unauthorized(message: str) -> HTTPException:
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
