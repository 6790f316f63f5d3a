"""The digests of one text or document, on request. It shares the stage's saved replies."""

from collections.abc import Collection
from contextlib import nullcontext

from lastro.citations import load_reference
from lastro.decisions.digests import checked
from lastro.decisions.replies import Json
from lastro.errors import LastroError, UsageError
from lastro.llm import Spending
from lastro.llm.failures import NoKeyError
from lastro.messages import Message
from lastro.pipeline.engine.workspace import Workspace, holding_off_erasure
from lastro.pipeline.stages.decisions.digest_files import saved_draft
from lastro.pipeline.stages.decisions.lookup import DocumentNotFoundError, find_decision, whole_text
from lastro.pipeline.stages.decisions.plan import Digester, Draft, Subject
from lastro.pipeline.views.withholding import EXPLANATIONS, Withholding
from lastro.reading.plain import from_plain
from lastro.settings import Settings
from lastro.vault.documents import Document


class BudgetReachedError(LastroError):
    """The text costs more than is left of the day's budget. What was paid for is saved."""


class WithheldError(LastroError):
    """The digests need a call, and the text is private or sealed."""


class DigestFailedError(LastroError):
    """The model gave no usable reply."""


def digests_of(
    settings: Settings,
    text: str | None = None,
    document_id: str | None = None,
    among: Collection[str] | None = None,
) -> Json:
    """The `data` of `POST /v1/factual/extract`. What is already paid for needs no key.

    `among` is as for `find_decision`.
    """
    if (text is None) == (document_id is None):
        raise UsageError(Message("paid.text_or_document"))
    slug, withholding = None, Withholding(settings)
    if document_id is not None:
        with Workspace(settings) as workspace:
            document = find_decision(workspace, document_id, among)
        if saved := saved_digests(settings, document):
            return saved
        slug, text = document.slug, whole_text(document.vault, document.manifest, document.files)
    if not text or not any(map(str.isalnum, text)):
        raise UsageError(Message("paid.text_empty"))
    # JSON can spell half of a surrogate pair, which no request can carry.
    subject = Subject(text.encode(errors="replace").decode(), f"chunks/{slug}" if slug else "request")
    digester = Digester(settings)
    reason = (
        withholding.reason(document.manifest)
        if slug
        else withholding.reason_of_text(from_plain(subject.text))
    )
    if reason and not isinstance(digester.next_for(subject), Draft):
        raise WithheldError(Message(EXPLANATIONS[reason], names=slug or Message("runs.this_text")))
    with holding_off_erasure(settings) if slug else nullcontext():
        if slug and not document.vault.manifest_path(slug).exists():
            raise DocumentNotFoundError(Message("paid.document_gone", slug=slug))
        return _shown(settings, digester, slug, _paid(digester, subject), subject.text)


def saved_digests(settings: Settings, document: Document) -> Json | None:
    """The document's digests, if they need no call."""
    digester = Digester(settings)
    text = whole_text(document.vault, document.manifest, document.files)
    draft = saved_draft(document.manifest) or digester.next_for(Subject(text, document.slug))
    return _shown(settings, digester, document.slug, draft, text) if isinstance(draft, Draft) else None


def _paid(digester: Digester, subject: Subject) -> Draft:
    if isinstance(draft := digester.next_for(subject), Draft):
        return draft
    if not digester.model.ready:
        raise NoKeyError(Message("paid.digests_need_key", cure=digester.model.cure))
    answers = list(digester.pay([subject], Spending.of_requests()))
    if isinstance(draft := digester.next_for(subject), Draft):
        return draft
    if errors := [answer.error for answer in answers if answer.state == "failed"]:
        raise DigestFailedError(Message("paid.digest_failed", error=errors[0]))
    raise BudgetReachedError(Message("paid.daily_budget_reached"))


def _shown(settings: Settings, digester: Digester, slug: str | None, draft: Draft, text: str) -> Json:
    return {
        "document_id": slug,
        **checked(draft.value, text, load_reference(settings)),
        "model": draft.model,
        "prompt_version": draft.prompt_version,
        "stale": digester.is_stale(draft.model, draft.prompt_version),
    }
