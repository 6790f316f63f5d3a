"""Downloads public files, with retries, timeouts and a cap on size. It sends nothing but the address."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import httpx2

from lastro.citations.update.pins import LARGEST_FILE
from lastro.errors import InputError, UsageError
from lastro.messages import Message, cause_of, foreign

ATTEMPTS = 4
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 60
TIMEOUT_SECONDS = 60.0
# A reply that goes on arriving, but slower than this, would hold the update for days.
_SLOWEST_BYTES_A_SECOND = 2000
_TRANSIENT = (408, 429, 500, 502, 503, 504)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Site:
    # The environment variable that names a mirror. A vault's settings cannot, as the data serves all vaults.
    variable: str
    official: str

    @property
    def base(self) -> str:
        base = os.environ.get(self.variable, "").strip().rstrip("/") or self.official
        try:
            if (url := httpx2.URL(base)).scheme in ("http", "https") and url.host:
                return base
        except httpx2.InvalidURL as error:
            raise UsageError(Message("reference.bad_mirror", variable=self.variable)) from error
        raise UsageError(Message("reference.bad_mirror", variable=self.variable))


class _FailedError(Exception):
    def __init__(self, cause: str, is_transient: bool = False, wait: int = 0) -> None:
        super().__init__(cause)
        self.cause, self.is_transient, self.wait = cause, is_transient, wait


class Fetcher:
    """Raises `InputError`, with the address, the cause and the caller's cure."""

    def __init__(self, client: httpx2.Client) -> None:
        self._client = client

    def get(self, url: str, cure: Message, accept: str = "*/*") -> bytes:
        self._fetch(url, cure, accept, content := BytesIO(), LARGEST_FILE)
        return content.getvalue()

    def save(self, url: str, cure: Message, file: Path, largest: int) -> None:
        """The file appears only when it is whole."""
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = file.with_name(f"{file.name}.partial")
        try:
            with partial.open("wb") as stream:
                self._fetch(url, cure, "*/*", stream, largest)
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)

    def _fetch(self, url: str, cure: Message, accept: str, into: BinaryIO, largest: int) -> None:
        for attempt in range(1, ATTEMPTS + 1):
            into.seek(0)
            into.truncate()
            try:
                self._attempt(url, accept, into, largest)
            except _FailedError as failure:
                if not failure.is_transient or attempt == ATTEMPTS:
                    raise InputError(shown(url), failure.cause, cure) from None
                wait = min(max(FIRST_WAIT_SECONDS * 2 ** (attempt - 1), failure.wait), LONGEST_WAIT_SECONDS)
                log.info("%s", Message("reference.retrying", url=shown(url), cause=failure.cause, wait=wait))
                time.sleep(wait)
            else:
                return

    def _attempt(self, url: str, accept: str, into: BinaryIO, largest: int) -> None:
        started = time.monotonic()
        try:
            with self._client.stream("GET", url, headers={"Accept": accept}) as response:
                if (status := response.status_code) != httpx2.codes.OK:
                    after = response.headers.get("Retry-After", "")[:6]
                    cause = Message("reference.http_status", status=f"{status} {response.reason_phrase}")
                    raise _FailedError(cause, status in _TRANSIENT, int(after) if after.isdecimal() else 0)
                if url.startswith("https:") and response.url.scheme != "https":
                    raise _FailedError(Message("reference.not_encrypted"))
                for piece in response.iter_bytes():
                    into.write(piece)
                    if into.tell() > largest:
                        raise _FailedError(Message("reference.too_large", mb=largest >> 20))
                    if (
                        time.monotonic() - started
                        > 2 * TIMEOUT_SECONDS + into.tell() / _SLOWEST_BYTES_A_SECOND
                    ):
                        raise _FailedError(Message("reference.too_slow"), is_transient=True)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = Message("reference.unreachable", error=foreign(str(error).rstrip("."), cause_of(error)))
            raise _FailedError(cause, isinstance(error, httpx2.TransportError)) from error


@contextmanager
def open_fetcher() -> Iterator[Fetcher]:
    """It takes its proxy and certificates from the environment, as `HTTPS_PROXY` and `SSL_CERT_FILE`."""
    try:
        client = httpx2.Client(
            timeout=TIMEOUT_SECONDS, follow_redirects=True, headers={"User-Agent": "lastro"}
        )
    except (ImportError, ValueError, OSError, httpx2.InvalidURL) as error:
        # Its own words may hold the proxy's password.
        raise UsageError(Message("reference.bad_proxy", error=cause_of(error))) from None
    with client:
        yield Fetcher(client)


def shown(url: str) -> str:
    """Without the password that a mirror's address may hold."""
    scheme, _, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"
