"""
### Ingest a book, a statute or a contract

Put the file in the vault's `sources/` folder, and trigger this DAG with its name.
With no name, it takes all of `sources/`.

{tasks}

`embed` and each paid stage have a `plan_` task, which shares the work among batches. `plan_embed` does a
small job by itself. With no key, both tasks of a paid stage skip.

A **skipped** task had nothing to do: its log says why, and the tasks after it still run.
If no stage has anything to do, `read` logs the report, and the run ends there.
A bad file does not stop the others. A stage is **red** only if it crashed, or if everything failed in it.
"""

from airflow.sdk import DAG, Param

from lastro.chunking import STRATEGIES
from lastro.deployment.forms import BUDGET, described, optional_text, paid_switches, private_switch
from lastro.deployment.tasks import DEFAULTS, stages_then_report
from lastro.stages import BOOKS, names_in

FORM = {
    "source": optional_text(
        "Source / Arquivo",
        "A file or folder in the vault's sources/. Empty: all of sources/. — "
        "Um arquivo ou uma pasta de sources/, no cofre. Em branco: tudo o que há nela.",
    ),
    "title": optional_text(
        "Title / Título",
        "Needs a Source. Empty: the document's own. — Exige um arquivo. Em branco: o do próprio documento.",
    ),
    "author": optional_text(
        "Author / Autor",
        "Needs a Source. Empty: the document's own. — Exige um arquivo. Em branco: o do próprio documento.",
    ),
    "strategy": Param(
        None,
        type=["null", "string"],
        enum=[None, *STRATEGIES],
        values_display={"null": "default / padrão"},
        title="Chunking strategy / Forma de divisão",
        description="Default: the one that the document already has, else the one in the settings. — "
        "Padrão: a que o documento já tem ou, na falta dela, a das configurações.",
    ),
    "force": Param(
        False,
        type="boolean",
        title="Force / Refazer",
        description="Redo the free stages. No LLM call is repeated. — "
        "Refaz as etapas gratuitas. Nada é pago de novo.",
    ),
    "private": private_switch(),
    "allow_sealed": Param(
        False,
        type="boolean",
        title="Allow a sealed document / Liberar documento sigiloso",
        description="Lets the one file named be sent, masked, though it says that it is sealed. — "
        "Permite enviar o arquivo indicado, com os dados pessoais ocultados, embora ele se declare "
        "sigiloso.",
    ),
    **paid_switches(BOOKS),
    "budget": BUDGET,
}

with DAG(
    "lastro_ingest_book",
    description="Reads, chunks, verifies, indexes and enriches a book, a statute or a contract",
    doc_md=described(__doc__, BOOKS),
    schedule=None,
    params=FORM,
    # Each run loads the embedding model, which uses every core: further runs wait in line.
    max_active_runs=1,
    tags={"lastro"},
    default_args=DEFAULTS,
):
    stages_then_report(*names_in(BOOKS))
