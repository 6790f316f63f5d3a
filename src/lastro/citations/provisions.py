"""The articles of the compiled statutes, with their paragraphs, incisos and alíneas."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from lastro.citations import cells, tables
from lastro.citations.acts import Acts
from lastro.citations.find.articles import next_run
from lastro.citations.find.nesting import Path
from lastro.citations.folding import Folded
from lastro.citations.ids import SEPARATOR
from lastro.citations.keyed import KeyedTable
from lastro.citations.reference import ARTICLES, LAWS, PROVISIONS, Reference
from lastro.citations.sheets import header_of, read_sheet
from lastro.citations.tables import Article, Law, Row
from lastro.messages import Message

ERRATA = "dispositivos_errata.csv"
# A decree this short only approves a treaty or a regulation, whose own articles are what is cited.
_LONGEST_APPROVAL = 5

_PATH = r"(?:(?:par|inc|ali)-[a-z0-9-]+(?::|$))+"


class Provision(NamedTuple):
    # `vigente` (not marked), `revogado`, `vetado`, `sem_eficacia` or `incerto`.
    status: str
    # The acts that its notes name, as `Acts.by_key` takes them: `lei-13467-2017`, `ec-20`.
    added_by: str = ""
    reworded_by: str = ""
    revoked_by: str = ""
    # Of a caput: the article's numbering has no jump, so a part that is absent is not in today's wording.
    complete: bool = False
    sourced: bool = True


class Provisions:
    """`reference.provisions`. The rows of a vault's `artigos.csv` and `dispositivos.csv` win."""

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._acts = reference.table(Acts)
        self._articles: dict[tuple[str, str], dict[Path, Provision]] = {}
        self._own: dict[tuple[str, str], dict[Path, Provision]] = defaultdict(dict)
        for table in (ARTICLES, PROVISIONS):
            if (own := reference.own_file(table)).exists():
                for key, path, provision in read_sheet(own, self._read_own, header_of(reference.file(table))):
                    self._own[key][path] = provision

    def get(self, id: str) -> Provision | None:
        """By the id of an article or of a part of one: `cf:art-192:par-3`."""
        law_id, article, *path = id.split(SEPARATOR) if SEPARATOR in id else (id, "")
        law = self._acts.find(law_id)
        return self.article(law, article.removeprefix("art-")).get(tuple(path)) if law else None

    def article(self, law: Law, number: str) -> Mapping[Path, Provision]:
        """The caput and every part, each after its parent. Empty if the article is not listed."""
        key = law.id, number
        if not self.lists(law):
            return self._own.get(key, {}) if self._acts.find(law.id) == law else {}
        if key not in self._articles and (article := _corrected(self._listed(*key), self._own.get(key, {}))):
            self._articles[key] = article
        return self._articles.get(key, {})

    def lists(self, law: Law) -> bool:
        """Whether this is one of the compiled statutes."""
        compiled = self._acts.compiled.get(law.id)
        return compiled is not None and compiled.year == law.year and not is_approval(law)

    def is_amended_by(self, law: Law, key: str) -> bool:
        """Whether a note of this statute names that act: `lei-13467-2017`."""
        return any(row["lei"] == law.id for row in self._table.containing(f",{key},"))

    def _listed(self, law_id: str, number: str) -> dict[Path, Provision]:
        provisions = {}
        for row in self._table.rows(law_id, number):
            notes = row["incluido_por"], row["redacao_por"], row["revogado_por"]
            provisions[_path_of(row["dispositivo"])] = Provision(
                row["situacao"], *notes, row["completo"] == "1"
            )
        caput = provisions.get((), Provision("incerto"))
        if caput.status == "incerto" and (settled := self._settled.get((law_id, number))):
            provisions[()] = caput._replace(
                status=settled.status, revoked_by=settled.revoked_by, sourced=settled.sourced
            )
        for row in self._errata.rows(law_id, number):
            misread = provisions.get(path := _path_of(row["dispositivo"]), Provision(""))
            # A refreshed table that says something else is newer than the erratum.
            if misread.status == row["consta_como"]:
                provisions[path] = misread._replace(status=row["situacao"])
        return provisions

    def _read_own(self, row: Row) -> tuple[tuple[str, str], Path, Provision]:
        article = tables.read_article(row)
        if (law := self._acts.by_key(article.law)) is None or law != self._acts.find(law.id):
            raise ValueError(Message("cells.unlisted_law", value=article.law, table=LAWS))
        notes = row.get("incluido_por", ""), row.get("redacao_por", ""), article.revoked_by
        provision = Provision(article.status, *notes, cells.is_yes(row, "completo"), article.sourced)
        return (law.id, article.number), _read_path(row.get("dispositivo", "")), provision

    @cached_property
    def _table(self) -> KeyedTable:
        return KeyedTable(self._reference.file(PROVISIONS))

    @cached_property
    def _errata(self) -> KeyedTable:
        return KeyedTable(self._reference.file(ERRATA))

    @cached_property
    def _settled(self) -> dict[tuple[str, str], Article]:
        """The few articles that the compiled texts lack or leave uncertain, and another source settles."""
        rows = read_sheet(self._reference.file(ARTICLES), tables.read_article)
        return {(row.law, row.number): row for row in rows}


def is_approval(law: Law) -> bool:
    is_decree = re.fullmatch(r"decreto-\d+", law.id)
    return bool(is_decree and law.last_article and law.last_article <= _LONGEST_APPROVAL)


def _corrected(listed: dict[Path, Provision], own: Mapping[Path, Provision]) -> dict[Path, Provision]:
    """With a vault's rows, and with the parts of what is revoked revoked too."""
    article: dict[Path, Provision] = {}
    for path in sorted(listed.keys() | own.keys()):
        provision = own.get(path) or listed[path]
        if path in own and (bundled := listed.get(path)):
            provision = provision._replace(
                added_by=provision.added_by or bundled.added_by,
                reworded_by=provision.reworded_by or bundled.reworded_by,
                complete=provision.complete or bundled.complete,
            )
        parent = article.get(path[:-1])
        # A veto of a caput may spare its paragraphs, and the compiled text then shows them.
        fell = ("revogado", "sem_eficacia", *(("vetado",) if path[:1] not in own and () in own else ()))
        if (
            parent
            and parent.status in fell
            and provision.status in ("vigente", "incerto")
            and path not in own
        ):
            provision = provision._replace(
                status=parent.status, revoked_by=parent.revoked_by, sourced=parent.sourced
            )
        article[path] = provision
    return article


def _path_of(id: str) -> Path:
    return tuple(filter(None, id.split(SEPARATOR)))


def _read_path(cell: str) -> Path:
    """As an id has it, `par-1:inc-ii`, or as a lawyer writes it, `§ 1º, II`."""
    if not cell or cell.lower() == "caput":
        return ()
    if re.fullmatch(_PATH, cell.lower()):
        return _path_of(cell.lower())
    written = Folded(f"art. 99, {cell}")
    run = next_run(written)
    if len(run) != 1 or not run[0].parts or run[0].end < len(written.text.rstrip(". ")):
        raise ValueError(Message("cells.not_a_part", value=cell))
    return run[0].parts
