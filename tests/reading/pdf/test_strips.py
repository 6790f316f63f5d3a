"""Columns of short lines, whose wording does not tell their order."""

import textwrap
from dataclasses import replace

from lastro.reading.pdf.checking import checked_columns
from lastro.reading.pdf.layout import Page, Span
from tests.reading.pdf.files import DEPOSIT, LEASE, PENALTY, SURETY

LEFT = ["Relator", "Ana Lins", "Presidente", "Rui Prado", "Secretária", "Bia Melo"]
RIGHT = ["AUTUAÇÃO", "Balsas Unidas", "Porto Claro"]


def column(texts, x, y=100, leading=12):
    return [Span(text, x, x + 5 * len(text), y + leading * n, 10, False, 0) for n, text in enumerate(texts)]


def checked(spans, **facts):
    drawn = [replace(span, order=order) for order, span in enumerate(spans)]
    _, columns, doubts = checked_columns(Page(1, 842, drawn, **facts))
    return [line.text for lines in columns for line in lines], [doubt.reason.code for doubt in doubts]


def across(spans):
    return sorted(spans, key=lambda span: (span.y, span.left))


def test_columns_that_were_drawn_in_turn_are_read_in_turn():
    assert checked(column(LEFT, 50) + column(RIGHT, 310)) == (LEFT + RIGHT, [])


def test_columns_that_were_drawn_across_are_doubted():
    assert checked(across(column(LEFT, 50) + column(RIGHT, 310)))[1] == ["reading.doubt_columns"]


def test_rows_that_are_whole_are_a_table():
    texts, doubts = checked(across(column(LEFT[:3], 50) + column(RIGHT, 310)))
    assert (texts, doubts) == ([" ".join(row) for row in zip(LEFT, RIGHT, strict=False)], [])


def test_a_loose_line_over_short_ones_is_no_column():
    words = [
        column([word], 50 + 90 * n)[0] for n, word in enumerate(["Dra.", "Lins", "pela", "mesa", "dois"])
    ]
    assert checked(words + column(LEFT, 50, 112)) == (["Dra. Lins pela mesa dois", *LEFT], [])


def prose_columns():
    left, right = (textwrap.wrap(text, 40) for text in (f"{LEASE} {SURETY}", f"{PENALTY} {DEPOSIT}"))
    return column(left, 50, 130), column(right, 270, 130)


def test_a_dateline_with_no_rule_under_it_joins_no_column():
    left, right = prose_columns()
    dateline = column(["Ano II"], 50) + column(["Pedra Lisa"], 420)
    texts, doubts = checked(across(dateline + left + right), scanned=True)
    assert (texts, doubts) == (["Ano II Pedra Lisa", *(span.text for span in left + right)], [])


def test_two_lines_that_ocr_joined_over_the_gutter_are_doubted():
    left, right = prose_columns()
    beside = right.pop(4)
    left[4] = replace(left[4], text=f"{left[4].text} {beside.text}", right=beside.right)
    assert checked(left + right, scanned=True)[1] == ["reading.doubt_columns"]
