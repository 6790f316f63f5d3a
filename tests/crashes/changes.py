"""What a user does to a vault. The same seed does the same to two vaults that are alike."""

import json
import random

from tests.decisions.records import record
from tests.pipeline.chats.replies import export
from tests.user import book, sentence

MOST_SOURCES = 4


def change(user, seed):
    """Makes one change, and names it."""
    chance = random.Random(seed)
    sources = sorted(path for path in user.sources.rglob("*") if path.is_file())
    notes = sorted(
        path
        for folder in ("chunks", "knowledge_base_rag")
        for path in (user.vault / folder).rglob("[0-9]*.md")
    )
    ways = [add] * 3 * (len(sources) < MOST_SOURCES)
    ways += [edit, edit, rename, delete] * bool(sources) + [edit_body, edit_field] * 2 * bool(notes)
    way = chance.choice(ways)
    target = chance.choice(notes if way in (edit_body, edit_field) else sources or [None])
    way(user, target, chance.randrange(10**6))
    return way.__name__ if way is add else f"{way.__name__} {target.name}"


def add(user, _, number):
    if number % 4 == 0:
        user.drop(f"conversations/chat{number}.csv", export(number, number + 1))
    elif number % 4 == 1:
        user.drop(f"stj{number}.json", json.dumps([record(number)]))
    else:
        cited = f"\nAplica-se o art. {number % 900 + 1} do Código Civil, salvo acordo.\n"
        user.drop(f"livro{number}.md", book(3, f"Livro {number}") + cited)


def edit(_, path, number):
    text = path.read_text()
    if path.suffix == ".csv":
        path.write_text(export(number) + text)
    elif path.suffix == ".json":
        (decision,) = json.loads(text)
        path.write_text(json.dumps([decision | {"ementa": f"{decision['ementa']} {sentence(number)}"}]))
    else:
        path.write_text(text.replace(f"marco{number % 3} abre", f"marco{number % 3} abre, em {number},"))


def rename(_, path, number):
    path.rename(path.with_stem(f"outro{number}"))


def delete(_, path, _number):
    path.unlink()


def edit_body(_, path, number):
    path.write_text(f"{path.read_text()}\n{sentence(number)}\n")


def edit_field(_, path, number):
    path.write_text(path.read_text().replace("---\n", f"---\nnota_{number}: revisto\n", 1))
