"""The search command."""

from __future__ import annotations

import re
import textwrap
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lastro.cli.language import locale_language
from lastro.cli.options import Commands
from lastro.cli.output import pages_label, show, show_error, show_json
from lastro.cli.values import pathname, positive, words
from lastro.errors import InputError, UsageError
from lastro.messages import LANGUAGES, Message, about, translated
from lastro.model import Hits

if TYPE_CHECKING:
    from lastro.settings import Settings

LINE_WIDTH = 100
# The id of a query that was given on the command line.
ONLY_QUERY = "q1"
FOUND = {"doubtful": "search.shown_doubtful", "no": "search.shown_not_found"}
# The other voices have a warning.
VOICES = {"holding": "search.shown_holding", "formal": "search.shown_formal"}


def add_commands(command: Commands) -> None:
    parser = command("search", search, "find the articles, clauses and sections that answer a query")
    parser.add_argument("query", nargs="?", type=words, metavar="QUERY")
    parser.add_argument(
        "--queries", type=pathname, metavar="FILE.jsonl", help='many queries, as {"_id", "text"} lines'
    )
    parser.add_argument("-k", type=positive, default=10, metavar="N", help="how many hits (default: 10)")
    add_filter(parser)
    parser.add_argument(
        "--mode", choices=("hybrid", "dense", "keyword"), default="hybrid", help="(default: hybrid)"
    )
    parser.add_argument(
        "--rerank", action="store_true", help="reorder the best hits with a cross-encoder: slower"
    )
    parser.add_argument("--max-chars", type=positive, metavar="N", help="cap on the total of the hits' text")
    parser.add_argument("--as-of", metavar="DATE", help="search what existed on this day, such as 2015-12-31")
    parser.add_argument(
        "--lang", choices=LANGUAGES, help="of the labels and warnings (default: the locale's)"
    )


def add_filter(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--filter",
        action="append",
        type=_field_and_value,
        default=[],
        metavar="FIELD=VALUE",
        help="only hits with this value; repeat a field to accept any of several; a number also takes "
        "a bound, as in 'coverage_score>=0.7'",
    )


def filters_of(arguments: Namespace) -> dict[str, list[str]]:
    filters = defaultdict(list)
    for field, value in arguments.filter:
        filters[field].append(value)
    return filters


def search(settings: Settings, arguments: Namespace) -> int:
    from lastro.api import Index
    from lastro.filings import day_of

    if (arguments.query is None) == (arguments.queries is None):
        raise UsageError("Give either a query or --queries FILE.jsonl.")
    filters = filters_of(arguments)
    failed = False
    with Index(settings) as index:
        for query in (
            _read_queries(arguments.queries) if arguments.queries else [(ONLY_QUERY, arguments.query)]
        ):
            if isinstance(query, InputError):
                show_error(query)
                failed = True
                continue
            query_id, text = query
            hits = index.search(
                text,
                k=arguments.k,
                filters=filters,
                mode=arguments.mode,
                max_chars=arguments.max_chars,
                rerank=arguments.rerank,
                as_of=day_of(arguments.as_of, "--as-of"),
            )
            if arguments.json:
                show_json({"query_id": query_id, **hits.to_json()})
            else:
                show([f"{query_id}: {text}", ""] if arguments.queries else [])
                show(_lines(hits, arguments.lang or locale_language()))
    return int(failed)


def _field_and_value(typed: str) -> tuple[str, str]:
    text = words(typed)
    if bound := re.fullmatch(r"\s*(\w+)\s*([<>]=?)(.*)", text):
        return bound[1] + bound[2], bound[3]
    field, equals, value = text.partition("=")
    if not (equals and field.strip()):
        raise ArgumentTypeError(f"{text!r} is not FIELD=VALUE, as in kind=contract")
    return field.strip(), value


def _read_queries(path: Path) -> Iterator[tuple[str, str] | InputError]:
    from lastro.files.opening import data_text, unopened
    from lastro.files.records import records_in

    try:
        # It may be a pipe, as in `--queries <(head all.jsonl)`.
        records = list(records_in(data_text(path.read_bytes(), str(path)), str(path)))
    except OSError as error:
        raise UsageError(str(unopened(str(path), error))) from error
    if not records:
        raise UsageError(f'{path}: it has no queries. Write a {{"_id": ..., "text": ...}} on each line.')
    cure = 'Write it as {"_id": "q1", "text": "the query"}'
    for where, record in records:
        if isinstance(record, InputError):
            yield record
        elif record.get("_id") is None:
            yield InputError(where, "it has no `_id`", cure)
        elif not isinstance(text := record.get("text"), str) or not text.strip():
            yield InputError(where, "it has no `text`", cure)
        else:
            yield str(record["_id"]), text


def _lines(hits: Hits, language: str) -> Iterator[str]:
    def said(code: str, **params: object) -> str:
        return translated(Message(code, **params), language)

    yield from _verdict_lines(hits, said)
    yield from _hit_lines(hits, said)


def _verdict_lines(hits: Hits, said: Callable[..., str]) -> Iterator[str]:
    if not hits:
        yield said("search.shown_none")
    if hits.found != "yes" and (hits or hits.absent):
        yield from (textwrap.fill(said(FOUND[hits.found], reason=hits.reason), LINE_WIDTH), "")
    for absent in hits.absent:
        if absent.warning:
            yield from (said("search.shown_warning", warning=about(absent.text, absent.warning)), "")
        if absent.wording:
            yield said("search.shown_wording", citation=absent.text, origin=absent.origin)
            yield from (*map(_indented, absent.wording.splitlines()), "")
    if hits and hits.found == "no":
        yield from (said("search.shown_least_bad"), "")


def _hit_lines(hits: Hits, said: Callable[..., str]) -> Iterator[str]:
    from lastro.search.warnings import warnings_of

    for rank, hit in enumerate(hits, 1):
        count = hit.metadata["count"] if "likeness" in hit.metadata else 1
        yield f"{rank}. {hit.title}" + (f" ({said('search.shown_count', count=count)})" if count > 1 else "")
        about_it = said("search.shown_document", slug=hit.document, score=hit.score)
        yield f"   {hit.source}{pages_label(hit.pages)} ({about_it})"
        yield f"   {said('search.shown_reference', reference=hit.reference)}"
        yield _indented(hit.passage)
        why = hit.metadata["why"]
        for one in why.get("added", ()):
            yield _indented(said("search.shown_glossary", term=one["term"], wording=one["wording"]))
        if lenders := [one["document"] for one in why.get("lent_by", ())]:
            yield _indented(said("search.shown_lenders", slugs=lenders))
        if voice := VOICES.get(str(hit.metadata.get("voice"))):
            yield f"   {said(voice)}"
        if "revoked_law" in hit.metadata or "warning_codes" in hit.metadata:
            yield from (f"   {said('search.shown_warning', warning=one)}" for one in warnings_of(hit))
        yield ""


def _indented(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), LINE_WIDTH, initial_indent="   ", subsequent_indent="   ")
