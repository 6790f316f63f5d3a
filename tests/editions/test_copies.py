"""Copies, versions and editions, from the file to the hit."""

import re

import pytest
from qdrant_client import QdrantClient, models

import lastro
from lastro.messages import all_restored, code_of
from lastro.pipeline.views.showing import search_shown
from lastro.pipeline.views.withholding import Withholding
from lastro.settings import load_settings
from tests.editions.laws import OF_2015, OF_2020, ORIGINAL, law
from tests.user import SAMPLES, book, edit

OPINION = "# Parecer\n\nA cobrança segue o art. 2º da Lei Municipal nº 100, de 5 de maio de 2010.\n"


def hits(user, query, *options):
    return user.search(query, "--mode", "keyword", *options)


def where(user, query, *options):
    return [(hit["document"], hit["title"].split(" > ")[-1]) for hit in hits(user, query, *options)]


def codes(hit):
    about = hit["metadata"]
    return list(map(code_of, all_restored(about.get("warnings", []), about.get("warning_codes"))))


def test_the_later_copy_is_served_whichever_came_first_and_until_it_is_removed(user):
    user.drop("nova.md", law(OF_2020))
    user.drop("parecer.md", OPINION)
    user.ingest()
    user.drop("velha.md", law(ORIGINAL))
    notes = "\n".join(user.ingest()["notes"])
    assert "velha (with no date and no amendment note) is superseded by nova (kept up to 2020-03-10)" in notes
    assert "1 article changed (2); 1 article added (4-A); 1 article revoked (4)" in notes
    assert "These documents cite them: parecer." in notes
    assert "superseded" not in "\n".join(user.ingest("--force")["notes"])

    assert where(user, "taxa") == [("nova", "Art. 2º")]
    assert where(user, "avental") == [("nova", "Art. 4º")]
    assert {slug: one["superseded_by"] for slug, one in user.status().items()} == {
        "nova": None,
        "velha": "nova",
        "parecer": None,
    }
    (update,) = user.run("changes", "velha", "--json").json["updates"]
    assert [(one["article"], one["change"], one["cited_by"]) for one in update["articles"]] == [
        ("2", "changed", ["parecer"]),
        ("4-A", "added", []),
        ("4", "revoked", []),
    ]
    (asked,) = hits(user, "taxa", "--filter", "document=velha")
    assert asked["metadata"]["superseded"]
    assert codes(asked) == ["current.earlier_copy"]
    assert "nova" not in str(asked)

    (then,) = hits(user, "taxa", "--as-of", "2012-01-01")
    assert "trinta" in then["text"]
    assert codes(then) == ["current.wording_then"]
    assert hits(user, "cartão", "--as-of", "2020-03-09") == []
    assert where(user, "cartão", "--as-of", "2020-03-10") == [("nova", "Art. 4º-A")]
    assert hits(user, "feira", "--as-of", "2010-05-04") == []
    assert codes(hits(user, "cobrança", "--as-of", "2001-01-01")[0]) == ["current.undated"]

    user.run("remove", "nova")
    (back,) = hits(user, "taxa")
    assert back["document"] == "velha"
    assert not codes(back)
    assert "superseded" not in back["metadata"]


def test_an_excerpt_hides_only_what_it_has_and_a_lookalike_hides_nothing(user):
    comments = {
        n: f"{text}\n\nA doutrina entende que este dispositivo deve ser lido conforme o costume do lugar."
        for n, text in OF_2020.items()
    }
    excerpt = {"2º": OF_2020["2º"], "3º": "É proibido vender pássaros.", "5º": ORIGINAL["5º"]}
    user.drop("inteira.md", law(OF_2015))
    user.drop("trecho.md", law(excerpt))
    user.drop("vizinha.md", law(OF_2020, town="Rio Manso"))
    user.drop("doutrina.md", law(comments))
    user.drop("projeto.md", law(OF_2020).replace("# LEI", "# PROJETO DE LEI").replace("oitenta", "cem"))
    user.ingest()
    assert user.find("taxa") == ["doutrina", "projeto", "trecho", "vizinha"]
    assert "inteira" in user.find("gaiola")
    assert "inteira" in user.find("avental")
    assert not any(one["superseded_by"] for one in user.status().values())
    assert codes(hits(user, "avental", "--filter", "document=inteira")[0]) == []


