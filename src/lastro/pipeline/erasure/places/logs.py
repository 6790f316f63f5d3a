"""Reads whom the logs name, and takes the erased documents out of them and of the runs' own files."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from lastro.llm.costs import CALLS_LOG
from lastro.pipeline.engine.past_failures import RUNS_LOG
from lastro.pipeline.erasure.traces import Traces, export_in
from lastro.vault.vault import Vault
from lastro.vault.writing import write_atomically

# Under `.lastro/`: a record of each run that `lastro serve` started.
LIBRARY_RUNS = "library-runs"
# A call is logged at most so long after its reply is saved.
LOGGED_WITHIN_SECONDS = 2
_LABEL_AND_ERROR = re.compile(rb'("(?:label|error)":\s*)"(?:[^"\\]|\\.)*"')


class PaidCalls:
    """Tells which job a saved reply was paid for. One saved without its label is found in the log."""

    def __init__(self, vault: Vault) -> None:
        self._log = vault.logs / CALLS_LOG

    def labels_of(self, task: str, saved: Mapping[str, Any]) -> set[str]:
        """Several, if like calls ended in the same second."""
        if saved.get("label"):
            return {saved["label"]}
        if (second := _second(saved.get("created_at") or saved.get("failed_at"))) is None:
            return set()
        tokens = saved.get("input_tokens"), saved.get("output_tokens")
        near = [
            call
            for later in range(LOGGED_WITHIN_SECONDS + 1)
            for call in self._calls.get(
                (task, "value" in saved, second + (later if "value" in saved else -later)), ()
            )
        ]
        # A reply that needed a repair has the tokens of both calls.
        return {label for label, used in near if used == tokens} or {label for label, _ in near}

    @cached_property
    def _calls(self) -> dict[tuple[Any, ...], list[tuple[str, tuple[Any, Any]]]]:
        calls = defaultdict(list)
        for call in _entries(self._log):
            when = call.get("task"), call.get("success"), _second(call.get("timestamp"))
            calls[when].append(
                (str(call.get("label")), (call.get("input_tokens"), call.get("output_tokens")))
            )
        return calls


def logged_owners(vault: Vault) -> tuple[set[str], set[str]]:
    """The slugs and the exports' labels that were paid for or deleted, or whose edits are kept."""
    labels = {str(call.get("label")) for call in _entries(vault.logs / CALLS_LOG)}
    slugs = {label.split("/")[1] for label in labels if label.startswith("chunks/")}
    slugs |= {slug for run in _entries(vault.logs / RUNS_LOG) for slug in run.get("deleted", ())}
    slugs |= {folder.name for folder in vault.kept.glob("*/")}
    safe = {slug for slug in slugs if re.fullmatch(r"[\w-]+", slug)}
    return safe, set(filter(None, map(export_in, labels)))


def clear_logs(vault: Vault, traces: Traces, rows: set[tuple[str, int]], dry_run: bool = False) -> int:
    """Counts the lines. `rows` has the label and row of each conversation that goes from an export."""
    changed = 0
    for path in sorted(vault.logs.glob("*.jsonl")):
        if path.name == CALLS_LOG:
            changed += _unlabel_calls(path, traces, rows, dry_run)
            continue
        before = path.read_bytes().splitlines(keepends=True)
        after = [_cleared(line, traces, rows) for line in before]
        changed += sum(map(bytes.__ne__, before, after))
        if after != before and not dry_run:
            write_atomically(path, b"".join(after))
    return changed


def clear_run_files(vault: Vault, traces: Traces) -> None:
    """The samples, the unfinished `--force` runs, the Library's runs, and what a DAG's tasks hand on."""
    for path in [*vault.records.glob("samples/*.json"), *vault.records.glob("redo-*.json")]:
        with suppress(ValueError, AttributeError):  # the command that uses it says that it is damaged
            before = json.loads(path.read_bytes())
            after = {
                key: value
                for key, value in before.items()
                if not traces.has_slug(value["chunk"].split("/")[0] if isinstance(value, dict) else key)
            }
            _rewrite(path, before, after or None)
    for path in vault.derived.glob(f"{LIBRARY_RUNS}/*.json"):
        if traces.is_in(path.read_text(errors="replace")):
            _clear_library_run(path, traces)
    for path in sorted(vault.derived.glob("runs/*/*")):
        if path.is_file() and traces.is_in(text := path.read_text(errors="replace")):
            with suppress(ValueError):  # it is not JSON, and so a mark that names nothing
                _rewrite(path, before := json.loads(text), _without(before, traces))


