"""What the vault records of each document, in `records/documents/<slug>.json`."""

from pathlib import PurePosixPath
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from lastro.messages import all_restored, restored
from lastro.model import Kind, PageStart, Removed, Role, Unit
from lastro.vault.naming import fingerprint
from lastro.vault.uncoded_warnings import with_code


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class UnitEntry(Record):
    start: int
    end: int
    path: tuple[str, ...]
    pages: tuple[int, ...] = ()

    @property
    def unit(self) -> Unit:
        return Unit(self.start, self.end, self.path)


class Annotation(Record):
    """The fields that a later stage added to a chunk, and what it made them from."""

    fields: dict[str, Any]
    basis: dict[str, Any] = {}


class ChunkEntry(Record):
    """A chunk file as Lastro last wrote it, against which a person's edits are detected."""

    id: str
    file: str = Field(pattern=r"^[^/\\]+$")
    # None for an adopted chunk whose wording is not in its folder's full text.
    start: int | None
    end: int | None
    pages: tuple[int, ...]
    path: tuple[str, ...]
    role: Role
    units: tuple[UnitEntry, ...]
    # The frontmatter that chunking wrote, or that was adopted.
    fields: dict[str, Any]
    body_hash: str
    # The whole file's hash, while it has no edits of a person's. None once Lastro has rewritten one that
    # does.
    file_hash: str | None
    # The hash of an adopted chunk's original file, to tell when that changes.
    origin_hash: str | None = None
    # A pair that waits for a person's review, outside its row's folder and the index.
    held: bool = False
    # Set for a decision's digest: an LLM's summary, which is no part of the text and has no offsets.
    digest: Literal["factual", "thesis"] | None = None
    # By stage.
    annotations: dict[str, Annotation] = {}
    # Fields that a person has set. They stay the person's, even if Lastro's own value later matches.
    set_by_people: tuple[str, ...] = ()
    # The ids of the chunks of earlier versions from which those fields were carried over.
    formerly: tuple[str, ...] = ()

    @property
    def written(self) -> dict[str, Any]:
        """The frontmatter that Lastro wrote: the chunk's own fields, plus each stage's annotation."""
        fields = dict(self.fields)
        for annotation in self.annotations.values():
            fields |= annotation.fields
        return fields


class Shelved(Record):
    """An edited chunk file in `kept/<slug>/`. The edit comes back if its chunk does."""

    file: str = Field(pattern=r"^[^/\\]+$")
    entry: ChunkEntry
    # It went there as the whole document was deleted or removed, and has had no successor yet.
    with_document: bool = False


class StoredDoubt(Record):
    """A sign that a page was misread, in English and as the code of its message."""

    page: int
    reason: str
    coded: dict[str, Any] | None = None

    @property
    def message(self) -> str:
        return restored(self.reason, self.coded)


class Hidden(Record):
    """How much text a page hides. Its words, perhaps a blacked-out name, are not kept."""

    page: int | None
    characters: int


class Extraction(Record):
    """What reading gave, beside the text itself in `_RAW_FULL.md`."""

    source_hash: str
    reader_version: int
    # How many documents the source holds. Fewer manifests than this mean that its reading is unfinished.
    documents: int = 1
    text_hash: str
    characters: int
    page_starts: tuple[PageStart, ...] = ()
    document_starts: tuple[int, ...] = ()
    removed: tuple[Removed, ...] = ()
    hidden: tuple[Hidden, ...] = ()
    # Whether the hidden words say that the case is sealed, which counts though they are left out.
    hides_seal: bool = False
    doubts: tuple[StoredDoubt, ...] = ()
    warnings: tuple[str, ...] = ()
    warning_codes: tuple[dict[str, Any], ...] = ()
    metadata: dict[str, Any] = {}

    @property
    def messages(self) -> list[str]:
        """The warnings, with their codes."""
        if self.warning_codes:
            return all_restored(self.warnings, self.warning_codes)
        return list(map(with_code, self.warnings))


class ConversationOrigin(Record):
    """Where a conversation is in its export, and what read it."""

    export: str = Field(pattern=r"^[a-z0-9_-]+$")
    row: int
    prompt_version: str
    model: str
    extracted_at: str
    # The digests of the folders that hold the export, below `conversations/` and outermost first.
    folders: tuple[str, ...] = ()


class Update(Record):
    """The articles in which a statute differs from the version of its file before it."""

    version: int
    changed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    revoked: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()


