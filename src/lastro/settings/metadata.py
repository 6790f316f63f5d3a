"""The table `[metadata]`: the user's own filter fields, and their values for files with no frontmatter."""

import re
from datetime import date
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from lastro.accents import caseless
from lastro.messages import Message
from lastro.settings.table import Table

Scalar = str | bool | int | float | date


def field_name(written: object) -> str:
    """`Número do Caso` is `numero_do_caso`, which needs no quoting in a shell or in Qdrant."""
    return "_".join(re.findall(r"[a-z0-9]+", caseless(str(written))))


def _named(written: str) -> str:
    if not (name := field_name(written)):
        raise ValueError(Message("setup.field_unnamed"))
    return name


Name = Annotated[str, AfterValidator(_named)]


class MetadataSettings(Table):
    filters: Annotated[tuple[Name, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)] = ()
    # By the path of a folder or a file within `sources/`, the values of its documents' fields.
    sources: dict[str, dict[Name, Scalar | list[Scalar]]] = {}

    @property
    def names(self) -> list[str]:
        """The fields that it names, in either way."""
        return sorted({*self.filters, *(name for fields in self.sources.values() for name in fields)})
