"""Turns whatever a reader raises into an error that names the file, the cause and the cure."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from lastro.errors import InputError
from lastro.limits import TableTooLargeError
from lastro.messages import Message, foreign, message_of

Item = TypeVar("Item")


def with_errors_yielded(items: Iterable[Item], name: str) -> Iterator[Item | InputError]:
    try:
        yield from items
    except InputError as error:
        yield error
    except RecursionError:
        yield InputError(name, Message("reading.nested_too_deeply"), Message("reading.save_as_pdf_or_text"))
    except TableTooLargeError as error:
        yield InputError(name, message_of(error), Message("reading.split_table"))
    except MemoryError:
        yield InputError(name, Message("reading.out_of_memory"), Message("reading.split"))
    except ImportError as error:
        yield InputError(name, Message("reading.reader_missing", error=error), Message("reading.reinstall"))
    except Exception as error:  # noqa: BLE001 - parsers raise all sorts on damaged input; it is reported
        failure = InputError(
            name,
            Message("reading.damaged", error=foreign(str(error)[:200].rstrip("."))),
            Message("reading.get_again_or_save_copy"),
        )
        failure.__cause__ = error
        yield failure
