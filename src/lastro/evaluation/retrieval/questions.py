"""A question with what should come back for it, and a file of them: JSON Lines, CSV or a workbook."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lastro.errors import InputError
from lastro.evaluation.retrieval.rows import Row, rows_of
from lastro.evaluation.retrieval.wording import words_of

# What people call each column, as `lastro.enrichment.spelling.bare` spells it, in the singular.
COLUMNS = {
    "id": ("id", "queryid", "questionid", "codigo", "numero"),
    "question": ("question", "query", "text", "pergunta", "consulta", "questao"),
    "passage": (
        "passage",
        "expectedpassage",
        "expected",
        "expectedtext",
        "trecho",
        "trechoesperado",
        "passagem",
    ),
    "document": (
        "document",
        "expecteddocument",
        "source",
        "file",
        "documento",
        "documentoesperado",
        "arquivo",
    ),
    "answer": ("answer", "expectedanswer", "resposta", "respostaesperada"),
    "labelled_by": ("labelledby", "labeledby", "rotuladopor"),
}
MODEL_LABELLED = "model-labelled"


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    # Its file and line, for messages.
    where: str
    # The texts that should come back, as the documents word them.
    passages: tuple[str, ...] = ()
    # The documents that should, each with its grade.
    documents: Mapping[str, int] = field(default_factory=dict)
    # In anyone's words. Its length suggests a chunk size.
    answer: str | None = None
    # Whether the ranks are those of documents, though there are passages for the share of the text.
    by_document: bool = False
    model_labelled: bool = False


@dataclass(frozen=True)
class QuestionSet:
    questions: list[Question]
    # The questions that cannot be used. The others are still measured.
    errors: list[InputError]
    # The files to search, where the set brings its own.
    corpus: Path | None = None


def read_questions(path: Path) -> QuestionSet:
    """Rows with the same question, or the same id, add to what it expects."""
    questions: dict[str, Question] = {}
    errors = []
    for number, row in enumerate(rows_of(path, COLUMNS, "question"), 1):
        try:
            if isinstance(row, InputError):
                raise row
            question = _question(row, number)
            key = question.id if _texts(row, "id") else question.text
            questions[key] = _merged(questions[key], question) if key in questions else question
        except InputError as error:
            errors.append(error)
    if not questions and not errors:
        raise InputError(str(path), "it holds no question", "See docs/evaluation.md for its form")
    return QuestionSet(list(questions.values()), errors)


def _question(row: Row, number: int) -> Question:
    text = " ".join(" ".join(_texts(row, "question")).split())
    if not text:
        raise InputError(row.where, "it has no question", "Write one under `question`, or delete it")
    passages, answers = _texts(row, "passage"), _texts(row, "answer")
    # An apostrophe keeps a spreadsheet from taking a name such as 8078 for a number.
    documents = [
        re.sub(r"^'(?=\d)", "", name.strip())
        for cell in _texts(row, "document")
        for name in cell.replace("\n", "|").split("|")
    ]
    if not (passages or answers or any(documents)):
        cure = "Give it a `passage`, a `document` or an `answer`"
        raise InputError(row.where, "nothing is expected of the question", cure)
    if not all(map(words_of, passages)):
        cause = "a passage has no Latin letter or digit, by which texts are compared"
        raise InputError(row.where, cause, "Name its `document` instead")
    return Question(
        id=next(iter(_texts(row, "id")), str(number)),
        text=text,
        where=row.where,
        passages=tuple(dict.fromkeys(passages)),
        documents=dict.fromkeys(filter(None, documents), 1),
        answer="\n".join(answers) or None,
        model_labelled=any(label.lower().startswith("model") for label in _texts(row, "labelled_by")),
    )


def _merged(first: Question, second: Question) -> Question:
    if first.text != second.text:
        raise InputError(second.where, f"the id {first.id!r} is already another question's", "Change it")
    return replace(
        first,
        passages=tuple(dict.fromkeys(first.passages + second.passages)),
        documents={**first.documents, **second.documents},
        answer=first.answer or second.answer,
        model_labelled=first.model_labelled or second.model_labelled,
    )


def _texts(row: Row, column: str) -> list[str]:
    """The column's values, less those that are blank or a mere dash."""
    texts = _flat(row.cells.get(column, []), row.where, column)
    return [text for text in texts if any(map(str.isalnum, text))]


def _flat(value: Any, where: str, column: str) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _flat(item, where, column)
    elif isinstance(value, dict | bool):
        shown = json.dumps(value, ensure_ascii=False)[:40]
        raise InputError(where, f"`{column}` holds {shown}", "Give a text, or a list of texts")
    elif value is not None:
        yield str(value).encode(errors="replace").decode().strip()
