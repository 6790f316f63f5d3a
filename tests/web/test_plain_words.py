"""What the pages call the things that the vault names by paths and codes."""

import pytest

from lastro.accents import strip_accents
from lastro.messages import Message, about
from lastro.pipeline.review.library import Library
from lastro.settings import load_settings
from lastro.vault.vault import Vault
from lastro.web.language import Language
from lastro.web.plain_words import PlainWords
from lastro.web.terms import spelled

INVALID = Message("llm.reply_not_valid", fields=["claims"])


def test_a_runs_messages_name_a_chunk_by_its_document_and_number(office):
    settings = load_settings(office.vault)
    cards = Library(settings).listing().by_slug
    say = PlainWords(Language("pt"), Vault(settings), cards).failure
    title, cause = f"“{cards['locacao'].title}” (locacao.md)", "a resposta do LLM não veio na forma pedida"

    assert say(about("chunks/locacao/012-do-foro.md", INVALID)) == f"{title}, trecho 12: {cause}"
    assert say(about("chunks/locacao", INVALID)) == f"{title}: {cause}"
    assert say(about("2024-contrato.md", INVALID)) == f"2024-contrato.md: {cause}"
    assert say(Message("vault.edit_kept_aside", slug="locacao", file="002-a.md", copy="002-a.md")) == (
        f"{title}, trecho 2: o texto mudou, e a sua edição aguarda na Revisão, em Edições deslocadas."
    )


@pytest.mark.parametrize("words", ["cláusula penal", "ônus da prova", "mediação e exceções", "STJ", "sinal"])
def test_a_term_is_shown_with_its_accents(words):
    assert spelled(strip_accents(words).replace(" ", "_")) == words
