"""Decides which paid replies, failure records and score sheets go, and cleans those that stay.

A reply goes if it serves an erased document or was paid for one, unless it also serves one that stays.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from lastro.pipeline.erasure.places.logs import PaidCalls
from lastro.pipeline.erasure.traces import Traces, slug_of_chunk
from lastro.text_io import as_saved
from lastro.vault.documents import ChunkFile, Document, despite_edits
from lastro.vault.manifest import Annotation
from lastro.vault.naming import fingerprint
from lastro.vault.revision import annotated, save_revisions
from lastro.vault.vault import Vault
from lastro.vault.writing import write_atomically

WEB = "web"
# What a scorer writes after a look-up. The claims and their quotes come from the chunk alone.
_OPINIONS = frozenset({"omitted", "uncovered", "elements", "lookups"})


class Sorting:
    """What becomes of the files of `records/` that are named for their content."""

    def __init__(
        self,
        vault: Vault,
        traces: Traces,
        going: set[str],
        staying: Mapping[str, str],
        is_known: Callable[[str], bool],
    ) -> None:
        """`going` has the keys of the erased documents, and `staying` those of the others, each with a label.

        `is_known` tells whether a label is that of a document which stays.
        """
        self._traces, self._going, self._staying, self._is_known = traces, going, staying, is_known
        self.replies: list[Path] = []
        self.sheets: list[Path] = []
        # The documents that paid for a reply which names what is erased.
        self.payers: set[str] = set()
        # Those that stay but bear a trace, each with the label of the document that it serves.
        self.cleaned: dict[Path, str] = {}
        # The keys of the web searches, by whether the reply that asked for them goes.
        self._searches: dict[bool, set[str]] = {False: set(), True: set()}
        # The documents whose scorer looked something up, and the scores that have an erased word.
        self._looked_up: set[str] = set()
        self._quoting: dict[Path, str] = {}
        calls, records = PaidCalls(vault), vault.records
        for path in sorted([*records.glob("failures/*/*.json"), *records.glob("results/*/*/*.json")]):
            if (task := path.relative_to(records).parts[1]) != WEB:
                self._sort_reply(path, task, calls)
        for path in sorted(records.glob(f"results/{WEB}/*/*.json")):
            asked = path.stem in self._searches[True] or self._goes(path, _read(path)[0], set())
            self.replies += [path] if asked and path.stem not in self._searches[False] else []
        for path in sorted(records.glob("claims/*/*.json")):
            self._sort_sheet(path)
        exposed = self._looked_up | set(self.cleaned.values())
        self.cleaned |= {path: owner for path, owner in self._quoting.items() if owner in exposed}

    def _goes(self, path: Path, text: str, labels: set[str]) -> bool:
        """One that no known document paid for, as when the log is lost, is judged by its words."""
        if path.stem in self._staying:
            return False
        if path.stem in self._going or any(map(self._traces.owns, labels)):
            return True
        return not any(map(self._is_known, labels)) and self._traces.has_words_in(text)

    def _sort_reply(self, path: Path, task: str, calls: PaidCalls) -> None:
        text, saved = _read(path)
        results = [each for each in (saved if isinstance(saved, list) else [saved]) if isinstance(each, dict)]
        labels = {label for each in results for label in calls.labels_of(task, each)}
        lookups = [lookup for each in results for lookup in each.get("value", {}).get("lookups", ())]
        # An answer goes with any document that it draws on, or whose names its question brought in.
        drawn_on = [slug for each in results for slug in each.get("value", {}).get("documents", ())]
        labels = {f"chunks/{slug}" for slug in drawn_on} or labels
        goes = self._goes(path, text, labels) or bool(drawn_on and self._traces.has_words_in(text))
        self._searches[goes] |= {fingerprint(query) for tool, query in lookups if tool == WEB}
        if goes:
            self.replies.append(path)
            if self._traces.has_words_in(text) and not drawn_on:
                self.payers |= {_document_in(label).removeprefix("chunks/") for label in labels}
            return
        owner = self._staying.get(path.stem) or _document_in(min(labels, default=""))
        if any(map(self._traces.owns, labels)) or (not labels and path.stem in self._going):
            self.cleaned[path] = owner
        if lookups:
            self._looked_up.add(owner)
        if task == "coverage" and self._traces.has_words_in(text):
            self._quoting[path] = owner

    def _sort_sheet(self, path: Path) -> None:
        text, sheet = _read(path)
        chunk = sheet.get("chunk") if isinstance(sheet, dict) else None
        labels = {f"chunks/{slug_of_chunk(chunk)}"} if chunk else set()
        if self._goes(path, text, labels):
            self.sheets.append(path)
        elif self._traces.has_words_in(text):
            self._quoting[path] = self._staying.get(path.stem) or min(labels, default="")


def clean_record(path: Path, owner: str, traces: Traces) -> None:
    """Hands a shared reply to the document that it serves, without the names that the erased one gave it."""
    saved = _read(path)[1]
    if isinstance(saved, list):
        scores = any("scores" in each["value"] for each in saved)
        clean = _without_opinions if scores else _redacted
        saved = [each | {"label": owner, "value": clean(each["value"], traces)} for each in saved]
    elif isinstance(saved, dict):
        saved = _without_opinions(saved, traces) if "blocks" in saved else saved | {"label": owner}
    else:
        return
    write_atomically(path, f"{json.dumps(saved, ensure_ascii=False, indent=1)}\n".encode())


def clean_annotations(vault: Vault, slug: str, traces: Traces) -> None:
    """Does the same to the fields that were written from such a reply, as a context that names a party."""

    def cleaned(annotations: Mapping[str, Annotation]) -> Iterator[tuple[str, Annotation]]:
        for stage, annotation in annotations.items():
            if (fields := _redacted(annotation.fields, traces)) != annotation.fields:
                yield stage, annotation.but(fields=fields)

    def write(document: Document) -> None:
        revisions: dict[Path, ChunkFile] = {}
        for file in (file for file in document.files if not file.fault):
            for stage, annotation in cleaned(file.entry.annotations):
                revisions[file.path] = annotated(revisions.get(file.path, file), stage, annotation)
        with vault.transaction() as transaction:
            save_revisions(vault, document.manifest, revisions.values(), transaction)

    if vault.manifest_path(slug).exists():
        despite_edits([Document(vault, vault.manifest(slug))], lambda documents: write(documents[0]))
    elif vault.deleted_path(slug).exists():
        manifest = vault.last_manifest(slug)
        chunks = (
            each.but(annotations=each.annotations | dict(cleaned(each.annotations)))
            for each in manifest.chunks
        )
        with vault.transaction() as transaction:
            vault.save_deleted(manifest.but(chunks=tuple(chunks)), transaction)


def _document_in(label: str) -> str:
    return "/".join(label.split("/")[:2])


def _read(path: Path) -> tuple[str, Any]:
    """A damaged file has no value, and is judged by its name and its words."""
    text = as_saved(path.read_bytes())
    try:
        return text, json.loads(text)
    except ValueError:
        return text, None


def _redacted(value: Any, traces: Traces) -> Any:
    if isinstance(value, dict):
        return {key: _redacted(item, traces) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted(item, traces) for item in value]
    return traces.redacted(value) if isinstance(value, str) else value


def _without_opinions(value: Any, traces: Traces, within: bool = False) -> Any:
    """Drops each remark of a scorer that quotes what it looked up in an erased document."""
    if isinstance(value, dict):
        return {key: _without_opinions(item, traces, key in _OPINIONS) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    quotes = (within and not isinstance(item, dict) and traces.is_quoted_in(str(item)) for item in value)
    return [_without_opinions(item, traces) for item, quoted in zip(value, quotes, strict=True) if not quoted]
