import gc
import os
import re
import runpy
import signal
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from lastro.user_cache import cache_folder
from tests.workers import locked, share_a_folder

pytest_plugins = [
    "tests.caches",
    "tests.datasets",
    "tests.graphs",
    "tests.neo4j_server",
    "tests.qdrant_stand_in",
    "tests.two_models",
]

SHARED = Path(__file__).resolve().parents[2] / "shared"
STARTUP = Path(__file__).resolve().parent / "startup"
FOREIGN = re.compile(
    r"(ANTHROPIC|OPENAI|MINIMAX|GROQ|QDRANT|NEO4J|TAVILY|SEARXNG|AIRFLOW|LASTRO)_(?!TEST_)|VAULT_PATH$|HF_TOKEN$"
)
QUICK = ("tests/privacy/", "tests/reading/", "tests/vault/")
PROGRAMS = re.compile(r"\b(tesseract|java|chromium)\b", re.IGNORECASE)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=5000)
settings.load_profile("seeded")


def pytest_configure(config):
    """No test may find a key, an endpoint or a vault of the machine that it runs on."""
    for name in [name for name in os.environ if FOREIGN.match(name)]:
        del os.environ[name]
    os.environ["LANGUAGE"] = "en"  # whatever the locale of whoever runs them
    # A job in the background ignores Ctrl-C, and so would the processes that tests interrupt.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    share_a_folder(config)
    hide_downloaded_data()
    if hasattr(config, "workerinput") and "tcmalloc" in os.environ.get("LD_PRELOAD", ""):
        del os.environ["LD_PRELOAD"]  # see Makefile
    runpy.run_path(str(STARTUP / "sitecustomize.py"))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(STARTUP)]))


def hide_downloaded_data():
    """The tests' cache shares the user's built models, but not what `lastro reference update` stored."""
    (models := cache_folder() / "models").mkdir(parents=True, exist_ok=True)
    with locked("cache") as cache:
        if not cache.exists():
            cache.mkdir()
            (cache / "models").symlink_to(models)
    os.environ["LASTRO_CACHE"] = str(cache)


def pytest_collection_finish():
    """What the tests import lives to the end, so the cycle collector need not look at it again."""
    gc.collect()
    gc.freeze()


def pytest_collection_modifyitems(items):
    """The longest file goes first and quick ones last, so that the workers end together."""
    items.sort(key=lambda item: (item.path.name != "test_in_airflow.py", item.nodeid.startswith(QUICK)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_for_missing_program((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_for_missing_program((yield))


def fail_for_missing_program(report):
    """CI installs every program, so there a test must not pass by skipping."""
    required = os.environ.get("LASTRO_TEST_REQUIRE_PROGRAMS") == "1"
    if required and report.skipped and not hasattr(report, "wasxfail"):
        _file, _line, reason = report.longrepr
        if PROGRAMS.search(reason):
            report.outcome = "failed"
            report.longrepr = f"{reason}, but LASTRO_TEST_REQUIRE_PROGRAMS=1 allows no such skip"
    return report


@pytest.fixture(scope="session")
def corpus():
    """Real documents, which are not part of the repository."""
    if not (SHARED / "corpus").is_dir():
        pytest.skip("the corpus of real documents is absent")
    return SHARED / "corpus"


@pytest.fixture
def user(tmp_path):
    from tests.user import User

    return User(tmp_path)


@pytest.fixture
def embedded(monkeypatch):
    """The passages and topics that the real model embeds during the test."""
    from lastro.embedding.encoder import Encoder

    texts = []
    encode = Encoder.encode

    def recording(self, batch):
        if threading.current_thread().name.startswith("lastro-model"):
            texts.extend(batch)
        return encode(self, batch)

    monkeypatch.setattr(Encoder, "encode", recording)
    return texts
