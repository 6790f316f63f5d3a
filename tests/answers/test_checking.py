import re

import pytest

from lastro.answers.checking import Checker
from lastro.answers.evidence import Evidence
from lastro.answers.request import drafts_in
from lastro.answers.results import Source
from lastro.citations import load_reference, verify_text
from lastro.model import Hit, PageStart
from lastro.settings import load_settings
from tests.asking.conftest import CDC, LEASE, WITHDRAWAL

ARTICLES = {
    int(found[1]): found[0].strip() for found in re.finditer(r"(?s)Art\. (\d+)\..*?(?=\nArt|\Z)", CDC)
}
CASE = "STJ, REsp 1.583.083/RS, Rel. Min. Herman Benjamin, Segunda Turma, j. 04/05/2017"
RULING = "Incide a Súmula 297 do STJ. Não pode o banco, em nenhum caso, reter o salário do correntista."
SOURCES = {
    **{number: (text, f"CDC, art. {number}, Lei 8.078/1990") for number, text in ARTICLES.items()},
    1: (LEASE, "Contrato de Locação"),
    2: (RULING, CASE),
}
PERISHABLE = "trinta dias, tratando-se de fornecimento de serviço e de produtos não duráveis"
TIED = "condicionar o fornecimento de produto ou de serviço ao fornecimento de outro"
RENT = "pagará pelo galpão o aluguel de R$ 2.500,00 até o quinto dia útil do mês"
SALARY = "Não pode o banco, em nenhum caso, reter o salário do correntista"
REFUND = "O consumidor cobrado em quantia indevida tem direito à repetição do indébito"


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    reference = load_reference(load_settings(tmp_path_factory.mktemp("vault")))

    def evidence(number, text, label):
        fields = {"provision": [f"lei-8078:art-{number}"] if number in ARTICLES else []}
        fields["kind"] = {1: "contract", 2: "decision"}.get(number, "statute")
        hit = Hit("a", "a.md", "", text, text, 1, [3, 4], 100, 100 + len(text), fields)
        return Evidence(Source(number, hit), label, str, page_starts=[PageStart(0, 3), PageStart(200, 4)])

    sources = [evidence(number, *source) for number, source in SOURCES.items()]
    checker = Checker(sources, lambda text: verify_text(text, reference).citations, reference.law_names)

    def checked(source, quote, text):
        reply = {"afirmacoes": [{"texto": text, "trechos": [{"fonte": source, "trecho": quote}]}]}
        result = checker.check(drafts_in(reply))
        return result.statements[0] if result.statements else result.faults[1].left_out.code

    return checked


@pytest.mark.parametrize(
    ("source", "quote", "text"),
    [
        (49, WITHDRAWAL.upper(), "Segundo o art. 49 do CDC, o consumidor pode desistir em sete dias. [1]"),
        (49, WITHDRAWAL, "Pelo Código de Defesa do Consumidor, ele “pode desistir do contrato”."),
        (49, WITHDRAWAL, "A Lei nº 8.078/90 dá ao consumidor um prazo de 7 (sete) dias para desistir."),
        (49, WITHDRAWAL, "Não. O consumidor pode desistir do contrato."),
        (26, PERISHABLE, "Para produtos não duráveis, reclama-se em 30 dias (art. 26, I)."),
        (26, "noventa dias, tratando-se de fornecimento", "Em produtos duráveis, o prazo é de 90 dias."),
        (39, TIED, "O fornecedor não pode condicionar a venda de um produto à de outro."),
        (42, REFUND, "Quem é cobrado em quantia indevida recebe em dobro (art. 42, parágrafo único)."),
        (91, "poderão propor ação civil coletiva", "Os indicados no art. 82 podem propor a ação coletiva."),
        (1, RENT, "O aluguel do galpão, de dois mil e quinhentos reais, vence no 5º dia útil."),
        (1, "aluguel de R$ 2.500,00", "O aluguel é de R$ 2.500,00."),
        (2, SALARY, "Pela jurisprudência, o banco não pode reter o salário."),
        (2, SALARY, "Para a Segunda Turma do Superior Tribunal de Justiça, o banco não retém o salário."),
        (2, SALARY, "No REsp 1.583.083, de 2017, vedou-se ao banco reter o salário, pela Súmula 297."),
    ],
)
def test_an_honest_statement_passes_however_it_is_worded(check, source, quote, text):
    assert check(source, quote, text).text == text.removesuffix(" [1]")


