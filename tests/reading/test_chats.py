import io
import json
import zipfile

import docx
import pytest

from lastro.reading import looks_like_chat
from lastro.reading.chats import is_chat
from tests.reading.documents import read, read_all, refusal
from tests.reading.pdf.files import pdf, prose

SAID = [
    ("Jucilene Prado", "meu pedido nao chegou e ja faz duas semanas, meu zap e 11 98877-6601"),
    ("Loja Sol", "qual o endereco de entrega? vou verificar com a transportadora"),
    ("Jucilene Prado", "rua das palmeiras 230, cartao 4111 1111 1111 1111"),
    ("Loja Sol", "o prazo de reenvio e de 5 dias uteis"),
    ("Jucilene Prado", "ta bom vou aguardar"),
    ("Loja Sol", "qualquer coisa chama"),
]
FORMS = [
    "{who}: {said}",
    "12/03/2025 14:0{n} - {who}: {said}",
    "[14:0{n}, 12/03/2025] {who}: {said}",
    "[12/03 14:0{n}] {who}: {said}",
    "2025-03-12, 14.0{n} - {who}: {said}",
    "{who} (14:0{n}): {said}",
    "{who}, [12/03/2025 14:0{n}]\n{said}",
    "{said}\n14:0{n}",
    "{who} disse:\n{said}",
]


def written(form):
    return [form.format(who=who, said=said, n=n) for n, (who, said) in enumerate(SAID)]


def in_word(paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file := io.BytesIO())
    return file.getvalue()


