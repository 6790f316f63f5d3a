"""Finds the personal data in a legal document, or in a prompt that quotes one."""

from functools import lru_cache

from lastro.privacy import identifiers
from lastro.privacy.findings import Finding, merged
from lastro.privacy.names import mentions, names_in
from lastro.privacy.taxpayers import taxpayer_numbers

_KINDS = {
    "address": "ENDERECO",
    "bank": "CONTA",
    "card": "CARTAO",
    "document": "DOCUMENTO",
    "password": "SENHA",
    "phone": "TELEFONE",
}
_names_in = lru_cache(maxsize=16)(names_in)


def find_personal(text: str, context: str = "") -> list[Finding]:
    """The personal data in `text`, sorted and not overlapping. `context` is the document that it is from."""
    numbers = [*identifiers.by_context(text), *identifiers.by_shape(text)]
    people = mentions(text, names_in(text) | _names_in(context))
    return merged(
        [
            *taxpayer_numbers(text),
            *(
                Finding(found.start, found.end, _KINDS.get(found.kind, found.kind.upper()))
                for found in numbers
            ),
            *(Finding(start, end, "PESSOA") for start, end in people),
        ]
    )
