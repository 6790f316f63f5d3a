"""`lastro doctor`: checks each thing that Lastro relies on, and names the cure. It changes no document."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from typing import Literal

from pydantic import BaseModel

from lastro.bundled import airflow_version
from lastro.citations import load_reference
from lastro.citations.downloaded import damaged
from lastro.citations.reference_status import age_in_words
from lastro.coverage.web import NO_SERVICE, web_search
from lastro.embedding import load_encoder
from lastro.embedding.cache import VectorCache
from lastro.enrichment import load_vocabulary
from lastro.errors import LastroError, UsageError
from lastro.llm import Job, Model, Spending, Task, ask, load_prompt, model_for
from lastro.llm.models import endpoint_for
from lastro.llm.prompts import placeholders
from lastro.messages import Message, code_of
from lastro.pipeline.commands.model import model_status
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.qdrant.endpoint import awaiting_vectors
from lastro.privacy.gate import Gate
from lastro.reading.pdf.ocr import ocr_available
from lastro.search.query import dense_vector
from lastro.settings import SearchSettings, Settings
from lastro.settings.llm import PROVIDERS
from lastro.stages import ROLES
from lastro.vault.vault import Vault

# A warning is something that a user may choose to go without.
State = Literal["ok", "warning", "problem"]
Verdict = tuple[State, str]
Check = Callable[[Settings], Verdict]
LITTLE_DISK_BYTES = 10**9
# The schedules that Airflow takes, and croniter does not.
AIRFLOW_PRESETS = ("@once", "@continuous", "@quarterly")
NOT_TRIED = "It is set up, but not tried: `--call` sends it one short, paid request."


class Finding(BaseModel):
    subject: str
    state: State
    message: str


def examine(settings: Settings, call: bool) -> Iterator[Finding]:
    """With `call`, each model that has a key, and the web search, is sent one short, paid request."""
    for subject, check in _checks(settings, call).items():
        try:
            state, message = check(settings)
        except (LastroError, OSError) as error:
            state, message = "problem", str(error)
        yield Finding(subject=subject, state=state, message=message)


def _checks(settings: Settings, call: bool) -> dict[str, Check]:
    checks: dict[str, Check] = {"vault": _vault, "reference data": _reference, "prompts": _prompts}
    checks |= {"embedding model": partial(_embedding, call=call), "vector cache": _vector_cache}
    # The default one would be a large download for many who never rerank.
    if settings.search.reranker != SearchSettings().reranker:
        checks["reranker"] = _reranker
    checks |= {"Qdrant": _qdrant, "graph": _graph, "Tesseract": _tesseract, "Airflow": _airflow}
    if find_spec("croniter"):  # it comes with Airflow, without which nothing is scheduled
        checks["schedules"] = _schedules
    roles: dict[str, list[str]] = {}
    for role in ROLES:
        roles.setdefault(str(model_for(settings, role)), []).append(role)
    checks |= {model: partial(_provider, roles=its, call=call) for model, its in roles.items()}
    if settings.coverage.web_search or settings.coverage.searxng_url or settings.coverage.tavily_api_key:
        checks["web search"] = partial(_web_search, call=call)
    return checks


def _vault(settings: Settings) -> Verdict:
    vault = Vault(settings)
    folder = next(folder for folder in (vault.root, *vault.root.parents) if folder.exists())
    if not os.access(folder, os.W_OK | os.X_OK):
        return "problem", f"{folder} cannot be written to. Mend its permissions, or name another --vault."
    if (free := shutil.disk_usage(folder).free) < LITTLE_DISK_BYTES:
        return "warning", f"{folder} has only {free / 1e6:.0f} MB free. Make room before a large ingest."
    return "ok", f"{vault.root}: {sum(not manifest.removed for manifest in vault.manifests())} documents."


def _reference(settings: Settings) -> Verdict:
    reference = load_reference(settings)
    load_vocabulary(settings)
    if (downloaded := reference.downloaded) and (names := downloaded.damaged_files()):
        raise damaged(downloaded.folder / names[0], Message("reference.has_changed"))
    state: State = "ok" if downloaded and not reference.superseded else "warning"
    return state, " ".join(["The tables and the vocabulary can be read.", *age_in_words(reference)])


def _prompts(settings: Settings) -> Verdict:
    errors, names = [], placeholders()
    for name in names:
        try:
            load_prompt(settings, name)
        except UsageError as error:
            errors.append(str(error))
    if errors:
        return "problem", " ".join(errors)
    own = sorted((settings.vault / "prompts").glob("*.md"))
    if unused := [str(path) for path in own if path.stem not in names]:
        return "warning", f"No stage reads {', '.join(unused)}. The prompts are {', '.join(names)}."
    return "ok", f"All can be used. The vault overrides {len(own)}."


def _vector_cache(settings: Settings) -> Verdict:
    with Workspace(settings) as workspace:
        path = workspace.vectors_file
    if not path.exists():
        return "ok", "It is empty."
    with VectorCache(path, settings.embedding.model) as cache:
        return "ok", f"{path}: {cache.verify()} vectors."


def _schedules(settings: Settings) -> Verdict:
    schedules = {"sync": settings.schedule.sync, "check": settings.schedule.check}
    if wrong := [f"schedule.{dag} is {when!r}" for dag, when in schedules.items() if not _is_schedule(when)]:
        cure = "Write a cron expression such as `*/15 * * * *`, a preset such as `@daily`, or `off`"
        return "problem", f"{' and '.join(wrong)}, by which Airflow cannot run the DAG. {cure}."
    return "ok", ", ".join(f"{dag}: {when or 'off'}" for dag, when in schedules.items()) + "."


def _is_schedule(when: str) -> bool:
    from croniter import croniter

    return when.lower() in ("", "off") or when in AIRFLOW_PRESETS or croniter.is_valid(when, strict=True)


def _embedding(settings: Settings, call: bool) -> Verdict:
    Vault(settings).require_model(settings.embedding.model)
    if settings.embedding.endpoint:
        return _endpoint(settings, call)
    vectors = load_encoder(settings.embedding).encode(["prazo"])
    told = f"{settings.embedding.model} gives vectors of {vectors.shape[1]} dimensions."
    return "ok", " ".join(filter(None, [told, model_status(settings).advice]))


def _endpoint(settings: Settings, call: bool) -> Verdict:
    if (model := endpoint_for(settings)).cure:
        return "problem", Message("models.cannot_be_called", model=model, cure=model.cure)
    told = f"{model} is set up. `--call` tries it."
    if call:
        told = f"{model} gives vectors of {len(dense_vector('prazo', settings))} dimensions."
    return ("warning", f"{told} {model.price_note}.") if model.price_assumed else ("ok", told)


def _reranker(settings: Settings) -> Verdict:
    from lastro.embedding.reranker import load_reranker

    load_reranker(settings.search.reranker).scores("prazo", ["O prazo é de um ano."])
    return "ok", f"{settings.search.reranker} gives scores."


def _qdrant(settings: Settings) -> Verdict:
    with Workspace(settings) as workspace:
        points = sum(workspace.store.count_by_document().values())
        if pending := awaiting_vectors(workspace):
            return "warning", f"{pending} points await their dense vector. Run `lastro ingest`."
        return _filled(workspace, "A server" if settings.qdrant.url else "Embedded", points, "points")


def _graph(settings: Settings) -> Verdict:
    with Workspace(settings) as workspace:
        return _filled(workspace, settings.graph.uri or "Embedded", len(workspace.graph.marks()), "documents")


def _filled(workspace: Workspace, store: str, count: int, unit: str) -> Verdict:
    if not count and any(manifest.chunks for manifest in workspace.vault.manifests()):
        return "problem", f"{store}, and empty, though the vault is not. Run `lastro rebuild`."
    return "ok", f"{store}, with {count} {unit}."


def _tesseract(_settings: Settings) -> Verdict:
    if ocr_available():
        return "ok", "Installed, with Portuguese."
    cure = Message("reading.install_ocr")
    return "warning", f"Scans cannot be read, as Tesseract with its Portuguese data is not installed. {cure}."


def _airflow(_settings: Settings) -> Verdict:
    try:
        return "ok", f"{airflow_version()} is installed."
    except UsageError as absent:
        return "warning", f"Only `lastro up` and the DAGs need it. {absent}"


def _web_search(settings: Settings, call: bool) -> Verdict:
    if not settings.coverage.web_search:
        return "ok", "It is off. To let coverage search the web, set coverage.web_search in lastro.toml."
    if not (search := web_search(settings.coverage)):
        return "warning", NO_SERVICE
    if call:
        search(Gate().redact("Código Civil"))
        return "ok", "It answered."
    return "ok", NOT_TRIED


def _provider(settings: Settings, roles: list[str], call: bool) -> Verdict:
    model, purpose = model_for(settings, roles[0]), f"For {', '.join(roles)}."
    if not model.ready:
        return "warning", f"{purpose} That work stays pending. {model.cure.rstrip('.')}."
    if call and (failure := _call_failure(settings, model, roles[0])):
        return "problem", f"{purpose} {failure}"
    outcome = f"{purpose} {'It answered.' if call else NOT_TRIED}"
    return ("warning", f"{outcome} {model.price_note}.") if model.price_note else ("ok", outcome)


def _call_failure(settings: Settings, model: Model, role: str) -> str | None:
    """Sends the model one short request. None if it answers."""
    prompt = load_prompt(settings, "doctor")
    task = Task(
        "doctor", role, prompt.version, max_output_tokens=50, typical_output_tokens=5, retry_waits=[1]
    )
    job = Job(str(model), prompt.render(), lambda _: {}, "doctor", again=True)
    with closing(ask(settings, task, [job], Spending(interactive=True))) as answers:
        (answer,) = answers
    if answer.state == "unpaid":
        return "The budget allows no call. Raise llm.budget."
    if not answer.error:
        return None
    if code_of(answer.error) == "llm.only_thought":  # the model was reached, and the error has its cure
        return f"The call failed: {answer.error}."
    return (
        f"The call failed: {answer.error.rstrip('.')}. If it fails again, see that "
        f"{PROVIDERS[model.provider].base_url} is right or unset, or name another model as llm.{role}."
    )
