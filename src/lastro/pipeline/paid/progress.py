"""Shows how far an export has come: a bar on a terminal, and elsewhere a line for each row."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from lastro.messages import Message

if TYPE_CHECKING:
    from tqdm import tqdm

log = logging.getLogger(__name__)


class Progress:
    def __init__(self) -> None:
        self._bar: tqdm[NoReturn] | None = None

    @contextmanager
    def of(self, label: str, rows: int) -> Iterator[None]:
        if not _is_watched():
            yield
            return
        from tqdm import tqdm
        from tqdm.contrib.logging import logging_redirect_tqdm

        # Other messages go above the bar, and not through it.
        with (
            logging_redirect_tqdm([logging.getLogger("lastro")]),
            tqdm(desc=label, total=rows, unit="row") as bar,
        ):
            self._bar = bar
            try:
                yield
            finally:
                self._bar = None

    def sent(self, row: str) -> None:
        if self._bar is None:
            log.info("%s", Message("progress.conversation_sent", row=row))

    def done(self, row: str, pairs: int) -> None:
        if self._bar is None:
            log.info("%s", Message("progress.conversation_done", row=row, pairs=pairs))
        else:
            self._bar.update()

    def failed(self, row: str, error: str | None) -> None:
        log.warning("%s", Message("progress.conversation_failed", row=row, error=error))
        if self._bar is not None:
            self._bar.update()


def _is_watched() -> bool:
    return log.isEnabledFor(logging.INFO) and sys.stderr.isatty()
