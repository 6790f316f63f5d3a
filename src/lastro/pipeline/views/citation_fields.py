"""How citations are recorded: for a chunk in its frontmatter, and for each of its units in the payload."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, get_args

from lastro.citations import Citation, broader_ids, metrics_of
from lastro.citations.results import Grade
from lastro.messages import about, codes_of, restored
from lastro.pipeline.views.provisions import Provision
from lastro.vault.documents import ChunkFile, text_hash
from lastro.vault.manifest import Manifest

VERIFIED = "verify"
# A person's list of the citation ids and the norms whose flags they have read and set aside.
DISMISSED = "alertas_dispensados"
RISKS = {"low": "baixo", "medium": "medio", "high": "alto"}
LISTS: dict[Grade, str] = {
    "invalid": "citacoes_invalidas",
    "outdated": "citacoes_desatualizadas",
    "suspect": "citacoes_suspeitas",
    "unverified": "citacoes_nao_verificadas",
}
# The grades that a person should look at.
FLAGGED: tuple[Grade, ...] = ("invalid", "outdated", "suspect")
NO_CITATIONS: dict[str, Any] = {"citacoes": [], "risco": "baixo", "risco_pontos": 0}


class Judged(NamedTuple):
    id: str
    # The document is the text of it.
    is_own: bool
    grade: Grade
    reason: str


def unit_record(
    citations: Sequence[Citation], provision: Provision, dismissed: Collection[str]
) -> dict[str, Any]:
    """Records a unit's distinct citations and, if it is itself a norm, which and whether it is revoked."""
    distinct = {(c.id, c.grade): _cited(c, dismissed) for c in reversed(citations)}
    record: dict[str, Any] = {"cites": list(reversed(distinct.values()))}
    if provision.id:
        record["is"] = provision.id
    if provision.is_norm:
        record["is_norm"] = True
    if reason := provision.revoked:
        record |= {"revoked": str(reason), "revoked_code": reason.to_json()}
    return record


def _cited(citation: Citation, dismissed: Collection[str]) -> dict[str, Any]:
    """Every passage of the unit carries it, so what was quoted and the official wording are left out."""
    optional = {
        "parts": [part for part in citation.parts if part != citation.id],
        "assumed": citation.assumed,
        "dismissed": _is_dismissed(citation, dismissed),
    }
    judged = {"text": citation.text, "kind": citation.kind, **citation.judgement()}
    return judged | {name: value for name, value in optional.items() if value}


def grade_of(cited: Mapping[str, Any]) -> Grade:
    """Of a citation in a unit's record."""
    verdict: Grade = cited["verdict"]
    return "suspect" if cited.get("suspect") else verdict


def judged_in(manifest: Manifest) -> list[Judged]:
    """All that a document cites or is the text of, each with the worst grade that was recorded for it."""
    verified = (entry.annotations[VERIFIED] for entry in manifest.chunks if VERIFIED in entry.annotations)
    judged = []
    for unit in (unit for annotation in verified for unit in annotation.basis["units"]):
        judged += [Judged(c["id"], False, grade_of(c), restored(c["reason"], c)) for c in unit["cites"]]
        if "is" in unit:
            reason = revocation(unit)
            judged.append(Judged(unit["is"], True, "outdated" if reason else "valid", reason))
    judged.sort(key=lambda each: get_args(Grade).index(each.grade))
    return sorted({(each.id, each.is_own): each for each in judged}.values())


def revocation(unit: Mapping[str, Any]) -> str:
    return restored(unit["revoked"], unit.get("revoked_code")) if "revoked" in unit else ""


def chunk_fields(
    citations: Sequence[Citation],
    units: Sequence[Mapping[str, Any]],
    flags: Mapping[str, str],
    dismissed: Collection[str],
) -> dict[str, Any]:
    """Builds a chunk's frontmatter fields for citations and risk. Empty lists of problems are left out."""
    counted = [citation for citation in citations if not _is_dismissed(citation, dismissed)]
    metrics = metrics_of(counted)
    lists = {
        field: list(dict.fromkeys(c.id for c in counted if c.grade == grade))
        for grade, field in LISTS.items()
    }
    revoked = (unit["is"] for unit in units if "revoked" in unit and "is" in unit)
    lists["dispositivos_revogados"] = list(dict.fromkeys(revoked))
    lists["fontes_sinalizadas"] = [f"{norm}: {why}" for norm, why in flags.items() if norm not in dismissed]
    return {
        "citacoes": list(dict.fromkeys(citation.id for citation in citations)),
        "risco": RISKS[metrics.risk_level],
        "risco_pontos": metrics.risk_score,
        **{field: items for field, items in lists.items() if items},
    }


def _is_dismissed(citation: Citation, dismissed: Collection[str]) -> bool:
    return citation.verdict != "valid" and citation.id in dismissed


def verified_units(file: ChunkFile, units: int) -> list[dict[str, Any]] | None:
    """Each unit's record. None if the chunk was never verified, or was edited since."""
    basis = annotation.basis if (annotation := file.entry.annotations.get(VERIFIED)) else {}
    is_current = basis and basis["body"] == text_hash(file.body) and len(basis["units"]) == units
    return basis["units"] if is_current else None


def unit_payloads(file: ChunkFile, units: int) -> list[dict[str, Any]]:
    """Builds each unit's citation payload. A body edited since it was verified counts as unchecked."""
    if (records := verified_units(file, units)) is None:
        return [{"revoked_law": "unchecked"}] * units
    verified = file.entry.annotations[VERIFIED]
    return [
        ({} if verified.fields else NO_CITATIONS) | _payload(each, verified.basis["whole"])
        for each in records
    ]


def _payload(unit: Mapping[str, Any], every_kind_checked: bool) -> dict[str, Any]:
    cited = unit["cites"]
    counted = [citation for citation in cited if not citation.get("dismissed")]
    rests_on_revoked = "is_norm" not in unit and any(cite["verdict"] == "outdated" for cite in counted)
    revoked = "revoked" in unit or rests_on_revoked
    warnings = [revocation(unit)] if "revoked" in unit else []
    warnings += [
        about(citation["text"], restored(citation["reason"], citation))
        for citation in counted
        if grade_of(citation) in FLAGGED
    ]
    ids = (id for citation in cited for id in (citation["id"], *citation.get("parts", ())))
    return {
        "citations": cited,
        "cites": sorted({broader for id in ids for broader in broader_ids(id)}),
        "provision": broader_ids(unit["is"]) if "is" in unit else [],
        "revoked_law": "yes" if revoked else "no" if every_kind_checked else "unchecked",
        "warnings": list(map(str, warnings)),
        **({"warning_codes": codes_of(warnings)} if warnings else {}),
    }
