import json
import re

import pytest

from tests.llm.server import LlmServer

CDC = """# Lei nº 8.078, de 11 de setembro de 1990

Art. 26. O direito de reclamar pelos vícios aparentes ou de fácil constatação caduca em:

I - trinta dias, tratando-se de fornecimento de serviço e de produtos não duráveis;

II - noventa dias, tratando-se de fornecimento de serviço e de produtos duráveis.

Art. 39. É vedado ao fornecedor de produtos ou serviços, dentre outras práticas abusivas:

I - condicionar o fornecimento de produto ou de serviço ao fornecimento de outro produto ou serviço;

Art. 42. Na cobrança de débitos, o consumidor inadimplente não será exposto a ridículo, nem será submetido \
a qualquer tipo de constrangimento ou ameaça.

Parágrafo único. O consumidor cobrado em quantia indevida tem direito à repetição do indébito, por valor \
igual ao dobro do que pagou em excesso, salvo hipótese de engano justificável.

Art. 49. O consumidor pode desistir do contrato, no prazo de 7 dias a contar de sua assinatura, sempre que a \
contratação ocorrer fora do estabelecimento comercial.

Art. 82. São legitimados concorrentemente o Ministério Público e as associações constituídas há um ano.

Art. 91. Os indicados no art. 82 poderão propor ação civil coletiva de responsabilidade pelos danos sofridos.

Art. 92. Na hipótese do artigo anterior, haverá sempre um fiscal.
"""
LEASE = """# Contrato de Locação

LOCATÁRIO: Anselmo Quaresma Tibúrcio, CPF 529.982.247-25.

CLÁUSULA PRIMEIRA — DO ALUGUEL

1.1. Anselmo Quaresma Tibúrcio pagará pelo galpão o aluguel de R$ 2.500,00 até o quinto dia útil do mês.

CLÁUSULA SEGUNDA — DA MULTA

2.1. A penalidade é de 10% (dez por cento) do saldo.

CLÁUSULA TERCEIRA — DA SUBLOCAÇÃO

3.1. Quem sublocar o telhado incorre no que dispõe a cláusula 2.1, e no art. 49 do CDC.
"""
WITHDRAWAL = "O consumidor pode desistir do contrato, no prazo de 7 dias"


def says(*statements):
    """A model's reply of (text, quotation, ...) rows. It names the source that has each quotation's start."""

    def reply(prompt):
        sources = re.findall(r'(?s)<fonte n="(\d+)">(.*?)</fonte>', prompt)

        def quoted(quote):
            return {"fonte": next((int(n) for n, text in sources if quote[:15] in text), 1), "trecho": quote}

        rows = [{"texto": text, "trechos": list(map(quoted, quotes))} for text, *quotes in statements]
        return json.dumps({"afirmacoes": rows, "resumo": "Inventado à parte."})

    return reply


@pytest.fixture
def model(monkeypatch):
    with LlmServer(says(("O consumidor tem sete dias para desistir do contrato.", WITHDRAWAL))) as server:
        for name, value in server.environment("minimax").items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def library(user):
    """Indexed by keywords alone, which spares loading the embedding model."""
    user.configure(f'[embedding]\nmodel = "{user.home}"\n')
    user.drop("leis/cdc.md", CDC)
    user.drop("clientes/locacao.md", LEASE)
    user.ingest("--no-enrich", "--no-coverage")
    return user
