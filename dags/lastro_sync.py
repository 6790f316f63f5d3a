"""
### Keep the stores in step with the vault

Finds what is new, changed, deleted or unfinished in the vault, and does it: a file dropped in `sources/` ends
up searchable, enriched, scored and in the graph. It respects what a trigger form chose for a document, and
does not bring back what was removed.

{tasks}

With nothing due, `read` logs the report and the other tasks are skipped. Otherwise they skip and fail as
those of `lastro_ingest_book` do.

The schedule is the setting `schedule.sync`. The scheduled runs of one day (UTC) share one budget.
"""

from airflow.sdk import DAG, Param

from lastro.deployment.forms import BUDGET, described, schedule_of
from lastro.deployment.tasks import DEFAULTS, stages_then_report
from lastro.stages import names_in

FORM = {
    "budget": BUDGET,
    "allow_deletions": Param(
        False,
        type="boolean",
        title="Allow deletions / Permitir exclusões",
        description="Follow deletions even if most of sources/ is gone. — "
        "Acompanha as exclusões mesmo que a maior parte de sources/ tenha sumido.",
    ),
}

with DAG(
    "lastro_sync",
    description="Does whatever is new, changed, deleted or unfinished in the vault",
    doc_md=described(__doc__),
    schedule=schedule_of("sync"),
    catchup=False,
    params=FORM,
    max_active_runs=1,
    tags={"lastro"},
    default_args=DEFAULTS,
):
    stages_then_report(*names_in())
