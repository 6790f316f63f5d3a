import base64
import zipfile
from io import BytesIO
from urllib.parse import quote

import pytest

from tests.filings.conftest import worded  # noqa: F401
from tests.filings.test_command import MISQUOTED
from tests.filings.test_comments import comments
from tests.reading.documents import para, word_file, zipped
from tests.user import SAMPLES
from tests.web.visitors import SCRIPT, Page, error_of

PORTUGUESE = {"Accept-Language": "pt-BR"}
DRAFT = word_file(para("Vale a Súmula 7/STJ.") + para(MISQUOTED) + para("Aplica-se a Súmula 9999/STJ."))


def upload(client, name, content, **options):
    headers = PORTUGUESE | {"Content-Type": "application/octet-stream", "X-File-Name": quote(name)}
    return client.post("/verify/file", params=options, content=content, headers=headers)


def downloads(page):
    buttons = page.root.xpath("//button[@data-download]")
    return {each.get("data-download"): base64.b64decode(each.get("data-content")) for each in buttons}


def test_verify_judges_each_citation_in_its_place(user, client_for):
    text = f"😀 {SCRIPT}\n\n  Súmulas 7 e 9999 do STJ, e o art. 535 do CPC/73. **Fim**"
    page = Page(client_for(user).post("/verify", json={"text": text}, headers=PORTUGUESE))
    assert page.all("prose")[0].text_content() == text
    assert [link.get("class").split()[1] for link in page.all("cited")] == ["valid", "invalid", "outdated"]
    assert "não existe a de número 9999" in page.texts("judged")[0]


def test_verify_shows_suspects_the_newer_kinds_and_what_was_switched_off(user, client_for):
    body = {"text": "Tema 952 do STJ, OJ 394 da SBDI-1 do TST e Lei 19.245/2022.", "check_doutrina": False}
    page = Page(client_for(user).post("/verify", json=body, headers=PORTUGUESE))
    assert [link.get("class").split()[1] for link in page.all("cited")] == ["valid", "valid", "suspect"]
    assert page.texts("judged")[0].startswith("Suspeita")
    assert "desativada para: doutrina" in page.texts("basis")[0]
    assert "Texto colado" in downloads(page)["verificado.html"].decode()
    assert "`lastro" not in page.root.text_content()


@pytest.mark.usefixtures("worded")
def test_a_word_draft_is_compared_linked_and_annotated_and_is_left_on_no_disk(user, client_for, tmp_path):
    client, before = client_for(user), set(tmp_path.rglob("*"))
    page = Page(upload(client, "Petição <b>.docx", DRAFT))
    assert set(tmp_path.rglob("*")) == before
    assert page.all("compared")[0].xpath(".//mark/text()") == ["30", "7"]
    links = page.all("judged")[0].xpath(".//a")
    assert {link.text: page.root.get_element_by_id(link.get("href")[1:]).text for link in links} == {
        "parágrafo 1": "Súmula 7/STJ",
        "parágrafo 2": "art. 49 do CDC",
        "parágrafo 3": "Súmula 9999/STJ",
    }
    files = downloads(page)
    assert comments(files["Petição <b>.verificado.docx"])[-1][0] == "Súmula 9999/STJ"
    assert "<h1>Petição &lt;b&gt;.docx</h1>" in files["Petição <b>.verificado.html"].decode()


def test_a_pdf_gets_its_pages_and_a_report_and_the_options_hold_for_it(user, client_for):
    content = (SAMPLES / "guia-do-consumidor.pdf").read_bytes()
    page = Page(upload(client_for(user), "guia.PDF", content, skip="temas", as_of="2020-01-31"))
    assert "página 1" in page.texts("judged")[0]
    assert list(downloads(page)) == ["guia.PDF.verificado.html"]
    assert page.all("basis")[0].xpath("li/text()")[:2] == [
        "Conferência desativada para: temas.",
        "A conferência considera a situação em 31/01/2020.",
    ]


def test_a_word_file_that_takes_no_comment_still_gets_its_verdicts(user, client_for):
    with zipfile.ZipFile(BytesIO(DRAFT)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(b"document.main", b"template.main")
    page = Page(upload(client_for(user), "modelo.docx", zipped(parts)))
    assert (list(downloads(page)), len(page.all("cited"))) == (["modelo.verificado.html"], 3)
    assert "salve-o no Word como .docx" in page.texts("notice")[0]


def test_a_file_that_cannot_be_verified_is_refused_with_its_cause(user, client_for):
    user.configure("[server]\nmax_request_mb = 0.001\nmax_upload_mb = 0.01\n")
    client = client_for(user)
    for name, content, cause in [
        ("a.pdf", b"%PDF-1.4" + b" " * 2000, "a.pdf: o PDF está incompleto."),
        ("a.docx", b"", "a.docx: o arquivo está vazio."),
        ("a.zip", zipped({"a.txt": "Um.", "b.txt": "Dois."}), "a.zip: o arquivo contém vários documentos."),
    ]:
        assert upload(client, name, content).json()["error"]["translation"].startswith(cause)
    assert error_of(upload(client, "a.docx", DRAFT)) == (413, "too_large")
