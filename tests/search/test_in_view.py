import pytest

from lastro.errors import UsageError
from lastro.folders import View, folder_name, with_parents
from lastro.search import facets, search
from lastro.search.in_view import in_view
from lastro.search.units import excerpt

CLAUSE = "A multa é de três aluguéis."


@pytest.fixture(autouse=True)
def clients(add):
    for slug, folder in ("a", "clientes/acme/2024"), ("b", "clientes/acme-2"), ("c", "leis"):
        add(slug, CLAUSE, folder=folder, in_folders=with_parents(folder))
    add("released", CLAUSE, folder="clientes/acme")


def documents(store, settings, **filters):
    hits = search(store, settings, "multa", filters=filters)
    return {slug for hit in hits for slug in (hit.document, *hit.metadata.get("also_in", ()))}


@pytest.mark.parametrize("typed", ["a/ação", "a/ação/", "/a//ação", ".\\a\\ação\\", "a/ac\u0327a\u0303o"])
def test_a_folder_is_read_as_people_type_it(typed):
    assert folder_name(typed) == "a/ação"


@pytest.mark.parametrize("typed", ["", " ", "/", ".", "acme/../beta", None])
def test_what_names_no_folder_is_refused_and_never_taken_for_the_whole_vault(typed):
    with pytest.raises(UsageError, match="names no folder"):
        View.of([typed])


@pytest.mark.parametrize(
    ("view", "wanted", "found"),
    [
        (None, None, {"a", "b", "c", "released"}),
        (None, "clientes/acme", {"a"}),
        (None, "clientes", {"a", "b"}),
        (["clientes/acme", "leis"], None, {"a", "c"}),
        (["clientes/acme", "leis"], "clientes", {"a"}),
        (["clientes"], "clientes/acme-2", {"b"}),
        (["clientes/acme"], "leis", set()),
        ([], None, set()),
    ],
)
def test_a_filter_only_narrows_the_view(store, settings, view, wanted, found):
    filters = {"folder": wanted} if wanted else {}
    assert documents(in_view(store, View.of(view)), settings, **filters) == found


def test_facets_count_only_what_is_in_view(store):
    counts = facets(in_view(store, View.of("leis")), ["folder", "document"], {"folder": "leis"}, 10)
    assert counts == {"folder": {"leis": 1}, "document": {"c": 1}}


def test_an_id_out_of_view_finds_nothing(store, settings):
    (hit,) = search(store, settings, "multa", filters={"document": "a"})
    assert excerpt(store, hit.id).units[0].text == CLAUSE
    assert excerpt(in_view(store, View.of("leis")), hit.id) is None


def test_an_article_comes_whole_and_in_order_with_its_neighbours(store, add):
    for unit, article in enumerate([1, 2, 3, 3, 4]):
        add("lei", f"Parte {unit}.", unit, start=100 * unit, provision=[f"lei-1:art-{article}"])
    found = excerpt(store, "lei-1:art-3:par-1", neighbours=1)
    texts = [[hit.text for hit in hits] for hits in (found.before, found.units, found.after)]
    assert texts == [["Parte 1."], ["Parte 2.", "Parte 3."], ["Parte 4."]]
    assert excerpt(store, "lei-1:art-9") is None


def test_another_folders_words_do_not_move_a_score(store, settings, add):
    add("d", "O aluguel vence hoje.", in_folders=["leis"])
    add("e", "A multa e o aluguel vencem juntos, a cada mês.", in_folders=["leis"])

    def scores():
        hits = search(in_view(store, View.of("leis")), settings, "multa vence", mode="keyword")
        return [(hit.document, hit.score) for hit in hits]

    before = scores()
    add("f", "Multa.\n\nOutra multa.\n\nMais uma multa.", in_folders=["clientes"])
    assert scores() == before
