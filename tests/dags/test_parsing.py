import json
import subprocess
import sys

import pytest

from lastro.bundled import bundled
from lastro.chunking import STRATEGIES
from lastro.deployment.home import open_home
from lastro.pipeline.sources.exports import CONVERSATIONS
from lastro.settings import load_settings
from lastro.stages import PAID, names_in
from tests.promises.surface import PINNED, pinned

RELEASED = PINNED.with_name("released-dags")

# In a process of its own, because importing Airflow takes over the logging of the one that does it.
PARSE = """
import json, sys
from airflow.dag_processing.dagbag import DagBag
bag, released = DagBag(), DagBag(sys.argv[1])
tasks_of = lambda dag: [[t.task_id, sorted(t.upstream_task_ids), t.pool] for t in dag.topological_sort()]
dags = {
    name: {
        "tasks": tasks_of(dag),
        "doc": dag.doc_md,
        "form": {field: dag.params.get_param(field).schema for field in dag.params},
        "helps": [dag.params.get_param(field).description for field in dag.params],
        "schedule": dag.schedule,
        "pools": {task.task_id: task.pool for task in dag.tasks if task.pool != "default_pool"},
        "assets": [asset.name for task in dag.tasks for asset in task.outlets],
    }
    for name, dag in bag.dags.items()
}
parsed = {"errors": bag.import_errors, "dags": dags, "modules": list(sys.modules)}
parsed["released"] = released.import_errors | {name: tasks_of(dag) for name, dag in released.dags.items()}
from lastro.deployment.connections import FIELDS
print(json.dumps(parsed | {"connections": list(FIELDS)}))
"""


@pytest.fixture(scope="module")
def parsed(tmp_path_factory):
    vault = tmp_path_factory.mktemp("vault")
    (vault / "lastro.toml").write_text('[schedule]\nsync = "0 3 * * *"\ncheck = "off"\n')
    with open_home(load_settings(vault)) as home:
        output = subprocess.check_output([sys.executable, "-c", PARSE, RELEASED], env=home.environment())
    return json.loads(output.splitlines()[-1])


def test_every_file_holds_one_documented_dag_of_its_own_name(parsed):
    assert parsed["errors"] == {}
    assert set(parsed["dags"]) == {file.stem for file in bundled("dags").glob("*.py")}
    assert all(dag["doc"] for dag in parsed["dags"].values())


def test_parsing_loads_no_model_reader_or_store(parsed):
    heavy = {"onnxruntime", "tokenizers", "pypdfium2", "qdrant_client", "qdrant_edge", "lastro.pipeline"}
    assert heavy.isdisjoint(parsed["modules"])


def test_a_sync_judges_citations_only_when_every_paid_stage_has_written(parsed):
    tasks = [task for task, *_ in parsed["dags"]["lastro_sync"]["tasks"]]
    assert all(tasks.index(stage.name) < tasks.index("verify_tags") for stage in PAID)
    assert [task for task in tasks if not task.startswith("plan_")] == [*names_in(), "report"]


def test_the_dag_files_that_users_copied_from_the_release_give_the_same_tasks_in_the_same_order(parsed):
    assert parsed["released"] == {name: dag["tasks"] for name, dag in parsed["dags"].items()}


def test_the_form_offers_every_strategy(parsed):
    form = parsed["dags"]["lastro_ingest_book"]["form"]
    assert list(form) == [
        "source",
        "title",
        "author",
        "strategy",
        "force",
        "private",
        "allow_sealed",
        "enrich",
        "digests",
        "context",
        "coverage",
        "budget",
    ]
    assert form["strategy"]["enum"] == [None, *STRATEGIES]


def test_every_field_has_its_title_and_its_help_in_portuguese_beside_the_english(parsed):
    for dag in parsed["dags"].values():
        for field, help_text in zip(dag["form"].values(), dag["helps"], strict=True):
            assert (field["title"].count(" / "), help_text.count(" — ")) == (1, 1), field


def test_no_field_with_a_default_of_null_is_drawn_as_a_toggle_that_looks_off(parsed):
    types = [field["type"] for dag in parsed["dags"].values() for field in dag["form"].values()]
    assert [each for each in types if "boolean" in each and "null" in each] == []


def test_no_number_is_drawn_as_the_field_that_drops_a_decimal_comma(parsed):
    numbers = [
        each for dag in parsed["dags"].values() for each in dag["form"].values() if "number" in each["type"]
    ]
    assert len(numbers) >= 4
    assert all(
        each["type"][:2] == ["null", "string"] and each["examples"] and each["pattern"] for each in numbers
    )


def test_the_schedules_come_from_the_settings(parsed):
    assert [parsed["dags"][name]["schedule"] for name in ("lastro_sync", "lastro_check")] == [
        "0 3 * * *",
        None,
    ]


def test_every_paid_stage_of_a_sync_runs_in_the_pool(parsed):
    paid = [CONVERSATIONS, *(stage.name for stage in PAID)]
    assert parsed["dags"]["lastro_sync"]["pools"] == dict.fromkeys(paid, "lastro_llm")


def test_the_dags_and_their_parameters_are_those_pinned(parsed):
    present = {
        f"dag {name} {field}".strip() for name, dag in parsed["dags"].items() for field in ("", *dag["form"])
    }
    assert present == pinned("dag")


def test_the_pool_the_assets_and_the_connections_are_those_pinned(parsed):
    dags = parsed["dags"].values()
    assert pinned("airflow") == {
        *(f"airflow pool {pool}" for dag in dags for pool in dag["pools"].values()),
        *(f"airflow asset {asset}" for dag in dags for asset in dag["assets"]),
        *(f"airflow connection lastro_{name}" for name in parsed["connections"]),
    }
