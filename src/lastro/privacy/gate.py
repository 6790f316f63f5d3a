"""The one masker that every text passes on its way to an LLM or a web search."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NewType

from lastro.accents import fold
from lastro.privacy.documents import find_personal
from lastro.privacy.findings import Finding, merged
from lastro.privacy.sources import Source, Values, scan_of
from lastro.privacy.tokens import NUMBERED, Tokens, lookalikes_in

# A text that has passed the gate. The clients of LLMs and of web searches take no other.
Outgoing = NewType("Outgoing", str)


class Gate:
    """Masks one request and its repair, and puts the values back into the reply.

    >>> gate = Gate([Source("O fiador tem o CPF 529.982.247-25.")])
    >>> gate.mask("Resuma: o fiador, de CPF 529.982.247-25")
    'Resuma: o fiador, de CPF [CPF_1]'
    >>> gate.restore({"resumo": "Fiador: [CPF_1]."})
    {'resumo': 'Fiador: 529.982.247-25.'}
    """

    def __init__(self, sources: Iterable[Source] = ()) -> None:
        """`sources` are the whole documents that the request quotes."""
        self.tokens = Tokens()
        self.use(sources)

    def use(self, sources: Iterable[Source]) -> None:
        """Names the documents that the next texts quote. The tokens given so far keep their values."""
        self._scans = {source: scan_of(source) for source in sources}
        for scan in self._scans.values():
            self.tokens.reserve(scan.values, scan.lookalikes)

    def mask(self, text: str) -> Outgoing:
        """The text with a token for each personal value."""
        self.tokens.reserve((), lookalikes_in(text))
        found = merged(self._findings(text))
        # What has one cue in a text, or was put back into a reply, is masked where it has none.
        values = [*((each.kind, text[each.start : each.end]) for each in found), *self.tokens.sent.values()]
        found = merged([*found, *Values(values).find(text)])
        marks = [mark.span() for mark in NUMBERED.finditer(text)]
        masked = self.tokens.hide(text, (each for each in found if not _is_within(each, marks)))
        return Outgoing(masked.encode(errors="replace").decode())

    def finds(self, text: str) -> bool:
        """Whether the text holds anything to mask."""
        return any(self._findings(text))

    def redact(self, text: str) -> Outgoing:
        """The text with its personal values left out, for a search, to which a token would mean nothing."""
        return Outgoing(self.tokens.remove(self.mask(text)))

    def restore(self, reply: Any, impersonal: Collection[str] = ()) -> Any:
        """A reply's JSON with the values put back. The `impersonal` fields lose their tokens instead."""
        return self._restored(reply, set(map(_bare, impersonal)), stripped=False)

    def _restored(self, value: Any, impersonal: set[str], stripped: bool) -> Any:
        if isinstance(value, dict):
            return {
                key: self._restored(item, impersonal, stripped or _bare(key) in impersonal)
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self._restored(item, impersonal, stripped) for item in value]
        if isinstance(value, str):
            return self.tokens.remove(value) if stripped else self.tokens.restore(value)
        return value

    def _findings(self, text: str) -> Iterator[Finding]:
        for scan in self._scans.values():
            yield from scan.find(text)
        yield from Values(("DADO", value) for source in self._scans for value in source.personal).find(text)
        # In a lawsuit, `Autor:` names a party.
        for author in (source.author for source in self._scans if source.author):
            text = re.sub(rf"(?<!\w){re.escape(author)}(?!\w)", "§" * len(author), text)
        for context in [source.text for source in self._scans] or [""]:
            yield from find_personal(text, context)


def _is_within(finding: Finding, spans: Iterable[tuple[int, int]]) -> bool:
    return any(start <= finding.start and finding.end <= end for start, end in spans)


def _bare(field: str) -> str:
    """A model may write `tipo_conteudo` as `Tipo de Conteúdo` or `tipoConteudo`."""
    words = fold(field).replace("_", " ").split()
    return "".join(filter(str.isalnum, "".join(word for word in words if word not in ("de", "do", "da"))))
