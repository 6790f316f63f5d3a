"""Embeds passages through an endpoint: masked, paid for once, and never those of a withheld document."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from lastro.embedding import ENDPOINT_TOKENIZER
from lastro.embedding.cache import VectorCache
from lastro.embedding.dense import texts_to_embed
from lastro.errors import InputError, ModelUnavailableError
from lastro.llm.costs import SECONDS_TO_START, likely_tokens
from lastro.llm.locks import KeyLock, StopSignal
from lastro.llm.models import Usage, is_own_server
from lastro.messages import Message
from lastro.pipeline.engine.report import Forecast
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.views.points import passages_in
from lastro.pipeline.views.quoting import sources_of
from lastro.pipeline.views.withholding import Withholding
from lastro.privacy.gate import Gate, Outgoing
from lastro.settings import Settings
from lastro.vault.documents import ChunkFile, Document
from lastro.vault.manifest import Manifest

if TYPE_CHECKING:
    from lastro.llm.embeddings import Endpoint
    from lastro.llm.paid_vectors import PaidVectors

REQUESTS_AT_ONCE = 4
PROGRESS_SECONDS = 5

log = logging.getLogger(__name__)


class _Request(NamedTuple):
    """One text to embed: as it stands in its document, which is its key, and as it is sent."""

    slug: str
    text: str
    masked: Outgoing


def sends_to_vendor(settings: Settings) -> bool:
    return bool(settings.embedding.endpoint) and not is_own_server(settings)


def withheld_mark(settings: Settings, manifest: Manifest) -> tuple[str, ...]:
    """What a fingerprint gains while the document may not be embedded, so that it is redone once it may."""
    return ("withheld",) if sends_to_vendor(settings) and Withholding(settings).reason(manifest) else ()


def awaiting_vectors(workspace: Workspace) -> int:
    """How many points lack a dense vector, but for those of withheld documents, which will get none."""
    store, settings = workspace.store, workspace.settings
    if (count := store.count_without_dense()) and sends_to_vendor(settings):
        for document in readable(workspace, workspace.present_slugs()):
            if withheld_mark(settings, document.manifest) and (ids := store.points_of(document.slug, ())):
                count -= len(store.without_dense(list(ids)))
    return count


def readable(workspace: Workspace, slugs: Iterable[str]) -> Iterator[Document]:
    for slug in sorted(slugs):
        with suppress(InputError):  # `check` reports it
            yield workspace.document(slug)


def texts_of(workspace: Workspace, manifest: Manifest, files: Iterable[ChunkFile]) -> list[str]:
    """A document's distinct texts to embed. Every endpoint model has the same."""
    chunking, cache = workspace.settings.chunking, workspace.passages
    passages = (passages_in(file, manifest.title, ENDPOINT_TOKENIZER, chunking, cache) for file in files)
    return list(dict.fromkeys(text for some in passages for text in texts_to_embed(some)))


def embedding_by_endpoint(
    workspace: Workspace, settings: Settings, vectors: VectorCache, documents: Sequence[Document]
) -> Iterator[None]:
    """Caches the vectors that the documents lack, and pays for those that the vault does not hold."""
    endpoint, paid = workspace.endpoint(settings)
    by_slug = {document.slug: document for document in documents}
    missing = (
        (slug, text)
        for slug, document in by_slug.items()
        for text in vectors.missing(texts_of(workspace, document.manifest, document.files))
    )

    @lru_cache(maxsize=1)
    def gate_of(slug: str) -> Gate:
        return Gate(sources_of(workspace.vault, by_slug[slug].manifest, by_slug[slug].files)())

    # After a failure nothing more is sent, but what was paid for earlier is still taken.
    failure, shown = workspace.model_error, time.monotonic()
    while some := list(islice(missing, REQUESTS_AT_ONCE * endpoint.batch_size)):
        # One run pays at a time, so that two which lack the same text do not both pay for it.
        with KeyLock(settings.derived / "llm" / "claims" / paid.folder.name).held(StopSignal()):
            paid.refresh()
            unpaid = [(slug, text) for slug, text in some if text not in paid]
            allowed = set() if failure else _allowed_now(settings, {slug for slug, _ in unpaid})
            owners = {text: slug for slug, text in unpaid if slug in allowed}
            # A token would mean nothing to the model, and would differ between a document and a query.
            requests = [_Request(slug, text, gate_of(slug).redact(text)) for text, slug in owners.items()]
            try:
                if requests:
                    _pay(endpoint, paid, requests)
            except ModelUnavailableError as error:
                failure = error
            paid.refresh()
        known = paid.get(text for _, text in some)
        vectors.put(list(known), known.values())
        if time.monotonic() - shown > PROGRESS_SECONDS:
            log.info("%s", Message("progress.embedded", n=endpoint.texts))
            shown = time.monotonic()
        yield
    if failure:
        raise failure


