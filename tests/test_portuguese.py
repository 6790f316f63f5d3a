"""No English reaches one who reads the pages in Portuguese: not ours, a library's or the system's."""

import ast
import errno
import re
import socket
import sqlite3
import ssl

import pytest

from lastro.errors import LastroError, UsageError, explained, system_cause
from lastro.messages import Message, message_of, translated
from lastro.settings import load_settings
from tests.test_messages import ENTRIES, SOURCE

# What only a terminal or a program shows.
NOT_ON_PAGES = (
    *("cli/", "evaluation/", "deployment/", "mcp_server.py", "langchain.py", "bundled.py", "web/serving.py"),
    *(f"pipeline/commands/{name}.py" for name in ("check", "doctor", "preview")),
    *(
        "pipeline/erasure/targets.py",
        "pipeline/stages/graph/check.py",
        "pipeline/stages/decisions/features.py",
    ),
    *("pipeline/stages/conversations/vertex.py", "stores/graph/cypher.py"),
)
# The calls whose texts a page can show, besides our errors and the functions that pass a text on to one.
SHOWN = {"Message", "Outcome", "Failure", "HTTPException", "note", "fail", "info"}
# These wrap English for a Portuguese text to stand in for it. A Cypher query comes only from a program.
TAKE_ENGLISH = {"foreign", "bad_syntax", "QueryError"}
ENGLISH = re.compile(
    r"(?<![\w`/.-])(the|is|are|was|has|have|not|of|and|to|it|its|be|with|that|in|by|or|an|cannot|failed|from)\b",
    re.IGNORECASE,
)
EXCEPTION = re.compile(r"[a-z](Error|Exception)\b|Errno")


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", "")


def modules():
    paths = {path.relative_to(SOURCE).as_posix(): path for path in SOURCE.rglob("*.py")}
    texts = {
        name: path.read_text("utf-8") for name, path in paths.items() if not name.startswith(NOT_ON_PAGES)
    }
    return {
        name: ast.parse(text)
        for name, text in texts.items()
        if re.search(r"Error|Message|[rR]eport|log\.", text)
    }


def arguments_of(call):
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def shown_calls(trees):
    """The names of the calls that show a text: those of SHOWN, our errors, and what makes one of those."""
    nodes = [node for tree in trees for node in tree.body]
    shown, size = SHOWN | {"LastroError"}, 0
    while size != (size := len(shown)):
        for node in nodes:
            if isinstance(node, ast.ClassDef) and shown & set(map(name_of, node.bases)):
                shown.add(node.name)
            if isinstance(node, ast.FunctionDef) and node.returns and name_of(node.returns) in shown:
                shown.add(node.name)
    return shown - TAKE_ENGLISH


def english_in(value, scope):
    """Yields the parts of an expression that are English, or that strip an exception of its Portuguese."""
    caught, assigned = scope
    match value:
        case ast.Constant(str(text)) if " " in text and ENGLISH.search(text):
            yield value
        case ast.FormattedValue(ast.Name(name)) | ast.Call(ast.Name("str" | "repr"), [ast.Name(name)]):
            yield from [value] * (name in caught)
        case ast.Attribute(attr="strerror" | "msg") | ast.Subscript(slice=ast.Constant("msg")):
            yield value
        case ast.Attribute(ast.Call(ast.Name("type"), [ast.Name(name)]), "__name__") if name in caught:
            yield value
        case ast.Name(name):
            rest = {other: values for other, values in assigned.items() if other != name}
            for each in assigned.get(name, ()):
                yield from english_in(each, (caught, rest))
        case ast.Call(ast.Name("foreign" | "bad_syntax" | "Message")) | ast.Compare():
            pass
        case ast.IfExp(_, first, second):
            yield from (*english_in(first, scope), *english_in(second, scope))
        case ast.Call(ast.Attribute(text, "join" | "strip" | "rstrip" | "partition" | "format"), arguments):
            yield from (found for each in (text, *arguments) for found in english_in(each, scope))
        case ast.JoinedStr() | ast.BinOp() | ast.BoolOp() | ast.Tuple() | ast.List() | ast.Subscript():
            yield from (found for each in ast.iter_child_nodes(value) for found in english_in(each, scope))


