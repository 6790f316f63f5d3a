"""Checks what the questions expect against the vault, so that a wrong label is not scored as a miss."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from lastro.errors import InputError
from lastro.evaluation.retrieval.questions import Question
from lastro.evaluation.retrieval.wording import Runs, Wording, runs_of, words_of
from lastro.vault.documents import Document
from lastro.vault.manifest import Manifest
from lastro.vault.vault import Vault

# A passage is in a document that has so much of its wording: a page's header may interrupt a pasted text.
ENOUGH = 0.5
_EXCERPT_CHARS = 50


def with_slugs(vault: Vault, questions: Sequence[Question], errors: list[InputError]) -> list[Question]:
    """The questions whose documents are all there, with each named by its slug."""
    # From the surest kind of name to the least.
    names: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(4)]
    for manifest in vault.manifests():
        for known, own in zip(names, () if manifest.removed else _names(manifest), strict=False):
            for name in own:
                known[name].append(manifest.slug)

    def slug(name: str, question: Question) -> str:
        spellings = name, _plain(name), _plain(name), _plain(name).rpartition("/")[2]
        slugs = next((known[n] for known, n in zip(names, spellings, strict=True) if n in known), [])
        if len(slugs) != 1:
            cause = f"{len(slugs)} documents go by {name!r}" if slugs else f"there is no document {name!r}"
            raise InputError(question.where, cause, "Name it by its slug, as `lastro status` shows it")
        return slugs[0]

    usable = []
    for question in questions:
        try:
            documents = {slug(name, question): grade for name, grade in question.documents.items()}
            usable.append(replace(question, documents=documents))
        except InputError as error:
            errors.append(error)
    return usable


def _names(manifest: Manifest) -> list[set[str]]:
    if manifest.record_id is not None:
        return [{manifest.record_id}, {manifest.slug}, set(), {_plain(manifest.title)}]
    loose = {manifest.file_name, PurePosixPath(manifest.file_name).stem, manifest.title}
    return [set(), {manifest.slug}, {_plain(manifest.source)}, set(map(_plain, loose))]


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").casefold()


def with_passages(vault: Vault, questions: Sequence[Question], errors: list[InputError]) -> list[Question]:
    """The questions whose passages are all there. An answer that a document words alike is a passage too."""
    sought: dict[tuple[int, str], Wording] = {
        (number, text): Wording(text)
        for number, question in enumerate(questions)
        for text in question.passages or filter(None, [question.answer])
    }
    for manifest in vault.manifests():
        here = [key for key in sought if manifest.slug in (questions[key[0]].documents or [manifest.slug])]
        if here and not manifest.removed:
            words = words_of("\n".join(file.body for file in Document(vault, manifest).files))
            for key in _found(words, [(key, sought[key]) for key in here]):
                del sought[key]
    usable = []
    for number, question in enumerate(questions):
        if absent := [text for text in question.passages if (number, text) in sought]:
            place = "the documents that it names" if question.documents else "any document"
            cause = f"the passage {absent[0][:_EXCERPT_CHARS]!r} is not in {place}"
            errors.append(InputError(question.where, cause, "Copy it as the document words it"))
        elif not question.passages and question.answer and (number, question.answer) not in sought:
            usable.append(replace(question, passages=(question.answer,)))
        else:
            usable.append(question)
    return usable


def about(documents: Iterable[Document], questions: Sequence[Question]) -> set[int]:
    """The places in the list of the questions that name one of the documents, or quote it."""
    sought = [
        ((number, text), Wording(text)) for number, each in enumerate(questions) for text in each.passages
    ]
    found = set()
    for document in documents:
        words = words_of("\n".join(file.body for file in document.files))
        found |= {number for number, _ in _found(words, sought)}
        found |= {number for number, each in enumerate(questions) if document.slug in each.documents}
    return found


def _found(
    words: Sequence[str], sought: Iterable[tuple[tuple[int, str], Wording]]
) -> Iterator[tuple[int, str]]:
    runs: dict[int, Runs] = {}
    for key, wording in sought:
        if wording.length not in runs:
            runs[wording.length] = runs_of(words, wording.length)
        if wording.runs and len(wording.runs & runs[wording.length]) >= ENOUGH * len(wording.runs):
            yield key