def _allowed_now(settings: Settings, slugs: set[str]) -> set[str]:
    """It is asked before each round of requests, as a person can withhold a document during the run."""
    withholding, is_vendor = Withholding(settings), sends_to_vendor(settings)
    manifests = withholding.vault.manifests(slugs)
    return {each.slug for each in manifests if not (is_vendor and withholding.reason(each))}


def _pay(endpoint: "Endpoint", paid: "PaidVectors", requests: Sequence[_Request]) -> None:
    """Saves each reply as it comes. After a failure, the requests in flight are still waited for."""
    endpoint.require_means()
    paid.require_savable()
    endpoint.width = endpoint.width or paid.width()
    stop = StopSignal()

    def send(batch: Sequence[_Request]) -> None:
        slugs = {request.slug for request in batch}
        label = f"chunks/{batch[0].slug}" if len(slugs) == 1 else ""
        # Endpoints refuse an empty text, which is what a name alone becomes.
        for vectors in endpoint.embed([each.masked or Outgoing("-") for each in batch], label, stop):
            answered, batch = batch[: (count := 1 if vectors is None else len(vectors))], batch[count:]
            if vectors is None:
                log.warning("%s", Message("models.text_refused", slug=answered[0].slug, model=endpoint.model))
            else:
                paid.save([each.text for each in answered], [each.slug for each in answered], vectors)

    size = endpoint.batch_size
    with ThreadPoolExecutor(REQUESTS_AT_ONCE, "lastro-endpoint") as pool:
        try:
            for _ in pool.map(send, [requests[at : at + size] for at in range(0, len(requests), size)]):
                pass
        finally:
            stop.set()


def forecast(
    workspace: Workspace, withholding: Withholding, planned: Iterable[tuple[Manifest, Sequence[ChunkFile]]]
) -> Forecast:
    """What embedding these documents would send and cost. It needs no key, and writes nothing."""
    settings = workspace.settings
    endpoint, paid = workspace.endpoint(settings)
    paid.refresh()
    outcomes, tokens, seen = {"to send": 0, "already paid for": 0, "withheld": 0}, 0, set[int]()
    for manifest, files in planned:
        is_withheld = sends_to_vendor(settings) and withholding.reason(manifest, files)
        for text in texts_of(workspace, manifest, files):
            if text in paid or hash(text) in seen:
                outcomes["already paid for"] += 1
            elif is_withheld:
                outcomes["withheld"] += 1
            else:
                outcomes["to send"] += 1
                tokens += likely_tokens(text)
                seen.add(hash(text))
    model, calls = endpoint.model, -(-outcomes["to send"] // endpoint.batch_size)
    return Forecast(
        unit="texts",
        chunks=outcomes["to send"],
        outcomes=outcomes,
        calls=calls,
        input_tokens=tokens,
        output_tokens=0,
        cost=model.cost(Usage(tokens)),
        seconds=max(calls * SECONDS_TO_START, 60 * tokens / (model.tokens_per_minute or float("inf"))),
        budget=workspace.spending.cap(settings),
        model=model.name,
        price_assumed=model.price_assumed,
        price_note=model.price_note if calls else "",
    )
