import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastro.errors import InputError
from lastro.vault.frontmatter import fields_of, render, rewrite, split

TRICKY = st.sampled_from(
    ["no", "null", "1.0", "---", "a: b", "# c", "\n---\n", "*x", "{autor}", "2020-01-01", "<<"]
)
TEXT = st.text(max_size=20) | TRICKY
# A larger number is read as text, since Qdrant would round it.
INTEGERS = st.integers(1 - 2**63, 2**63 - 1)
VALUES = st.recursive(st.none() | st.booleans() | INTEGERS | TEXT, st.lists, max_leaves=4)


@given(st.dictionaries(TEXT, VALUES, max_size=4), TRICKY)
def test_any_text_stays_text(fields, body):
    file = render(fields, f"{body}.")
    assert fields_of(file, "f") == fields
    assert split(file)[1] == f"{body}.".strip()


@given(VALUES)
def test_any_value_survives_a_rewrite(value):
    assert fields_of(rewrite("---\na: 1\n---\nCorpo", "f", {"b": value}), "f") == {"a": 1, "b": value}


def test_a_rewrite_keeps_unknown_keys_their_order_and_comments():
    before = "---\n# nota\nz: 'um'  # sic\nn: 1\ntags:\n  - a\nvelho: x\n---\n\nCorpo\n\n---\n\nMais\n"
    after = rewrite(before, "f", {"n": 2, "novo": "sim"}, ["velho"])
    assert after == before.replace("n: 1", "n: 2").replace("velho: x", 'novo: "sim"')


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("a: 1\nb: c: d\n", "line 3"),
        ("a: 1\na: 2\n", "duplicate"),
        ("- a\n", "not a list of fields"),
        ("a: 2020-13-45\n", "month"),
        ("a: !!python/object/apply:os.getcwd []\n", "not valid YAML"),
        (LAUGHS, "too large"),
    ],
)
def test_broken_frontmatter_names_the_file_and_the_cause(header, cause):
    with pytest.raises(InputError, match=f"001.md: .*{cause}"):
        fields_of(f"---\n{header}---\nCorpo", "001.md")


def test_tabs_that_an_editor_leaves_are_white_space():
    assert fields_of("---\nano: 1\t\ntags:\n\t- a\n---\nx", "a.md") == {"ano": 1, "tags": ["a"]}


def test_a_rewrite_spells_each_null_as_the_file_did():
    rewritten = rewrite("---\na: null\nb:\nc: null\nd: ~\n---\n\nx\n", "a.md", {"c": [1]})
    assert rewritten == "---\na: null\nb:\nc: [1]\nd: ~\n---\n\nx\n"


@pytest.mark.parametrize("arrivals", ["bc d", "d c b", "c bd", "bcd", "db c"])
def test_new_fields_take_the_same_place_whichever_comes_first(arrivals):
    text = "---\na:\n  - um  # conferido\n# minhas notas\nnota: rever\ne: 5\n---\n\nTexto.\n"
    values = {"b": ["x", "y"], "c": "uma\n# outra", "d": {"k": [1]}}
    for keys in arrivals.split():
        text = rewrite(text, "f.md", {key: values[key] for key in keys}, order=list("abcde"))
    assert text == (
        '---\na:\n  - um  # conferido\nb: ["x", "y"]\nc: "uma\\n# outra"\nd: {"k": [1]}\n'
        "# minhas notas\nnota: rever\ne: 5\n---\n\nTexto.\n"
    )


@pytest.mark.parametrize("value", ["0.8", '"texto"', '["x", "y"]', "[]", "null"])
def test_a_comment_outlives_the_field_above_it(value):
    text = f"---\na: 1\nb: {value}\n# minhas notas\nnota: rever\n---\n\nTexto.\n"
    assert rewrite(text, "f.md", {}, ["b"]) == text.replace(f"b: {value}\n", "")


@pytest.mark.parametrize("header", ["", "# topo\n", "{a: 1}\n", "a: |+\n  um\n\n", "x: &k {a: 1}\n<<: *k\n"])
def test_new_fields_change_no_other_value(header):
    text, new = f"---\n{header}---\n\nTexto.\n", {"b": [1], "c": "x"}
    assert fields_of(rewrite(text, "f.md", new, order="abc"), "f.md") == fields_of(text, "f.md") | new


@pytest.mark.parametrize(
    "field",
    [
        '"b": 0.8  # meu',
        "'b' : x",
        "b:  # meu\n  - x  # um\n  - y",
        "b:\n- x",
        "b: |\n  x\n\n  # y",
        "b: [\n]",
    ],
)
def test_a_dropped_field_leaves_nothing_however_it_is_written(field):
    text = f'---\na: 1\n{field}\n# minhas notas\n"c": null\n---\n\nTexto.\n'
    assert fields_of(rewrite(text, "f.md", {}, ["b"]), "f.md") == {"a": 1, "c": None}
    assert rewrite(text, "f.md", {}, ["b"]).replace("\n\n#", "\n#") == text.replace(f"{field}\n", "")
