"""Prompts: versioned template files, which a vault can override."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from lastro.bundled import bundled
from lastro.errors import InputError, UsageError, system_cause
from lastro.messages import Message, message_of
from lastro.settings import Settings
from lastro.text_io import as_saved
from lastro.vault import frontmatter
from lastro.vault.conflicts import conflict_in, has_markers
from lastro.vault.naming import digest

_PLACEHOLDER = re.compile(r"\{([^\W\d]\w*)\}")
# A vault's prompt must use each placeholder that the bundled one does, except these.
_OPTIONAL = {
    "context": {"livro_titulo", "capitulo", "abertura", "anterior"},
    "enrichment": {"livro_titulo", "autor", "capitulo", "chunk_numero", "chunk_total"},
    "questions": {"livro_titulo", "capitulo"},
    "repair": {"resposta"},
    "tokens": {"marca"},
}


@dataclass(frozen=True)
class Prompt:
    template: str
    version: str

    def render(self, **values: object) -> str:
        """Fills the template in one pass, so that braces inside a value stay text."""
        return _PLACEHOLDER.sub(lambda match: str(values[match[1]]), self.template)


@cache
def placeholders() -> dict[str, tuple[set[str], set[str]]]:
    """For each bundled prompt, the placeholders that an override must use, and those that it may."""
    found = {}
    for path in sorted((bundled("include") / "prompts").glob("*.md")):
        optional = _OPTIONAL.get(path.stem, set())
        found[path.stem] = set(_PLACEHOLDER.findall(path.read_text(encoding="utf-8"))) - optional, optional
    return found


def load_prompt(settings: Settings, name: str) -> Prompt:
    """The vault's prompt of this name, else the bundled one. Raises UsageError for a wrong placeholder."""
    path = settings.vault / "prompts" / f"{name}.md"
    if not path.exists():
        path = bundled("include") / "prompts" / path.name
    try:
        text = as_saved(path.read_bytes())
        declared = frontmatter.fields_of(text, str(path)).get("version") or 0
    except OSError as error:
        raise UsageError(Message("setup.prompt_unread", path=path, cause=system_cause(error))) from error
    except InputError as error:
        raise UsageError(message_of(error)) from error
    if has_markers(text):
        raise UsageError(message_of(conflict_in(path)))
    _, template = frontmatter.split(text)
    required, optional = placeholders()[name]
    used, known = set(_PLACEHOLDER.findall(template)), required | optional
    if unknown := used - known:
        raise UsageError(
            Message(
                "setup.no_such_placeholder",
                path=path,
                unknown=_listed(unknown),
                known=_listed(known) or Message("setup.none"),
            )
        )
    if missing := required - used:
        raise UsageError(Message("setup.prompt_lacks", path=path, missing=_listed(missing)))
    return Prompt(template, f"{declared}-{digest(template.encode())[:8]}")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"{{{name}}}" for name in sorted(names))
