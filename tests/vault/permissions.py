"""Makes a folder read-only for Lastro, which chmod does not do for root."""

import errno
import os
from contextlib import contextmanager
from pathlib import Path

import pytest


@contextmanager
def read_only(folder):
    """As the system has it: no name in the folder itself can be added, replaced or deleted."""

    def guarded(function, paths):
        def call(*arguments, **keywords):
            for path in map(Path, arguments[:paths]):
                exists = function.__name__ == "mkdir" and path.exists()
                if path.parent == folder and not exists:
                    raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(path))
            return function(*arguments, **keywords)

        return call

    def access(path, mode, original=os.access):
        return original(path, mode) and not (mode & os.W_OK and Path(path) == folder)

    with pytest.MonkeyPatch.context() as patch:
        for name, paths in {"replace": 2, "rename": 2, "mkdir": 1, "unlink": 1, "rmdir": 1}.items():
            patch.setattr(os, name, guarded(getattr(os, name), paths))
        patch.setattr(os, "access", access)
        yield
