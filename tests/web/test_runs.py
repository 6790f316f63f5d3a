"""Resuming and cancelling the Library's runs. Those of a real Airflow are in test_in_airflow.py."""

import threading
from contextlib import AbstractContextManager

import pytest

from lastro.pipeline.dag_runs import finish_run
from lastro.web.runs import Order, ending_of
from tests.pipeline.dag_runs.tasks import do, run_of
from tests.pipeline.erasure.bytes import holding
from tests.user import LEASE, SMALL_CHUNKS, book
from tests.web.librarian import PORTUGUESE, act, offer, settled, start_quickly, states_of, submit
from tests.web.visitors import Page, data_of, error_of


@pytest.fixture
def held(model):
    """Makes the model keep its replies until `release` is set. `asked` is set at its first request."""
    asked, release, reply = threading.Event(), threading.Event(), model.reply

    def waiting(prompt):
        asked.set()
        release.wait(120)
        return reply(prompt)

    model.reply = waiting
    yield asked, release
    release.set()


def test_a_run_that_the_budget_stopped_is_not_done_and_goes_on_from_there(user, librarian, model):
    data_of(submit(librarian, offer(librarian, {"locacao.md": LEASE}), "start", budget="0", title="Um"))
    runs = settled(librarian, PORTUGUESE)
    assert (runs.texts("badge")[0], model.requests) == ("Parada pelo orçamento", [])
    assert runs.texts("said") == ["O orçamento de US$ 0 foi atingido, e ainda há trechos pendentes."]

    user.ingest(user.sources / "locacao.md", "--title", "Dois", "--budget", "0")
    data_of(act(librarian, "move", name="locacao", folder="acme", file_name="locacao"))
    data_of(submit(librarian, runs, "resume", budget="1"))
    assert (states_of(settled(librarian)), len(model.requests)) == (["done"], 1)
    assert user.status()["locacao"]["title"] == "Dois"
    assert error_of(submit(librarian, runs, "resume"))[0] == 409


def test_a_run_outlives_a_restart_and_resuming_it_brings_back_nothing_removed(
    user, librarian, client_for, held
):
    asked, release = held
    files = {"locacao.md": LEASE, "manual.md": book(1)}
    data_of(submit(librarian, offer(librarian, files), "start"))
    assert asked.wait(120)
    assert "in a run that has not ended" in act(librarian, "remove", name="manual").text
    librarian.app.state.site.runner.stop()
    release.set()

    client = client_for(user)
    runs = settled(client)
    assert runs.texts("badge") == ["Interrupted", "Interrupted"]
    data_of(act(client, "remove", name="manual"))
    data_of(submit(client, runs, "resume"))
    assert states_of(settled(client)) == ["done"]
    assert {slug: each["stages"]["enrich"] for slug, each in user.status().items()} == {"locacao": "done"}


def test_cancelling_stops_the_spending_and_keeps_what_was_paid_for(user, librarian, model, held):
    asked, release = held
    user.configure(f"{SMALL_CHUNKS}[llm]\nworkers = 1\n")
    data_of(submit(librarian, offer(librarian, {"manual.md": book(6)}), "start"))
    assert asked.wait(120)
    data_of(submit(librarian, offer(librarian, {"locacao.md": LEASE}), "start"))
    for states in (["queued", "running"], ["cancelled", "running"]):
        runs = Page(librarian.get("/runs"))
        assert states_of(runs) == states
        data_of(submit(librarian, runs, "cancel"))
    model.latency = 0.5  # for the signal to arrive in
    release.set()
    runs = settled(librarian)
    assert (states_of(runs), list(user.status())) == (["cancelled", "cancelled"], ["manual"])
    assert len(model.requests) < 6

    model.latency = 0
    data_of(act(librarian, "resume", run=runs.forms("resume")[1][1].fields["run"], budget=1))
    assert (states_of(settled(librarian)), len(model.requests)) == (["done", "cancelled"], 6)


def test_the_reference_data_shows_its_age_and_is_updated_by_a_button(user, client_for, sources, monkeypatch):
    class Here(AbstractContextManager):
        """Runs the command in this process, the only one in which the datasets are those of `sources`."""

        def __init__(self, command, stdout, **_):
            result = user.run(*command[command.index("lastro") + 1 : -1], code=None)
            stdout.write(result.out)
            self.stderr, self.returncode = result.err.splitlines(), result.code

        def __exit__(self, *exception):
            pass

    start_quickly(monkeypatch, Here)
    client = client_for(user)
    library = Page(client.get("/", headers=PORTUGUESE))
    (age,) = library.texts("reference")
    assert ("As tabelas estão atualizadas até" in age, "não foi baixado" in age, "`" in age) == (
        True,
        True,
        False,
    )

    data_of(submit(client, library, "update-reference"))
    runs = settled(client, PORTUGUESE)
    assert (states_of(runs), "atualizad" in runs.texts("said")[0]) == (["done"], True)
    assert "O texto oficial é de" in Page(client.get("/", headers=PORTUGUESE)).texts("reference")[0]


def test_a_dag_run_takes_several_files_and_leaves_word_that_the_budget_stopped_it(user, model):
    user.drop("locacao.md", LEASE)
    user.drop("manual.md", book(1))
    user.drop("alheio.md", book(1, "Alheio"))
    stages = ["read", "chunk", "enrich"]
    for more, state in ((["sumiu.md", "manual.md"], "failed"), (["manual.md"], "budget")):
        run = run_of(user, state, source="locacao.md", more_sources=more, budget=0)
        for stage in stages:
            do(run, stage)
        finish_run(run, stages)
        assert (ending_of(Order(), run.outcome())[0], run.outcome().documents) == (
            state,
            ["locacao", "manual"],
        )
    assert ending_of(Order(job="index"), run.outcome())[0] == "done"


def test_a_stopped_run_outlives_the_erasure_of_one_of_its_files_but_not_of_all(user, librarian, model):
    files = {"locacao.md": LEASE, "acordo.md": "# Acordo de Anacleto\n\nO Anacleto paga."}
    data_of(submit(librarian, offer(librarian, files), "start", budget="0"))
    settled(librarian)
    for name, left in (("acordo", ["budget"]), ("locacao", [])):
        data_of(submit(librarian, Page(act(librarian, "plan-erasure", name=name)), "erase"))
        assert (states_of(settled(librarian)), holding(user.vault, "Anacleto", f"{name}.md")) == (left, [])