def zipped(**files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


CHATS = [
    "[customer] oi, cadê meu pedido\n[agent] vou ver\n[customer] obrigado",
    "[customer] oi [agent] olá [customer] tchau",
    "Cliente: meu boleto venceu\nAtendente: envio outro",
    "Protocolo 12\n10:01 Cliente (Ana): oi\n10:02 Atendente Rui: olá\n10:03 Cliente (Ana): tchau",
    "01/02/2024 10:00 - Ana: oi\n01/02/2024 10:01 - Loja: olá",
    "Ana Lima: bom dia, cadê a guia?\nRui: já envio",
    "Marta 🌸: td bem?\nLoja 24h: tudo e vc\nMarta 🌸: meu pedido nao veio\nLoja 24h: vou ver",
    "Conversa sobre a audiência\nMarta: é amanhã?\nPaulo: sim\nMarta: ta bom\nPaulo: me leve o rg",
    "01/02/2024 10:00 - Ana: saiu a sentença?\n01/02/2024 10:01 - Rui: sim\nestá nos autos, a ré perdeu",
    "Cliente: qual o prazo?\nContador: dia 20",
    "01/02/2024 2:00 da tarde - Ana: oi\n01/02/2024 2:01 da tarde - Loja: olá",
    "[01/02/24, 10:00:00] Ana: oi\n[01/02/24, 10:01:00] Loja: olá",
]
RECORDS = [
    {"messages": [{"role": "user", "content": "oi"}]},
    {"_id": "1", "text": "oi", "speaker": "customer"},
    {"_id": "1", "Conversation_ID": 7, "Sender": "Ana", "text": "cadê a guia?"},
    *({"_id": "1", "text": chat} for chat in CHATS),
]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("chat", CHATS)
def test_a_chat_is_refused(name, chat):
    assert "sources/conversations/" in refusal(name, chat)


@pytest.mark.parametrize("form", FORMS)
def test_a_chat_is_refused_whatever_it_was_pasted_or_printed_into(form):
    turns = written(form)
    files = {
        "a.txt": "\n".join(turns),
        "a.md": "# Conversa\n\n" + "\n".join(turns).replace("Loja Sol:", "**Loja Sol:**"),
        "a.html": "<html><p>" + "<br>".join(turns),
        "a.docx": in_word(turns),
        "a.pdf": pdf(prose(760, *turns, width=50, gap=False)),
        "a.zip": zipped(**{"_chat.txt": "\n".join(turns), "foto.jpg": "x"}),
        "a.jsonl": json.dumps({"_id": 1, "text": " ".join(turns)}),
    }
    found = {name: str(read_all(name, content)) for name, content in files.items()}
    assert [name for name in files if "raw chat" not in found[name]] == []


def test_a_chat_in_a_table_is_refused():
    rows = written("<tr><td>14:0{n}<td>{who}<td>{said}")
    assert "raw chat" in refusal("a.html", f"<html><table>{''.join(rows)}</table>")


def test_no_real_document_is_taken_for_a_chat(corpus):
    for path in [*corpus.glob("*/*.txt"), *corpus.glob("*/*.md"), *corpus.parent.glob("*/lener-br/*/*")]:
        text = path.read_text(errors="replace")[:30_000]
        assert not any(is_chat(text[start : start + 3000]) for start in range(0, len(text), 3000)), path


@pytest.mark.parametrize("record", RECORDS)
def test_an_export_is_refused_whole_with_one_error(record):
    lines = ['{"_id": "0", "text": "oi"}', json.dumps(record), json.dumps(record)]
    assert "sources/conversations/" in refusal("a.jsonl", "\n".join(lines))


@pytest.mark.parametrize(
    "source",
    [
        "Juiz: Bom dia. O senhor viu?\nTestemunha: Vi.\nJuiz: Quando?\nTestemunha: Ontem.",
        "Pergunta: Há multa?\nResposta: Sim.\nPergunta: Quanto?\nResposta: Dois por cento.",
        "FICHA\nCliente: Padaria Sol\nAgente: Rui\nO prazo é de um ano.",
        "O [CLIENTE] paga ao [AGENTE] a comissão. O [AGENTE] presta contas ao [CLIENTE] por mês.",
        "A prova dos autos é clara.\n" * 80 + CHATS[4] + "\nNego provimento.",
        "EXCELENTÍSSIMO SENHOR JUIZ\n\nA autora comprou um fogão, que nunca chegou, e escreveu à loja:\n\n"
        + "\n".join(written(FORMS[1])[:3])
        + "\n\nNada foi entregue. Requer a devolução do preço, com juros. Pede deferimento.",
        "TERMO DE AUDIÊNCIA\n\n" + "Rui Lima: Bom dia. A senhora me viu?\nAna Paz: Eu vi, obrigada.\n" * 3,
        "12/03/2025 14:00 - Juiz: Bom dia. O senhor viu?\n12/03/2025 14:01 - Testemunha: Eu vi.\n" * 2,
        "12/03/2025 14:00 - Juntada de petição: contestação\n13/03/2025 09:10 - Conclusos: para despacho\n"
        * 2,
        "Locador: Rui Lima, rui@exemplo.org\nLocatário: Ana Paz\nAluguel: mil reais\n\n" * 3,
        "P: Posso deduzir o meu aluguel?\nR: Não.\nP: Preciso informar o CPF?\nR: Sim.",
        "Dr. Rui: Boa tarde. A senhora viu?\nAna Paz: Eu vi.\n" * 2 + "Juiz: Nada mais.",
        "TRANSCRIÇÃO DA AUDIÊNCIA\n" + "12/03/2025 14:00 - Rui Lima: Viu?\n12/03/2025 14:01 - Ana: Vi.\n" * 2,
    ],
    ids=range(13),
)
def test_other_dialogue_is_read(source):
    assert read("a.txt", source).body.startswith(source[:5])


def test_a_record_about_chats_is_read():
    record = {"_id": "1", "text": "Há multa.", "autor": "consumidor", "role": "cliente", "chat": ["canal"]}
    assert read("a.jsonl", json.dumps(record)).body == "Há multa."


@pytest.mark.parametrize(
    ("name", "content", "chat"),
    [
        ("a.csv", f'"{CHATS[2]}"', True),
        ("a.csv", "ticket;mensagem\n1;cadê a guia?", True),
        ("a.csv", "1,cliente,oi\n1,agente,olá\n1,cliente,tchau", True),
        ("a.json", json.dumps([RECORDS[0]] * 5000, indent=1), True),
        ("a.csv", "processo;autor;texto\n1;consumidor;Nego provimento.", False),
        ("a.json", '{"lei": 8245}', False),
        ("a.xlsx", "not a workbook", False),
    ],
    ids=range(7),
)
def test_a_table_of_chats_is_told_from_other_tables(tmp_path, name, content, chat):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert looks_like_chat(tmp_path / name) is chat
