"""Records which edition of which work a book is."""

import re

from lastro.chunking.labels import division_of
from lastro.citations.folding import slug
from lastro.editions import books
from lastro.editions.cards import card_in
from lastro.editions.dates import when_of
from lastro.pipeline.stages.editions.parts import Part
from lastro.vault.manifest import Edition


def mark_book(part: Part) -> Edition | None:
    card = {name: value for name, value in card_in(part.text).items() if not part.given(name)}
    for chunk in part.chunks:
        chunk.card = card
    title, author = str(part.given("livro_titulo") or part.title), part.given("autor") or card.get("autor")
    front = books.front_matter(part.text)
    given = str(part.given("edicao") or card.get("edicao", "")).strip()
    number = int(given) if re.fullmatch(r"[0-9]{1,3}", given) else None
    number = number or books.edition_in(books.front_matter(f"{given} edição\n{given}"))
    number = number or books.edition_in(books.front_matter(title)) or books.edition_in(front)
    if not (number or card or part.manifest.kind == "book" or part.given("obra")):
        return None
    year = when_of(part.given("ano")) or card.get("ano") or books.year_in(front)
    part.date(year)
    work = slug(str(part.given("obra") or ""))
    if not work and author:
        work = books.work_of(title, str(author), front, part.given("volume"))
    if not work:
        return None
    date = part.stated_date() or year or ""
    size, opening = len(part.text), _first_chapter(part)
    return Edition(work=work, date=date, size=size, is_book=True, edition=number or 0, opening=opening)


def _first_chapter(part: Part) -> int:
    """0 for a book that begins at its beginning."""
    for heading in (heading for piece in part.pieces for heading in piece.path):
        label = division_of(heading)
        if number := re.match(r"(\d\d?)\b", label.text.partition(" ")[2] if label else heading):
            return 0 if int(number[1]) <= 1 else int(number[1])
        if label:
            return 0
    return 0
