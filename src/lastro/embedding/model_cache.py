"""Keeps what is derived from a model's files in a cache that every vault of the machine shares."""

import hashlib
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from lastro.embedding.files import damaged, unavailable
from lastro.messages import Message
from lastro.user_cache import cache_folder

Loaded = TypeVar("Loaded")

log = logging.getLogger(__name__)


def load_build(
    model: str, source: Path, recipe: str, build: Callable[[], bytes], load: Callable[[Path], Loaded]
) -> Loaded:
    """Loads what `build` makes of the source, building it only if it is absent, outdated or damaged.

    `recipe` must change whenever the result of `build` would. Both functions raise `ValueError` on a file
    that they cannot use.
    """
    try:
        built = _location(source, recipe)
        if built.is_file():
            try:
                return load(built)
            except ValueError as error:
                log.warning("%s is damaged, and will be built again: %s", built, error)
                built.unlink(missing_ok=True)
        _store(built, build)
        return load(built)
    except ValueError as error:
        raise damaged(model, source, error) from error
    except OSError as error:
        cure = Message("model_files.check_cache")
        raise unavailable(model, Message("model_files.not_prepared", error=error), cure) from error


def _location(source: Path, recipe: str) -> Path:
    status = source.stat()
    origin = (recipe, str(source.resolve()), status.st_size, status.st_mtime_ns)
    digest = hashlib.sha256(repr(origin).encode()).hexdigest()[:24]
    return cache_folder() / "models" / f"{source.stem}-{digest}"


def _store(built: Path, build: Callable[[], bytes]) -> None:
    from filelock import FileLock

    built.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(built.with_suffix(".lock")):
        # Another process may have built it while this one waited.
        if built.is_file():
            return
        content = build()
        partial = built.with_suffix(".partial")
        with partial.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(built)
