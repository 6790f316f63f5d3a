import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from lastro.deployment import up
from lastro.errors import UsageError
from lastro.settings import load_settings
from tests.deployment.trees import survivors

DAG = "/api/v2/dags/lastro_ingest_book"
# Airflow's own hook for changing tasks: `chunk` is killed, `verify` crashes, and neither is tried again.
MISHAPS = """
import os, signal

def break_stages(context):
    import lastro.pipeline.dag_runs as dag_runs

    def run_stage(run, name):
        if name == "chunk":
            os.kill(os.getpid(), signal.SIGKILL)
        raise ZeroDivisionError("division by zero")

    dag_runs.run_stage = run_stage

def task_policy(task):
    if task.task_id in ("chunk", "verify"):
        task.retries, task.on_execute_callback = 0, [break_stages]
"""


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


def test_a_taken_port_is_refused(tmp_path, listener):
    port = listener.getsockname()[1]
    with pytest.raises(UsageError, match=f"Port {port} cannot be used.*--port"):
        up(load_settings(tmp_path), port)


@pytest.mark.parametrize("port", [-1, 0, 65536])
def test_a_port_that_does_not_exist_is_refused(tmp_path, port):
    with pytest.raises(UsageError, match="1 to 65535"):
        up(load_settings(tmp_path), port)


@pytest.fixture
def airflow(tmp_path, listener):
    """`lastro up`, started from an empty folder, with .venv/bin off PATH, on a vault with an odd name."""
    port = listener.getsockname()[1]
    listener.close()
    (tmp_path / "here").mkdir()
    command = [Path(sys.executable).with_name("lastro"), "up", "--json", "--port", str(port)]
    environment = os.environ | {"PATH": os.defpath, "VAULT_PATH": str(tmp_path / "cofre jurídico 100%?")}
    environment |= {"LASTRO_SYNC_SCHEDULE": "off", "LASTRO_CHECK_SCHEDULE": "todo dia"}
    config = Path(environment["VAULT_PATH"], ".lastro/airflow/config")
    config.mkdir(parents=True)
    (config / "airflow_local_settings.py").write_text(MISHAPS)
    with subprocess.Popen(
        command,
        cwd=tmp_path / "here",
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        yield process
        process.terminate()


def test_up_runs_a_dag_behind_a_login_on_loopback_and_stops_cleanly(airflow, tmp_path):
    url, user, password, *_ = json.loads(airflow.stdout.readline()).values()

    with httpx.Client(base_url=url, trust_env=False, timeout=60) as api:
        assert api.get(DAG).status_code == 401
        token = api.post("/auth/token", json={"username": user, "password": password}).json()["access_token"]
        api.headers["Authorization"] = f"Bearer {token}"
        dags = api.get("/api/v2/dags").json()["dags"]
        assert all(dag["dag_id"].startswith("lastro_") and not dag["is_paused"] for dag in dags)

        # The quickest run that needs a scheduler, a worker, the vault's path and the logs.
        trigger = {"dag_run_id": "one", "logical_date": None, "conf": {"source": "ausente.pdf"}}
        api.post(f"{DAG}/dagRuns", json=trigger).raise_for_status()
        for _ in range(600):
            if (state := api.get(f"{DAG}/dagRuns/one").json()["state"]) in ("success", "failed"):
                break
            time.sleep(0.5)
        assert state == "failed"

        def logged(task):
            events = api.get(f"{DAG}/dagRuns/one/taskInstances/{task}/logs/1").json()["content"]
            return "\n".join(each["event"] for each in events if each.get("logger", "").startswith("lastro"))

        assert re.search(r"ausente.pdf.*cofre jurídico 100%\?", logged("read"))
        report = logged("report")
        for cause in (
            "read: ausente.pdf: the vault has no such source",
            "ausente.pdf: o cofre não tem esse arquivo",
            "chunk: The task was killed",
            "Uma etapa foi encerrada à força",
            "verify: The task crashed: division by zero.",
            "Uma etapa parou de forma inesperada (falha técnica)",
        ):
            assert cause in report
        assert "ZeroDivisionError" not in report

    tree = psutil.Process(airflow.pid).children(recursive=True)
    sockets, memory = [], 0
    for process in tree:
        with suppress(psutil.NoSuchProcess):  # The last task may just be ending.
            sockets += process.net_connections()
            memory += process.memory_info().rss
    assert {f"http://{link.laddr.ip}:{link.laddr.port}" for link in sockets if not link.raddr} == {url}
    assert memory < 2e9

    airflow.send_signal(signal.SIGINT)
    assert airflow.wait() == 0
    assert re.search(r"lastro_check.py will not run: .*columns.*`schedule`", airflow.stderr.read())
    assert survivors(tree) == []
    assert list((tmp_path / "here").iterdir()) == []
