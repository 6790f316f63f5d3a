"""The command that answers a question."""

from __future__ import annotations

import textwrap
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from lastro.cli.language import locale_language
from lastro.cli.options import Commands, add_api_key, keyed
from lastro.cli.output import show, show_json
from lastro.cli.searching import LINE_WIDTH, add_filter, filters_of
from lastro.cli.values import dollars, positive, words
from lastro.messages import LANGUAGES, Message, translated

if TYPE_CHECKING:
    from lastro.answers.results import Answer
    from lastro.model import Hit
    from lastro.settings import Settings


def add_commands(command: Commands) -> None:
    parser = command("ask", ask, "have an LLM answer from the vault, and check each statement's quotation")
    parser.add_argument("question", type=words, metavar="QUESTION")
    parser.add_argument("-k", type=positive, default=8, metavar="N", help="how many hits (default: 8)")
    add_filter(parser)
    parser.add_argument("--as-of", metavar="DATE", help="answer by the law of this day, such as 2015-12-31")
    parser.add_argument("--rerank", action="store_true", help="choose the hits with a cross-encoder: slower")
    parser.add_argument("--dry-run", action="store_true", help="make no call; show the sources and the cost")
    parser.add_argument("--budget", type=dollars, metavar="USD", help="hard cap on the cost (default: 5)")
    parser.add_argument(
        "--refresh-stale", action="store_true", help="pay again for what another prompt or model answered"
    )
    add_api_key(parser)
    parser.add_argument("--lang", choices=LANGUAGES, help="of the notes and warnings (default: the locale's)")


def ask(settings: Settings, arguments: Namespace) -> int:
    from lastro.api import Index
    from lastro.asking.gathering import ROLE
    from lastro.filings import day_of

    with Index(keyed(settings, ROLE, arguments)) as index:
        answer = index.ask(
            arguments.question,
            k=arguments.k,
            filters=filters_of(arguments),
            as_of=day_of(arguments.as_of, "--as-of"),
            rerank=arguments.rerank,
            budget=arguments.budget,
            dry_run=arguments.dry_run,
            refresh_stale=arguments.refresh_stale,
        )
    if arguments.json:
        show_json(asdict(answer))
    else:
        show(_Printer(arguments.lang or locale_language()).lines(answer))
    return 0


class _Printer:
    def __init__(self, language: str) -> None:
        self._language = language

    def lines(self, answer: Answer) -> Iterator[str]:
        """What qualifies the answer comes before it."""
        from lastro.search.warnings import warnings_of

        opening = [*answer.notes, *([] if answer.statements else [answer.reason])]
        yield from (f"{self._filled(note)}\n" for note in opening)
        for absent in answer.absent:
            yield self._filled(Message("answers.absent", citation=absent.text))
            yield from self._warnings([absent.warning] if absent.warning else [])
            if absent.wording:
                yield self._filled(Message("answers.official_wording", origin=absent.origin))
                yield self._filled(absent.wording, 3)
            yield ""
        for statement in answer.statements:
            yield self._filled(statement.text)
            for quotation in statement.quotations:
                yield self._filled(f"“{quotation.text}”", 3)
                yield self._filled(f"[{quotation.source}] {quotation.reference}", 3)
            yield from self._warnings(statement.warnings)
            yield ""
        for each in answer.left_out:
            yield f"{self._filled(Message('answers.left_out', reason=each.reason))}\n"
        yield from self._sources(answer)
        yield from [self._filled(Message("answers.private_passages"))] if answer.withheld else []
        for hit in answer.withheld:
            yield from self._passage("-", hit, warnings_of(hit))
        yield from [self._filled(answer.reason)] if answer.statements else []
        if answer.model:
            yield self._filled(
                Message("answers.spent", model=answer.model, calls=answer.calls, cost=answer.cost)
            )

    def _sources(self, answer: Answer) -> Iterator[str]:
        quoted = {quotation.source for each in answer.statements for quotation in each.quotations}
        if quoted:
            yield self._filled(Message("answers.sources"))
            used = (source for source in answer.sources if source.number in quoted)
            yield from (self._filled(f"[{s.number}] {s.hit.reference} ({s.hit.source})") for s in used)
            yield ""
            return
        for source in answer.sources:
            referred = source.referred_by and Message("answers.referred_by", number=source.referred_by)
            yield from self._passage(f"[{source.number}]", source.hit, source.warnings, referred or "")

    def _passage(self, mark: str, hit: Hit, warnings: Iterable[str], remark: str = "") -> Iterator[str]:
        remarks = "; ".join(filter(None, (hit.source, translated(remark, self._language))))
        yield self._filled(f"{mark} {hit.reference} ({remarks})")
        yield self._filled(hit.passage, 3)
        yield from self._warnings(warnings)
        yield ""

    def _warnings(self, warnings: Iterable[str]) -> Iterator[str]:
        return (self._filled(Message("answers.warning", warning=warning), 3) for warning in warnings)

    def _filled(self, text: str, indent: int = 0) -> str:
        line, margin = " ".join(translated(text, self._language).split()), " " * indent
        return textwrap.fill(
            line, LINE_WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
        )
