"""Knows the stamps of the courts' systems by their wording, and reads in them where each document begins.

They need not repeat to be known, as a file may have one page, and each document of a case file has its own.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from lastro.model import Removed
from lastro.reading.pdf.wording import letters

_HOW = r"(?:digital|eletronica)mente"
_CASE = r"\d{7}-\d\d\.\d{4}\.\d\.\d\d\.\d{4}"
# What names one document of a case file: the groups of a match are the same on all its pages.
_PAGE_LABELS = (
    r"(?:Num|ID)\. ?([0-9a-f]{5,12}) ?- ?Pág\. ?\d{1,4}$",  # PJe
    r"(?:Processo \S{15,35}, )?Evento (\d{1,4}), ([\w/ -]{2,30}), Página \d{1,4}$",  # eproc
    r"PROJUDI - .{0,80}?Ref\. mov\. (\d{1,4}\.\d{1,3})",
)
_IDENTITIES = [
    re.compile(pattern)
    for pattern in (
        *_PAGE_LABELS,
        r"informe o processo .{0,40}?e (?:o )?código (\w{5,12})",  # e-SAJ
        r"Número do documento: (\d{10,40})",
        r"Juntado em: [\d/]{10} [\d:]{8} - ([0-9a-f]{7})\b",
    )
]
# The STF prints this under the name of the acórdão's part, and the two are its header.
FULL_TEXT = re.compile(r"Inteiro Teor do Acórdão - Página \d")
# And this atop each page of a part but the first: `HC 110260 / SP`, `RE 1234 AGR-ED / DF`.
SHORT_CASE = re.compile(r"[A-Z][A-Za-z]{1,6} \d{1,7}(?: [A-Z][\w -]{0,30})? / [A-Z]{2}")
# The letters behind the bars of a barcode's font, as the TJMG prints one over the text.
BARCODE = re.compile(r"<[A-D]{20,}>")
_STAMP = re.compile(
    "|".join(
        (
            *_PAGE_LABELS,
            FULL_TEXT.pattern,
            # Who signed.
            rf"(?:Este d|D)ocumento (?:eletrônico )?(?:\S{{1,20}} )?(?:foi )?"
            rf"assinado {_HOW},? (?:por|conforme|nos|na)\b",
            r"Documento eletrônico (?:assinado por|recebido da origem|e-Pet|juntado ao processo)",
            r"Este documento é cópia do original",
            rf"Assinado {_HOW}(?: por:|\. A Certificação| por .{{3,90}}\d\d/\d\d/\d{{2}})",
            r"Firmado por assinatura (?:digital|eletrônica) em \d",
            r"(?:[A-ZÀ-Ú]{1,20} ){1,8}[A-ZÀ-Ú]{2,20}:\d{4,11}(?:$| Assinado em \d)",  # the TJRJ's
            r"Assinado em \d\d/\d\d/\d{4} \d\d:\d\d:\d\d$|Local: (?:GAB\b|\d.{0,40}C[AÂ]MARA)",
            r"Signatário\(a\): .{3,120}Assinado em",
            r"Informações adicionais da assinatura:$|Signatário \(a\): |Data e Hora: \d\d?/\d\d?/\d{4}, às ",
            r"(?i:Docusign Envelope ID:|Clicksign|D4Sign|ZapSign|Autentique) [0-9A-Fa-f]{8}-[0-9A-Fa-f]{4}-",
            # How to check it.
            r"\d{9,14} ?\.V\d{1,3}$",
            r"(?:O d|Este d|d)ocumento pode ser (?:acessado|verificado) no endereço eletrônico",
            r"Para conferir o original",
            r"Para (?:verificar|confirmar) (?:as assinaturas|a autenticidade|a validade)",
            r"A (?:conferência da )?autenticidade d(?:o|este) documento (?:pode ser|está disponível)",
            r"Validação deste em http",
            r"https?://\S{0,120}(?:ConsultaDocumento|/validacao|/validador)\S*$",
            r"Número (?:do documento|Verificador): \d{10}",
            r"C[óo]digo (?:de Controle do Documento:|[Vv]erificador:?) \w{6}",
            r"Código de Verificação ?: ?\d{4}[A-Z]{3}\w{12}",  # the TJDFT's
            # Where it stands in the case file.
            r"\d\d/\d\d/\d{4}: [A-ZÀ-Ú]{4}.{0,200}\. Arq: ",
            r"Documento: \d{4,10} - (?:Inteiro Teor|.{3,60} - Site certificado)",
            r"\(e-STJ Fl\. ?\d{1,6}\)$",
            rf"{_CASE} - lauda \d{{1,4}}$",
        )
    )
)
_SIDE_STAMP = re.compile(
    rf"(?i)assinado {_HOW}|assinatura (?:digital|eletrônica)|protocolado em \d"
    r"|^(?:documento )?assinado por .{3,90}\d\d/\d\d/\d\d"
    r"|\b(?:confira|conferir|verifique|verificar) (?:a|sua) autenticidade"
)
_WATERMARK = re.compile(
    r"(?i)(?:documento |vers[ãa]o )?(?:c[óo]pia|minuta|rascunho|confidencial|sigiloso|draft"
    r"|sem val(?:or|idade)|n[ãa]o (?:vale|oficial))\b.{0,40}"
)
# In characters. A longer text at an angle is a table on its side, or holds one.
_LONGEST = 900
_COUNTER = re.compile(r"(?i)\bp[áa]g(?:ina|\.) ?(\d{1,4}) ?(?:de|/) ?(\d{1,4})$")


def opens_stamp(text: str) -> bool:
    return bool(_STAMP.match(text))


def is_side_stamp(text: str) -> bool:
    """Whether text at an angle to the page is a stamp or a watermark."""
    return len(text) < _LONGEST and bool(
        _STAMP.search(text) or _SIDE_STAMP.search(text) or _WATERMARK.fullmatch(text)
    )


def first_pages(furniture: Sequence[Removed]) -> set[int]:
    """The pages, after the first, on which a document of a case file begins."""
    by_page: dict[int, list[str]] = defaultdict(list)
    for removed in furniture:
        by_page[removed.page or 0].append(removed.text)
    # A document filed again keeps its old stamps under the new, so only the surest kind in the file counts.
    for pattern in _IDENTITIES:
        names = {page: found for page, texts in by_page.items() if (found := _names(pattern, texts))}
        if names:
            pages = sorted(names)
            befores = [set(), *(names[page] for page in pages)]
            return {page for page, before in zip(pages, befores, strict=False) if names[page] - before} - {1}
    return {page for page, texts in by_page.items() if _restarts(by_page.get(page - 1, []), texts)}


def _names(pattern: re.Pattern[str], texts: Sequence[str]) -> set[tuple[str, ...]]:
    return {match.groups() for text in (*texts, " ".join(texts)) if (match := pattern.search(text))}


def _restarts(before: Sequence[str], texts: Sequence[str]) -> bool:
    """`Página 1 de 4` after `Página 2 de 2`. Under the same header, these are parts of one decision."""
    ended = any(match[1] == match[2] for text in before if (match := _COUNTER.search(text)))
    begun = any(int(match[1]) == 1 for text in texts if (match := _COUNTER.search(text)))
    headers = [{letters(_COUNTER.sub("", text)) for text in page} - {""} for page in (before, texts)]
    return ended and begun and not headers[0] & headers[1]