def test_a_tie_serves_both_wordings_until_a_person_dates_one(user):
    user.drop("a.md", law(ORIGINAL))
    user.drop("b.md", law(ORIGINAL | {"2º": "A barraca paga a taxa de dez reais."}).replace(", na", " , na"))
    assert "do not show which is later" in "\n".join(user.ingest()["notes"])
    assert [codes(hit) for hit in hits(user, "taxa")] == [["current.copies_differ"]] * 2
    (same,) = hits(user, "domingos")
    assert same["metadata"]["also_in"] == ["b"]
    assert not codes(same)

    chunk = user.chunk_files("b")[0]
    edit(chunk, "tags:", "atualizado_ate: ontem\ntags:")
    assert "'ontem', which is no date" in "\n".join(user.ingest()["notes"])
    edit(chunk, "ontem", "31/05/2024")
    user.ingest()
    assert where(user, "taxa") == [("b", "Art. 2º")]


def test_a_copy_out_of_view_neither_hides_nor_is_told_of(user):
    user.drop("acme/velha.md", law(ORIGINAL))
    user.ingest()
    user.ingest(user.drop("beta/nova.md", law(OF_2020)), "--private")
    with lastro.Index(user.vault) as index:
        found = [
            index.search("taxa", mode="keyword", filters={"folder": "acme"}),
            index.within(["acme"]).search("taxa", mode="keyword", filters={"document": "velha"}),
        ]
    with user.store() as store:
        withholding = Withholding(load_settings(user.vault))
        found.append(search_shown(store, withholding, "taxa", mode="keyword", filters={"document": "velha"}))
        found.append(search_shown(store, withholding, "trinta", mode="keyword"))
        assert search_shown(store, withholding, "oitenta", mode="keyword") == []
    for (hit,) in found:
        assert hit.document == "velha"
        assert not hit.metadata["warnings"]
        assert "superseded" not in hit.metadata
        assert "nova" not in str(hit)


def test_a_search_as_of_a_day_uses_the_kept_versions_of_a_file(user):
    for articles in (ORIGINAL, OF_2015, OF_2020):
        user.drop("lei.md", law(articles))
        notes = user.ingest()["notes"]
    assert any("lei, compared with its version 2: 1 article changed (2)" in note for note in notes)

    def wordings(day):
        return [(hit["text"].split()[8], *codes(hit)) for hit in hits(user, "taxa", "--as-of", day)]

    assert wordings("2014-12-31") == [("30", "current.wording_then")]
    assert wordings("2016-01-01") == [("cinquenta", "current.wording_then")]
    assert wordings("2020-03-10") == [("oitenta",)]
    # The note gives only the year, so either may have been in force.
    assert sorted(wordings("2015-06-01")) == [
        ("30", "current.wording_then"),
        ("cinquenta", "current.wording_then", "current.perhaps_worded_later"),
    ]
    (revoked_since,) = hits(user, "avental", "--as-of", "2019-01-01")
    assert "avental" in revoked_since["text"]
    assert revoked_since["metadata"]["revoked_law"] != "yes"
    assert hits(user, "avental") == []
    assert user.check()["ok"]


def test_struck_wording_is_served_as_of_its_days(user):
    paragraphs = law(OF_2015).removeprefix("# ").split("\n\n")
    paragraphs.insert(4, f"<strike>Art. 2º {ORIGINAL['2º']}</strike>")
    user.drop("lei.html", "".join(f"<p>{one}</p>" for one in paragraphs))
    user.ingest()
    assert ["trinta" in hit["text"] for hit in hits(user, "taxa", "--as-of", "2012-01-01")] == [True]
    assert ["trinta" in hit["text"] for hit in hits(user, "taxa")] == [False]


