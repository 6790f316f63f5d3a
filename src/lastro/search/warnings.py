"""Adds to a hit's warnings whose words it is, and makes its verdicts those of the query's day."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from lastro.citations import Reference, load_reference, standing, verify_text
from lastro.citations.series import SERIES, name_of
from lastro.editions.dates import is_after
from lastro.editions.notes import notes_in
from lastro.messages import Message, about, all_restored, code_of, codes_of, restored
from lastro.model import Hit
from lastro.settings import Settings

NOT_THE_HOLDING = {
    "quotation": "current.voice_quotation",
    "report": "current.voice_report",
    "dissent": "current.voice_dissent",
    "separate_opinion": "current.voice_separate_opinion",
}
_NOT_YET = (
    "laws.law_in_vacatio",
    "laws.article_not_yet_in_force",
    "precedents.sumula_not_yet",
    "precedents.tema_not_yet",
)
_BY_ITS_TEXT = "vault.revoked_by_its_text"


def warnings_of(hit: Hit) -> list[str]:
    """With their codes, so that they can be translated."""
    stored = hit.metadata.get("warnings")
    return all_restored(stored, hit.metadata.get("warning_codes")) if isinstance(stored, list) else []


def warn(hit: Hit, *warnings: str) -> None:
    """Puts these before the hit's other warnings."""
    if warnings:
        _set_warnings(hit, [*warnings, *warnings_of(hit)])


def _set_warnings(hit: Hit, warnings: Sequence[str]) -> None:
    hit.metadata.update(warnings=list(map(str, warnings)), warning_codes=codes_of(warnings))


def warn_of_voices(hits: Sequence[Hit]) -> None:
    """A hit is its passage and its unit, and either may be another's words."""
    for hit in hits:
        own, around = (NOT_THE_HOLDING.get(str(hit.metadata.get(field))) for field in ("voice", "unit_voice"))
        if own:
            warn(hit, Message(own))
        elif around:
            warn(hit, Message("current.voice_around", warning=Message(around)))


def judge_by_day(hits: Sequence[Hit], day: date, settings: Settings) -> None:
    """The stored verdicts are today's. What has been revoked or cancelled is judged again, by the day."""
    for hit in hits:
        if hit.metadata.get("revoked_law") == "yes" or hit.metadata.get("provision"):
            _judge(hit, day, load_reference(settings))


def _judge(hit: Hit, day: date, reference: Reference) -> None:
    metadata, stored = hit.metadata, warnings_of(hit)
    outdated = [one for one in metadata.get("citations", ()) if one["verdict"] == "outdated"]
    replaced = {about(one["text"], restored(one["reason"], one)) for one in outdated}
    of_citations = [one for one in stored if code_of(one) == "common.about"]
    of_pages = [one for one in stored if (code_of(one) or "").startswith("reading.")]
    of_itself = [one for one in stored if one not in (*of_citations, *of_pages)]
    for citation in outdated:
        citation.update(_judgement(citation, day, reference))
    still = [one for one in outdated if one["verdict"] != "valid" and not one.get("dismissed")]
    own, is_revoked = _own_standing(hit, of_itself, day, reference)
    warnings = [*of_pages, *own, *(about(one["text"], restored(one["reason"], one)) for one in still)]
    _set_warnings(hit, [*warnings, *(one for one in of_citations if one not in replaced)])
    if metadata.get("revoked_law") == "yes":
        rests_on_revoked = not metadata.get("provision") and any(c["verdict"] == "outdated" for c in still)
        is_unknown = bool(own or still)
        metadata["revoked_law"] = (
            "yes" if is_revoked or rests_on_revoked else "unchecked" if is_unknown else "no"
        )


def _standing(id: str, text: str, day: date, reference: Reference) -> tuple[str, Message] | None:
    if id.startswith(SERIES):
        text = name_of(id.partition(":")[0]) if id.partition(":")[0].count("-") == 2 else text
    elif not text:
        return standing(id, reference, day)
    return next(((c.verdict, c.reason) for c in verify_text(text, reference, as_of=day).citations), None)


def _judgement(citation: dict[str, Any], day: date, reference: Reference) -> dict[str, Any]:
    text = "" if citation["kind"] == "legislacao" else citation["text"]
    if not (judged := _standing(citation["id"], text, day, reference)):
        return {}
    verdict, reason = judged
    return {"verdict": verdict, "reason": str(reason), "notes": [], **reason.to_json()}


def _own_standing(hit: Hit, today: Sequence[str], day: date, reference: Reference) -> tuple[list[str], bool]:
    """What to say of a unit that is itself a norm, and whether it had been revoked by the day."""
    by_text = [one for one in today if code_of(one) == _BY_ITS_TEXT]
    if by_text:
        notes = [note.effective for note in notes_in(hit.text, reference) if note.change == "revoked"]
        later = [is_after(when, day.isoformat()) for when in notes]
        # The warning on its wording quotes the note, and says if the year leaves a doubt.
        return ([], False) if later and False not in later else (by_text, True)
    ids = hit.metadata.get("provision")
    verdict, reason = (ids and _standing(ids[0], "", day, reference)) or ("valid", "")
    is_told = verdict == "outdated" or code_of(reason) in _NOT_YET
    # It has ended, and the reference does not know when.
    is_told = is_told or bool(
        today and verdict != "valid" and code_of(reason) != "laws.article_added_undated"
    )
    return [reason] if is_told else [], verdict == "outdated"
