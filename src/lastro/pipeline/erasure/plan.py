"""The plan of an erasure, in `records/erasing.json`. Each step is idempotent, to survive a crash.

Paths are relative to the vault. Once the files have been dealt with, the plan is replaced by one that names
nothing that was erased.
"""

from pydantic import BaseModel, Field, ValidationError

from lastro.conversations import Shape
from lastro.errors import InputError
from lastro.messages import Message
from lastro.pipeline.engine.report import MessageText
from lastro.pipeline.erasure.traces import Traces
from lastro.pipeline.sources.erasure_record import Erasure
from lastro.text_io import as_saved
from lastro.vault.manifest import Record
from lastro.vault.plans import Name
from lastro.vault.vault import Vault
from lastro.vault.writing import write_atomically


class Cut(Record):
    """Takes conversations or records out of a file and of its versions."""

    history: str
    # None for a file of records.
    shape: Shape | None
    marks: frozenset[str]
    # Maps the source, and any copy of it that waits or was set aside, to the suffix of its format.
    files: dict[Name, str]
    # Maps each content's old hash to its new hash and the number of items removed from it.
    digests: dict[str, tuple[str, int]]


class Plan(Record):
    record: Erasure
    traces: Traces = Traces()
    cuts: tuple[Cut, ...] = ()
    # Files and folders.
    delete: tuple[Name, ...] = ()
    # The hash of each source to delete. After a crash, another file may take its path, and must be spared.
    sources: dict[Name, str] = Field(default_factory=dict)
    # The replies and score sheets that stay, each with the label of the document that it serves.
    clean: dict[Name, str] = Field(default_factory=dict)
    # Maps each evaluation file to the ids of the rows to delete.
    sheet_rows: dict[Name, frozenset[str]] = Field(default_factory=dict)
    # The export's label and the row of each conversation that is cut out.
    rows: tuple[tuple[str, int], ...] = ()
    # The documents that stay and have changed, and so are loaded again.
    reload: tuple[str, ...] = ()
    # Why the last try failed. Such a plan is retried only by a run that changes the vault anyway.
    failures: tuple[str, ...] = ()

    @property
    def has_files_left(self) -> bool:
        return bool(self.cuts or self.delete or self.traces != Traces())


class Preview(BaseModel):
    """What an erasure would take, for a person to agree to."""

    documents: list[str]
    exports: list[str]
    # Within `sources/`: what is deleted, and what loses some of its conversations or records.
    deleted: list[str]
    rewritten: list[str]
    counts: dict[str, int]
    # What stays, and what is out of reach.
    notes: list[MessageText]


def save_plan(vault: Vault, plan: Plan) -> None:
    write_atomically(vault.erasing, plan.model_dump_json(indent=1).encode())


def saved_plan(vault: Vault) -> Plan | None:
    try:
        return Plan.model_validate_json(as_saved(vault.erasing.read_bytes()))
    except FileNotFoundError:
        return None
    except ValidationError as error:
        cause, cure = Message("erasure.plan_damaged"), Message("erasure.delete_plan")
        raise InputError(str(vault.erasing), cause, cure) from error
