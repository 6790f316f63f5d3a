"""A question about a case gets its holding first."""

import lastro

DECISION = """RECURSO ESPECIAL Nº 1.234.567 - RS (2016/0037000-1)

RELATORA : MINISTRA ANA PRADO

EMENTA

CIVIL. FIANÇA. A prorrogação do contrato não exonera o fiador. Recurso provido.

RELATÓRIO

A Sra. Ministra Ana Prado (Relatora): Trata-se de recurso especial contra acórdão assim ementado:

> LOCAÇÃO. O garantidor fica desobrigado quando o ajuste é prorrogado sem a sua anuência. Apelação desprovida.

É o relatório.

VOTO

A garantia se estende até a entrega das chaves. Ante o exposto, dou provimento ao recurso especial.

CERTIDÃO DE JULGAMENTO

Certifico que a Turma, ao apreciar o REsp 1.234.567, decidiu no STJ o processo em epígrafe.
"""


def test_the_ementa_comes_first_however_the_case_is_named_and_other_voices_warn(user):
    user.drop("resp.txt", DECISION)
    user.ingest()
    with lastro.Index(user.vault) as index:

        def first(query):
            hit = index.search(query, mode="keyword")[0]
            return hit.metadata["why"].get("citation"), "não exonera" in hit.text

        for case in (
            "REsp 1.234.567",
            "resp nº 1234567/RS",
            "recurso especial 1 234 567",
            "processo 1234567",
        ):
            assert first(f"o que a Turma do STJ decidiu, e certificou em epígrafe, no {case}?") == (
                "case",
                True,
            )
        for other in ("AREsp 1.234.567", "valor de R$ 1.234.567"):
            assert first(f"o que a Turma decidiu no {other}?")[0] != "case"
        (quoted,) = index.search("garantidor desobrigado", mode="keyword")
        assert quoted.metadata["warning_codes"][0]["code"] == "current.voice_report"
    assert "warning: This is the court's report" in user.run("search", "desobrigado", "--mode", "keyword").out
