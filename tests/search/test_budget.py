import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastro.model import Hit
from lastro.search import search
from lastro.search.budget import Found, narrowed, within_budget

ARTICLE = """Art. 9º São deveres:

I - pagar;

II - zelar. Vale o art. 5º para isso. Cabe multa.

III - devolver."""


def found(text, passage, start=40):
    end = None if start is None else start + len(text)
    return Found(Hit("a", "a.md", "Art. 9º", text, passage, 1.0, [], start, end, {}), text.index(passage))


@pytest.mark.parametrize(
    ("passage", "room", "expected"),
    [
        ("I - pagar;", 500, ARTICLE),
        ("I - pagar;", 10, "I - pagar;"),
        ("I - pagar;", 50, "Art. 9º São deveres:\n\nI - pagar;"),
        ("Cabe multa.", 50, "II - zelar. Vale o art. 5º para isso. Cabe multa."),
        ("Cabe multa.", 40, "Vale o art. 5º para isso. Cabe multa."),
        ("III - devolver.", 70, "II - zelar. Vale o art. 5º para isso. Cabe multa.\n\nIII - devolver."),
        ("II - zelar. Vale o art. 5º para isso.", 30, "II - zelar."),
        ("Vale o art. 5º para isso.", 16, "Vale o art. 5º"),
        ("Vale o art. 5º para isso.", 2, "Va"),
    ],
)
def test_a_unit_is_narrowed_round_its_passage_at_natural_places(passage, room, expected):
    hit = narrowed(found(ARTICLE, passage), room)
    assert hit.text == expected == ARTICLE[hit.start - 40 : hit.end - 40]


def test_an_edited_unit_keeps_its_null_offsets():
    hit = narrowed(found(ARTICLE, "I - pagar;", start=None), 10)
    assert (hit.text, hit.start, hit.end) == ("I - pagar;", None, None)


def test_a_long_unit_leaves_room_for_the_next_hits_and_takes_what_they_leave():
    long = found("\n\n".join(f"Parágrafo de número {n}." for n in range(160)), "Parágrafo de número 80.")
    first, second = within_budget([long, found(ARTICLE, "I - pagar;")], 3_000)
    assert second.text == ARTICLE
    assert 2_950 < len(first.text) + len(second.text) <= 3_000
    assert within_budget([long], 5_000) == [long.hit]


def test_a_search_keeps_to_its_budget(add, store, settings):
    add("a", ARTICLE)
    add("b", "A multa é anual, e corre desde a assinatura deste instrumento particular.")
    [hit] = search(store, settings, "zelar multa", max_chars=55)
    assert (
        hit.text
        == "II - zelar. Vale o art. 5º para isso. Cabe multa."
        == ARTICLE[hit.start - 100 : hit.end - 100]
    )


@st.composite
def units(draw):
    pieces = st.sampled_from(["Multa", "prazo", "art. 5º", " ", ". ", "\n", "\n\n", "ção " * 90])
    before, passage, after = ("".join(draw(st.lists(pieces, max_size=25))) for _ in range(3))
    text, passage = f"A{before}<{passage}>{after}z", f"<{passage}>"
    return found(text, passage)


@given(st.lists(units(), min_size=1, max_size=6), st.integers(1, 6_000))
def test_the_budget_is_never_exceeded_and_offsets_stay_exact(all_found, max_chars):
    for number, one in enumerate(all_found):
        one.hit.metadata["number"] = number
    hits = within_budget(all_found, max_chars)
    assert 0 < sum(len(hit.text) for hit in hits) <= max_chars
    assert hits[0].metadata["number"] == 0
    for hit in hits:
        whole = all_found[hit.metadata["number"]].hit
        assert whole.text[hit.start - 40 : hit.end - 40] == hit.text
        assert hit.passage in hit.text or len(hit.passage) > max_chars
    if sum(len(one.hit.text) for one in all_found) <= max_chars:
        assert hits == [one.hit for one in all_found]


@pytest.mark.parametrize(("kind", "kept"), [("statute", "12345"), ("book", "34567")])
def test_a_provision_keeps_what_introduces_its_passage_and_prose_keeps_both_sides(kind, kept):
    one = found("\n".join(str(number) * 10 for number in range(10)), "5" * 10)
    one.hit.metadata["kind"] = kind
    [hit] = within_budget([one], 54)
    assert hit.text == "\n".join(digit * 10 for digit in kept)
