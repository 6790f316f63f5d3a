"""Spells a record's coded lists of cases and norms as lawyers cite them, so that the verifier reads them."""

import re
from collections.abc import Sequence

from lastro.reading import markup
from lastro.reading.numerals import roman

_CASE = re.compile(
    r"(?:<<|\[\[)(?P<class>[^<>\[\]]+?) (?P<number>[\d.]+)(?:>>|\]\])(?:-(?P<state>[A-Z]{2})\b)?"
)
# A line that opens with a bracket names the subject of the cases below it.
_SUBJECT = re.compile(r"\n(?= ?\()")
_CODE = re.compile(r"\b([A-Z]{3}):(\S+)")
_REMARK = re.compile(r"^ ?\(.*", re.MULTILINE | re.DOTALL)
_POPULAR_NAME = re.compile(r"^ *\*{3,} +(\S+) +(.+)$", re.MULTILINE)
_ACTS = {
    "LEI": "Lei",
    "LCP": "Lei Complementar",
    "DEL": "Decreto-Lei",
    "DEC": "Decreto",
    "DLG": "Decreto Legislativo",
    "MPR": "Medida Provisória",
    "EMC": "Emenda Constitucional",
    "RES": "Resolução",
    "PRT": "Portaria",
    "INT": "Instrução Normativa",
}
_SPHERES = {"FED": "", "EST": " Estadual", "MUN": " Municipal", "DIS": " Distrital"}
_PARTS = {"PAR": "§", "INC": "inciso", "LET": "alínea", "ITE": "item", "NUM": "n."}


def cited_cases(listed: str) -> list[str]:
    """A paragraph for each subject: `<<AgInt no REsp 2243032>>-MG` as `AgInt no REsp 2.243.032/MG`."""

    def spelled(case: re.Match[str]) -> str:
        # The STF puts the appeals after the number: `ARE-AgR-ED 1` is `ARE 1 AgR-ED`.
        name, _, appeals = case["class"].partition("-") if case[0][0] == "[" else (case["class"], "", "")
        cited = f"{name} {dotted(case['number'])} {appeals}".strip()
        return f"{cited}/{case['state']}" if case["state"] else cited

    return [_CASE.sub(spelled, markup.line(subject)) for subject in _SUBJECT.split(listed)]


def cited_norm(entry: str) -> str:
    """`LEG:FED LEI:013105 ANO:2015 ART:01022` as `Lei 13.105/2015, art. 1.022`. An odd one is kept."""
    remark = _REMARK.search(entry)
    coded = entry[: remark.start()] if remark else entry
    codes = _CODE.findall(coded)
    if len(codes) < 2 or codes[0][0] != "LEG":
        return entry
    (_, sphere), (act, number), *rest = codes
    popular = _POPULAR_NAME.search(coded)
    name = popular[2].strip() if popular else ""
    if act in ("SUM", "SUV"):
        court = re.search(r"\((\w+)\)", popular[1]) if popular else None
        numbers = [_number(value) for code, value in codes if code in ("SUM", "SUV") and value.isdecimal()]
        binding = act == "SUV" or "VINCULANTE" in name
        series = f"/{court[1]}" if court and not binding else ""
        cited = "; ".join(f"Súmula {'Vinculante ' if binding else ''}{one}{series}" for one in numbers)
    elif act in _ACTS and number.isdecimal() and sphere in _SPHERES and "CONSTITUCIONAIS TRANS" not in name:
        year = next((f"/{value}" for code, value in rest if code == "ANO" and value.isdecimal()), "")
        state = re.search(r"\bUF:([A-Z]{2})\b", coded)
        law = f"{_ACTS[act]}{_SPHERES[sphere]} {_number(number)}{year}{f' ({state[1]})' if state else ''}"
        cited = _with_articles(law, rest)
    else:
        cited = name and _with_articles(name, rest)
    return f"{cited}{f' {markup.line(remark[0])}' if remark else ''}." if cited else entry


def dotted(number: str) -> str:
    """`3127000` as `3.127.000`."""
    return f"{int(number):,}".replace(",", ".") if number.isdecimal() and len(number) < 10 else number


def _with_articles(law: str, codes: Sequence[tuple[str, str]]) -> str:
    """Each article beside its law, so that neither a reader nor a passage's edge parts them."""
    articles: list[list[str]] = []
    for code, value in codes:
        if code == "ART":
            articles.append([f"art. {_number(value, ordinal=True)}"])
        elif code in _PARTS and articles:
            articles[-1].append(_part(code, value))
    return "; ".join(", ".join([law, *parts]) for parts in articles) or law


def _part(code: str, value: str) -> str:
    if code == "PAR" and value.upper().lstrip("0") in ("UNICO", "ÚNICO"):
        return "parágrafo único"
    if code == "INC" and value.isdecimal() and 0 < int(value) < 400:
        return f"inciso {roman(int(value))}"
    return f"{_PARTS[code]} {value.lower() if code == 'LET' else _number(value, ordinal=code == 'PAR')}"


def _number(coded: str, ordinal: bool = False) -> str:
    """`0015B` as `15-B`."""
    if not (parts := re.fullmatch(r"0*([0-9]+)-?([A-Z]*)", coded)):
        return coded
    sign = "º" if ordinal and len(parts[1]) == 1 else ""
    return f"{dotted(parts[1])}{sign}{f'-{parts[2]}' if parts[2] else ''}"
