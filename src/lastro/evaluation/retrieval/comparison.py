"""Runs a measurement, from a file of questions or a labelled folder to its findings."""

import logging
import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from lastro.errors import InputError, LastroError
from lastro.evaluation.retrieval.findings import (
    Findings,
    deciding_metric,
    recommend,
    results_of,
    worst_misses,
)
from lastro.evaluation.retrieval.folders import read_folder
from lastro.evaluation.retrieval.labels import about, with_passages, with_slugs
from lastro.evaluation.retrieval.questions import Question, read_questions
from lastro.evaluation.retrieval.scratch import indexed, read_corpus
from lastro.evaluation.retrieval.sizes import suggested_size
from lastro.evaluation.retrieval.trials import Asking, Trial, run_trial
from lastro.evaluation.retrieval.variants import Variant, variants_of
from lastro.messages import Message
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.chunk import chunking_for, chunking_of
from lastro.pipeline.stages.qdrant.endpoint import readable, sends_to_vendor, withheld_mark
from lastro.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """What to compare. With no strategy and no size, the questions are asked of the live index."""

    strategies: Sequence[str] = ()
    sizes: Sequence[int] = ()
    # So many of the questions, drawn by the seed. None takes all.
    sample: int | None = None
    seed: int = 0


def evaluate(settings: Settings, path: Path, plan: Plan, asking: Asking) -> Findings:
    # Wrong settings are refused before any long work.
    variants_of(Variant(chunking_for(settings, None)), plan.strategies, plan.sizes)
    labelled = read_folder(path) if path.is_dir() else read_questions(path)
    questions, errors = labelled.questions, labelled.errors
    findings = Findings(source=str(path), asking=asking)
    if plan.sample and plan.sample < len(questions):
        questions = random.Random(plan.seed).sample(questions, plan.sample)
    report = Report()
    with ExitStack() as stack:
        if labelled.corpus:
            source = stack.enter_context(read_corpus(settings, labelled.corpus, report))
            # A reader's warnings belong to an ingest.
            report.notes.clear()
            questions = with_slugs(source.vault, questions, errors)
        else:
            source = stack.enter_context(Workspace(settings))
            questions = _checked(source, questions, errors)
            if sends_to_vendor(settings) and asking.mode != "keyword" and not (plan.strategies or plan.sizes):
                questions = _sendable(source, questions, report)
        findings.suggested_size = suggested_size(questions)
        if questions := _scored(questions, report):
            variants = variants_of(_current(source), plan.strategies, plan.sizes)
            if labelled.corpus or plan.strategies or plan.sizes:
                if settings.embedding.endpoint:
                    report.note(Message("models.local_stands_in", model=settings.embedding.local.model))
                trials = list(_scratch_trials(settings, source, variants, questions, asking, report))
            else:
                source.vault.require_model(settings.embedding.model)
                trials = [_trial(source, variants[0], questions, asking, report)]
            _conclude(findings, questions, trials)
    findings.errors = [*map(str, errors), *report.failures]
    findings.notes += report.notes
    return findings


def _checked(live: Workspace, questions: Sequence[Question], errors: list[InputError]) -> list[Question]:
    """The questions whose labels the vault has. Those with only an answer need no vault."""
    if any(question.passages or question.documents for question in questions):
        live.vault.require()
    return with_passages(live.vault, with_slugs(live.vault, questions, errors), errors)


def _sendable(live: Workspace, questions: Sequence[Question], report: Report) -> list[Question]:
    """A question about a withheld document tells what that says, so it must not go to the endpoint."""
    documents = readable(live, live.present_slugs())
    if secret := about(
        (each for each in documents if withheld_mark(live.settings, each.manifest)), questions
    ):
        report.note(Message("models.questions_withheld", n=len(secret)))
    return [question for number, question in enumerate(questions) if number not in secret]


def _scored(usable: Sequence[Question], report: Report) -> list[Question]:
    scored = [question for question in usable if question.passages or question.documents]
    if unscored := len(usable) - len(scored):
        report.note(
            f"{unscored} questions have only an answer that no document words alike, so they count only "
            "for the suggested size. To score them, give each a `passage` or a `document`."
        )
    return scored


def _current(source: Workspace) -> Variant:
    chunking = source.settings.chunking
    mixed = any(
        chunking_of(source.settings, manifest).strategy != chunking.strategy
        for manifest in source.vault.manifests()
        if manifest.is_cut_here and not manifest.removed
    )
    return Variant(chunking, mixed)


def _scratch_trials(
    settings: Settings,
    source: Workspace,
    variants: Sequence[Variant],
    questions: Sequence[Question],
    asking: Asking,
    report: Report,
) -> Iterator[Trial]:
    for number, variant in enumerate(variants, 1):
        log.info("Trying %s (%d of %d)", variant.name, number, len(variants))
        stages = Report()
        with indexed(settings, source, variant, stages) as scratch:
            for failure in stages.failures:
                report.fail(failure)
            if scratch.model_error and variant.chunking.strategy == "semantic":
                message = f"{variant.name} cannot be measured without the model. {scratch.model_error}"
                if number == 1:
                    raise LastroError(message)
                report.fail(message)
            else:
                yield _trial(scratch, variant, questions, asking, report)


def _trial(
    workspace: Workspace, variant: Variant, questions: Sequence[Question], asking: Asking, report: Report
) -> Trial:
    trial = run_trial(workspace, variant, questions, asking)
    if asking.mode != "keyword" and workspace.store.count_without_dense():
        report.note("Some passages had no dense vector, so they were matched by keywords alone.")
    return trial


def _conclude(findings: Findings, questions: Sequence[Question], trials: Sequence[Trial]) -> None:
    findings.questions = len(questions)
    findings.model_labelled = sum(question.model_labelled for question in questions)
    findings.metric = metric = deciding_metric(questions)
    findings.variants = results_of(trials, metric, findings.asking.k)
    best = trials[0]
    if len(trials) > 1:
        findings.recommendation = advice = recommend(trials, findings.variants, findings.label(metric))
        best = next(trial for trial in trials if trial.variant.name == advice.variant)
        if advice.change and trials[0].variant.mixed and not best.variant.mixed:
            findings.notes.append(
                "A strategy chosen for a source beats `chunking.strategy`: change those too."
            )
    findings.misses = worst_misses(questions, best, trials, metric)
    if findings.model_labelled:
        findings.notes.append(
            f"{findings.model_labelled} of the {len(questions)} questions are model-labelled. They echo the "
            "wording and the boundaries of the chunks that they came from, so they flatter the scores."
        )
