"""Why a statement fails a check: a reason for the reader, and what the model is told to repair."""

from lastro.answers.results import LeftOut
from lastro.messages import Message, translated


class StatementError(ValueError):
    """`words` are the model's own, which may be invented. They go back to it, and to nobody else."""

    def __init__(self, reason: Message, words: str = "") -> None:
        super().__init__(reason)
        self.reason, self.words = reason, words

    @property
    def left_out(self) -> LeftOut:
        return LeftOut(self.reason.code.partition(".")[2], self.reason)

    @property
    def for_model(self) -> str:
        return translated(self.reason, "pt") + (f" Veja: {self.words}" if self.words else "")
