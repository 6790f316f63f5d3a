"""The addresses that open a document's page at one of its units. A template passes one to `url`."""

from urllib.parse import quote, urlencode

from lastro.model import Hit
from lastro.stores.contract import EARLIER_WORDING
from lastro.vault.naming import fingerprint

# The id of the element that such an address leads to.
SOUGHT = "sought"


def address_of(hit: Hit, query: str = "") -> str:
    """Opens at the hit's unit, with its best passage and the query's words marked."""
    # An earlier wording is in no chunk, so it leads to the article as it now stands.
    articles = hit.metadata.get("provision", ()) if hit.metadata.get("role") == EARLIER_WORDING else ()
    unit = next(iter(articles), hit.id)
    return place_address(
        hit.document, chunk=hit.metadata["chunk_id"], unit=unit, passage=passage_key(hit.passage), q=query
    )


def place_address(slug: str, **place: str | int | None) -> str:
    """`place` has the page's parameters: `chunk`, and `unit`, `cites` or `page`."""
    given = {name: value for name, value in place.items() if value}
    return f"/documents/{quote(slug)}?{urlencode(given)}#{SOUGHT}"


def passage_key(text: str) -> str:
    return fingerprint(text)[:8]
