"""The DAGs' trigger forms, descriptions and schedules. Only DAG files import this.

Airflow shows one form to everyone, so a title is `English / Português`, and a help `English — Português`.
"""

from typing import Any

from airflow.sdk import Param

from lastro.amounts import AMOUNT_PATTERN
from lastro.settings import load_settings
from lastro.stages import ALL_PAID, PaidRow, names_in, row


def optional_number(title: str, description: str, examples: list[str], section: str | None = None) -> Param:
    """A number that is drawn as a text field, as Airflow's number field sends `0,50` as null.

    Airflow draws the first of the types, provided that there are examples. A program may still send a number.
    """
    where: dict[str, Any] = {"section": section} if section else {}
    return Param(
        None,
        type=["null", "string", "number"],
        pattern=AMOUNT_PATTERN,
        minimum=0,
        examples=examples,
        title=title,
        description=description,
        **where,
    )


BUDGET = optional_number(
    "Budget (USD) / Orçamento (US$)",
    "A hard cap on this run, as in 2.50 or 2,50. 0 only logs the cost. Empty: the one in the "
    "settings. — "
    "O máximo que esta execução pode gastar, como 2,50. Com 0, só informa o custo. Em branco: o "
    "das configurações.",
    ["0", "0.50", "5"],
)


def schedule_of(dag: str) -> str | None:
    schedule: str = getattr(load_settings().schedule, dag)
    return None if schedule.lower() in ("", "off") else schedule


def reference_switches() -> dict[str, Param]:
    """A scheduled run takes their defaults, which the setting `schedule.update_reference` gives."""
    choice = load_settings().schedule.update_reference
    fields = {
        "update_reference": (
            choice != "off",
            "Update the reference data / Atualizar os dados de referência",
            "As `lastro reference update`. — Baixa leis, súmulas e temas antes de conferir as citações.",
        ),
        "latest": (
            choice == "latest",
            "Latest datasets / Bases mais recentes",
            "Their newest commits, in place of the pinned. — "
            "As versões mais novas, em vez das fixadas pelo Lastro.",
        ),
        "feeds": (
            True,
            "Official feeds / Fontes oficiais",
            "Also ask the STJ for its temas and the Senate for new laws. — "
            "Consulta também os temas do STJ e as novas leis no Senado.",
        ),
    }
    return {
        name: Param(default, type="boolean", title=title, description=description)
        for name, (default, title, description) in fields.items()
    }


def described(text: str | None, pipeline: str | None = None) -> str:
    """A DAG's description, with the table of its tasks in the place of `{tasks}`."""
    summaries = {name: row(name).summary for name in names_in(pipeline)}
    summaries["report"] = "sum up the run, and fail with the list if anything failed"
    rows = (f"| `{name}` | {summary[0].upper()}{summary[1:]} |" for name, summary in summaries.items())
    return (text or "").replace("{tasks}", "\n".join(["| Task | What it is for |", "|---|---|", *rows]))


def paid_switches(pipeline: str) -> dict[str, Param]:
    """A field for each paid stage of the pipeline."""
    stages = (stage for stage in ALL_PAID.values() if pipeline in stage.pipelines)
    return {stage.form_field or stage.name: paid_switch(_title_of(stage)) for stage in stages}


def _title_of(stage: PaidRow) -> str:
    return " / ".join(filter(None, [stage.title, stage.portuguese_title]))


def paid_switch(title: str) -> Param:
    return switch(
        title,
        "Paid. Default: as last chosen for the source, else as in the settings. — "
        "Etapa paga. Padrão: a última escolha feita para o arquivo ou, na falta dela, a das "
        "configurações.",
    )


def private_switch() -> Param:
    return switch(
        "Private / Privado",
        "On: no LLM gets anything of this source, or of what comes under it later. — "
        "Se ligado, nada deste arquivo ou pasta, nem do que vier a entrar nela, é enviado a um modelo"
        " de IA.",
    )


def optional_text(title: str, description: str, section: str | None = None) -> Param:
    where: dict[str, Any] = {"section": section} if section else {}
    return Param(None, type=["null", "string"], title=title, description=description, **where)


def switch(title: str, description: str, section: str | None = None) -> Param:
    """On, off, or left as it is. Not a boolean, which Airflow draws as a toggle that shows null as off."""
    where: dict[str, Any] = {"section": section} if section else {}
    return Param(
        None,
        type=["null", "string"],
        enum=[None, "on", "off"],
        values_display={"null": "default / padrão", "on": "on / ligado", "off": "off / desligado"},
        title=title,
        description=description,
        **where,
    )
