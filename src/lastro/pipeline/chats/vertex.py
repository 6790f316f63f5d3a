"""The metadata file with which Vertex AI Search imports `knowledge_base_rag/` from Cloud Storage."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from lastro.errors import LastroError, UsageError
from lastro.pipeline.report import Report
from lastro.pipeline.workspace import Workspace
from lastro.settings import Settings
from lastro.vault.documents import ChunkFile, with_body
from lastro.vault.pair_files import is_held_back, question_and_answer
from lastro.vault.writing import write_atomically

PLACEHOLDER = "gs://BUCKET/knowledge_base_rag"
# Vertex indexes a file whole, so it gets scored pairs from here, without their markers.
COPIES = "_vertex"


def export_vertex(settings: Settings, uri: str | None, output: Path | None) -> Report:
    """`uri` is where the folder will be in Cloud Storage."""
    report = Report()
    uri = uri or settings.conversations.vertex_uri
    if uri and not uri.startswith("gs://"):
        raise UsageError(f"{uri}: give where the folder will be in Cloud Storage, such as {PLACEHOLDER}.")
    with Workspace(settings) as workspace:
        vault = workspace.vault
        vault.require()
        if (vault.pairs / COPIES).exists():
            shutil.rmtree(vault.pairs / COPIES)
        base = (uri or PLACEHOLDER).rstrip("/")
        lines = [
            _line(file, f"{base}/{_unmarked(vault.pairs, file).relative_to(vault.pairs).as_posix()}")
            for file in _pairs(workspace, report)
        ]
    if not lines:
        raise LastroError(f"{vault.root}: there are no pairs to export. Run `lastro conversations FILE`.")
    output = output or vault.pairs / "metadata.jsonl"
    write_atomically(output, "".join(lines).encode())
    report.note(f"Wrote {len(lines)} pairs to {output}.")
    if not uri:
        report.note(f"Its addresses begin with the placeholder {PLACEHOLDER}. Give the real one with --uri.")
    return report


def _pairs(workspace: Workspace, report: Report) -> Iterator[ChunkFile]:
    for batch in workspace.batches(workspace.vault.slugs()):
        with workspace.holding(batch) as documents:
            files = [file for doc in documents if doc.manifest.conversation for file in doc.files]
        for file in files:
            if file.fault:
                report.fail(str(file.fault))
            elif file.body and not (file.entry.held or is_held_back(file.fields)):
                yield file


def _unmarked(folder: Path, file: ChunkFile) -> Path:
    """The pair's own file, or a copy of it if it has markers."""
    if not file.markers:
        return file.path
    copy = folder / COPIES / f"{file.entry.fields['qa_id']}.txt"
    write_atomically(copy, with_body(file.text, file.body).encode())
    return copy


def _line(file: ChunkFile, uri: str) -> str:
    record = {
        "id": file.entry.fields["qa_id"],
        "structData": {"title": question_and_answer(file.body)[0], **file.fields},
        "content": {"mimeType": "text/plain", "uri": uri},
    }
    return f"{json.dumps(record)}\n"
