"""The templates' environment, which the server's pages and the report's page share."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lastro.amounts import AMOUNT_PATTERN
from lastro.filings import explaining
from lastro.web.language import Language

HERE = Path(__file__).parent


@cache
def environment_for(language: Language) -> Environment:
    """Any `Message` that a template prints comes out in the language."""
    environment = Environment(
        loader=FileSystemLoader(HERE / "templates"),
        autoescape=True,
        finalize=language.say,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["say"] = language.say
    environment.globals |= {"t": language, "explaining": explaining, "amount_pattern": AMOUNT_PATTERN}
    return environment
