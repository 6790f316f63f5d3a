"""What counts as the source's words, and what does not."""

import pytest

ARTICLE, SUMULA, LIST = "o art. 49 do CDC", "a Súmula 297 do STJ", "o art. 26 do CDC"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (ARTICLE, "Art. 49. O barqueiro pode recusar a travessia, no prazo de 7 (sete) dias"),
        (ARTICLE, "o barqueiro pode recusar a travessia no prazo de sete dias"),
        (ARTICLE, "O BARQUEIRO **pode** recusar (grifamos) a traves-\nsia, no prazo de 07 dias (g.n.)"),
        (ARTICLE, "[...] pode recusar a travessia (…) sempre que a cheia ... exceder 50% da marca"),
        (ARTICLE, "[o] barqueiro [réu] pode[ria] recusar a travessia (sic), no prazo (omissis) do aviso"),
        (ARTICLE, "exceder 50% (cinquenta por cento) de a marca fixada na Lei 9.433/97"),
        (ARTICLE, "da marca fixada na Lei n. 9.433, de 8.1.1997"),
        (ARTICLE, "da marca fixada na Lei nº 9.433, de 8 de"),
        (ARTICLE, "salvo dolo, nos termos do artigo quinto do CPC"),
        (ARTICLE, "salvo dolo, nos termos do art. 5o da Lei nº 13.105/2015"),
        (ARTICLE, "Art. 49. (...)\nParágrafo único. O passageiro não responde pela avaria da balsa"),
        (SUMULA, "[não] cabe indenização ao passageiro avisado"),
        (SUMULA, "não cabe indenizacao ao passageiro avisado da cheia do rio. (Súmula 297, Segunda Seção)"),
        ("o art. 26, II, do CDC", "O direito de reaver a carga caduca em: II - noventa dias, para os móveis"),
        ("o art. 26, II, do CDC", "O direito de reaver a carga caduca em 90 dias, para os móveis guardados"),
        (LIST, "I - trinta dias, para os grãos deixados no cais; § 1º Conta-se o prazo da entrega"),
        (LIST, "A guarda da carga custa 2/3 do frete ajustado."),
        (LIST, "custa dois terços do frete ajustado. (Redação dada pela Lei nº 14.181, de 2021)"),
        (
            "a Súmula 331, II, do TST",
            "BALSAS. REMO (mantida) - Res. 1/2003, DJ 21.11.2003 II - O remo é fornecido",
        ),
        ("a Súmula 331 do TST", "descanso após cada travessia. II - O remo é fornecido pelo dono da balsa"),
        (
            "o Tema 952 do STJ",
            "(i) É válida a tarifa por faixa de peso da carga; (ii) o reajuste depende de aviso",
        ),
    ],
)
def test_an_abridged_or_restyled_quotation_is_faithful(quoting, source, words):
    citation = quoting(f'Dispõe {source}: "{words}".')
    (quotation,) = citation.quotations
    assert (citation.verdict, quotation.outcome, quotation.differences) == ("valid", "faithful", ())
    assert "wording" in citation.checked


@pytest.mark.parametrize(
    ("source", "words", "quoted", "official"),
    [
        (ARTICLE, "pode recusar a travessia, no prazo de 30 dias a contar", "30", "7 (sete)"),
        (ARTICLE, "pode recusar a travessia, no prazo de 7 (dez) dias a contar", "dez", ""),
        (ARTICLE, "O barqueiro deve recusar a travessia, no prazo", "deve", "pode"),
        (ARTICLE, "O barqueiro não pode recusar a travessia, no prazo", "não", ""),
        (ARTICLE, "O barqueiro [não] pode recusar a travessia, no prazo", "[não]", ""),
        (ARTICLE, "O passageiro responde pela avaria da balsa", "", "não"),
        (ARTICLE, "O passageiro [...] responde pela avaria da balsa", "", "não"),
        (ARTICLE, "não responde pela avaria da balsa, nos termos do art. 5º", "", "salvo dolo"),
        (ARTICLE, "O barqueiro pode recusar a travessia e o embarque", "e o embarque", "no prazo de"),
        (ARTICLE, "da marca fixada na Lei 9.433/98", "9.433/98", "9.433, de 8 de janeiro de 1997"),
        (
            ARTICLE,
            "salvo dolo, nos termos do art. 5º do Código Civil",
            "Código Civil",
            "Código de Processo Civil",
        ),
        (SUMULA, "[...] cabe indenização ao passageiro avisado", "", "não"),
        (SUMULA, "Cabe indenização ao passageiro avisado", "", "não"),
        (SUMULA, "não cabe indenização ao barqueiro avisado da cheia", "barqueiro", "passageiro"),
        (LIST, "§ 2º Conta-se o prazo da entrega do recibo ao remetente", "§ 2º", "§ 1º"),
    ],
)
def test_a_change_of_wording_is_invalid_and_is_shown_on_both_sides(quoting, source, words, quoted, official):
    citation = quoting(f'Dispõe {source}: "{words}".')
    (quotation,) = citation.to_json()["quotations"]
    assert (citation.verdict, quotation["outcome"]) == ("invalid", "altered")
    assert [(one["quoted"], one["official"]) for one in quotation["differences"]] == [(quoted, official)]


def test_fragments_out_of_order_are_a_misquotation(quoting):
    words = "sempre que a cheia do rio exceder [...] O barqueiro pode recusar a travessia"
    assert quoting(f'Dispõe {ARTICLE}: "{words}".').verdict == "invalid"


def test_the_writer_may_keep_the_negation_outside_the_marks(quoting):
    assert quoting('Pela Súmula 297 do STJ, não "cabe indenização ao passageiro avisado".').verdict == "valid"


@pytest.mark.parametrize(
    "words",
    [
        "O barqueiro pode recusar travessia, no prazo de 7 dias",
        "O barqueiro pode recusar a travsesia, no prazo de 7 dias",
        "O barqueiro (a ré) pode recusar a travessia, no prazo de 7 dias",
        "O barqueiro pode recusar a travessia, no prazo\nApelação 123 - fl. 4\nde 7 dias a contar do aviso",
    ],
)
def test_a_slip_is_shown_and_is_no_misquotation(quoting, words):
    citation = quoting(f'Dispõe {ARTICLE}: "{words}".')
    assert (citation.verdict, len(citation.quotations[0].differences)) == ("valid", 1)


def test_invented_words_are_shown_beside_all_that_is_cited(quoting):
    (quotation,) = quoting('Diz o art. 26, § 1º, do CDC: "Toda multa se paga em dobro ao lesado."').quotations
    assert quotation.official == "§ 1º Conta-se o prazo da entrega do recibo ao remetente."


def test_the_words_of_another_part_are_an_error_of_their_own(quoting):
    citation = quoting('Diz o art. 26, § 2º, do CDC: "Conta-se o prazo da entrega do recibo ao remetente."')
    assert (citation.verdict, citation.reason.code) == ("invalid", "quotations.other_part")
    assert citation.reason.params == {"part": "§ 1º"}


def test_other_words_at_the_end_of_a_line_are_not_set_against_the_next_line(quoting):
    citation = quoting(f'Dispõe {LIST}: "Conta-se o prazo da entrega do recibo ao dono da balsa".')
    assert "“dono da balsa” where the source says “remetente”" in citation.reason
