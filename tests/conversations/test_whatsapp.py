"""WhatsApp's exports and copies, and tables whose dates are month first."""

import io
from zipfile import ZipFile

import pytest

from lastro.conversations import Shape, read_export
from lastro.conversations.cutting import cuttings
from lastro.errors import InputError
from tests.reading.pdf.files import pdf, prose
from tests.reading.test_chats import in_word, zipped

SAID = [
    ("Zulmira Quental", "Bom dia, qual é o prazo para recorrer da multa?"),
    ("Escritório Bruma", "São quinze dias úteis."),
    ("Zulmira Quental", "E se eu perder o prazo?"),
    ("Escritório Bruma", "A multa fica definitiva."),
]
TEXT = "\n".join(f"Pessoa ({who}): {said}" for who, said in SAID)
STAMPS = [
    "[14:0{n}, {d}/{m}/{y}] ",
    "[2:0{n} PM, {m}/{d}/{y}] ",
    "[{d}/{m} 14:0{n}] ",
    "[{m}/{d}, 2:0{n}\u202fp.m.] ",
    "{y}-{m}-{d} 14:0{n} ",
    "{y}/{m}/{d}, 14:0{n} - ",
    "[{y}-{m}-{d}T14:0{n}:00] ",
    "{d}.{m}.{y} 14.0{n} - ",
    "[{d}.{m}.{y}, 14.0{n}.10] ",
    "{d}/{m}/{y} 14h0{n} - ",
    "{d}/{m}/{y} 14:0{n}:10: ",
]


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_export(tmp_path / name, Shape()))

    return read


def lines(stamp, y=2024, m="12", d="30"):
    return [f"{stamp.format(n=n, y=y, m=m, d=d)}{who}: {said}" for n, (who, said) in enumerate(SAID)]


@pytest.mark.parametrize("stamp", STAMPS)
def test_every_form_of_date_gives_the_same_conversations_across_a_new_year(read, stamp):
    export = "\n".join(lines(stamp) + lines(stamp, 2025, "01", "02"))
    assert [(each.row, each.text) for each in read("a.txt", export)] == [(1, TEXT), (5, TEXT)]


@pytest.mark.parametrize("stamp", ["", "{d}/{m}/{y} 14:0{n} - "])
def test_a_chat_is_the_same_zipped_printed_or_pasted(read, stamp):
    turns = lines(stamp)
    files = {
        "a.txt": "\n".join(turns),
        "a.zip": zipped(**{"Conversa do WhatsApp com Z.txt": "\n".join(turns), "anexo.txt": "outro"}),
        "a.pdf": pdf(prose(760, *turns, gap=False)),
        "a.docx": in_word(turns),
    }
    found = {name: [each.text for each in read(name, content)] for name, content in files.items()}
    assert found == {name: [TEXT] for name in files}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.zip", zipped(**{"Zulmira.jpg": ""}), "no files that could be the chat"),
        ("a.zip", zipped(**{"Zulmira.txt": "", "b.txt": ""}), "2 files"),
        ("a.zip", zipped(**{"Zulmira.txt": TEXT})[:80], "cut short"),
        ("a.md", "Zulmira aluga o galpão.", "does not look like a chat"),
        ("a.txt", "Cliente: oi, Zulmira? Atendente: olá\n" * 3, "rename it to .csv"),
    ],
    ids=range(5),
)
def test_what_holds_no_chat_is_refused_and_never_quoted(read, name, content, cause):
    (error,) = read(name, content)
    assert isinstance(error, InputError)
    assert cause in str(error)
    assert "Zulmira" not in str(error)


@pytest.mark.parametrize(
    "notice",
    [
        'Zulmira Quental criou o grupo "Caso: galpão"',
        "Zulmira Quental mudou o nome do grupo para Caso: galpão",
        "Zulmira Quental: Contrato.pdf • \u200e3 páginas \u200edocumento omitido",
        "Zulmira Quental: Cartão do contato omitido",
        "Zulmira Quental: Ligação de voz perdida, Toque para retornar",
        "Zulmira Quental: Missed video call",
        "Zulmira Quental: \u200eLlamada perdida",
    ],
)
def test_a_notice_is_no_speech_and_leaves_the_paid_key_as_it_was(read, notice):
    turns = lines("[{d}/{m}/{y}, 14:0{n}:00] ")
    (conversation,) = read("a.txt", "\n".join([f"[30/12/2024, 13:00:00] {notice}", *turns]))
    assert conversation.text == TEXT
    who, _, said = notice.replace("\u200e", "").partition(": ")
    assert conversation.identity == f"Pessoa ({who}): {said}\n{TEXT}"


def test_a_conversation_is_cut_out_of_a_zip_with_its_attachments(read):
    chat = "01/03/2025 10:00 - Ana: veja <anexado: a.jpg>\n09/03/2025 10:00 - Rui: e esta <anexado: b.jpg>"
    data = zipped(**{"_chat.txt": chat, "a.jpg": "1", "b.jpg": "2"})
    going, staying = read("a.zip", data)
    cut = next(cuttings(data, ".zip", Shape(), [going], [staying]))
    assert read("a.zip", cut) == [staying]
    assert ZipFile(io.BytesIO(cut)).namelist() == ["_chat.txt", "b.jpg"]


def test_a_copy_pasted_within_an_exported_message_stays_in_it(read):
    pasted = "[09:00, 01/01/2020] Rui: pago amanhã"
    (conversation,) = read("a.txt", f"30/12/2024 14:00 - Ana: veja\n{pasted}\n30/12/2024 14:01 - Loja: vi")
    assert conversation.text == f"Pessoa (Ana): veja\n{pasted}\nPessoa (Loja): vi"


@pytest.mark.parametrize(
    ("dates", "order"),
    [
        (("4/1/2025", "3/2/2025", "3/13/2025"), "bca"),
        (("3/2/2025", "3/5/2025", "4/1/2025"), "abc"),
        (("4/1/2025", "3/2/2025", "13/1/2025"), "acb"),
        (("4/1/2025", "3/2/2025", "5/3/2025"), "abc"),
    ],
)
def test_the_whole_column_settles_whether_the_month_comes_first(read, dates, order):
    rows = [f"1,{date} 09:15,cliente,{said}" for date, said in zip(dates, "abc", strict=True)]
    (conversation,) = read("a.csv", "\n".join(["protocolo,data,remetente,mensagem", *rows]))
    assert conversation.text == "\n".join(f"Cliente: {said}" for said in order)


def test_a_conversation_that_was_read_day_first_keeps_its_paid_key(read):
    rows = ["1,3/13/2025,cliente,E os juros?", "1,4/1/2025,atendente,Pela Selic."]
    (conversation,) = read("a.csv", "\n".join(["protocolo,data,remetente,mensagem", *rows]))
    assert conversation.text == "Cliente: E os juros?\nAtendente: Pela Selic."
    assert conversation.identity == "Atendente: Pela Selic.\nCliente: E os juros?"
