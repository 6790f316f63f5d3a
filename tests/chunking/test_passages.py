import pytest

from lastro.chunking import context_prefix, passages_of, units_of
from lastro.model import Unit
from lastro.settings import ChunkingSettings
from tests.chunking.texts import Syllables, prose, text_of


def passages(text, tokenizer=None, **settings):
    return passages_of(
        text, units_of(text, ()), "Feiras", tokenizer or Syllables(), ChunkingSettings(**settings)
    )


def test_a_one_line_article_is_a_passage_with_its_own_prefix():
    first, second = passages("Art. 1º A feira é livre.\nArt. 2º (Revogado)")
    assert first.indexed == "[Contexto: Feiras, Art. 1º] Art. 1º A feira é livre."
    assert second.indexed == "[Contexto: Feiras, Art. 2º] Art. 2º (Revogado)"


def test_passages_are_cut_at_subdivisions():
    parts = [f"Art. 1º {prose(1, 2)}", f"§ 1º {prose(2, 2)}", f"§ 2º {prose(3, 2)}"]
    assert [passage.text for passage in passages(text_of(*parts), passage_tokens=85)] == parts


def test_prose_gives_full_passages_of_whole_sentences_for_few_tokenizer_calls():
    tokenizer = Syllables()
    found = passages(prose(1, 60), tokenizer)
    assert tokenizer.calls < 6 * len(found)
    assert all(passage.text.endswith(".") and tokenizer.count(passage.text) > 55 for passage in found)


def test_a_heading_is_not_left_alone():
    first, *_ = passages(text_of("# Posse", "## Conceito", "palavra " * 49 + "fim."))
    assert "palavra" in first.text


def test_every_row_is_indexed_with_the_names_of_its_columns():
    rows = "\n".join(f"| banca {row} | {row},00 |" for row in range(60))
    found = passages(f"# Preços\n\n| Local | Valor mensal |\n| --- | --- |\n{rows}")
    assert len(found) > 3
    assert all("Local" in passage.indexed and "Valor mensal" in passage.indexed for passage in found)
    assert all(passage.text.endswith(",00 |") for passage in found)


def test_the_window_holds_with_a_tokenizer_whose_counts_do_not_add_up():
    class Uneven(Syllables):
        def count(self, text):
            return super().count(text) + len(text) ** 2 // 4000

    tokenizer = Uneven()
    assert max(tokenizer.count(passage.indexed) for passage in passages(prose(1, 40), tokenizer)) <= 126


@pytest.mark.parametrize(
    ("title", "path", "expected"),
    [
        ("Contrato de Locação", ["Cláusula 6 — Rescisão"], "Contrato de Locação, Cláusula 6 — Rescisão"),
        ("Lei das Feiras", ["LEI DAS FEIRAS", "Art. 1º"], "Lei das Feiras, Art. 1º"),
        ("Lei das Feiras", [], "Lei das Feiras"),
        (
            "Diário Oficial do Município de Pedra Lisa nº 18, de 3 de abril de 2025",
            ["LEI Nº 77, DE 3 DE ABRIL DE 2025", "Art. 1º"],
            "LEI Nº 77/2025, Art. 1º",
        ),
        (
            "Código das Feiras",
            ["PARTE ESPECIAL", "LIVRO I — Do Comércio", "CAPÍTULO II — DA EXTINÇÃO DO CONTRATO", "Art. 476"],
            "Código das Feiras, Do Comércio, Da Extinção do Contrato, Art. 476",
        ),
    ],
)
def test_a_prefix_names_the_document_and_the_nearest_places(title, path, expected):
    assert context_prefix(title, path, Syllables(), 50) == f"[Contexto: {expected}]"


def test_long_names_are_shortened_but_the_document_and_the_article_stay():
    prefix = context_prefix("Tratado " * 80, ["Posse " * 80, "Art. 5º", "incisos I a V"], Syllables(), 30)
    assert Syllables().count(prefix) <= 30
    assert prefix.startswith("[Contexto: Tratado")
    assert prefix.endswith("…, Art. 5º, incisos I a V]")


def test_a_law_is_named_as_it_is_cited():
    prefix = context_prefix("Lei nº 8.078, de 1º de março de 1990", ("Art. 5º",), Syllables(), 50)
    assert prefix == "[Contexto: Lei nº 8.078/1990, Art. 5º]"


@pytest.mark.parametrize("context", ["Trata das\nbancas.", "Trata das bancas. " * 99])
def test_a_sentence_of_context_joins_the_prefix_within_the_window(context):
    text, tokenizer = f"Art. 1º {prose(1, 20)}", Syllables()
    found = passages_of(text, units_of(text, ()), "Feiras", tokenizer, ChunkingSettings(), context)
    assert all(one.prefix.startswith("[Contexto: Feiras, Art. 1º. Trata das bancas.") for one in found)
    assert all(tokenizer.count(one.indexed) <= tokenizer.window for one in found)
    assert " ".join(one.text for one in found).split() == text.split()


def test_the_prefix_can_be_turned_off():
    text, settings = (
        "# Preços\n\n| Local | Valor |\n| --- | --- |\n| banca | 1,00 |",
        ChunkingSettings(prefix=False),
    )
    found = passages_of(text, units_of(text, ()), "Feiras", Syllables(), settings, "Trata das bancas.")
    assert {one.prefix for one in found} == {""}


@pytest.mark.parametrize(
    ("title", "path", "context", "topic"),
    [
        ("Feiras", ("Das Bancas", "Art. 7º"), None, "Feiras, Das Bancas"),
        ("Feiras", ("Art. 7º", "incisos I a V"), None, "Feiras"),
        ("Feiras", ("Art. 7º",), "Trata das bancas.", "Feiras. Trata das bancas."),
        ("Locação", ("Cláusula 6 — Rescisão",), None, "Locação, Cláusula 6 — Rescisão"),
        ("a0412", (), None, ""),
    ],
)
def test_the_topic_is_the_prefix_less_the_articles_number(title, path, context, topic):
    text = "A banca é pessoal."
    [passage] = passages_of(text, [Unit(0, len(text), path)], title, Syllables(), ChunkingSettings(), context)
    assert passage.topic == topic


def by_unit(window):
    tokenizer = Syllables(window)
    tokenizer.by_unit = True
    return tokenizer


def test_only_a_model_that_reads_units_is_given_the_topic_and_the_whole_article():
    articles = [f"Art. 1º {prose(1, 6)}", "Art. 2º (Revogado)"]
    *firsts, second = passages("\n".join(articles), by_unit(510))
    assert len(firsts) > 1
    assert {passage.span for passage in firsts} == {f"Feiras\n{articles[0]}"}
    assert second.span == f"Feiras\n{articles[1]}"
    assert not any(passage.span for passage in passages("\n".join(articles), Syllables(510)))


def test_a_unit_over_the_window_is_read_whole_and_once_a_windowful_at_a_time():
    text, tokenizer = prose(1, 60), by_unit(510)
    found = passages(text, tokenizer)
    *full, last = spans = list(dict.fromkeys(passage.span for passage in found))
    assert all(passage.text in passage.span for passage in found)
    assert " ".join(span.removeprefix("Feiras\n") for span in spans) == text
    assert full
    assert all(410 < tokenizer.count(span) <= 510 for span in full)
    assert tokenizer.count(last) <= 510