def test_verdicts_and_wording_are_those_of_the_day(user):
    user.drop("memo.md", "# Memorando\n\nOs embargos seguem o art. 535 do CPC/73 e a Súmula 469 do STJ.\n")
    user.drop("lei.md", law(OF_2020))
    user.ingest()
    (today,), (then,), (between,) = (
        hits(user, "embargos", *day) for day in ([], ["--as-of", "2012-01-01"], ["--as-of", "2017-01-01"])
    )
    assert (today["metadata"]["revoked_law"], len(codes(today))) == ("yes", 2)
    assert (then["metadata"]["revoked_law"], codes(then)) == ("no", ["current.undated"])
    assert [one["verdict"] for one in between["metadata"]["citations"]] == ["outdated", "valid"]
    (revoked,) = hits(user, "revogado", "--as-of", "2012-01-01")
    assert codes(revoked) == ["current.worded_later"]
    assert "Revogado pela Lei nº 300" in revoked["metadata"]["warnings"][0]
    assert "--as-of" in user.run("search", "taxa", "--as-of", "ontem", code=2).err


@pytest.mark.parametrize(
    ("title", "chapters", "served"),
    [
        ("Manual — 3ª edição", 3, ["b"]),
        ("Manual, volume 2, 3. ed.", 3, ["a", "b"]),
        ("Manual, 3ª ed.", 1, ["a", "b"]),
    ],
)
def test_a_later_edition_is_served_unless_it_is_another_volume_or_an_excerpt(user, title, chapters, served):
    user.drop("a.md", "---\nautor: Ana Prado\nedicao: 2\nano: 2015\n---\n" + book(3))
    user.drop("b.md", "---\nautor: PRADO, Ana\nano: 2021\n---\n" + book(chapters, title))
    user.ingest()
    assert user.find("marco0") == served
    assert user.find("marco0", "--as-of", "2020-01-01") == ["a"]


def test_a_catalogue_card_tells_the_edition_and_completes_the_reference(user):
    card = "Manual / Ana Prado ; prefácio de Rui Lima. – {}. ed. rev. –\nRecife : Sol, {}.\n\nCDU 347\n\n"
    user.drop("a.md", book(3).replace("\n\n", "\n\n" + card.format(2, 2015), 1))
    user.drop("b.md", "---\neditora: Lua\n---\n" + book(3).replace("\n\n", "\n\n" + card.format(3, 2021), 1))
    user.ingest()
    hit = hits(user, "marco0")[0]
    assert user.find("marco0") == ["b"]
    assert re.match(r"PRADO, Ana\. .+\. 3\. ed\. Recife: Lua, 2021\.", hit["reference"])
    assert user.find("marco0", "--as-of", "2020-01-01") == ["a"]


def test_an_article_is_looked_up_as_of_a_day(user):
    user.drop("velha.md", law(OF_2015))
    user.drop("nova.md", law(OF_2020))
    user.ingest()
    with lastro.Index(user.vault) as index:
        (hit,) = index.search("taxa", mode="keyword")
        article = hit.metadata["provision"][0]
        assert "oitenta" in index.unit(article).units[0].text
        for id in (article, hit.id):
            assert "cinquenta" in index.unit(id, as_of="2018-01-01").units[0].text
        assert index.unit(article.replace("art-2", "art-4-a"), as_of="2018-01-01") is None
        after = index.unit(hit.id, neighbours=9, as_of="2018-01-01").after
        assert [one.title.split()[-1] for one in after] == ["3º", "4º", "5º"]


def test_the_example_for_qdrant_client_tells_the_superseded_points(user):
    user.drop("acme/velha.md", law(OF_2015))
    user.drop("beta/nova.md", law(OF_2020))
    user.ingest()
    client = QdrantClient(":memory:")
    client.create_collection("lastro", {})
    points = [models.PointStruct(id=id, vector={}, payload=one) for id, one in user.points().items()]
    client.upsert("lastro", points)
    (example,) = re.findall(
        r"```python\n(.*?)```", (SAMPLES.parent / "docs/current.md").read_text(), re.DOTALL
    )
    names = {"client": client, "models": models}
    exec(example, names)

    def left(*folders):
        mine = models.Filter(
            must=[models.FieldCondition(key="in_folders", match=models.MatchAny(any=folders))]
        )
        seen = [one for one in points if "taxa" in one.payload["text"] and one.payload["folder"] in folders]
        return [one.payload["document"] for one in seen if not names["is_superseded"](one, mine)]

    assert (left("acme", "beta"), left("acme")) == (["nova"], ["velha"])
