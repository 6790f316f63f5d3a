"""The Python API. What `lastro` exports is the public surface; every other module may change."""

import copy
import os
from collections.abc import Iterable, Mapping
from datetime import date
from typing import TYPE_CHECKING, Any, Literal, Self

from lastro import search as searching
from lastro.answers.results import Answer
from lastro.citations import Checks
from lastro.errors import UsageError
from lastro.filings import Filing, Verifier, day_of
from lastro.messages import Message
from lastro.model import DocumentPage, Excerpt, Hits, Surroundings, Text
from lastro.pipeline.views.library import library_of
from lastro.search import QueryVectors
from lastro.search.documents import documents
from lastro.search.filters import check_positive, selection_for
from lastro.search.in_view import in_view
from lastro.search.index_model import for_own_queries
from lastro.search.query import as_indexed
from lastro.search.spellings import as_spelled
from lastro.search.units import AsOf, excerpt
from lastro.settings import Settings, load_settings
from lastro.stores import Selection, open_store
from lastro.vault.folders import view_of
from lastro.vault.vault import Vault

if TYPE_CHECKING:
    from lastro.asking import Asker
    from lastro.llm import Spending


class Index:
    """A vault's search index.

    >>> with lastro.Index("vault") as index:
    ...     hits = index.search("o juiz pode reduzir a multa?", k=3)
    >>> hits[0].source
    'licoes-de-contratos.md'

    Threads can share one, and an ingest can run while it is open. Use `with`, or call `close`.

    Args:
        vault: The vault's folder, or its loaded settings. By default `VAULT_PATH`, else `./vault`.
        folders: Folders of `sources/`. The index then acts as if the vault held nothing else.

    Raises:
        UsageError: A setting is wrong, or a newer Lastro wrote the vault.
    """

    def __init__(
        self, vault: str | os.PathLike[str] | Settings | None = None, *, folders: Iterable[str] | None = None
    ) -> None:
        self._settings = vault if isinstance(vault, Settings) else load_settings(vault)
        self._vault = Vault(self._settings)
        self._view = view_of(folders)
        self._store = in_view(open_store(self._settings), self._view)

    def within(self, folders: Iterable[str] | None) -> Self:
        """This index, limited to these folders too. It shares the open store, so make one for each request.

        >>> with lastro.Index("vault") as index:
        ...     len(index.within(["clientes/acme"]).search("multa"))
        0
        """
        limited, view = copy.copy(self), view_of(folders)
        limited._view, limited._store = self._view.narrowed(view), in_view(self._store, view)
        return limited

    def search(
        self,
        query: str,
        *,
        k: int = 10,
        filters: Mapping[str, object] | None = None,
        mode: Literal["hybrid", "dense", "keyword"] = "hybrid",
        max_chars: int | None = None,
        rerank: bool = False,
        as_of: date | str | None = None,
    ) -> Hits:
        """The articles, clauses and sections that match a query, best first.

        >>> with lastro.Index("vault") as index:
        ...     (hit,) = index.search("o juiz pode reduzir a multa?", k=1, filters={"kind": "book"})
        >>> hit.title.split(" > ")[-1]
        '4.3.2 Limite e redução'

        Args:
            query: A question, search terms or a citation.
            k: The most hits to return.
            filters: The value that each field must have. A list means any of its values.
            mode: Whether to match by keywords, by dense vectors, or by both.
            max_chars: The most that the hits' texts may total.
            rerank: Whether a cross-encoder reorders the best hits. Its first use downloads the model.
            as_of: A day, such as "2015-12-31", for what existed then, as it was worded if that is kept.

        Raises:
            UsageError: An argument is wrong, or the settings name another embedding model than the index's.
            LastroError: Nothing is indexed, or the store or a model that the search needs is unavailable.
        """
        self._vault.require_known_format()
        filters = self._as_indexed(filters)
        return self._find(
            query, k=k, filters=filters, mode=mode, max_chars=max_chars, rerank=rerank, as_of=day_of(as_of)
        )

    def _find(self, query: str, **options: Any) -> Hits:
        return searching.search(self._store, self._settings, query, **options)

    def ask(
        self,
        question: str,
        *,
        k: int = 8,
        filters: Mapping[str, object] | None = None,
        as_of: date | str | None = None,
        mode: Literal["hybrid", "dense", "keyword"] = "hybrid",
        rerank: bool = False,
        personal: Iterable[str] = (),
        budget: "float | Spending | None" = None,
        dry_run: bool = False,
        refresh_stale: bool = False,
    ) -> Answer:
        """Has an LLM answer from the hits and what they refer to, and keeps the statements that pass checks.

        >>> with lastro.Index("vault") as index:
        ...     answer = index.ask("o juiz pode reduzir a multa?", dry_run=True)
        >>> answer.status, answer.estimate["calls"]
        ('dry_run', 1)

        The request is masked, has nothing of a private document, and is paid for once. With no key, or
        with nothing found, no call is made, and `status` says so.

        Args:
            question: In the user's own words.
            k, filters, as_of, mode, rerank: As for `search`. The filters hold for cross-references too.
            personal: Names and other values to mask, beside those that the masker finds.
            budget: The most that this may cost, in USD. By default, the setting `llm.budget`.
            dry_run: Whether to give only the sources and the estimate.
            refresh_stale: Whether to pay again for what another prompt or model answered.

        Raises:
            UsageError: As `search` does.
            LastroError: As `search` does; or the budget is too small, or the provider gives no reply.
        """
        from lastro.llm import Spending

        self._vault.require_known_format()
        spending = budget if isinstance(budget, Spending) else Spending(budget, interactive=True)
        asker = self._asker(spending, dry_run=dry_run, refresh_stale=refresh_stale)
        filters, day = self._as_indexed(filters), day_of(as_of)
        return asker.ask(
            question, k=k, filters=filters, as_of=day, mode=mode, rerank=rerank, personal=personal
        )

    def _asker(self, spending: "Spending", **options: Any) -> "Asker":
        from lastro.asking import Asker

        return Asker(self._store, self._settings, spending, **options)

    def facets(
        self,
        fields: Iterable[str] | None = None,
        *,
        filters: Mapping[str, object] | None = None,
        limit: int = 20,
    ) -> dict[str, dict[str | int, int]]:
        """The commonest values of each filter field, and how many passages have each.

        >>> with lastro.Index("vault") as index:
        ...     index.facets(["kind"])
        {'kind': {'book': 19}}

        Args:
            fields: The filter fields to count.
            filters: As for `search`. A field's own filter does not narrow its counts.
            limit: The most values to return for a field.

        Raises:
            UsageError: An argument is wrong.
            LastroError: The store is unavailable.
        """
        own = self._settings.metadata.names
        return searching.facets(self._store, fields, self._as_indexed(filters), limit, own)

    def unit(
        self,
        id: str,
        *,
        neighbours: int = 0,
        filters: Mapping[str, object] | None = None,
        as_of: date | str | None = None,
    ) -> Excerpt | None:
        """The unit or the article that has this id, with its neighbours. None if there is none.

        >>> with lastro.Index("vault") as index:
        ...     (hit,) = index.search("o juiz pode reduzir a multa?", k=1)
        ...     found = index.unit(hit.id, neighbours=1)
        >>> found.units[0].text == hit.text, len(found.before)
        (True, 1)

        Args:
            id: A hit's `id`, or that of an article, a súmula or a tema, such as `lei-8078:art-49`.
            neighbours: How many units to give on each side.
            filters: As for `search`, to choose between the documents that hold an article.
            as_of: As for `search`: the wording of that day, and nothing that did not yet exist.

        Raises:
            UsageError: An argument is wrong.
            LastroError: The store is unavailable.
        """
        then = AsOf(day, self._settings) if (day := day_of(as_of)) else None
        return excerpt(self._store, id, neighbours=neighbours, among=self._among(filters), as_of=then)

    def documents(
        self, *, filters: Mapping[str, object] | None = None, after: str | None = None, limit: int = 100
    ) -> DocumentPage:
        """A page of the indexed documents, in the order of their slugs.

        >>> with lastro.Index("vault") as index:
        ...     [each.source for each in index.documents().documents]
        ['licoes-de-contratos.md']

        Args:
            filters: As for `search`. A document is listed if a passage of it passes.
            after: The `next` of the page before.
            limit: The most documents on a page.

        Raises:
            UsageError: An argument is wrong.
            LastroError: The store is unavailable.
        """
        return documents(self._store, self._among(filters), after, limit)

    def graph(self, id: str, *, limit: int = 100) -> Surroundings | None:
        """The graph's node with this id, its edges, and the nodes that they lead to. None if there is none.

        >>> with lastro.Index("vault") as index:
        ...     index.graph("licoes-de-contratos").edges[0].type
        'PART_OF'

        Args:
            id: A document's slug, a hit's `chunk_id`, a citation's id, or a concept.
            limit: The most edges to return.

        Raises:
            UsageError: An argument is wrong.
            LastroError: The graph is unavailable.
        """
        from lastro.search.surroundings import surroundings
        from lastro.stores.graph import open_graph

        check_positive("limit", limit)
        with open_graph(self._settings) as graph:
            return surroundings(graph, as_indexed(str(id)).strip(), limit, self._slugs_in_view())

    def encode(self, query: str) -> QueryVectors:
        """As `encode_query`, with this index's model.

        >>> with lastro.Index("vault") as index:
        ...     index.encode("multa").keywords.values
        [1.0]
        """
        return searching.encode_query(query, for_own_queries(self._store, self._settings))

    def _slugs_in_view(self) -> set[str] | None:
        """None if the view is the whole vault."""
        return set(self._store.count_by_document()) if self._view.is_limited else None

    def _as_indexed(self, filters: Mapping[str, object] | None) -> Mapping[str, object] | None:
        return as_spelled(self._store, self._settings, _in_vocabulary(filters, self._settings))

    def _among(self, filters: Mapping[str, object] | None) -> Selection:
        return selection_for(self._as_indexed(filters) or {}, self._settings.metadata.names)

    def close(self) -> None:
        """Frees the store's files or connection."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _in_vocabulary(filters: Mapping[str, object] | None, settings: Settings) -> Mapping[str, object] | None:
    """A filter finds a term by any spelling that the index filed under it."""
    if not (filters and isinstance(filters, Mapping)):
        return filters
    from lastro.enrichment import load_vocabulary

    vocabulary = load_vocabulary(settings)

    def filed(field: str, value: object) -> object:
        return vocabulary.canonical(field, value) if isinstance(value, str) else value

    return {
        field: [filed(field, item) for item in value]
        if isinstance(value, list | tuple | set | frozenset)
        else filed(field, value)
        for field, value in filters.items()
    }


def encode_query(text: str, vault: str | os.PathLike[str] | None = None) -> QueryVectors:
    """A query's two vectors, for a program that talks to Qdrant itself.

    >>> query = lastro.encode_query("multa", "vault")
    >>> len(query.dense), query.keywords.values
    (384, [1.0])

    `keywords` is sparse, with `indices` and `values`. `dense` is None while the model is unavailable.

    Args:
        text: The query.
        vault: The vault whose index tells the model. By default `VAULT_PATH`, else `./vault`.
            With `QDRANT_URL`, the server's collection tells it, and the vault need not be here.

    Raises:
        UsageError: The query is empty, or the settings name another embedding model than the index's.
        LastroError: The store is unavailable.
    """
    with Index(vault) as index:
        return index.encode(text)


def verify(
    text: str,
    *,
    as_of: date | str | None = None,
    check_sumulas: bool = True,
    check_ministros: bool = True,
    check_processos: bool = True,
    check_legislacao: bool = True,
    check_temas: bool = True,
    check_orientacoes: bool = True,
    check_doutrina: bool = True,
    judge: bool = False,
    budget: float | None = None,
    vault: str | os.PathLike[str] | None = None,
    folders: Iterable[str] | None = None,
) -> dict[str, Any]:
    """Finds a text's citations, and says whether each is real, in force and rightly quoted.

    >>> result = lastro.verify("Vale a Súmula 469 do STJ.")
    >>> result["sumulas"][0]["verdict"], result["metrics"]["risk_level"]
    ('outdated', 'high')

    The result is what `lastro verify --json` prints. It needs no vault and, without `judge`, no LLM.

    Args:
        text: The text itself, not a file's name.
        as_of: The day to judge by, such as "2015-12-31". By default, today.
        check_sumulas, check_ministros, check_processos, check_legislacao: False leaves that kind out.
        check_temas, check_orientacoes, check_doutrina: Likewise.
        judge: Whether to pay an LLM to say if each source supports what the text says of it.
        budget: The most that this may cost, in USD. By default, the setting `llm.budget`.
        vault: A vault whose own reference rows and documents count too.
            By default `VAULT_PATH`, else `./vault`.
        folders: As for `Index`: only the documents of these folders count.

    Raises:
        UsageError: `text` is not a string, or `as_of` is not a date.
        LastroError: With `judge`, there is no key, or the provider refuses every call.
    """
    if not isinstance(text, str):
        raise UsageError(Message("setup.not_a_text", kind=type(text).__name__))
    settings, view, paid = load_settings(vault), view_of(folders), None
    if judge:
        from lastro.filings.judge import Judge
        from lastro.llm import Spending

        paid = Judge(settings, Spending(budget, interactive=True), view=view)
    checks = Checks(
        check_sumulas,
        check_ministros,
        check_processos,
        check_legislacao,
        check_temas,
        check_orientacoes,
        check_doutrina,
    )
    verifier = Verifier(settings, day_of(as_of), checks, judge=paid, library=library_of(settings, view=view))
    return verifier.verify(Filing(Text(text))).require_judged().to_json()
