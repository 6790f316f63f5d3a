"""Writes the findings as one HTML file, with its plots inline and nothing to fetch."""

from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from lastro.evaluation.accuracy import CONFIDENCE
from lastro.evaluation.retrieval.findings import Findings
from lastro.vault.writing import write_atomically

# Okabe and Ito's, which people who are colour-blind can tell apart. Past them, lines are dashed.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")


def write_page(findings: Findings, path: Path) -> None:
    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    gains = [result.against_current for result in findings.variants if result.against_current]
    page = environment.from_string(source).render(
        findings=findings,
        name=Path(findings.source).resolve().name,
        colours=COLOURS,
        confidence=f"{CONFIDENCE:.0%}",
        # The plot of differences runs from minus this to plus this.
        reach=max((max(-gain.low, gain.high) for gain in gains), default=0) // 0.05 * 0.05 + 0.05,
    )
    write_atomically(path, page.encode(errors="replace"))
