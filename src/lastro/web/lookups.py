"""The routes that look things up: a query's vectors, a unit, the documents, the facets and the graph."""

from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, StrictInt
from starlette.exceptions import HTTPException

from lastro.messages import Message
from lastro.model import DocumentPage, Excerpt, Surroundings
from lastro.web.envelope import ERRORS, Reply, reply
from lastro.web.schemas import Day, like
from lastro.web.site import InView

Filters = Annotated[dict[str, Any] | None, Field(description="As in a search.")]

router = APIRouter(responses=ERRORS)


class EncodeRequest(BaseModel):
    model_config = like({"query": "multa por atraso no aluguel"})

    query: str


class SparseVector(BaseModel):
    indices: list[int]
    values: list[float]


class EncodeResult(BaseModel):
    dense: list[float] | None = Field(description="For the vector `dense`. Null while there is no model.")
    keywords: SparseVector = Field(description="For the sparse vector `keywords`.")


class UnitRequest(BaseModel):
    model_config = like({"id": "lei-8078:art-49", "neighbours": 1})

    id: str = Field(min_length=1, description="A hit's `id`, or that of an article, a súmula or a tema.")
    neighbours: StrictInt = Field(default=0, ge=0, le=50, description="How many units on each side.")
    filters: Filters = None
    as_of: Day | None = Field(default=None, description="Give the wording of this day, as a search does.")


class DocumentsRequest(BaseModel):
    model_config = like({"filters": {"kind": "contract"}, "limit": 20})

    filters: Filters = None
    after: str | None = Field(default=None, description="The `next` of the page before.")
    limit: StrictInt = Field(default=100, ge=1, le=1000, description="The most documents on a page.")


class FacetsRequest(BaseModel):
    model_config = like({"fields": ["folder", "kind"]})

    fields: list[str] | None = Field(default=None, description="The filter fields to count; by default all.")
    filters: Filters = None
    limit: StrictInt = Field(default=20, ge=1, le=10_000, description="The most values of a field.")


class FacetsResult(BaseModel):
    facets: dict[str, dict[str, int]] = Field(description="By field and value, how many passages have it.")


class GraphRequest(BaseModel):
    model_config = like({"id": "lei-13105:art-1022"})

    id: str = Field(min_length=1, description="A slug, a `chunk_id`, a citation's id or a concept.")
    limit: StrictInt = Field(default=100, ge=1, le=10_000, description="The most edges.")


@router.post("/v1/encode", response_model=Reply[EncodeResult], summary="Give a query's vectors")
def encode(request: Request, scope: InView, body: EncodeRequest) -> Response:
    """For a program that queries Qdrant itself. They come from the encoders that indexed the passages."""
    dense, keywords = scope.index.encode(body.query)
    return reply(request, {"dense": dense, "keywords": keywords._asdict()})


@router.post("/v1/unit", response_model=Reply[Excerpt], summary="Get a unit or an article by its id")
def unit(request: Request, scope: InView, body: UnitRequest) -> Response:
    """Gives its `units`, shaped as hits, with those `before` and `after` it in its document; or 404."""
    return reply(request, _found(scope.index.unit(**body.model_dump()), body.id))


@router.post("/v1/documents", response_model=Reply[DocumentPage], summary="List the documents")
def documents(request: Request, scope: InView, body: DocumentsRequest) -> Response:
    """Gives a page of the indexed documents, by slug. Send its `next` as `after`, until that is null."""
    return reply(request, scope.index.documents(**body.model_dump()))


@router.post("/v1/facets", response_model=Reply[FacetsResult], summary="Count the filters' values")
def facets(request: Request, scope: InView, body: FacetsRequest) -> Response:
    """Gives each field's commonest values. A field's own filter does not narrow its counts."""
    return reply(request, {"facets": scope.index.facets(**body.model_dump())})


@router.post("/v1/graph", response_model=Reply[Surroundings], summary="Get the graph around an id")
def graph(request: Request, scope: InView, body: GraphRequest) -> Response:
    """Gives the node, its `edges`, and the `nodes` at their other ends; or 404."""
    return reply(request, _found(scope.index.graph(**body.model_dump()), body.id))


def _found(result: object, id: str) -> object:
    if result is None:
        raise HTTPException(404, Message("folders.no_such_id", id=id))
    return result
