"""The usual way to index text: LangChain's splitter, sentence-transformers and qdrant-client's local mode.

ingest.py runs it in benchmarks/.venv, as: ingest_peer.py MODEL TEXT_FOLDER STORE_FOLDER. It prints JSON.
"""

import json
import sys
import time
from pathlib import Path

from langchain_text_splitters import RecursiveCharacterTextSplitter
from qdrant_client import QdrantClient, models
from sentence_transformers import SentenceTransformer

OVERLAP = 0.2
SAMPLE_SIZE = 50
# As Lastro. A model that reads 32,768 tokens would be far slower, and find less, with chunks that long.
MOST_TOKENS = 512


def split(model, folder):
    window = min(model.max_seq_length, MOST_TOKENS) - model.tokenizer.num_special_tokens_to_add()
    splitter = RecursiveCharacterTextSplitter.from_huggingface_tokenizer(
        model.tokenizer, chunk_size=window, chunk_overlap=round(window * OVERLAP)
    )
    return [
        {"source": file.name, "text": text}
        for file in sorted(folder.iterdir())
        for text in splitter.split_text(file.read_text(encoding="utf-8"))
    ]


def store(folder, passages, vectors):
    client = QdrantClient(path=str(folder))
    client.create_collection("peer", models.VectorParams(size=vectors.shape[1], distance="Cosine"))
    client.upload_collection("peer", vectors, passages, ids=range(len(passages)), batch_size=256)
    client.close()


def main(model_name, texts_folder, store_folder):
    model = SentenceTransformer(model_name, device="cpu")
    loaded = time.perf_counter()
    passages = split(model, Path(texts_folder))
    texts = [passage["text"] for passage in passages]
    was_split = time.perf_counter()
    # One call for the whole corpus lets the library batch texts of like length.
    vectors = model.encode(texts, normalize_embeddings=True)
    embedded = time.perf_counter()
    store(Path(store_folder), passages, vectors)
    stored = time.perf_counter()
    step = max(len(texts) // SAMPLE_SIZE, 1)
    report = {
        "passages": len(texts),
        "seconds": {"split": was_split - loaded, "embed": embedded - was_split, "store": stored - embedded},
        "sample": {"texts": texts[::step], "vectors": vectors[::step].tolist()},
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
