import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastro.privacy.findings import replaced
from lastro.privacy.taxpayers import taxpayer_numbers


def mask_documents(text):
    return replaced(text, taxpayer_numbers(text), lambda finding: f"[{finding.kind}]")


# Valid: CPF 529.982.247-25, CNPJ 11.222.333/0001-81 and 12.ABC.345/01DE-35.


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("João, 529.982.247-25, casado", "João, [CPF], casado"),
        ("(52998224725).", "([CPF])."),
        ("é 529 982 247 25 sim", "é [CPF] sim"),
        ("529982247-25 ou 529.982.247/25 ou 529.982.247.25", "[CPF] ou [CPF] ou [CPF]"),
        ("529.982.\n247 – 25", "[CPF]"),
        (r"529\.982\.247\-25", "[CPF]"),
        ("item 100 529 982 247 25", "item 100 [CPF]"),
        ("1,52998224725,10,52998224725;x", "1,[CPF],10,[CPF];x"),
        ("52998224725/11144477735", "[CPF]/[CPF]"),
        ("1-52998224725", "1-[CPF]"),
        ("1.529.982.247-25", "1.[CPF]"),
        ("123.456.789-00", "[CPF]"),
        ("CPF 52998224725", "CPF [CPF]"),
        ("CPF52998224725", "CPF[CPF]"),
        ("cpf: 12345678900", "cpf: [CPF]"),
        ("inscrito no CPF/MF sob o nº 123 456 789 00,", "inscrito no CPF/MF sob o nº [CPF],"),
        ("o C.P.F. do meu sócio é 123456789-00", "o C.P.F. do meu sócio é [CPF]"),
        ("CPF 1234567890", "CPF [CPF]"),
        ("CPF 12.345.678-90", "CPF [CPF]"),
        ("11.222.333/0001-81 e 11.222.333/0001-00", "[CNPJ] e [CNPJ]"),
        ("11222333000181, 11 222 333 0001 81, 11222333/0001-81", "[CNPJ], [CNPJ], [CNPJ]"),
        ("12.ABC.345/01DE-35 ou 12.ABC.345/01DE-00", "[CNPJ] ou [CNPJ]"),
        ("12ABC34501DE35 12abc34501de35", "[CNPJ] [CNPJ]"),
        ("é 12 ABC 345 01DE 35.", "é [CNPJ]."),
        ("é 12 abc 345 01de 35.", "é [CNPJ]."),
        ("CNPJ nº 11222333000100", "CNPJ nº [CNPJ]"),
        ("CNPJ 12ABC34501DE00", "CNPJ [CNPJ]"),
        ("CNPJ 1222333000100", "CNPJ [CNPJ]"),
        ("CNPJ 11222333000181 CPF 52998224725", "CNPJ [CNPJ] CPF [CPF]"),
    ],
)
def test_a_document_is_masked_however_it_is_written(text, masked):
    assert mask_documents(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "processo 0001234-56.2020.8.26.0100, ou 00012345620208260100",
        "o CPF consta dos autos 0001234-56.2020.8.26.0100",
        "o CNPJ consta dos autos 1001234-56.2020.8.26.0100",
        "Lei 8.078/90, Lei nº 10.406/2002, MP 2.200-2/2001, REsp 1.234.567/SP (2011/0012345-6)",
        "R$ 529.982.247,25 e R$ 52998224725 e 52.998.224.725,00 e 52998224725,00",
        "o CNPJ deve R$ 11.222.333.000.181",
        "CNPJ DA LEI 123/2006-12",
        "o CNPJ em 10 dos 100 anos 25",
        "o CNPJ é de 12 mil 300 reais 20",
        "telefone 11987654321, protocolo 20260101123400",
        "5299822472500000",
        "ab52998224725cd0123456789abcdef",
    ],
)
def test_other_numbers_stay(text):
    assert mask_documents(text) == text


@given(st.from_regex(r"[0-9]{7}-[0-9]{2}\.20[0-9]{2}\.[1-9]\.[0-9]{2}\.[0-9]{4}", fullmatch=True))
def test_no_case_number_is_masked_even_after_a_label(number):
    for text in (f"CPF {number}", f"CNPJ {number}", number.replace("-", "").replace(".", "")):
        assert mask_documents(text) == text


@pytest.mark.parametrize("piece", ["1", "1 ", "111 ", "CPF ", "CPF o no ", "A.", " "])
def test_a_long_repetitive_text_is_got_through(piece):
    assert mask_documents(piece * 10_000 + "; 529.982.247-25").endswith("; [CPF]")
