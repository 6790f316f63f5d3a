"""Reads an export's rows, and decides for each whether its pairs are there, are paid for, or need a call."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from lastro.conversations import (
    JSON_SCHEMA,
    combine,
    conversations_prompt,
    is_trivial,
    mask,
    parts_of,
    read_export,
    request_for,
    validate_reply,
)
from lastro.conversations.parts import cut_into
from lastro.conversations.second_scan import echoed_terms
from lastro.errors import InputError
from lastro.llm import Job, Result, Task, model_for
from lastro.messages import about
from lastro.pipeline.paid.options import SavedResults, part_keys
from lastro.pipeline.paid.work import Outcome, kept_as
from lastro.pipeline.sources.exports import CONVERSATIONS, SEPARATOR, Export
from lastro.privacy.rare_terms import SharedTerms
from lastro.settings import Settings
from lastro.vault.documents import Document
from lastro.vault.manifest import Manifest
from lastro.vault.pair_files import is_held_back
from lastro.vault.vault import Vault

MOST_OUTPUT_TOKENS = 6000
TYPICAL_OUTPUT_TOKENS = 500
# Parts are sent in order, so a conversation that was begun has a result among its first.
_PARTS_PROBED = 8


@dataclass(frozen=True)
class Row:
    """A conversation's place in its export, and its identity. It holds nothing of the text."""

    number: int
    slug: str
    key: str


@dataclass(frozen=True)
class RowPlan:
    """What to do for a row: write the results if there are any, or send the jobs."""

    row: Row
    label: str
    text: str = field(repr=False)
    outcome: Outcome
    results: tuple[Result, ...] = ()
    keys: Sequence[str] = ()
    jobs: Callable[[], Iterable[Job]] = field(default=tuple, repr=False)
    problem: str | None = None
    # Whether `realign` has yet to bring its folder or its manifest in line with the export.
    misplaced: bool = False
    # The rare words and long numbers that the results repeat from the conversation.
    suspects: frozenset[str] = field(default=frozenset(), repr=False)

    @property
    def item(self) -> str:
        return self.row.slug


def rows_of(export: Export, path: Path) -> Iterator[tuple[Row, str] | InputError]:
    """Each row, with its raw text. The same conversation on two rows is two documents, paid for once."""
    seen: Counter[str] = Counter()
    for conversation in read_export(path, export.shape, export.label):
        if isinstance(conversation, InputError):
            yield conversation
            continue
        key = conversation.key
        seen[key] += 1
        slug = f"{export.name}{SEPARATOR}{key[:12]}" + (f"-{seen[key]}" if seen[key] > 1 else "")
        yield Row(conversation.row, slug, key), conversation.text


def shared_terms(export: Export, path: Path) -> SharedTerms:
    """The terms that several of the export's conversations share, and that so give no one away.

    All rows count, so that whether a pair is held back does not depend on which were done before it.
    """
    rows = (item for item in rows_of(export, path) if not isinstance(item, InputError))
    # A row that repeats another has a number after its key.
    return SharedTerms(mask(text).text for row, text in rows if row.slug.endswith(row.key[:12]))


def aligned(manifest: Manifest, export: Export, row: int) -> Manifest:
    """A conversation's manifest with its present row, and its export's file and switches."""
    assert manifest.conversation
    return manifest.but(
        source=export.label,
        conversation=manifest.conversation.but(row=row, folders=export.subfolders),
        switches=manifest.switches | export.all_switches,
    )


class RowPlanner:
    """Decides whether each row is skipped, stale, trivial, written from saved replies, or sent."""

    def __init__(self, settings: Settings, export: Export, refresh_stale: bool) -> None:
        self._export = export
        self.model = model_for(settings, CONVERSATIONS)
        self._prompt = conversations_prompt(settings)
        self.task = Task(
            CONVERSATIONS,
            CONVERSATIONS,
            self._prompt.version,
            MOST_OUTPUT_TOKENS,
            TYPICAL_OUTPUT_TOKENS,
            JSON_SCHEMA,
            settings.conversations.retry_waits,
            restores=False,
        )
        self._saved = SavedResults(settings, self.task, self.model, refresh_stale)
        self._vault = Vault(settings)
        self._max_chars = settings.conversations.max_chars
        self._refresh_stale = refresh_stale

    def plan(self, row: Row, text: str, redo_since: str | None) -> RowPlan:
        document, label = self._stored(row), self._export.label_of(row.number)
        misplaced = bool(document and self._is_misplaced(document, row))
        planned = partial(RowPlan, row, label, text, misplaced=misplaced)
        if document and (origin := document.manifest.conversation):
            if document.manifest.removed:
                return planned("skipped")
            stale = (origin.prompt_version, origin.model) != (self.task.prompt_version, self.model.name)
            redo = bool(redo_since and origin.extracted_at < redo_since)
            if (outcome := kept_as(stale, redo, self._refresh_stale)) and not document.missing:
                return planned(outcome)
        if is_trivial(text):
            return planned("noise")
        # A request's key depends on the number of parts, which are cut from the masked text.
        masked = mask(text)
        try:
            parts, results = self._as_paid(row, masked.text, redo_since)
        except InputError as fault:
            return planned("broken", problem=about(label, fault))
        if all(results):
            saved = tuple(filter(None, results))
            suspects = echoed_terms(combine(result.value for result in saved), text)
            return planned("reused", saved, suspects=suspects)
        keys = part_keys(row.key, len(parts))
        missing = {key: part for key, part, result in zip(keys, parts, results, strict=True) if not result}

        def jobs() -> Iterator[Job]:
            validate = partial(validate_reply, masked=masked)
            for key, part in missing.items():
                yield Job(key, request_for(self._prompt, part), validate, label, again=bool(redo_since))

        return planned("unpaid", keys=list(missing), jobs=jobs)

    def _as_paid(self, row: Row, text: str, redo_since: str | None) -> tuple[list[str], list[Result | None]]:
        """The parts to send, and the saved result of each. With all the results, the parts do not matter.

        A result's key holds the number of parts, which are cut from the masked text. Masked otherwise, the
        same conversation may make more parts or fewer, so it keeps the number that was paid for.
        """

        def saved(count: int, first: int | None = None) -> list[Result | None]:
            return [self._saved.usable(key, redo_since) for key in part_keys(row.key, count)[:first]]

        parts = parts_of(text, self._max_chars)
        best = parts, saved(len(parts))
        if all(best[1]) or len(text) < self._max_chars / 2:
            return best
        for count in range(max(len(parts) // 2, 1), 2 * len(parts) + 1):
            if count == len(parts) or not any(saved(count, _PARTS_PROBED)):
                continue
            if all(results := saved(count)):
                return [], results
            recut = cut_into(text, count, self._max_chars)
            if recut and sum(map(bool, results)) > sum(map(bool, best[1])):
                best = recut, results
        return best

    def _is_misplaced(self, document: Document, row: Row) -> bool:
        manifest = document.manifest
        if not manifest.conversation:
            return False
        files = document.files if any(entry.held for entry in manifest.chunks) else ()
        released = (file.entry.held and not is_held_back(file.readable_fields) for file in files)
        return aligned(manifest, self._export, row.number) != manifest or any(released)

    def _stored(self, row: Row) -> Document | None:
        vault = self._vault
        return Document(vault, vault.manifest(row.slug)) if vault.manifest_path(row.slug).exists() else None
