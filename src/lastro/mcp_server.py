"""Search, answers and the citation verifier, as tools of the Model Context Protocol."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from lastro import api
from lastro.asking import Asker
from lastro.citations import Checks
from lastro.errors import LastroError
from lastro.filings import Filing, Verifier, day_of
from lastro.llm import Spending
from lastro.model import Hits, Text
from lastro.pipeline.views.library import library_of
from lastro.pipeline.views.masked_hits import MaskedHits
from lastro.pipeline.views.showing import require_vault, search_shown
from lastro.pipeline.views.withholding import Withholding
from lastro.settings import load_settings
from lastro.stores import FILTER_FIELDS
from lastro.stores.own_fields import own_fields

INSTRUCTIONS = (
    "A library of Brazilian legal documents. Search in Portuguese, and cite a hit by its reference. "
    "Before you answer, verify your draft's citations: `unverified` does not mean valid, and "
    "`suspect` means that the data speaks against it. Heed a hit's `warnings`."
)
TOKENS = (
    " Tokens such as [PESSOA_1] stand for personal data: write them as they are, in queries and filters too."
)
FILTERS = "Field to value, or to a list of values. A `folder` includes its subfolders. The fields: "
READS_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)
PAYS = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True)


class _IndexForModels(api.Index):
    """Leaves out private and sealed documents."""

    def _find(self, query: str, **options: Any) -> Hits:
        require_vault(self._vault, self._store)
        # The settings are read again, as the server outlives a change to their private globs.
        return search_shown(self._store, Withholding(load_settings(self._vault.root)), query, **options)

    def _asker(self, spending: Spending, **options: Any) -> Asker:
        return Asker(self._store, load_settings(self._vault.root), spending, for_model=True, **options)


def serve(vault: Path, masked: bool = True, folders: list[str] | None = None) -> None:
    """Over standard input and output, until the client closes them."""
    with _IndexForModels(vault, folders=folders) as index:
        _server(index, vault, masked).run()


def _server(index: api.Index, vault: Path, masked: bool = True) -> MCPServer[Any]:
    masker = MaskedHits(settings := load_settings(vault))
    filters_help = FILTERS + ", ".join([*own_fields(settings), *FILTER_FIELDS])
    server: MCPServer[Any] = MCPServer(
        "lastro",
        instructions=INSTRUCTIONS + (TOKENS if masked else ""),
        version=version("lastro"),
        log_level="WARNING",
    )

    @server.tool(annotations=READS_ONLY)
    def search(
        query: str,
        k: Annotated[int, Field(ge=1, le=100)] = 5,
        filters: Annotated[dict[str, Any] | None, Field(description=filters_help)] = None,
        mode: Literal["hybrid", "dense", "keyword"] = "hybrid",
        rerank: bool = False,
        max_chars: Annotated[int, Field(ge=1, description="The cap on the total of the hits' text")] = 12_000,
        as_of: Annotated[
            str | None, Field(description="Search the law as of this day, such as 2015-12-31")
        ] = None,
    ) -> dict[str, Any]:
        """Finds the articles, clauses and sections that answer a question, or that cite a provision.

        `found` is `yes`, `doubtful` or `no`. With `no`, the hits are only the least bad: do not cite them.
        """
        find = partial(index.search, k=k, mode=mode, rerank=rerank, max_chars=max_chars, as_of=as_of)
        with _explained():
            if masked:
                return masker.search(find, query=query, filters=filters)
            return find(query, filters=filters).to_json()

    @server.tool(annotations=PAYS)
    def ask(
        question: str,
        k: Annotated[int, Field(ge=1, le=100)] = 8,
        filters: Annotated[dict[str, Any] | None, Field(description=FILTERS)] = None,
        as_of: Annotated[str | None, Field(description="Answer by this day, such as 2015-12-31")] = None,
    ) -> dict[str, Any]:
        """Pays the library's LLM for statements, each with a quotation that code has found in its source.

        Pass on each statement's references and warnings. Unless `status` is `answered`, `reason` says why.
        """
        answer = partial(index.ask, k=k, as_of=as_of, budget=Spending.of_requests())
        with _explained():
            if masked:
                return masker.ask(answer, question=question, filters=filters)
            return asdict(answer(question, filters=filters))

    @server.tool(annotations=READS_ONLY)
    def verify(
        text: str,
        as_of: Annotated[str | None, Field(description="Judge by this day, such as 2015-12-31")] = None,
        check_sumulas: bool = True,
        check_ministros: bool = True,
        check_processos: bool = True,
        check_legislacao: bool = True,
        check_temas: bool = True,
        check_orientacoes: bool = True,
        check_doutrina: bool = True,
    ) -> dict[str, Any]:
        """Says whether a text's laws, súmulas, temas and cases are real, in force and rightly quoted."""
        checks = Checks(
            check_sumulas,
            check_ministros,
            check_processos,
            check_legislacao,
            check_temas,
            check_orientacoes,
            check_doutrina,
        )
        with _explained():
            settings = load_settings(vault)
            library = library_of(settings, for_model=True, view=index._view)
            shown = masker.library(library, text) if masked else library
            return (
                Verifier(settings, day_of(as_of), checks, library=shown).verify(Filing(Text(text))).to_json()
            )

    return server


@contextmanager
def _explained() -> Iterator[None]:
    """The SDK hides the message of any other error from the client."""
    try:
        yield
    except LastroError as error:
        raise ToolError(str(error)) from error
