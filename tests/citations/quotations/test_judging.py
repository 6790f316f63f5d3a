"""The verdict that a quotation, or a note on the provision, gives its citation."""

from datetime import date

import pytest

from lastro.citations.quotations.challenges import noted_challenges
from lastro.citations.quotations.revising import revised
from lastro.citations.sources import Wording
from lastro.messages import Message

REWORDED = 'Diz o art. 26, § 3º, do CDC: "A guarda da carga custa um quinto do frete ajustado."'
REPLACED = 'Diz o art. 27 do CDC: "O faroleiro descansa aos domingos e feriados."'
RULING = "RECURSO ESPECIAL. BALSA.\n1. O atraso da balsa não gera dano moral por si só.\n2. Recurso provido."


def test_with_no_wording_on_hand_a_quotation_is_unverified_and_the_reason_says_how_to_get_it(cited):
    (citation,) = cited('Diz o art. 49 do CDC: "O barqueiro pode recusar a travessia."')
    assert (citation.grade, citation.quotations[0].outcome) == ("unverified", "unchecked")
    assert "lastro reference update" in citation.reason
    assert "wording" not in citation.checked


def test_a_sumula_of_no_court_is_not_accused_of_differing_from_another_courts(quoting):
    words = "É dever do gestor exigir o projeto da obra antes da licitação."
    unknown, hinted = (quoting(f'{lead} a Súmula 227: "{words}"') for lead in ("Diz", "O STJ editou, e diz,"))
    assert (unknown.grade, unknown.quotations[0].outcome, hinted.is_flagged) == (
        "unverified",
        "unchecked",
        True,
    )


def test_a_quotation_never_improves_a_verdict(cited):
    assert cited('Diz a Súmula 469 do STJ: "O barqueiro pode recusar a travessia."')[0].verdict == "outdated"


@pytest.mark.parametrize(
    ("text", "options", "grade"),
    [
        (REWORDED, {}, "suspect"),
        (REWORDED, {"written": date(2015, 3, 1)}, "unverified"),
        (REWORDED.replace("CDC:", "CDC, na redação original:"), {}, "unverified"),
        (REPLACED, {}, "outdated"),
        (REPLACED, {"as_of": date(2015, 3, 1)}, "valid"),
        (REPLACED.replace("CDC:", "CDC, na redação anterior:"), {}, "valid"),
    ],
)
def test_a_rewording_tempers_the_verdict(quoting, text, options, grade):
    assert quoting(text, **options).grade == grade


def test_a_wording_that_only_an_older_copy_has_is_outdated_and_is_shown_against_todays(quoting):
    text = "Art. 26. Caduca.\n§ 3º A guarda da carga custa um quinto do frete ajustado."
    citation = quoting(
        REWORDED, Wording("lei-8078:art-26", text, "cdc-2010", date(2010, 1, 1), in_vault=True)
    )
    assert (citation.verdict, citation.quotations[0].outcome) == ("outdated", "old")
    assert "dois terços" in citation.quotations[0].official


def test_a_faithful_thesis_confirms_the_holding_that_the_text_gives_a_tema(quoting):
    assert (
        quoting('No Tema 952, o STJ fixou que "é válida a tarifa por faixa de peso da carga".').verdict
        == "valid"
    )


def test_a_fallen_law_that_the_source_itself_cites_is_not_held_against_the_writer(checked):
    text = (
        'Diz a Súmula 331, III, do TST: "A balsa anterior à Lei nº 8.666, de 21.06.1993, dispensa registro."'
    )
    assert [one.grade for one in checked(text)] == ["valid", "unverified"]


@pytest.mark.parametrize(
    ("words", "is_headnote", "outcome", "suspect"),
    [
        ("O atraso da balsa não gera dano moral por si só.", False, "faithful", False),
        ("O atraso da balsa gera dano moral por si só.", True, "altered", True),
        ("Toda passagem cobrada antes da partida se devolve em dobro.", False, "altered", True),
        ("Toda passagem cobrada antes da partida se devolve em dobro.", True, "unchecked", False),
    ],
)
def test_a_decision_is_compared_with_the_vaults_copy_which_proves_no_error(
    quoting, words, is_headnote, outcome, suspect
):
    copy = Wording("resp-1583083", RULING, "resp", in_vault=True, is_headnote=is_headnote)
    citation = quoting(f'Já se decidiu:\n\n"{words}" (STJ, REsp 1.583.083/RS, Terceira Turma)', copy)
    assert (citation.quotations[0].outcome, citation.suspect) == (outcome, suspect)


def test_the_reference_that_ends_a_block_is_not_compared_as_its_words(quoting):
    text = f"RELATOR : MINISTRO HERMAN BENJAMIN\n\nRECORRENTE : UNIÃO\n\n{RULING}"
    block = "> O atraso da balsa não gera dano moral por si só [...] (REsp 1.583.083/RS, Rel. Min. {})"
    copy = Wording("resp-1583083", text, "resp", in_vault=True)
    assert quoting(block.format("Herman Benjamin"), copy).verdict == "valid"
    assert "rapporteur Herman Benjamin." in str(quoting(block.format("Nancy Andrighi"), copy).reason)


@pytest.mark.parametrize(
    ("text", "grade"),
    [
        ("Aplica-se o art. 790-B, § 4º, da CLT.", "suspect"),
        ("Aplica-se o art. 791-A, § 4º, da CLT.", "suspect"),
        ("Aplica-se o art. 223-G, § 1º, II, da CLT.", "suspect"),
        ("Aplica-se o art. 1.790, III, do Código Civil.", "suspect"),
        ("Aplica-se o art. 791-A da CLT.", "valid"),
        ("Aplica-se o art. 790-B, § 3º, da CLT.", "valid"),
        ("Aplica-se o art. 186 do Código Civil.", "valid"),
        ("Aplica-se o art. 114, I, da CF.", "valid"),
        ("Aplica-se o art. 791-A, § 4º, da CLT, nos limites da ADI 5.766.", "valid"),
        ("O art. 791-A, § 4º, da CLT foi declarado inconstitucional.", "valid"),
    ],
)
def test_a_note_of_unconstitutionality_reaches_its_own_provision_and_no_other(cited, text, grade):
    assert cited(text)[0].grade == grade


def test_a_note_has_no_date_so_a_past_day_is_only_unverified(cited):
    assert cited("Aplica-se o art. 791-A, § 4º, da CLT.", as_of=date(2020, 1, 1))[0].grade == "unverified"


def test_the_table_of_challenges_is_derived_from_the_notes():
    text = (
        "Art. 1º Navega-se. (Vide Lei nº 1, de 1990) (Vigência)\n"
        "§ 1º Rema-se. (Incluído pela Lei nº 2, de 2017) (Vide ADIN nº 1.127-8) (Vide ADPF 54)\n"
        "§ 2º Pesca-se. (Execução suspensa pela Resolução do Senado Federal nº 10, de 2016)"
    )
    assert list(noted_challenges("lei-1:art-1", text)) == [
        ("lei-1:art-1:par-1", "vide", "ADI 1127|ADPF 54", "2017"),
        ("lei-1:art-1:par-2", "suspenso", "RSF 10", ""),
    ]


def test_a_reason_of_several_sentences_is_given_once(cited):
    (citation,) = cited("Vale a Súmula 7 do STJ.")
    reason = Message("quotations.not_in_source").then(Message("quotations.maybe_paraphrase"))
    once = revised(citation, "suspect", reason)
    assert revised(once, "suspect", reason).reason == once.reason != citation.reason
