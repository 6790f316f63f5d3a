"""What can befall a run: a storm that kills it, or a disk that fills up under it."""

import contextlib
import os
import random
import re
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path

from tests.crashes.stores import trouble_the_stores

LEFT_FREE = (0, 0, 4_096, 50_000, 1_000_000, 10_000_000, 20_000_000, 50_000_000, 100_000_000)


@dataclass(frozen=True)
class Storm:
    """It kills by the clock, or just before the run's nth change to a file, which few clocks would hit."""

    seed: float
    seconds: float | None = None
    step: int | None = None
    troubles_providers = True

    @classmethod
    def drawn(cls, calm, chance):
        when = chance.choice(
            [{"seconds": chance.uniform(0, calm.seconds)}, {"step": chance.randint(1, calm.steps)}]
        )
        return cls(chance.random(), **when)

    def begin(self):
        trouble_the_stores(random.Random(self.seed))

    def strike(self):
        os.kill(os.getpid(), signal.SIGKILL)

    def struck(self, code, said):
        """Whether it cut the run short. Raises AssertionError if the run ended in a way that it must not."""
        assert code in (0, -signal.SIGKILL) or (code == 1 and _errors(said)), (code, said)
        return code == -signal.SIGKILL


@dataclass(frozen=True)
class FullDisk:
    """Just before the run's nth change to a file, another file takes all of the disk but `free` bytes."""

    filler: Path
    step: int
    free: int
    seconds = None
    troubles_providers = False

    @classmethod
    def drawn(cls, disk, calm, chance):
        step = 1 if chance.random() < 0.2 else chance.randint(1, calm.steps)
        return cls(disk / "filler", step, chance.choice(LEFT_FREE))

    def begin(self):
        pass

    def strike(self):
        with self.filler.open("wb") as file, contextlib.suppress(OSError):
            while (room := shutil.disk_usage(self.filler).free - self.free) > 0:
                os.posix_fallocate(file.fileno(), self.filler.stat().st_size, max(room // 2, 1024))

    def struck(self, code, said):
        self.filler.unlink(missing_ok=True)
        plain = re.compile(rf"{re.escape(str(self.filler.parent))}\S*: .*disk is full.*Free some space")
        errors = [error for error in _errors(said) if not error.startswith("The erasure is not complete")]
        assert code == 0 or (code == 1 and errors and all(map(plain.match, errors))), (self, code, said)
        return code == 1


def _errors(said):
    return re.findall(r"^error: (.*)", said, re.MULTILINE)
