"""Records which law a statute is a copy of, each article's wording and dates, and its earlier wordings."""

from lastro.citations import Reference, broader_ids
from lastro.citations.folding import slug
from lastro.editions import statutes
from lastro.editions.articles import Article, Struck, added_on, article_added_on, article_from, has_elision
from lastro.editions.changes import compare
from lastro.editions.choice import Copy, is_later
from lastro.editions.dates import when_of
from lastro.editions.notes import notes_in
from lastro.facts import DATES
from lastro.pipeline.stages.editions.kept import kept_texts
from lastro.pipeline.stages.editions.parts import NAMING, Part, Record
from lastro.pipeline.views.legal_texts import is_article, wording_of
from lastro.pipeline.views.statute_texts import (
    Placed,
    StatuteText,
    above_first_article,
    citation_id,
    statute_text,
)
from lastro.vault.manifest import Edition, Manifest, Update
from lastro.vault.naming import fingerprint

PREAMBLE = "preamble"
# Of a unit that is only the heading of a division, with its note.
_LONGEST_HEADING = 400


def mark_statute(part: Part, law: str | None) -> Edition | None:
    facts = {name: part.given(name) for name in (*NAMING, *DATES, "ano")}
    federal = statutes.federal_law(law, facts, part.text, part.reference)
    dating = part.reference if federal else None
    text = statute_text(part.title, part.pieces, law, dating)
    for placed in text.articles:
        _mark_since(part, placed, law, dating)
    for piece, record in zip(part.pieces, part.records, strict=True):
        if piece.text.startswith("#") and len(piece.text) <= _LONGEST_HEADING and not is_article(piece.path):
            added = (note.signed for note in notes_in(piece.text, dating) if note.change == "added")
            record.update({"since": day} if (day := min(added, default=None)) else {})
    articles = [placed.article for placed in text.articles]
    if not (articles and statutes.is_copy(part.title, text.opening, articles)):
        return None
    work = slug(str(part.given("obra") or "")) or federal
    if not (work := work or statutes.other_law(facts, part.title, text.opening, part.text)):
        return None
    # The `ano` of a publisher's edition is that of the copy, and the law is older.
    enacted = when_of(facts["data_norma"]) or when_of((federal or "")[-4:])
    year = when_of(facts["ano"])
    given = part.stated_date() or (year if year and enacted and year > enacted else None)
    for chunk in part.chunks if enacted else ():
        chunk.since = enacted
    inferred = [record["since"] for record in part.records if "since" in record]
    date = given or max(filter(None, [text.date, *inferred]), default="")
    lacks_notes = not given and (not text.date or date > text.date)
    if law and dating and date and lacks_notes:
        text = text._replace(articles=[_with_known_notes(one, law, date, dating) for one in text.articles])
    _mark_articles(part, text)
    edition = Edition(
        work=work,
        law=law,
        date=date,
        is_settled=bool(given) or not (lacks_notes or any(article.notes for article in articles)),
        lacks_notes=lacks_notes,
        size=len(text.wordings),
        is_excerpt=text.is_excerpt,
        wording=fingerprint(text.wordings),
    )
    return _with_past(part, edition, text, dating) if part.is_alone else edition


def _mark_since(part: Part, placed: Placed, law: str | None, dating: Reference | None) -> None:
    article = placed.article
    whole = article_added_on(article, above_first_article(part.pieces[placed.pieces[0]].text), dating)
    whole = whole or (
        statutes.lettered_since(citation_id(law, article.key), dating) if law and dating else None
    )
    for number in placed.pieces:
        text = part.pieces[number].text
        is_later_part = number != placed.pieces[0] and article.notes
        if since := (added_on(wording_of(text), dating) if is_later_part else None) or whole:
            part.records[number]["since"] = since


def _mark_articles(part: Part, text: StatuteText) -> None:
    is_excerpt = text.is_excerpt
    for placed in text.articles:
        # A file may have been cut off in the middle of its last article.
        is_cut = is_excerpt or placed is text.articles[-1] or has_elision(placed.article.text)
        for number in placed.pieces:
            part.records[number] |= {
                "keys": placed.keys,
                "copy": _article_fields(placed.article, is_cut),
            }
    first = text.articles[0]
    if first.article.key == "art-1" and (above := first.pieces[0] - 1) >= 0:
        part.records[above] |= {"keys": [PREAMBLE], "copy": {"article": PREAMBLE, "wording": PREAMBLE}}


def _with_past(part: Part, edition: Edition, text: StatuteText, dating: Reference | None) -> Edition:
    """Records the wordings that the file had before, and what its last version changed."""
    kept = kept_texts(part.workspace, part.manifest, edition.law, part.reference, dating)
    present = {key: placed for placed in text.articles for key in placed.keys}
    seen = set(text.wordings.items())
    until = edition.date
    for version in reversed(kept):
        then = Copy("", "", version.text.date or "")
        # A version of the same date is a correction, and never was the law.
        if not is_later(Copy("", "", until), then):
            continue
        place = text.articles[0]
        for placed in version.text.articles:
            place = present.get(placed.article.key, place)
            if (placed.article.key, placed.article.wording) not in seen:
                seen.add((placed.article.key, placed.article.wording))
                _keep(part, edition, placed.article, place, then.date, until, dating)
        until = then.date
    struck = Struck(struck_in(part.manifest), dating)
    for placed in text.articles:
        for wording, until in struck.earlier(placed.article):
            article = article_from(placed.article.key, wording, "", dating)
            if wording and (article.key, article.wording) not in seen:
                _keep(part, edition, article, placed, "", until, dating)
    if not kept:
        return edition
    last = kept[-1]
    changes = compare(last.text.wordings, text.wordings, last.text.is_excerpt, text.is_excerpt)
    return edition.but(update=Update(version=last.number, **changes._asdict()))


def _keep(
    part: Part,
    edition: Edition,
    article: Article,
    place: Placed,
    date: str,
    until: str,
    dating: Reference | None,
) -> None:
    (chunk, unit), path = part.places[place.pieces[0]], part.pieces[place.pieces[0]].path
    if article.key != place.article.key:
        path = (*path[:-1], f"Art. {article.key.rpartition('art-')[2].upper()}")
    chunk.earlier.append(
        {
            "unit": unit,
            "path": list(path),
            "text": article.text.replace("\n", "\n\n"),
            "provision": broader_ids(citation_id(edition.law, article.key)) if edition.law else [],
            "since": article_added_on(article, "", dating),
            "keys": [article.key],
            "copy": _article_fields(article, False) | {"date": date, "until": until, "lacks_notes": not date},
        }
    )


def _with_known_notes(placed: Placed, law: str, date: str, reference: Reference) -> Placed:
    notes = statutes.known_additions(
        citation_id(law, placed.article.key), placed.article.text, date, reference
    )
    return placed._replace(article=placed.article._replace(notes=placed.article.notes or notes))


def _article_fields(article: Article, is_cut: bool) -> Record:
    notes = tuple(dict.fromkeys((note.text, note.effective) for note in article.notes))
    copy = Copy("", "", article=article.key, wording=article.wording, parts=article.parts)
    return copy._replace(notes=notes, partial=is_cut).to_json()


def struck_in(manifest: Manifest) -> list[str]:
    removed = manifest.extraction.removed if manifest.kind == "statute" else ()
    return [one.text for one in removed if one.reason == "struck_out"]