def _clear_library_run(path: Path, traces: Traces) -> None:
    """It stays, to be resumed, if it had other files too. With none left it would be a run of them all."""
    try:
        after = _without(before := json.loads(path.read_bytes()), traces)
        is_emptied = before["order"]["sources"] and not after["order"]["sources"]
    except (ValueError, LookupError, TypeError):  # it is damaged, and no page shows it
        path.unlink()
    else:
        _rewrite(path, before, None if is_emptied or traces.is_named_in(json.dumps(after)) else after)


def _rewrite(path: Path, before: Any, after: Any) -> None:
    if after is None:
        path.unlink()
    elif after != before:
        write_atomically(
            path, f"{json.dumps(after, ensure_ascii=False, indent=1)}\n".encode(errors="backslashreplace")
        )


def _cleared(line: bytes, traces: Traces, rows: set[tuple[str, int]]) -> bytes:
    if (entry := _parsed(line)) is None:
        return b"" if traces.is_in(line.decode(errors="replace")) else line
    file = str(entry.get("file", ""))
    if traces.is_on(file) or traces.has_slug(str(entry.get("document"))) or (file, entry.get("row")) in rows:
        return b""
    # A conversation's folder is renumbered when rows move, and its files are named for their questions.
    if file.startswith("knowledge_base_rag/") and traces.has_words_in(file.rpartition("/")[2]):
        return b""
    after = _without(entry, traces)
    return (
        line
        if after == entry
        else f"{json.dumps(after, ensure_ascii=False)}\n".encode(errors="backslashreplace")
    )


def _without(value: Any, traces: Traces) -> Any:
    """The value with no message, slug or name of an erased document in any of its lists."""
    if isinstance(value, list):
        return [_without(item, traces) for item in value if not _names_erased(item, traces)]
    if not isinstance(value, dict):
        return value
    return {
        key: "erased" if key == "error" and traces.is_in(str(item)) else _without(item, traces)
        for key, item in value.items()
    }


def _names_erased(item: Any, traces: Traces) -> bool:
    """A message's code goes with its text, as its parameters repeat the names."""
    text = item.get("text") if isinstance(item, dict) and "code" in item else item
    return isinstance(text, str) and traces.is_in(text)


def _unlabel_calls(path: Path, traces: Traces, rows: set[tuple[str, int]], dry_run: bool) -> int:
    """Each line keeps its cost and its length: others append meanwhile, and DAG runs hold offsets into it."""
    labels = {f"{label}, row {row}" for label, row in rows}
    changed = 0
    with path.open("rb") as lines, path.open("rb" if dry_run else "r+b", buffering=0) as writer:
        end = 0
        for line in lines:
            start, end, text = end, end + len(line), line.rstrip(b"\r\n")
            if (call := _parsed(line)) is None:
                new = b"" if traces.is_in(line.decode(errors="replace")) else text
            else:
                erased = traces.is_on(label := str(call.get("label"))) or label in labels
                new = _LABEL_AND_ERROR.sub(rb'\1""', text) if erased else text
            changed += new != text
            if new != text and not dry_run:
                writer.seek(start)
                writer.write(new.ljust(len(text)))
    return changed


def _entries(path: Path) -> Iterator[dict[str, Any]]:
    if path.is_file():
        with path.open("rb") as lines:
            yield from filter(None, map(_parsed, lines))


def _parsed(line: bytes) -> dict[str, Any] | None:
    try:
        entry = json.loads(line)
    except ValueError:
        return None
    return entry if isinstance(entry, dict) else None


def _second(moment: Any) -> int | None:
    try:
        return int(datetime.fromisoformat(moment).timestamp())
    except (ValueError, TypeError):
        return None
