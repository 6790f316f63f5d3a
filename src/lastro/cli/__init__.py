"""The `lastro` command: parses the arguments, runs a command, and turns its errors into exit codes."""

import io
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lastro.cli.parser import build_parser
from lastro.errors import LastroError, UsageError

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from lastro.cli.output import show_error
    from lastro.settings import load_settings

    try:
        with _progress_on_stderr():
            return int(arguments.handler(load_settings(arguments.vault), arguments))
    except LastroError as error:
        show_error(error)
        return 2 if isinstance(error, UsageError) else 1
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        show_error(f"{error}. Check the permissions and the free disk space, and run again: nothing is lost.")
        return 1
    except KeyboardInterrupt:
        show_error("Interrupted. The next run goes on from here.")
        return INTERRUPTED


@contextmanager
def _progress_on_stderr() -> Iterator[None]:
    logger = logging.getLogger("lastro")
    handler = logging.StreamHandler(sys.stderr)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
