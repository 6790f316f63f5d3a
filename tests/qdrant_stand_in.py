"""A stand-in for a Qdrant server on loopback: its REST routes, answered by `qdrant-client`'s local mode.

Local mode forgets a collection's settings and payload indexes, so they are kept here, and reported back.
"""

import json
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic_core import to_jsonable_python

READ_ONLY_KEY = "only-reads"
# Where a collection's report has each setting that it was made with. The others are among its `params`.
SECTIONS = {
    "hnsw_config": "hnsw_config",
    "optimizers_config": "optimizer_config",
    "wal_config": "wal_config",
    "quantization_config": "quantization_config",
    "strict_mode_config": "strict_mode_config",
}


class Refusal(Exception):  # noqa: N818
    def __init__(self, status, message, retry_after=None):
        self.status, self.message, self.retry_after = status, message, retry_after


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        from qdrant_client import QdrantClient

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.local = QdrantClient(":memory:")
        # Called with each request, like "PUT /collections/a", before it is served. It may raise a Refusal.
        self.before = lambda request: None
        self.writes = []
        # The body of each facet request.
        self.facets = []
        # And of each query.
        self.queries = []
        # A server older than 1.16 ignores it.
        self.keeps_metadata = True
        self.settings, self._indexes = {}, defaultdict(dict)
        self._lock = threading.Lock()

    @property
    def collections(self):
        return {each.name for each in self.local.get_collections().collections}

    @property
    def aliases(self):
        return {each.alias_name: each.collection_name for each in self.local.get_aliases().aliases}

    def answer(self, method, path, body, key):
        self.before(f"{method} {path}")
        if method not in ("GET", "POST") or (path.endswith(("/delete", "/aliases")) and method == "POST"):
            if key == READ_ONLY_KEY:
                raise Refusal(403, "Forbidden: Global manage access is required")
            self.writes.append(f"{method} {path}")
        if not self.keeps_metadata:
            body.pop("metadata", None)
        with self._lock:
            try:
                return self._route(method, path.strip("/").split("/"), body)
            except ValueError as error:
                statuses = {"not found": 404, "already exists": 409}
                status = next((code for words, code in statuses.items() if words in str(error)), 400)
                raise Refusal(status, str(error)) from error

    def _route(self, method, path, body):  # noqa: C901 - a table of routes
        from qdrant_client import models

        local = self.local
        match method, *path:
            case "GET", "aliases":
                return local.get_aliases()
            case "GET", "collections":
                return local.get_collections()
            case "POST", "collections", "aliases":
                return local.update_collection_aliases(models.ChangeAliasesOperation(**body).actions)
            case "GET", _, name, "exists":
                return {"exists": local.collection_exists(name)}
            case "GET", _, name:
                return self._report(name)
            case "PUT", _, name:
                new = models.CreateCollection(**body)
                local.create_collection(name, new.vectors, new.sparse_vectors, metadata=new.metadata)
                self.settings[name], self._indexes[name] = body, {}
                return True
            case "PATCH", _, name:
                local.update_collection(name, metadata=body.get("metadata"))
                self.settings[self.aliases.get(name, name)] |= body.get("params", {})
                return True
            case "DELETE", _, name:
                return local.delete_collection(name)
            case "PUT", _, name, "index":
                schema = body["field_schema"]
                index = (
                    {"data_type": schema}
                    if isinstance(schema, str)
                    else {"data_type": schema["type"], "params": schema}
                )
                self._indexes[self.aliases.get(name, name)][body["field_name"]] = index | {"points": 0}
                return {"status": "completed"}
            case "PUT", _, name, "points":
                return local.upsert(name, models.PointsList(**body).points)
            case "POST", _, name, "points", "delete":
                kind = models.FilterSelector if "filter" in body else models.PointIdsList
                return local.delete(name, kind(**body))
            case "POST", _, name, "points":
                return local.retrieve(name, body["ids"], body["with_payload"])
            case "POST", _, name, "points", "scroll":
                it = models.ScrollRequest(**body)
                points, offset = local.scroll(
                    name, it.filter, it.limit, None, it.offset, it.with_payload, it.with_vector
                )
                return {"points": points, "next_page_offset": offset}
            case "POST", _, name, "points", "count":
                return local.count(name, models.CountRequest(**body).filter)
            case "POST", _, name, "points", "query":
                self.queries.append(it := models.QueryRequest(**body))
                return local.query_points(name, it.query, it.using, query_filter=it.filter, limit=it.limit)
            case "POST", _, name, "facet":
                self.facets.append(it := models.FacetRequest(**body))
                return local.facet(name, it.key, it.filter, it.limit)
        raise Refusal(501, f"The stand-in lacks {method} {path}")

    def _report(self, name):
        report = self.local.get_collection(name).model_dump(mode="json")
        name, config = self.aliases.get(name, name), report["config"]
        for setting, value in self.settings[name].items():
            if section := SECTIONS.get(setting):
                config[section] = (config[section] or {}) | value
            elif setting != "metadata":
                config["params"][setting] = value
        return report | {"payload_schema": self._indexes[name]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "{}")
        try:
            result = self.server.answer(
                self.command, self.path.partition("?")[0], body, self.headers["api-key"]
            )
        except Refusal as refusal:
            reply = {"status": {"error": refusal.message}}
            self.send_response(refusal.status)
            if refusal.retry_after:
                self.send_header("Retry-After", refusal.retry_after)
        else:
            reply = {"status": "ok", "result": to_jsonable_python(result)}
            self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def qdrant(monkeypatch):
    """An empty stand-in, named by the environment. Its `client` is another program's."""
    from qdrant_client import QdrantClient

    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("QDRANT_URL", server.url)
        server.client = QdrantClient(server.url, check_compatibility=False)
        yield server
        server.client.close()
        server.shutdown()