@pytest.mark.parametrize(
    ("source", "quote", "text", "code"),
    [
        (7, WITHDRAWAL, "O consumidor pode desistir.", "no_such_source"),
        (42, WITHDRAWAL, "O consumidor pode desistir.", "quotation_not_found"),
        (49, "O consumidor pode desistir (...) fora do estabelecimento", "Pode.", "quotation_not_found"),
        (42, "o consumidor inadimplente será exposto a ridículo", "Será exposto.", "quotation_not_found"),
        (49, WITHDRAWAL, "O consumidor pode desistir “a qualquer tempo”.", "quotation_not_found"),
        (49, "O consumidor pode", "O consumidor pode tudo.", "quotation_too_short"),
        (1, "Contrato de Locação", "Há um contrato de locação.", "quotation_too_short"),
        (42, "será exposto a ridículo, nem será submetido", "O devedor será exposto.", "quotation_cut"),
        (2, "reter o salário do correntista", "É lícito ao banco reter o salário.", "quotation_cut"),
        (39, TIED, "O fornecedor pode condicionar o fornecimento de um produto.", "quotation_cut"),
        (
            42,
            "será exposto a ridículo, nem será submetido",
            "Será exposto, mas não ameaçado.",
            "quotation_cut",
        ),
        (
            42,
            "o consumidor inadimplente não será exposto",
            "Não raro, o inadimplente será exposto.",
            "negation_differs",
        ),
        (2, SALARY, "O banco pode reter o salário.", "negation_differs"),
        (49, WITHDRAWAL, "O consumidor não pode desistir do contrato.", "negation_differs"),
        (49, WITHDRAWAL, "A usucapião dispensa justo título.", "unrelated"),
        (49, WITHDRAWAL, "O consumidor pode desistir em trinta dias.", "figure_not_quoted"),
        (49, WITHDRAWAL, "O consumidor pode desistir em 7 meses.", "figure_not_quoted"),
        (49, WITHDRAWAL, "O consumidor pode desistir em 7 dias úteis.", "figure_not_quoted"),
        (49, WITHDRAWAL, "O consumidor pode desistir em 49 dias.", "figure_not_quoted"),
        (49, WITHDRAWAL, "O consumidor pode desistir em um ano.", "figure_not_quoted"),
        (49, WITHDRAWAL, "O consumidor pode desistir em tri\u200bnta dias.", "figure_not_quoted"),
        (49, WITHDRAWAL, "O consumidor pode desistir, e recebe o triplo.", "figure_not_quoted"),
        (49, WITHDRAWAL, "Desde 01/02/2019, o consumidor pode desistir.", "figure_not_quoted"),
        (26, PERISHABLE, "Para produtos não duráveis, o prazo é de noventa dias.", "figure_not_quoted"),
        (1, RENT, "O aluguel do galpão é de R$ 25.000,00.", "figure_not_quoted"),
        (1, RENT, "O aluguel do galpão está na cláusula 9.4.", "figure_not_quoted"),
        (49, WITHDRAWAL, "O consumidor pode desistir (Súmula 9999 do STJ).", "citation_refuted"),
        (49, WITHDRAWAL, "O consumidor pode desistir (art. 18 do CDC).", "citation_not_in_sources"),
        (49, WITHDRAWAL, "O consumidor pode desistir (art. 49 da CLT).", "citation_not_in_sources"),
        (49, WITHDRAWAL, "O consumidor pode desistir (REsp 1.234.567/SP).", "citation_not_in_sources"),
        (26, PERISHABLE, "Produtos não duráveis: 30 dias (art. 26, II).", "citation_not_in_sources"),
        (49, WITHDRAWAL, "O consumidor pode desistir em uma quinzena.", "figure_not_quoted"),
        (49, WITHDRAWAL, "É vedado ao consumidor desistir do contrato.", "negation_differs"),
        (49, WITHDRAWAL, "Pela jurisprudência, o consumidor pode desistir.", "name_not_in_sources"),
        (49, "Art. 49. O consumidor pode", "O consumidor pode tudo.", "quotation_too_short"),
        (2, SALARY, "Para o STF, o banco não pode reter o salário.", "name_not_in_sources"),
        (2, SALARY, "Para a Terceira Turma, o banco não pode reter o salário.", "name_not_in_sources"),
        (49, WITHDRAWAL, "Tartuce ensina que o consumidor pode desistir.", "name_not_in_sources"),
        (49, WITHDRAWAL, "O consumidor pode desistir em https://exemplo.test/x.", "name_not_in_sources"),
    ],
)
def test_what_its_sources_do_not_bear_out_is_left_out(check, source, quote, text, code):
    assert check(source, quote, text) == code


def test_a_quotation_is_shown_as_whole_sentences_with_what_introduces_its_list(check):
    (refund,) = check(42, REFUND, "O consumidor cobrado a mais tem direito à repetição.").quotations
    assert refund.text.endswith("salvo hipótese de engano justificável.")
    assert (ARTICLES[42][refund.start - 100 : refund.end - 100], refund.pages) == (refund.text, [4])
    quotations = check(26, "noventa dias, tratando-se de fornecimento", "Duráveis: 90 dias.").quotations
    assert [each.text[:8] for each in quotations] == ["Art. 26.", "II - nov"]


@pytest.mark.parametrize("item", ["solto", {"texto": "Sem prova."}, {"texto": 3, "trechos": "x"}, None])
def test_a_malformed_statement_has_no_quotation(item):
    assert drafts_in({"afirmacoes": [item]})[0]["trechos"] == []
