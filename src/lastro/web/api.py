"""The API's routes."""

from fastapi import APIRouter, Request, Response

from lastro.answers.results import Answer
from lastro.citations import Checks
from lastro.filings import Filing, Verified, Verifier
from lastro.filings.judge import Judge
from lastro.llm import Spending
from lastro.model import Text
from lastro.pipeline.stages import decisions
from lastro.pipeline.views.library import library_of
from lastro.settings import Settings
from lastro.web import schemas
from lastro.web.envelope import ERRORS, Reply, reply
from lastro.web.site import Editor, InView, require_editor, view_for

router = APIRouter(responses=ERRORS)


@router.post("/v1/search", response_model=Reply[schemas.SearchResult], summary="Search the index")
def search(request: Request, scope: InView, body: schemas.SearchRequest) -> Response:
    """Gives the articles, clauses and sections that best answer a query. It calls no LLM."""
    return reply(request, scope.index.search(**body.model_dump()).to_json())


@router.post("/v1/ask", response_model=Reply[Answer], summary="Answer a question")
def ask(request: Request, scope: InView, body: schemas.AskRequest) -> Response:
    """Gives an LLM's statements, each with a checked quotation; with no key, the best passages."""
    if not body.dry_run:
        require_editor(request)
    return reply(request, scope.index.ask(**body.model_dump(), budget=Spending.of_requests()))


@router.post("/v1/verify", response_model=Reply[schemas.VerifyResult], summary="Check a text's citations")
def verify_citations(request: Request, scope: InView, body: schemas.VerifyRequest) -> Response:
    """Says whether each citation is real, in force and rightly quoted. Only `judge` calls an LLM."""
    return reply(request, verified(request, scope.settings, body).to_json())


@router.post("/v1/enrich", response_model=Reply[schemas.EnrichResult], summary="Analyse a decision")
def enrich(request: Request, scope: InView, body: schemas.EnrichRequest) -> Response:
    """Gives a decision's IRAC and its context in the graph, or 404. It calls no LLM."""
    return reply(request, decisions.analyse(scope.settings, body.document_id, scope.slugs))


@router.post("/v1/factual/extract", response_model=Reply[schemas.ExtractResult], summary="Digest a decision")
def extract(request: Request, scope: InView, _editor: Editor, body: schemas.ExtractRequest) -> Response:
    """Gives the digests of its facts and of its thesis, or 503 with no key. Each text is paid for once."""
    return reply(request, decisions.digests_of(scope.settings, body.text, body.document_id, scope.slugs))


@router.head("/health", include_in_schema=False)
@router.get("/health", response_model=Reply[schemas.Health], summary="See that the server is up")
async def health(request: Request) -> Response:
    """Opens no store, so it answers at once whatever a run is doing."""
    return reply(request, {"status": "ok", "version": request.app.version})


def verified(request: Request, settings: Settings, body: schemas.VerifyRequest) -> Verified:
    judge, view = None, view_for(request)
    if body.judge:
        require_editor(request)
        judge = Judge(settings, Spending.of_requests(), view=view)
    checks = Checks(**body.model_dump(exclude={"text", "as_of", "judge"}))
    verifier = Verifier(settings, body.as_of, checks, judge=judge, library=library_of(settings, view=view))
    return verifier.verify(Filing(Text(body.text))).require_judged()
