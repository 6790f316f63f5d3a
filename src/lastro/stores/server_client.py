"""Connects to a Qdrant server, retries after its rate limit and explains its errors."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import ResponseHandlingException, UnexpectedResponse

from lastro.errors import LastroError, StoreError, UsageError
from lastro.messages import Message, about, rewritten
from lastro.settings import QdrantSettings
from lastro.stores.contract import IDS_PER_REQUEST

if TYPE_CHECKING:
    from httpx import Request, Response

TIMEOUT_SECONDS = 60
QDRANT_PORT, HTTPS_PORT = 6333, 443
# For one request. Qdrant's rate limits are by the minute.
MOST_WAIT_SECONDS = 90
FIRST_BACKOFF_SECONDS = 0.25
URL_CREDENTIALS = re.compile(r"[^/]*@|\?.*")
CURES = {
    400: Message("stores.check_server_limits"),
    404: Message("stores.check_url"),
    429: Message("stores.wait_or_raise_rate"),
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Connection:
    """A client, with the address that error messages name and the key that they must hide."""

    client: QdrantClient
    address: str
    key: str | None = None

    def place_of(self, collection: str) -> str:
        return Message("setup.qdrant_place", address=self.address, collection=collection)

    def scroll(
        self, collection: str, where: models.Filter | None, payload: bool | list[str]
    ) -> Iterator[models.Record]:
        """Every matching point, in the order of their ids."""
        offset = None
        while True:
            page, offset = self.client.scroll(
                collection, where, IDS_PER_REQUEST, offset=offset, with_payload=payload
            )
            yield from page
            if offset is None:
                return

    @contextmanager
    def reporting(self, collection: str) -> Iterator[None]:
        """Turns the client's errors into a `StoreError`."""
        try:
            yield
        except LastroError:
            raise
        except Exception as error:  # noqa: BLE001 - the client's errors have no common base
            message = about(self.place_of(collection), _cause_and_cure(error))
            if _default_port(self.address) == HTTPS_PORT and not urlsplit(self.address).port:
                message = message.then(Message("stores.https_port", port=HTTPS_PORT))
            # Not chained, and filtered: a proxy's answer may quote the request's headers.
            raise StoreError(rewritten(message, self.key, "***") if self.key else message) from None


def connect(settings: QdrantSettings) -> Connection:
    """A connection to the server that the settings name. No request is sent yet."""
    key = settings.api_key.get_secret_value() if settings.api_key else None
    address = URL_CREDENTIALS.sub("", settings.url or "")
    if key and not (key.isascii() and key.isprintable()):
        raise UsageError(Message("setup.bad_qdrant_key"))
    try:
        client = QdrantClient(
            settings.url,
            port=_default_port(address),
            # As `api_key`, it makes the client print a Python warning on plain HTTP, which Compose uses.
            headers={"api-key": key} if key else None,
            timeout=TIMEOUT_SECONDS,
            check_compatibility=False,
        )
    except ValueError:
        # Not chained: the client quotes the address, which may hold a password.
        raise UsageError(Message("setup.bad_qdrant_url", address=address)) from None
    client.http.client.add_middleware(_send_patiently)
    return Connection(client, address, key)


def _default_port(address: str) -> int:
    """The port of an address that names none. Qdrant Cloud documents its own port for HTTPS too."""
    parts = urlsplit(address)
    is_cloud = (parts.hostname or "").endswith(".cloud.qdrant.io")
    return HTTPS_PORT if parts.scheme == "https" and not is_cloud else QDRANT_PORT


def is_not_found(error: Exception) -> bool:
    """The client's local mode says with a ValueError what a server says with a 404."""
    return (
        error.status_code == 404 if isinstance(error, UnexpectedResponse) else isinstance(error, ValueError)
    )


def _send_patiently(request: "Request", send: "Callable[[Request], Response]") -> "Response":
    """Retries after a 429, which is safe, as the request was not applied. Its own timeout caps the wait."""
    waited, most_wait = 0.0, int(request.url.params.get("timeout", MOST_WAIT_SECONDS))
    for attempt in count():
        response = send(request)
        if response.status_code != 429:
            break
        # Taken out, as the client would raise for it an error that lacks the server's answer.
        asked = response.headers.pop("Retry-After", "")
        wait = max(int(asked) if asked.isdecimal() else 0, FIRST_BACKOFF_SECONDS * 2**attempt)
        if (waited := waited + wait) > most_wait:
            break
        log.info("%s", Message("progress.index_busy", wait=wait))
        time.sleep(wait)
    return response


def _cause_and_cure(error: Exception) -> str:
    if isinstance(error, ResponseHandlingException):
        return Message("stores.no_usable_answer", error=error.source)
    if not isinstance(error, UnexpectedResponse):
        return Message("stores.client_failed", error=error)
    if error.status_code in (401, 403):
        return Message("stores.access_refused", status=error.status_code)
    status = error.status_code or 0
    cure = CURES.get(status, CURES[400] if status in range(400, 500) else Message("stores.try_later"))
    return Message(
        "stores.http_error", status=status, answer=error.content.decode(errors="replace").strip(), cure=cure
    )
