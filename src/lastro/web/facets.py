"""The Search page's filters: which values to offer, their names, and how many of the best hits have each.

The counts are taken from hits, so they follow the query, and cost no more in a large vault.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from lastro.accents import fold
from lastro.folders import with_parents
from lastro.model import Hit
from lastro.pipeline.review.library import Listing
from lastro.vault.folders import loosely
from lastro.web.language import Language
from lastro.web.terms import spelled

# In the page's order. The user's own fields come after the first.
FIELDS = (
    "folder",
    "kind",
    "document",
    "tipo_norma",
    "tribunal",
    "classe",
    "relator",
    "voice",
    "revoked_law",
    "ramo",
    "instituto",
    "tipo_conteudo",
    "category",
    "tags",
)
VALUES_SHOWN, VALUES_FOUND = 6, 20


class Option(NamedTuple):
    value: str
    label: str
    # What tells it from a namesake: a document's folder.
    place: str = ""
    ticked: bool = False
    # None if none of the best hits has it, since a later one may.
    hits: int | None = None


class Facet(NamedTuple):
    field: str
    label: str
    options: list[Option]
    # It has more values than these, to be found by name.
    has_more: bool


@dataclass(frozen=True)
class Facets:
    """The filters of one request.

    Args:
        own: By each of the user's own fields, its values in the index, the commonest first.
        ticked: By field, the values that are chosen.
        of_copies: By a hit's `also_in`, those documents' values for the user's own fields.
    """

    listing: Listing
    own: Mapping[str, Sequence[str]]
    ticked: Mapping[str, Sequence[str]]
    language: Language
    of_copies: Mapping[tuple[str, ...], Mapping[str, Sequence[str]]]

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys([FIELDS[0], *self.own, *FIELDS[1:], *self.ticked]))

    def counted(self, hits: Sequence[Hit] | None, wider: Mapping[str, Sequence[Hit]]) -> list[Facet]:
        """`hits` is None with no query. `wider` has, by ticked field, the hits without its filter."""
        # Where the filters leave nothing, what could be ticked stays in sight.
        others = [] if hits else [hit for each in wider.values() for hit in each]
        facets = (self._facet(field, wider.get(field, hits), others, hits == []) for field in self.fields)
        return [facet for facet in facets if facet.options]

    def named(self, field: str, typed: str) -> list[Option]:
        """The values, not yet ticked, that have every typed word in their name."""
        words, ticked = fold(typed).split(), self.ticked.get(field, ())
        names: Iterable[tuple[str, str]] = (
            ((card.slug, f"{card.words} {fold(card.folder)}") for card in self.listing.by_folder[""])
            if field == "document"
            else ((value, fold(value)) for value in self._known(field))
        )
        found = (value for value, name in names if value not in ticked and all(w in name for w in words))
        return [self.option(field, value) for value in islice(found, VALUES_FOUND)]

    def option(self, field: str, value: str) -> Option:
        if field == "document" and (card := self.listing.by_slug.get(value)):
            return Option(value, card.title, card.folder)
        if field in ("kind", "revoked_law", "voice"):
            return Option(value, self.language.name(field, value))
        if field == "folder":  # in a narrow column, the paths of a client's subfolders would all look alike
            parent, _, name = value.rpartition("/")
            return Option(value, name, parent)
        is_typed = field in ("source", *self.own)
        return Option(value, value if is_typed else spelled(value))

    def _facet(self, field: str, hits: Sequence[Hit] | None, others: Sequence[Hit], is_empty: bool) -> Facet:
        # A filter on a field of the user's own matches `ACME` and `Acme` alike.
        key = loosely if field in self.own else str
        values = [{key(value): value for value in self._values(field, hit)} for hit in hits or others]
        counts = Counter(each for of_hit in values for each in of_hit)
        written = {each: value for of_hit in values for each, value in of_hit.items()}
        known = islice(self._known(field), VALUES_SHOWN + 1)
        offered: dict[str, str] = {}
        for value in chain((written[each] for each, _ in counts.most_common()), known):
            offered.setdefault(key(value), value)
        ticked = {key(value): value for value in self.ticked.get(field, ())}
        options = []
        for each, value in (dict(islice(offered.items(), VALUES_SHOWN)) | ticked).items():
            count = counts[each] if hits else 0
            is_sure = count or (is_empty and (each in ticked or not hits))
            option = self.option(field, value)
            options.append(option._replace(ticked=each in ticked, hits=count if is_sure else None))
        label = self.language.name("field", field)
        label = field.replace("_", " ").capitalize() if label == field else label
        has_more = field in ("folder", "document", *self.own) and len(offered) > VALUES_SHOWN
        return Facet(field, label, options, has_more)

    def _known(self, field: str) -> Iterator[str]:
        """The values that can be offered whatever the query."""
        if field == "folder":
            yield from sorted(filter(None, self.listing.by_folder), key=lambda name: (name.count("/"), name))
        elif field == "document":
            yield from (card.slug for card in self.listing.by_folder[""])
        elif field == "kind":
            yield from sorted({card.kind for card in self.listing.cards})
        else:
            yield from self.own.get(field, ())

    def _values(self, field: str, hit: Hit) -> list[str]:
        """A hit also stands for its copies in other documents."""
        copies = copies_of(hit)
        cards = [card for slug in (hit.document, *copies) if (card := self.listing.by_slug.get(slug))]
        if field == "document":
            return [card.slug for card in cards if not card.export]
        if field == "folder":
            return [folder for card in cards for folder in with_parents(card.folder)]
        if field == "kind":
            return [card.kind for card in cards]
        stated = hit.source if field == "source" else hit.metadata.get(field)
        listed = stated if isinstance(stated, list) else [stated]
        own = [str(value) for value in listed if isinstance(value, str | int) and value != ""]
        return [*own, *self.of_copies.get(copies, {}).get(field, ())]


def copies_of(hit: Hit) -> tuple[str, ...]:
    return tuple(hit.metadata.get("also_in", ()))
