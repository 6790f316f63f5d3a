"""The addresses of a unit on its document's page, and of what cites it. A template passes one to `url`."""

from urllib.parse import quote, urlencode

from lastro.citations import Citation
from lastro.citations.ids import SEPARATOR
from lastro.decisions.links import is_linked
from lastro.model import Hit
from lastro.search.cited import provision_of
from lastro.stores.contract import EARLIER_WORDING
from lastro.vault.naming import fingerprint

# The id of the element that such an address leads to.
SOUGHT = "sought"


def address_of(hit: Hit, query: str = "", words: tuple[int | None, int | None] = (None, None)) -> str:
    """Opens at the hit's unit, with its best passage and the query's words marked.

    `words` are offsets in the document, as a quotation has. They are marked in place of the passage.
    """
    # An earlier wording is in no chunk, so it leads to the article as it now stands.
    articles = hit.metadata.get("provision", ()) if hit.metadata.get("role") == EARLIER_WORDING else ()
    unit = next(iter(articles), hit.id)
    keys = {"title": key_of(hit.title), "passage": key_of(hit.passage)}
    return place_address(
        hit.document, chunk=hit.metadata["chunk_id"], unit=unit, **keys, start=words[0], end=words[1], q=query
    )


def place_address(slug: str, **place: str | int | None) -> str:
    """`place` has fields of `landing.Sought`."""
    given = {name: value for name, value in place.items() if value not in (None, "")}
    return f"/documents/{quote(slug)}" + (f"?{urlencode(given)}#{SOUGHT}" if given else "")


def citing_address(id: str) -> str:
    """What cites this article, súmula or case. A paragraph stands for its article, an appeal for its case."""
    return f"/citations/{quote(provision_of(id) or id.partition(SEPARATOR)[0], safe=SEPARATOR)}"


def others_citing(citation: Citation) -> str | None:
    """None for a whole law, a minister or a book."""
    is_particular = citation.kind == "processos" or provision_of(citation.id)
    is_known = is_linked(citation.kind, citation.id, citation.verdict, citation.assumed)
    return citing_address(citation.id) if is_particular and is_known else None


def key_of(text: str) -> str:
    """Stands for a text in an address, which logs and histories keep."""
    return fingerprint(text)[:8]
