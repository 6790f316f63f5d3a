"""What a user says about an export, and what comes out of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from lastro.amounts import amount_if_text
from lastro.errors import UsageError, why_refused
from lastro.messages import Message
from lastro.vault.naming import fingerprint

ONE_COLUMN = "none"


class Shape(BaseModel):
    """The options that settle an ambiguous export. A column or sheet is a name, or a number from 1."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    header: bool | None = None
    delimiter: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    speaker_column: str | None = None
    sheet: str | None = None
    gap_hours: float | None = Field(default=None, gt=0, allow_inf_nan=False)

    _typed = field_validator("gap_hours", mode="before")(amount_if_text)

    @field_validator("delimiter")
    @classmethod
    def _one_character(cls, value: str | None) -> str | None:
        if value in ("tab", r"\t"):
            return "\t"
        if value is None or value == ONE_COLUMN:
            return value
        if len(value) != 1 or not value.isascii() or value.isalnum() or value in '"\r\n\0':
            raise ValueError(Message("setup.bad_delimiter"))
        return value


@dataclass(frozen=True)
class Conversation:
    # Where it starts: the row number that a spreadsheet shows, or the line number of a text file.
    row: int
    # Raw, so it is kept out of logs and tracebacks.
    text: str = field(repr=False)
    # The row or first line of each of its messages.
    rows: tuple[int, ...] = field(default=(), compare=False, repr=False)
    # Its id or time in the export, and its first message: they stay the same as it grows. Empty with neither.
    opening: str = field(default="", compare=False, repr=False)
    # The same messages with the notices among them, and with dates read day first, if that is not `text`.
    identity: str | None = field(default=None, repr=False, compare=False)

    @property
    def key(self) -> str:
        """What its paid replies are kept by."""
        return fingerprint(self.identity or self.text)

    def reworded(self, text: str) -> "Conversation":
        """A better reading of the same messages, which is not paid for again."""
        return self if text == self.text else replace(self, text=text, identity=self.text)


def shape_from(options: Mapping[str, object]) -> Shape:
    """The shape that flags or a form give. Their other values are ignored."""
    try:
        return Shape.model_validate({name: options.get(name) for name in Shape.model_fields})
    except ValidationError as error:
        problem = error.errors()[0]
        option = str(problem["loc"][0]).replace("_", "-")
        raise UsageError(
            Message("setup.bad_value", name=f"--{option}", problem=why_refused(problem))
        ) from error
