import asyncio

from langchain_core.runnables import RunnableLambda

from lastro.langchain import LastroRetriever
from tests.user import LEASE, book


def test_the_retriever_gives_the_hits_with_their_sources_in_a_chain(user, caplog):
    user.drop("locacao.md", LEASE)
    user.drop("manual.md", book(3))
    user.ingest()
    retriever = LastroRetriever(vault=user.vault, k=1)
    (hit,) = user.search("rescindir antes do prazo", "-k", 1)

    (document,) = (retriever | RunnableLambda(list)).invoke("rescindir antes do prazo")
    others = asyncio.run(retriever.ainvoke("prazo", k=2, filters={"document": "manual"}))
    assert "1999-01-01" in retriever.invoke("prazo", as_of="1999-01-01")[0].metadata["warnings"][0]
    assert "ignores" not in caplog.text
    LastroRetriever(vault=user.vault, search_kwargs={"k": 1}).close()
    retriever.invoke("prazo", filter={"document": "manual"})
    assert all(f"ignores {name}." in caplog.text for name in ("search_kwargs", "filter"))
    retriever.close()

    assert document.page_content == hit["text"]
    assert [document.metadata[key] for key in ("source", "title", "kind")] == [
        "locacao.md",
        hit["title"],
        "contract",
    ]
    assert [other.metadata["document"] for other in others] == ["manual", "manual"]