def assignments_in(nodes):
    assigned = {}
    for node in nodes:
        if isinstance(node, ast.Assign):
            assigned.setdefault(name_of(node.targets[0]), []).append(node.value)
    return assigned


def untranslated(trees):
    shown, found = shown_calls(trees.values()), set()
    for name, tree in trees.items():
        constants = assignments_in(tree.body)
        for part in (
            each for node in tree.body for each in (node.body if isinstance(node, ast.ClassDef) else [node])
        ):
            nodes = list(ast.walk(part))
            caught = {node.name for node in nodes if isinstance(node, ast.ExceptHandler)} | {"error"}
            scope = caught, constants | assignments_in(nodes)
            calls = (node for node in nodes if isinstance(node, ast.Call) and name_of(node.func) in shown)
            for value in (value for call in calls for value in arguments_of(call)):
                found |= {f"{name}:{each.lineno}: {ast.unparse(each)}" for each in english_in(value, scope)}
    return sorted(found)


def test_every_error_note_and_line_of_progress_that_a_page_can_show_is_a_message():
    found = untranslated(modules())
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "line",
    [
        "raise NewError(f'{name}: it is empty.')",
        "cause = 'it is empty' if name else ''; report.fail(cause)",
        "report.note(str(error))",
        "log.info('Reading the file %s', name)",
        "Message('a.b', error=str(error).rstrip('.'))",
        "Message('a.b', kind=type(error).__name__)",
        "raise refusal(error.strerror)",
    ],
)
def test_that_check_finds_each_way_of_losing_the_portuguese(line):
    code = f"class NewError(LastroError): ...\ndef refusal(cause) -> NewError: ...\ndef work(name): {line}"
    assert len(untranslated({"new.py": ast.parse(code)})) == 1


def test_no_portuguese_message_has_english_words_and_none_names_an_exception():
    for code, entry in ENTRIES.items():
        assert not ENGLISH.search(re.sub(r"`[^`]*`|\{\w+", "", entry["pt"])), code
        assert not EXCEPTION.search(entry["en"] + entry["pt"]), code


def wrapped(error):
    outer = RuntimeError("All connection attempts failed")
    outer.__cause__ = error
    return outer


@pytest.mark.parametrize(
    ("error", "portuguese"),
    [
        (OSError(errno.EACCES, "Permission denied", "a.pdf"), "permissão negada: a.pdf"),
        (OSError(errno.ELOOP, "Too many levels of symbolic links"), "falha técnica"),
        (sqlite3.OperationalError("database is locked"), "falha técnica"),
        (TimeoutError("timed out"), "tempo esgotado"),
        (wrapped(OSError(errno.ECONNREFUSED, "Connection refused")), "conexão recusada"),
        (wrapped(socket.gaierror(-2, "Name or service not known")), "endereço não encontrado"),
        (
            wrapped(ssl.SSLError(1, "certificate verify failed")),
            "não foi possível estabelecer uma conexão segura",
        ),
        (LastroError(Message("reading.empty")), "o arquivo está vazio"),
    ],
)
def test_an_exception_keeps_its_own_words_in_english_alone(error, portuguese):
    message = Message("common.about", name="x", message=error)
    assert (message, translated(message, "pt")) == (f"x: {error}", f"x: {portuguese}")
    if isinstance(error, OSError):
        for text in (system_cause(error), message_of(explained(error))):
            assert portuguese.partition(":")[0] in translated(text, "pt")


@pytest.mark.parametrize(
    ("written", "portuguese"),
    [
        ("[llm]\nbudget = 2,5", "erro de sintaxe na linha 2. Escreva o número decimal com ponto"),
        ("[llm]\nbudget = -1", "llm.budget: deve ser no mínimo 0"),
        ("[llm]\nbudgett = 1", "essa configuração não existe (seria llm.budget?)"),
        ("[metadata]\nfilters = ['?']", "o nome de um campo precisa de uma letra"),
    ],
)
def test_a_fault_of_the_settings_is_told_in_portuguese(tmp_path, written, portuguese):
    (tmp_path / "lastro.toml").write_text(written)
    with pytest.raises(UsageError) as refusal:
        load_settings(tmp_path)
    assert portuguese in translated(message_of(refusal.value), "pt")
