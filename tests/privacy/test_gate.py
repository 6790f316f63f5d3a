import pytest

from lastro.bundled import bundled
from lastro.privacy.gate import Gate
from lastro.privacy.sources import Source
from lastro.privacy.tokens import NUMBERED, UNKNOWN

NAME, CPF, PHONE = "Gilvanete Szymanski", "529.982.247-25", "(11) 97654-3210"
DOCUMENT = (
    f"A locatária, Sra. {NAME}, inscrita no CPF {CPF}, atende pelo telefone {PHONE} em dias úteis.\n\n"
    "O aluguel é depositado na conta corrente 45678-2, até o quinto dia de cada mês."
)


def opened(text=DOCUMENT):
    gate = Gate([Source(DOCUMENT)])
    return gate, gate.mask(text)


def test_a_value_has_one_token_in_every_request_about_a_document_and_in_any_case():
    _, whole = opened()
    _, part = opened(f"Ligue para {PHONE}. {NAME.upper()} e {NAME} são uma só.")

    assert "Sra. [PESSOA_1], inscrita no CPF [CPF_1], atende pelo telefone [TELEFONE_1] em" in whole
    assert part == "Ligue para [TELEFONE_1]. [PESSOA_1] e [PESSOA_1] são uma só."


@pytest.mark.parametrize(
    ("reply", "restored"),
    [
        ("[PESSOA_1] deve.", f"{NAME} deve."),
        ("PESSOA_1, pessoa_1, [pessoa 1], [ Pessoa-1 ], Pessoa 1, PESSOA1", ", ".join([NAME] * 6)),
        (r"**\[PESSOA\_1\]** ([CPF_01])", f"**{NAME}** ({CPF})"),
        ("o CPF [CPF], do [Telefone]", f"o CPF {CPF}, do {PHONE}"),
        ("[PESSOA_7], pessoa_12 e [EMPRESA_1]", f"{UNKNOWN}, {UNKNOWN} e {UNKNOWN}"),
        ("uma pessoa 1 vez; CPF 1.234; codigo_16; [nota 1]; [sic]; [^1]; Pessoa 2", None),
    ],
)
def test_values_are_put_back_however_the_model_writes_their_tokens_and_never_guessed(reply, restored):
    gate, _ = opened()

    assert gate.restore({"a": [reply], "n": 1}) == {"a": [restored or reply], "n": 1}


def test_a_token_of_the_document_that_was_not_in_the_request_gets_no_value():
    gate, _ = opened("O aluguel é depositado em dia.")

    assert gate.restore("[PESSOA_1]") == UNKNOWN


def test_what_already_looks_like_a_token_is_kept_apart():
    text = f"[PESSOA_1] e a Pessoa 2 citam a Sra. {NAME}, de CPF {CPF} ou [CPF]."
    gate = Gate()

    masked = gate.mask(text)

    assert masked == "[PESSOA_1] e a Pessoa 2 citam a Sra. [PESSOA_3], de CPF [CPF_1] ou [CPF]."
    assert gate.restore(masked) == text


def test_a_field_that_documents_share_gets_neither_values_nor_tokens():
    gate, _ = opened()
    reply = {"Sub Instituto": ["fianca", "divida_de_pessoa_1", "[PESSOA_1]"], "frase": "De [PESSOA_1]."}

    restored = gate.restore({"resposta": reply}, ["sub_instituto"])["resposta"]

    assert restored == {"Sub Instituto": ["fianca", "divida", ""], "frase": f"De {NAME}."}


@pytest.mark.parametrize("value", [NAME, CPF, PHONE, "45678-2"])
def test_no_part_of_a_value_slips_wherever_the_text_is_cut(value):
    start = DOCUMENT.index(value)
    for cut in range(start, start + len(value) + 1):
        for piece in (DOCUMENT[:cut], DOCUMENT[cut:]):
            left = NUMBERED.sub("", opened(f"<trecho>\n{piece.strip()}\n</trecho>")[1])
            assert not any(map(str.isdigit, left)), left
            assert set(left.split()) <= set(f"<trecho> </trecho> , {DOCUMENT.replace(NAME, '')}".split()) | {
                "CPF",
                "corrente",
            }, left


def test_a_value_that_was_put_back_is_masked_again_without_its_cue():
    gate, masked = opened("O depósito vai para a 45678-2, e não são 145678-2 nem 45678-2,50.")

    assert masked.startswith("O depósito vai para a [CONTA_1], e não são 145678-2")
    assert gate.redact(f"multa de {NAME} na 45678-2 locação") == "multa na locação"


def test_an_author_stays_unless_the_text_makes_them_a_party():
    request = f"Autor: {NAME}"

    assert Gate([Source("Dos contratos.", author=NAME)]).mask(request) == request
    assert Gate([Source(DOCUMENT, author=NAME)]).mask(request) == "Autor: [PESSOA_1]"


def test_the_bundled_prompts_go_out_as_they_are():
    for path in (bundled("include") / "prompts").glob("*.md"):
        assert opened(path.read_text())[1] == path.read_text()
