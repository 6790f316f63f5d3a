"""Several tasks share one book's embedding."""

import os
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from lastro.embedding.encoder import Encoder
from lastro.errors import ModelUnavailableError
from lastro.pipeline.dag_runs import finish_run, plan_batches, run_batch, run_stage
from lastro.pipeline.stages.qdrant import embed, embed_queue
from lastro.vault.vault import Vault
from tests.pipeline.dag_runs.tasks import do, run_of
from tests.pipeline.erasure.bytes import holding
from tests.user import SMALL_CHUNKS, book

STAGES = ("read", "chunk", "verify", "embed", "load_qdrant")
HOLD_A_FILE = """
import pathlib, sys
from lastro.llm.locks import KeyLock
lock = KeyLock(pathlib.Path(sys.argv[1]).with_suffix(".lock"))
print(lock.take(), flush=True)
sys.stdin.read()
"""


@pytest.fixture
def encoded(monkeypatch):
    """The texts that reach the model, by thread. Each thread counts as a machine."""
    texts, encode = {}, Encoder.encode

    def recording(self, batch):
        texts.setdefault(threading.get_ident(), []).extend(batch)
        return encode(self, batch)

    monkeypatch.setattr(Encoder, "encode", recording)
    monkeypatch.setattr(embed, "SAVE_CHARACTERS", 1)  # a file for each text
    monkeypatch.setattr(embed_queue, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(embed_queue, "usable_cores", lambda: [threading.get_ident()])
    return texts


def cut(user, chapters=12, settings=""):
    """A run with a book and its near copy, of which many passages and topics are the same."""
    user.configure(SMALL_CHUNKS + settings)
    user.drop("a.md", book(chapters))
    user.drop("b.md", book(chapters + 1))
    run = run_of(user)
    for name in STAGES[:3]:
        run_stage(run, name)
    return run


def queued(user):
    return sorted((user.vault / ".lastro" / embed_queue.QUEUE_FOLDER).glob("*/*.json"))


def assert_complete(user, run, encoded):
    assert run_stage(run, "load_qdrant").done == 2
    assert finish_run(run, STAGES).stages["embed"].done == 2
    with user.store() as store:
        assert store.count_without_dense() == 0
    assert max(Counter(text for texts in encoded.values() for text in texts).values()) == 1
    assert plan_batches(run, "embed")[1].current == 2


def test_two_machines_embed_at_once_with_the_vault_free_and_no_text_twice(user, encoded, monkeypatch):
    run, encode, begun = cut(user), Encoder.encode, set()
    assert plan_batches(run, "embed")[0] == 4
    together = threading.Barrier(3, timeout=60)

    def in_step(self, batch):
        if threading.get_ident() not in begun:
            begun.add(threading.get_ident())
            together.wait()
            together.wait()
        return encode(self, batch)

    with monkeypatch.context() as patch, ThreadPoolExecutor(2) as machines:
        patch.setattr(Encoder, "encode", in_step)
        results = machines.map(lambda number: run_batch(run, "embed", number), range(4))
        together.wait()
        with Vault(run.settings).locked():
            together.wait()
        shares = [result.done for result in results]

    assert (shares[0] > 0, shares[1] > 0, shares[2:]) == (True, True, [0, 0])
    assert queued(user) == []
    assert_complete(user, run, encoded)
    assert sum(shares) == sum(map(len, encoded.values()))
    assert finish_run(run, STAGES).failures == []


def test_of_the_tasks_on_the_same_cores_only_one_uses_the_model(user, encoded, monkeypatch):
    monkeypatch.setattr(embed_queue, "usable_cores", lambda: [0, 1])
    run = cut(user)
    with ThreadPoolExecutor(4) as tasks:
        list(tasks.map(lambda number: run_batch(run, "embed", number), range(plan_batches(run, "embed")[0])))

    assert len(encoded) == 1
    assert_complete(user, run, encoded)


def test_a_second_run_queues_nothing_that_the_first_has(user, encoded):
    run = cut(user)
    plan_batches(run, "embed")
    before = queued(user)
    run_stage(other := run_of(user, "other", source="b.md"), "read")

    assert plan_batches(other, "embed")[0] > 0
    assert queued(user) == before
    assert encoded == {}


def test_another_worker_takes_over_the_file_of_one_that_is_killed(user, encoded):
    run = cut(user)
    plan_batches(run, "embed")
    held, emptied = queued(user)[0], threading.Event()
    command = [sys.executable, "-c", HOLD_A_FILE, held]
    with (
        ThreadPoolExecutor(1) as survivor,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as doomed,
    ):
        assert doomed.stdout.readline() == b"True" + os.linesep.encode()
        work = survivor.submit(run_batch, run, "embed", 1)
        while queued(user) != [held] and not work.done():
            emptied.wait(0.05)
        assert not work.done()
        doomed.kill()

    assert (work.result().done > 0, queued(user)) == (True, [])
    assert_complete(user, run, encoded)


def test_loading_embeds_whatever_the_batches_left(user, encoded):
    run = cut(user)
    plan_batches(run, "embed")
    queued(user)[0].write_text('["cortado')
    queued(user)[1].unlink()
    run_batch(run, "embed", 0)

    assert_complete(user, run, encoded)


def test_a_small_job_is_done_by_the_plan_and_one_worker_gets_one_task(user, encoded):
    run = cut(user, 1, "[schedule]\nworkers = 1\n")
    batches, result = plan_batches(run, "embed")
    assert (batches, result.done, queued(user)) == (0, 2, [])
    assert_complete(user, run, encoded)

    assert plan_batches(cut(user, 12, "[schedule]\nworkers = 1\n"), "embed")[0] == 1


@pytest.mark.usefixtures("encoded")
def test_with_no_model_the_vectors_are_pending_and_keywords_work(user, monkeypatch):
    def unavailable(_self, _texts):
        raise ModelUnavailableError("No network.")

    monkeypatch.setattr(Encoder, "encode", unavailable)
    run = cut(user)
    for name in STAGES[3:]:
        do(run, name)

    report = finish_run(run, STAGES)
    assert (report.stages["embed"].pending, report.failures) == (2, [])
    assert user.find("marco12") == ["b"]


def test_an_erasure_leaves_nothing_in_the_queue(user, encoded):
    run = cut(user)
    plan_batches(run, "embed")
    assert any(embed_queue.QUEUE_FOLDER in path for path in holding(user.vault, "marco12"))

    user.run("erase", "b", "--yes")
    run_batch(run, "embed", 0)

    assert holding(user.vault, "marco12") == []
    assert encoded == {}
