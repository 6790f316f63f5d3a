"""Which of an article's copies is served, where the dates alone would mislead."""

import pytest

from lastro.editions.choice import Copy, served


def copy(name, date="", noted=None, **fields):
    notes = ((f"Lei de {noted}", noted),) if noted else ()
    return Copy(name, "lei", date, article="art-1", wording=name, notes=notes, **fields)


@pytest.mark.parametrize(
    ("copies", "day", "names"),
    [
        # It has an article of 2010, and may be of any later year.
        ([copy("a", "2016", "1998"), copy("b", "2010", lacks_notes=True)], None, "ab"),
        ([copy("a", "2016", "2015"), copy("b", "2010", lacks_notes=True)], None, "a"),
        ([copy("a", "2016", is_settled=True), copy("b", lacks_notes=True)], None, "a"),
        ([copy("a", "2022", "2010"), copy("b", "2022", "2022")], None, "b"),
        ([copy("a", "2022", parts=1, partial=True), copy("b", "2016", parts=3)], None, "ab"),
        ([copy("a", "2022", is_settled=True), copy("b", "2016")], "2018-01-01", "b"),
        ([copy("a", "2022", "2017"), copy("b", "2016")], "2018-01-01", "a"),
        ([copy("a", "2022", "2022"), copy("b", "2016", "2010")], "2005-01-01", "b"),
    ],
)
def test_the_choice_does_not_depend_on_the_order(copies, day, names):
    for order in (copies, copies[::-1]):
        assert "".join(one.document for one in served(order, day)) == names