class Edition(Record):
    """Which copy of a statute, or edition of a book, a document is. See `editions.choice.Copy`."""

    work: str
    date: str = ""
    is_settled: bool = False
    lacks_notes: bool = False
    size: int = 0
    is_book: bool = False
    edition: int = 0
    opening: int = 0
    # Of a statute: the id by which it is cited, and a fingerprint of all its articles' words.
    law: str | None = None
    wording: str = ""
    is_excerpt: bool = False
    update: Update | None = None


class Manifest(Record):
    slug: str = Field(pattern=r"^[^/\\.][^/\\]*$")
    title: str
    # The original title, if it was replaced. Paid results stay keyed by it, so a new title costs nothing.
    first_title: str | None = None
    # Whether the current title came from a later version of the file, rather than from a person.
    retitled: bool = False
    # The titles of later versions. In paid results' keys, one that starts a chunk's path is replaced by the
    # first title.
    later_titles: tuple[str, ...] = ()
    author: str | None = None
    kind: Kind = "text"
    # The file's path within `sources/`; for an adopted book, the name of the file that it was made from.
    source: str
    # Where the file was copied from, or the folder adopted from. None for a file put straight in `sources/`.
    origin: str | None = None
    # The digest of the file at `origin` when it was last copied. A copy that differs was edited in the vault.
    origin_hash: str | None = None
    record_id: str | None = None
    # Its path in the ZIP archive that is its source.
    member: str | None = None
    # For a record, the name under which the versions of its file are listed.
    history: str | None = None
    conversation: ConversationOrigin | None = None
    adopted: bool = False
    removed: bool = False
    # What a trigger form or a flag chose. None follows the settings.
    chosen_strategy: str | None = None
    # Paid stages that a form or a flag turned on or off for this document.
    switches: dict[str, bool] = {}
    extraction: Extraction
    # The keys of the doubtful pages, and of those with hidden text, that a person has looked at.
    dismissed: tuple[str, ...] = ()
    # What made the present chunks, and the fingerprint of that stage's input.
    strategy: str | None = None
    # The strategies that did the cutting, and why, where `auto` chose them or `semantic` had to give way.
    cut_by: tuple[str, ...] = ()
    cut_because: str | None = None
    # The fingerprint of the text and the options alone, which a new title or file name leaves as it is.
    cut_from: str | None = None
    chunker_version: int | None = None
    chunked: str | None = None
    # The fingerprint of what its citations were last checked from.
    verified: str | None = None
    # The law, the series of súmulas or the case that it is the text of. None until it is verified.
    legal_ids: tuple[str, ...] | None = None
    # One for each work that it holds, which is several in a compilation of statutes.
    editions: tuple[Edition, ...] = ()
    # A decision's digests as the model drafted them, and the text, prompt and model that they are from.
    digests: Annotation | None = None
    chunks: tuple[ChunkEntry, ...] = ()
    shelved: tuple[Shelved, ...] = ()

    @property
    def has_chosen_title(self) -> bool:
        return self.first_title is not None and not self.retitled

    @property
    def is_record(self) -> bool:
        """Whether it is a record of a JSON file, and not a whole file or a whole member of an archive."""
        return self.record_id not in (None, self.member)

    def at(self, source: str) -> "Manifest":
        """Returns the manifest with a new source path, keeping the same version history."""
        return self.but(source=source, history=None if self.record_id is None else self.history_name)

    def keyed_place(self, entry: ChunkEntry) -> tuple[str, tuple[str, ...]]:
        """The title, and the chunk's path, under which its paid results are kept."""
        title = self.first_title or self.title
        is_retitled = entry.path and entry.path[0] in self.later_titles
        return title, (title, *entry.path[1:]) if is_retitled else entry.path

    @property
    def history_name(self) -> str:
        """The name under which the versions of its source are listed. No slug begins with `_`."""
        if self.conversation:
            return self.conversation.export
        return self.history or (self.slug if self.record_id is None else f"_{fingerprint(self.source)[:12]}")

    @property
    def is_cut_here(self) -> bool:
        """Whether Lastro chunks it from a source's text: true except for adopted books and chats."""
        return not (self.adopted or self.conversation)

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.source).name


class ManifestHead(Manifest):
    """A manifest less its chunks, which are nearly all of its size. It can be neither saved nor opened."""

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        return cls.model_construct(**dict(manifest)).but(chunks=(), shelved=())


def require_whole(manifest: Manifest) -> None:
    if isinstance(manifest, ManifestHead):
        raise TypeError(f"{manifest.slug}: the head of a manifest was given where its chunks are needed")
