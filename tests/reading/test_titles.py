import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.reading.documents import para, read, word_file


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("Casa Civil\n\nLEI No 1.234, DE 1o DE MAIO DE 1990.", "Lei nº 1.234, de 1º de maio de 1990"),
        ("DECRETO-LEI Nº 12, DE 3 DE MARÇO DE 1950", "Decreto-Lei nº 12, de 3 de março de 1950"),
        ("INSTRUÇÃO NORMATIVA RFB Nº 9/2020", "Instrução Normativa RFB nº 9/2020"),
        ("**CONTRATO DE COMODATO**\n\nTexto.", "CONTRATO DE COMODATO"),
        ("CONTRATO DE OBRA, QUE ENTRE SI FAZEM Ana e Rui.", "CONTRATO DE OBRA"),
        ("Tribunal\n\nRECURSO ESPECIAL Nº 1.234 - SP (2020/1)", "RECURSO ESPECIAL Nº 1.234 - SP"),
        ("# Teoria da *Mora*\n\nTexto.\n\n# Outra", "Teoria da Mora"),
        ("# Do Contrato Social\n\nTexto.", "Do Contrato Social"),
        ("# Curso de Direito\n\n## Lei nº 1.234, de 2 de maio de 1990", "Curso de Direito"),
        ("# Capítulo 1\n\nTexto.", None),
        ("# CLÁUSULA PRIMEIRA\n\nTexto.", None),
        ("# 1. Introdução\n\nTexto.", None),
        ("# Sumário\n\nTexto.", None),
        ("Contrato de gaveta não vale contra o banco.", None),
        ("Art. 1º Fica revogada a:\n\nLei nº 1.234, de 2 de maio de 1990.", None),
    ],
)
def test_a_title_is_taken_only_where_evident(source, title):
    assert read("a.md", source).title == title


@pytest.mark.parametrize(
    ("declared", "body", "title"),
    [
        ("Guia do Inquilino", "Texto.", "Guia do Inquilino"),
        ("L1234compilada", "Texto.", None),
        ("Microsoft Word - minuta", "Texto.", None),
        ("Documento1", "Texto.", None),
        ("Ofício de outro caso", "CONTRATO DE OBRA", "CONTRATO DE OBRA"),
    ],
)
def test_a_title_property_counts_only_if_plausible(declared, body, title):
    assert read("a.html", f"<title>{declared}</title><p>{body}").title == title
    assert read("a.docx", word_file(para(body), title=declared)).title == title


def test_a_pdf_gets_its_title_the_same_way():
    canvas = Canvas(file := io.BytesIO())
    canvas.drawString(72, 760, "LEI Nº 1.234, DE 2 DE MAIO DE 1990.")
    canvas.drawString(
        72, 700, "Art. 1º Quem cultiva horta em terreno alheio responde pelos danos que causar."
    )
    canvas.save()
    assert read("a.pdf", file.getvalue()).title == "Lei nº 1.234, de 2 de maio de 1990"


