"""People win: what they change in a chunk file reaches the index, and no run undoes it."""

import pytest

from tests.user import SMALL_CHUNKS, book, done, edit, fields


@pytest.fixture
def chunk(user):
    """The third of a book's five chunk files."""
    user.configure(SMALL_CHUNKS)
    user.drop("manual.md", book(5))
    user.ingest()
    return user.chunk_files("manual")[2]


def test_an_edited_body_is_searchable_has_no_offsets_and_survives_force(user, chunk):
    edit(chunk, "marco2", "usucapião")
    assert "disagrees" in user.check(code=1)["problems"][0]

    user.ingest()
    user.ingest("--force")
    user.run("rebuild")

    (hit,) = user.search("usucapião", "--mode", "keyword")
    assert (hit["start"], hit["end"], hit["metadata"]["edited"]) == (None, None, True)
    assert "Capítulo 3" in hit["title"]
    assert user.find("marco2") == []
    assert user.check()["edited"] == [f"manual/{chunk.name}"]


def test_an_edited_field_reaches_the_filters_with_no_embedding(user, chunk, embedded):
    edit(chunk, "tags: []", "tags: [revisado, 2024]\nrevisto_em: 2026-01-05")
    edit(chunk, "ano: null", 'ano: "1999"')

    # The year tells which code a bare `CPC` is.
    assert done(user.ingest()) == {"verify": 1, "load_qdrant": 1, "load_graph": 1}

    (hit,) = user.search("capítulo", "--filter", "tags=2024", "--filter", "ano=1999")
    assert (hit["metadata"]["revisto_em"], embedded) == ("2026-01-05", [])
    assert hit["start"] is not None
    assert user.check()["edited"] == []


def test_edits_follow_their_chunk_when_it_is_renumbered(user, chunk):
    edit(chunk, "autor: null", "# conferido na capa\nautor: Escola  # sic\nnota: 'minha'")
    edit(chunk, "marco2", "usucapião")
    order = list(fields(chunk))

    source = user.drop(
        "manual.md", book(5).replace("## Capítulo 1 ", f"## Nota\n\n{'Leia antes. ' * 30}\n\n## Capítulo 1 ")
    )
    user.ingest(source, "--author", "Editora", "--force")

    moved = user.chunk_files("manual")[3]
    assert "# conferido na capa\nautor: Escola  # sic\nnota: 'minha'" in moved.read_text()
    assert "usucapião" in moved.read_text()
    assert (list(fields(moved)), fields(moved)["chunk_numero"]) == (order, 4)
    assert fields(user.chunk_files("manual")[0])["autor"] == "Editora"
    assert not (user.vault / "kept").exists()


def test_an_edited_text_that_a_new_version_overwrites_is_kept_aside_and_reported(user, chunk):
    edit(chunk, "marco2", "usucapião")
    user.ingest("--force")
    mine = chunk.read_text()

    user.drop("manual.md", book(5).replace("marco2", "evicção"))
    note = user.ingest()["notes"][1]

    (kept,) = user.check()["kept_aside"]
    assert kept in note
    assert (user.vault / kept).read_text() == mine
    assert user.find("evicção") == ["manual"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_saving_on_windows_is_no_edit(user, chunk, encoding):
    chunk.write_bytes(chunk.read_text().replace("\n", "\r\n").encode(encoding))
    assert (done(user.ingest()), user.check()["edited"]) == ({}, [])


def test_broken_frontmatter_is_reported_until_mended_and_the_text_stays_searchable(user, chunk):
    edit(chunk, "tags: []", "tags: [a")

    for _ in range(2):
        assert chunk.name in user.ingest(code=1)["failures"][0]
    assert user.find("marco2") == ["manual"]
    assert "not valid YAML" in user.check(code=1)["problems"][0]

    edit(chunk, "tags: [a", "tags: [a]")
    user.ingest()


def test_a_deleted_chunk_file_is_reported_and_made_again(user, chunk):
    text = chunk.read_text()
    chunk.unlink()
    assert "missing" in user.check(code=1)["problems"][0]

    user.ingest()

    assert chunk.read_text() == text


def test_a_renamed_chunk_file_is_still_the_chunk_and_other_notes_are_left_alone(user, chunk):
    edit(chunk, "marco2", "usucapião")
    chunk.rename(chunk.with_name("meu nome.md"))
    other = user.write("vault/chunks/manual/ideias.md", "Rever a anticrese.")

    user.ingest("--force")

    assert (user.find("usucapião"), user.find("anticrese")) == (["manual"], [])
    assert chunk.with_name("meu nome.md").exists()
    assert "(<meu nome.md>)" in chunk.with_name("_INDEX.md").read_text()
    assert other.read_text() == "Rever a anticrese."
    assert len(user.chunk_files("manual")) == 5 + 1
