"""
### Turn customer chats into questions and answers

Put the export in the vault's `sources/conversations/` folder, and trigger this DAG with its name.
With no name, it takes them all. Airflow keeps what you type, so leave it empty if the name is a person's.

{tasks}

A raw chat is never indexed. A pair is scored against its masked conversation, and only the scores are kept.

`embed` and each paid stage have a `plan_` task, which shares the work among batches. `plan_embed` does a
small job by itself. With no key, both tasks of a paid stage skip.

A **skipped** task had nothing to do: its log says why, and the tasks after it still run.
A row that fails is left for the next run, and the others go on.
"""

from airflow.sdk import DAG

from lastro.deployment.forms import (
    BUDGET,
    described,
    optional_number,
    optional_text,
    paid_switches,
    private_switch,
    switch,
)
from lastro.deployment.tasks import DEFAULTS, stages_then_report
from lastro.stages import CHATS, names_in

SHAPE = (
    "Only if a run says that the file's shape is ambiguous / "
    "Só se uma execução disser que o formato do arquivo é ambíguo"
)
FORM = {
    "source": optional_text(
        "Export / Exportação",
        "A file in the vault's sources/conversations/. Empty: all of them. — "
        "Um arquivo de sources/conversations/, no cofre. Em branco: todos.",
    ),
    "private": private_switch(),
    **paid_switches(CHATS),
    "budget": BUDGET,
    "header": switch(
        "Header / Cabeçalho",
        "Whether the first row names the columns. — Se a primeira linha traz os nomes das colunas.",
        SHAPE,
    ),
    "delimiter": optional_text(
        "Delimiter / Separador",
        "One mark, tab, or none. — Um só sinal, tab (tabulação) ou none (nenhum).",
        SHAPE,
    ),
    "text_column": optional_text(
        "Text column / Coluna do texto",
        "Its name, or its number from 1. — O nome, ou o número a partir de 1.",
        SHAPE,
    ),
    "id_column": optional_text(
        "Conversation id column / Coluna que identifica a conversa",
        "For a message per row. — Quando há uma mensagem por linha.",
        SHAPE,
    ),
    "speaker_column": optional_text(
        "Speaker column / Coluna de quem fala",
        "For a message per row. — Quando há uma mensagem por linha.",
        SHAPE,
    ),
    "sheet": optional_text(
        "Sheet / Planilha", "Its name, or its number from 1. — O nome, ou o número a partir de 1.", SHAPE
    ),
    "gap_hours": optional_number(
        "Hours of silence / Horas de silêncio",
        "So many end a WhatsApp conversation. Empty: 24. — "
        "Quantas encerram uma conversa do WhatsApp. Em branco: 24.",
        ["2", "24"],
        SHAPE,
    ),
}

with DAG(
    "lastro_ingest_conversations",
    description="Turns a chat export into an indexed question-and-answer base with no personal data",
    doc_md=described(__doc__, CHATS),
    schedule=None,
    params=FORM,
    max_active_runs=1,
    tags={"lastro"},
    default_args=DEFAULTS,
):
    stages_then_report(*names_in(CHATS))