NUMBER = "0000001-00.2025.8.26.0001"
ENACTS = (
    "O PREFEITO, no uso de suas atribuições, resolve:\n\nArt. 1º A travessia do rio é gratuita aos domingos."
)
ACTS = f"DECRETO Nº 5/2025\n\n{ENACTS}\n\nPORTARIA Nº 9/2025\n\n{ENACTS}"
PETITION = (
    "AO JUÍZO DA 1ª VARA CÍVEL DE PEDRA LISA\n\nOdila Teixo vem propor a presente\n\n"
    "**AÇÃO DE DESPEJO C/C COBRANÇA**\n\nem face de Rui Leme."
)


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("DIREITO CIVIL\n\nAula 3 - Prescrição\n\nO prazo corre.", "DIREITO CIVIL — Aula 3 - Prescrição"),
        ("APOSTILA DE DIREITO CIVIL\n\nProf. Ana Lins\n\nO prazo corre.", "APOSTILA DE DIREITO CIVIL"),
        ("Noções de prescrição\n\nO prazo corre.", "Noções de prescrição"),
        ("Curso de água não se desvia.\n\nO vizinho responde.", None),
        (f"# Diário Oficial\n\n# ATOS OFICIAIS\n\nDECRETO Nº 5/2025\n\n{ENACTS}", "Decreto nº 5/2025"),
        (
            f"# Diário Oficial de Pedra Lisa\n\nEdição nº 1.203 - 3 de abril de 2025\n\n{ACTS}",
            "Diário Oficial de Pedra Lisa nº 1.203, de 3 de abril de 2025",
        ),
        (f"# Diário Oficial\n\n{ACTS}", None),
        (f"# Normas das balsas\n\n{ACTS}", "Normas das balsas"),
        (
            "PORTARIA Nº 7, DE 3 DE ABRIL DE 2025 O SECRETÁRIO resolve:",
            "Portaria nº 7, de 3 de abril de 2025",
        ),
        (
            "# Supremo Tribunal Federal\n\nAG.REG. NO HABEAS CORPUS 900.001 SÃO PAULO\n\nEMENTA",
            "AG.REG. NO HABEAS CORPUS 900.001",
        ),
        (
            f"# PODER JUDICIÁRIO\n\n# SENTENÇA\n\nProcesso Digital nº: {NUMBER}",
            f"Sentença no processo nº {NUMBER}",
        ),
        (
            f"ACÓRDÃO\n\nVistos, relatados e discutidos estes autos de Apelação Cível nº {NUMBER}, em que",
            f"Apelação Cível nº {NUMBER}",
        ),
        ("EMENTA\n\nCIVIL. MORA.\n\nVOTO\n\nAPELAÇÃO CÍVEL Nº 1.234 - COMARCA DE OUTRO CASO", None),
        (
            "".join(
                f"RECURSO ESPECIAL Nº 90.00{n} - SP\n\nRELATOR : MINISTRO RUI\n\nEMENTA\n\n" for n in "12"
            ),
            None,
        ),
        (f"JUSTIÇA DO TRABALHO\n\nATOrd {NUMBER}\n\nSENTENÇA", f"Sentença no processo nº {NUMBER}"),
        (
            f"# SENTENÇA\n\n| Processo Digital nº: | {NUMBER} |\n| --- | --- |\n| Requerente: | Odila |",
            f"Sentença no processo nº {NUMBER}",
        ),
        (
            "AgInt no RECURSO ESPECIAL Nº 90.001 - SP RELATOR : MINISTRO RUI EMENTA CIVIL. MORA.",
            "AgInt no RECURSO ESPECIAL Nº 90.001 - SP",
        ),
        ("IX JORNADA DE DIREITO CIVIL\n\nENUNCIADOS APROVADOS", "IX JORNADA DE DIREITO CIVIL"),
        ("TRIBUNAL SUPERIOR ELEITORAL\n\nSÚMULAS\n\nSúmula 1", "SÚMULAS — TRIBUNAL SUPERIOR ELEITORAL"),
        (f"Processo nº {NUMBER}\n\nPROJETO DE SENTENÇA", f"Sentença no processo nº {NUMBER}"),
        (f"Nº 70000000001 (Nº CNJ: {NUMBER})\n\nACÓRDÃO", f"Acórdão no processo nº {NUMBER}"),
        (PETITION, "AÇÃO DE DESPEJO C/C COBRANÇA"),
        (f"{PETITION}\n\nDESPACHO\n\nProcesso nº {NUMBER}\n\nSENTENÇA", f"Processo nº {NUMBER}"),
        ("# TRIBUNAL DE JUSTIÇA DE GOIÁS\n\nTexto.", None),
        ("1º TABELIÃO\n\nLivro 12 - Folhas 3/4\n\nESCRITURA DE DOAÇÃO", "ESCRITURA DE DOAÇÃO"),
        ("3ª ALTERAÇÃO DO CONTRATO SOCIAL\n\nBALSAS LTDA", "3ª ALTERAÇÃO DO CONTRATO SOCIAL"),
        (f"# Acervo - LEI Nº 7/2025 - Texto Original\n\n## LEI Nº 7/2025\n\n{ENACTS}", "Lei nº 7/2025"),
        (
            f"Goiás, 3 de Abril de 2025 • Diário Oficial dos Municípios • Nº 37\n\n{ACTS}",
            "Diário Oficial dos Municípios nº 37, de 3 de abril de 2025",
        ),
        ("# Tribunal do Júri\n\nTexto.", "Tribunal do Júri"),
        ("# Estado de Necessidade\n\nTexto.", "Estado de Necessidade"),
    ],
)
def test_a_title_is_what_a_lawyer_would_call_the_document(source, title):
    assert read("a.md", source).title == title


@pytest.mark.parametrize("declared", ["", "Diário Oficial", "Modelo de timbre novo"])
@pytest.mark.parametrize("largest", ["Diário Oficial", "PODER JUDICIÁRIO", "Conselho das Balsas", "Lb ~fr 7"])
def test_an_epigraph_outranks_larger_type_and_the_metadata(largest, declared):
    canvas = Canvas(file := io.BytesIO())
    canvas.setTitle(declared)
    canvas.drawString(72, 700, "PROVIMENTO Nº 7/2025")
    canvas.drawString(
        72, 660, "Art. 1º Quem cultiva horta em terreno alheio responde pelos danos que causar."
    )
    canvas.setFontSize(24)
    canvas.drawString(72, 750, largest)
    canvas.save()
    assert read("a.pdf", file.getvalue()).title == "Provimento nº 7/2025"
