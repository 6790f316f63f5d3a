"""Lists the public surface, a name a line. `python -m tests.promises.surface` pins the new ones."""

import dataclasses
import inspect
import tempfile
from pathlib import Path

import lastro
from lastro.cli.parser import build_parser
from lastro.langchain import LastroRetriever
from lastro.settings import VARIABLES, Settings, Table, load_settings
from lastro.stores import FILTER_FIELDS
from lastro.web.app import standalone_app
from tests.cli.manual import commands

PINNED = Path(__file__).with_name("surface.txt")


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def surface():
    """But for the DAGs and the payload, which take an Airflow and an index to list."""
    return {*_python(), *_commands(), *_routes(), *_settings(), *(f"filter {name}" for name in FILTER_FIELDS)}


def _python():
    yield from (f"python {name}" for name in lastro.__all__)
    index = lastro.Index
    for function in (
        index.__init__,
        index.search,
        index.facets,
        index.close,
        lastro.encode_query,
        lastro.verify,
    ):
        yield f"python {function.__qualname__}"
        for place, parameter in enumerate(inspect.signature(function).parameters.values()):
            how = "by name" if parameter.kind is parameter.KEYWORD_ONLY else f"at {place}"
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            yield f"python {function.__qualname__} {parameter.name} {how}{default}"
    yield from (f"python Hit.{field.name}" for field in dataclasses.fields(lastro.Hit))
    yield from (
        f"python LastroRetriever {name}"
        for name in inspect.get_annotations(LastroRetriever)
        if name[0] != "_"
    )


def _commands():
    for parser, _ in commands(build_parser()):
        yield f"command {parser.prog}"
        flags = (flag for action in parser._actions for flag in action.option_strings)
        yield from (f"command {parser.prog} {flag}" for flag in flags if flag not in ("-h", "--help"))


def _routes():
    with tempfile.TemporaryDirectory() as vault:
        description = standalone_app(load_settings(vault)).openapi()
    for path, methods in description["paths"].items():
        for method, route in methods.items():
            yield f"route {method.upper()} {path}"
            for content in route.get("requestBody", {}).get("content", {}).values():
                schema = description["components"]["schemas"][content["schema"]["$ref"].rpartition("/")[2]]
                yield from (f"route {method.upper()} {path} {field}" for field in schema["properties"])


def _settings():
    yield from (f"variable {name}" for name in VARIABLES)
    for name, field in Settings.model_fields.items():
        if issubclass(field.annotation, Table):
            yield from (
                f"setting {name}.{key}" for key in field.annotation.model_fields if key != "environment"
            )


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | surface())), encoding="utf-8")
