"""Finds the sources of an answer: the hits that a model may see, and what they refer to."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain, zip_longest
from typing import Any

from lastro.answers.cross_references import Place, Provision, cross_references
from lastro.answers.evidence import Evidence
from lastro.answers.results import Source
from lastro.llm import model_for
from lastro.messages import Message, code_of
from lastro.model import PATH_SEPARATOR, Hit, Hits, VoiceStart
from lastro.pipeline.sources.exports import CONVERSATIONS
from lastro.pipeline.views.fact_fields import voices_between
from lastro.pipeline.views.showing import require_vault, search_among
from lastro.pipeline.views.withholding import Withholding
from lastro.search import Mode, search
from lastro.search.references import is_a_book, known_laws, reference_of
from lastro.search.warnings import NOT_THE_HOLDING, warnings_of
from lastro.settings import Settings
from lastro.stores import VectorStore
from lastro.stores.contract import CARD

ROLE = "answers"
# The characters that the hits may total, and those that each cross-reference may add.
HITS_CHARS, REFERENCE_CHARS = 14_000, 2_500
MOST_FOLLOWED = 4
# Most of what a decision cites is in no vault, and each look-up is a search.
MOST_LOOKED_UP = 16
UNITS_OF_A_CHUNK = 50
_OF_VOICES = (*NOT_THE_HOLDING.values(), "current.voice_around")


@dataclass(frozen=True)
class Gathered:
    # Of the search among the documents that a model may see.
    hits: Hits
    # The hits in the other documents.
    withheld: list[Hit]
    sources: list[Evidence] = field(default_factory=list)
    # That of the model which may read these sources.
    role: str = ROLE
    notes: list[str] = field(default_factory=list)


class Gatherer:
    """Make one for each question, so that it sees what is private by then. `scope` goes to every search."""

    def __init__(self, store: VectorStore, settings: Settings, **scope: Any) -> None:
        self._store, self._settings, self._scope = store, settings, scope
        self._withholding = Withholding(settings)
        # A large statute's takes a third of a second to parse.
        self.manifest = cache(self._withholding.vault.manifest)
        self._is_withheld = cache(self._withholds)

    def gather(self, question: str, k: int, mode: Mode, rerank: bool, tell_withheld: bool) -> Gathered:
        require_vault(self._withholding.vault, self._store)
        options: dict[str, Any] = self._scope | {"k": k, "mode": mode, "max_chars": HITS_CHARS}
        hits = self._shown(question, rerank=rerank, **options)
        withheld = []
        if tell_withheld:
            everything = search(self._store, self._settings, question, **options)
            hits.absent = everything.absent  # what a private document holds is not absent
            withheld = [
                hit for hit in everything if everything.found != "no" and self._is_withheld(hit.document)
            ]
        if hits.found == "no":
            return Gathered(hits, withheld)
        chosen, role, notes = self._for_one_model([hit for hit in hits if not self._is_digest(hit)])
        sources = [Source(number, hit) for number, hit in enumerate(chosen, 1)]
        sources += self._referred_to(sources) if role == ROLE else []
        return Gathered(hits, withheld, list(map(self._evidence, sources)), role, notes)

    def _withholds(self, slug: str) -> bool | None:
        """None for a document that another run has just deleted."""
        try:
            return bool(self._withholding.reason(self.manifest(slug)))
        except FileNotFoundError:
            return None

    def _shown(self, query: str, **options: Any) -> Hits:
        def is_shown(slug: str) -> bool:
            return self._is_withheld(slug) is False

        return search_among(self._store, self._settings, query, is_shown, **options)

    def _is_digest(self, hit: Hit) -> bool:
        """An LLM's summary proves nothing of the decision that it sums up."""
        chunks = self.manifest(hit.document).chunks
        return any(entry.digest for entry in chunks if entry.id == hit.metadata["chunk_id"])

    def _for_one_model(self, hits: list[Hit]) -> tuple[list[Hit], str, list[str]]:
        """Whatever is about a chat goes only to the model that has read it. The best hit decides."""
        pairs = [hit for hit in hits if hit.metadata["kind"] == "conversation"]
        if not pairs or len({str(model_for(self._settings, role)) for role in (ROLE, CONVERSATIONS)}) == 1:
            return hits, ROLE, []
        if hits[0] not in pairs:
            return [hit for hit in hits if hit not in pairs], ROLE, [Message("answers.pairs_left_out")]
        return pairs, CONVERSATIONS, [Message("answers.only_pairs")] if pairs != hits else []

    def _referred_to(self, sources: list[Source]) -> list[Source]:
        """One step from each source, taking turns, so that none uses up the room."""
        targets = (
            [(source, target) for target in cross_references(source.hit, self._outline(source.hit))]
            for source in sources
        )
        seen, added = {source.hit.id for source in sources}, list[Source]()
        for source, target in [*filter(None, chain(*zip_longest(*targets)))][:MOST_LOOKED_UP]:
            for hit in self._looked_up(source.hit, target):
                if hit.id not in seen and len(added) < MOST_FOLLOWED:
                    seen.add(hit.id)
                    added.append(Source(len(sources) + len(added) + 1, hit, referred_by=source.number))
        return added

    def _outline(self, hit: Hit) -> list[tuple[str, ...]]:
        paths = (unit.path for entry in self.manifest(hit.document).chunks for unit in entry.units)
        return list(dict.fromkeys(paths))

    def _looked_up(self, origin: Hit, target: Provision | Place) -> list[Hit]:
        """By a search, so that all that limits the question's own search limits this one too."""
        within: dict[str, list[str]]
        if isinstance(target, Provision):
            # Two towns' laws may have one id. Of a well-known law, the search picks the current copy.
            law = target.id.partition(":")[0]
            is_own = law in origin.metadata.get("provision", ()) and law not in known_laws()
            within = {"provision": [target.id]} | ({"document": [origin.document]} if is_own else {})
            words = target.id.rpartition(":")[2].replace("-", " ", 2 - (":" in target.id))
            return self._search(words, within, k=2, max_chars=REFERENCE_CHARS)
        entries = self.manifest(origin.document).chunks
        chunks = [entry.id for entry in entries if any(unit.path == target.path for unit in entry.units)]
        within = {"document": [origin.document], "chunk_id": chunks}
        hits = self._search(f"{' '.join(target.path[-2:])} {target.item}", within, k=UNITS_OF_A_CHUNK)
        item = re.compile(rf"(?m)^\W*{re.escape(target.item)}(?!\d)" if target.item else "")
        return [
            hit for hit in hits if hit.title == PATH_SEPARATOR.join(target.path) and item.search(hit.text)
        ]

    def _search(self, words: str, within: Mapping[str, list[str]], **options: Any) -> list[Hit]:
        filters = dict(self._scope.get("filters") or {})
        for name, values in within.items():
            filters[name] = [
                value for value in values if name not in filters or _admits(filters[name], value)
            ]
            if not filters[name]:
                return []
        options = self._scope | options | {"filters": filters, "mode": "keyword"}
        return self._shown(words, **options)

    def _evidence(self, source: Source) -> Evidence:
        hit, manifest = source.hit, self.manifest(source.hit.document)
        fields = hit.metadata
        # A search tells whose words most of a hit is. Here each stretch of it gets its own warning.
        warnings = [each for each in warnings_of(hit) if code_of(each) not in _OF_VOICES]
        if manifest.conversation:
            warnings.append(Message("answers.is_pair"))
        elif fields.get("edited"):
            warnings.append(Message("answers.is_edited"))
        entry = next((entry for entry in manifest.chunks if entry.id == fields["chunk_id"]), None)
        voices = voices_between(entry, hit.start, hit.end) if entry else []
        # A person's `voice:` overrides what was read, and an edited chunk has no offsets.
        if "voice" in fields and fields["voice"] not in (each.voice for each in voices):
            voices = [VoiceStart(0, fields["voice"])]
        codes = [(offset, NOT_THE_HOLDING.get(str(voice))) for offset, voice in voices]
        marks = [(offset, Message(code) if code else None) for offset, code in codes]
        label, pages = ", ".join(_label(hit)), manifest.extraction.page_starts
        evidence = Evidence(source, label, partial(reference_of, hit), warnings, marks, pages)
        return replace(evidence, source=replace(source, warnings=evidence.warnings_between(0, len(hit.text))))


def _admits(wanted: object, value: str) -> bool:
    """Whether the asker's own filter passes the value. One for a law passes its articles."""
    listed = wanted if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
    return any(value == each or value.startswith(f"{each}:") for each in listed)


def _label(hit: Hit) -> Iterator[str]:
    fields = hit.metadata
    if is_a_book(fields) and not fields.get("provision"):
        fields = fields | fields.get(CARD, {})
        # The masker knows the author as the book writes the name, and not surname first.
        yield from (str(fields[name]) for name in ("livro_titulo", "autor", "ano") if fields.get(name))
        return
    yield reference_of(hit, pages=())
    law = known_laws().get(next(iter(fields.get("provision", ())), "").partition(":")[0])
    if law:
        yield from (name for name in (law.label, *law.names[:2]) if name not in hit.reference)
