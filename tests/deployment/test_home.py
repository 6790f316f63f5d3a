import shutil
import stat
import subprocess
import sys
from importlib import metadata

import pytest

from lastro.deployment import run_dag
from lastro.deployment.home import open_home
from lastro.errors import UsageError
from lastro.settings import load_settings


@pytest.fixture
def settings(tmp_path):
    return load_settings(tmp_path / "vault")


def test_importing_the_package_does_not_import_airflow():
    code = "import sys, lastro.deployment; print('airflow' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_password_is_private_and_lasts_until_the_derived_folder_is_deleted(settings):
    with open_home(settings) as home:
        first = home.password()
    assert stat.S_IMODE(home.password_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(home.folder.stat().st_mode) == 0o700
    with open_home(settings) as home:
        assert home.password() == first
    shutil.rmtree(settings.derived)
    with open_home(settings) as home:
        assert home.password() != first


def test_a_damaged_password_file_is_named(settings):
    with open_home(settings) as home:
        home.password_file.write_text("my password")
        with pytest.raises(UsageError, match=r"passwords\.json.*delete it"):
            home.password()


def test_the_options_of_another_airflow_are_left_out_but_its_connections_are_kept(settings, monkeypatch):
    monkeypatch.setenv("AIRFLOW_CONFIG", "other.cfg")
    monkeypatch.setenv("AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS", "True")
    monkeypatch.setenv("AIRFLOW_CONN_NOTES", "fs://")
    monkeypatch.setenv("VAULT_PATH", "other")
    with open_home(settings) as home:
        environment = home.environment()
    assert "AIRFLOW_CONFIG" not in environment
    assert "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS" not in environment
    assert environment["AIRFLOW_CONN_NOTES"] == "fs://"
    assert environment["VAULT_PATH"] == str(settings.vault)


def test_a_new_vault_gets_a_sources_folder_but_an_old_one_that_lost_it_does_not(settings):
    with open_home(settings):
        (settings.vault / "sources").rename(settings.vault / "chunks")
    with open_home(settings):
        assert not (settings.vault / "sources").exists()


def test_a_vault_has_one_airflow_at_a_time(settings):
    with open_home(settings), pytest.raises(UsageError, match="already running on this vault"):
        run_dag(settings, "lastro_ingest_book")


def test_without_airflow_the_error_names_the_extra(settings, monkeypatch):
    def absent(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "version", absent)
    with pytest.raises(UsageError, match=r"not installed.*\[airflow\].*pip install 'apache-airflow"):
        run_dag(settings, "lastro_ingest_book")
    assert not settings.vault.exists()


def test_an_unknown_dag_is_refused_with_those_that_exist(settings):
    with pytest.raises(UsageError, match=r"ingest: no such DAG.*lastro_ingest_book"):
        run_dag(settings, "ingest")
