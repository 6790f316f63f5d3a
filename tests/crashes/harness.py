"""Makes the same random changes to two vaults with every stage on: one calm, and one whose runs are killed.

    .venv/bin/python -m tests.crashes.harness --kills 200

Meanwhile the stormy one's providers and stores fail, stall and talk nonsense. After one more run, the two
must be equal, and only calls in flight may have been repeated.
"""

import argparse
import os
import random
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tests.crashes import victim
from tests.crashes.changes import change
from tests.crashes.providers import TIMEOUT_SECONDS, Providers
from tests.crashes.state import differences, state_of
from tests.user import SMALL_CHUNKS, User

WORKERS = 2
SETTINGS = f"""{SMALL_CHUNKS}
[context]
enabled = true
[conversations]
retry_waits = [0]
[llm]
workers = {WORKERS}
failure_waits = []
retry_waits = [0]
"""
MOST_STORMS_A_CHANGE = 5
CHANGES_A_SEQUENCE = 8
RUN_SECONDS = 300


@dataclass(frozen=True)
class Run:
    code: int
    seconds: float
    steps: int
    answered: list[str]

    @property
    def killed(self):
        return self.code == -signal.SIGKILL


class Side:
    def __init__(self, home, providers):
        self.user, self.providers, self.log = User(home), providers, home / "last-run.log"
        self.user.sources.mkdir(parents=True)

    def run(self, storm=None):
        self.user.configure(SETTINGS + (f"timeout = {TIMEOUT_SECONDS}\n" if storm else ""))
        self.log.write_text("")
        self.providers.stormy, self.providers.answered = bool(storm), []
        process, steps = victim.start(self.user.vault, self.providers.variables, self.log, storm)
        began = time.monotonic()
        process.join((storm and storm.seconds) or RUN_SECONDS)
        process.kill()
        process.join()
        run = Run(process.exitcode, time.monotonic() - began, steps.value, self.providers.answered)
        said = self.log.read_text()
        explained = run.code == 1 and re.search(r"^error: ", said, re.MULTILINE)
        assert run.seconds < RUN_SECONDS, said
        assert run.code == 0 or (storm and (run.killed or explained)), (run.code, said)
        return run

    def weather(self, calm, chance):
        """Troubled runs, until one gets through. The `calm` one tells how long the work takes."""
        for _ in range(MOST_STORMS_A_CHANGE):
            when = chance.choice(
                [{"seconds": chance.uniform(0, calm.seconds)}, {"step": chance.randint(1, calm.steps)}]
            )
            yield (run := self.run(victim.Storm(chance.random(), **when)))
            if run.code == 0:
                return


def repeated_calls(calm, runs):
    """Raises AssertionError unless the runs asked what `calm` did, and lost only what a kill cut short."""
    asked, due = Counter(question for run in runs for question in run.answered), Counter(calm.answered)
    assert asked.keys() == due.keys(), asked.keys() ^ due.keys()
    # The last answers to a question are the ones that were kept.
    spare = asked - due
    for run in runs:
        lost = spare & Counter(run.answered)
        assert lost.total() <= WORKERS * run.killed, (run.code, lost)
        spare -= lost
    return asked.total() - due.total()


def sequence(folder, seed, changes=CHANGES_A_SEQUENCE):
    """Raises AssertionError if the vaults differ. Else counts the kills, failed runs and repeated calls."""
    chance, counts, story = random.Random(seed), Counter(), []
    with Providers(seed) as fair, Providers(seed) as foul:
        calm, stormy = Side(folder / "calm", fair), Side(folder / "stormy", foul)
        for step in range(changes):
            story.append(change(calm.user, f"{seed}-{step}"))
            change(stormy.user, f"{seed}-{step}")
            undisturbed = calm.run()
            runs = [*stormy.weather(undisturbed, chance), stormy.run()]
            different = differences(state_of(calm.user), state_of(stormy.user))
            assert not different, (seed, story, len(different), list(different.items())[:2])
            counts.update(
                {story[-1].split()[0]: 1},
                kills=sum(run.killed for run in runs),
                failed=sum(run.code == 1 for run in runs),
                calls=len(undisturbed.answered),
                repeated=repeated_calls(undisturbed, runs),
            )
        stormy.user.check()
    return counts


def main():
    from tests.conftest import FOREIGN

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="of the first sequence")
    arguments = parser.parse_args()
    for name in list(filter(FOREIGN.match, os.environ)):
        del os.environ[name]
    counts, seed, faults = Counter(), arguments.seed, 0
    while counts["kills"] < arguments.kills and faults < 5:
        folder = Path(tempfile.mkdtemp(prefix=f"seed-{seed}-"))
        try:
            counts.update(sequence(folder, seed))
        except AssertionError:
            faults += 1
            print(f"Seed {seed} found a fault. Its vaults are in {folder}.\n{traceback.format_exc()}")
        else:
            shutil.rmtree(folder)
        totals = ", ".join(f"{count} {name}" for name, count in sorted(counts.items()))
        print(f"After seed {seed}: {faults} faults, {totals}", flush=True)
        seed += 1
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
