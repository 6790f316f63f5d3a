"""The state that a server's routes share, and the FastAPI dependencies that hand it to them."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.routing import BaseRoute

from lastro.api import Index
from lastro.errors import LastroError
from lastro.folders import View
from lastro.messages import Message
from lastro.pipeline.engine.stamps import Stamp, stamp_of
from lastro.pipeline.review.library import Library
from lastro.pipeline.review.worklist import Worklist
from lastro.settings import SETTINGS_FILE, Settings
from lastro.vault.vault import Vault
from lastro.web.access import Gate, Visitor
from lastro.web.runs import Runner

# Settings from Airflow's connections can change with no file to show it.
RELOAD_SECONDS = 30

log = logging.getLogger(__name__)


class Site:
    def __init__(
        self, load: Callable[[], Settings], gate: Gate, runner: Runner, in_airflow: bool = False
    ) -> None:
        self.in_airflow = in_airflow
        self.gate = gate
        self.runner = runner
        self._load = load
        self._settings = load()
        self._library = Library(self._settings)
        self._worklist = Worklist(self._settings, self._library)
        self._stamp: tuple[Stamp, float] | None = None
        self._index: Index | None = None
        self._lock = threading.RLock()

    @property
    def settings(self) -> Settings:
        """The current settings, so that an edit of `lastro.toml` needs no restart."""
        with self._lock:
            stamp = stamp_of([self._settings.vault / SETTINGS_FILE]), time.monotonic() // RELOAD_SECONDS
            if stamp != self._stamp and (settings := self._load()) != self._settings:
                if self._settings.qdrant.url:
                    self._index = None  # searches under way still use its client
                self._settings, self._library = settings, Library(settings)
                self._worklist = Worklist(settings, self._library)
                self.close()
            self._stamp = stamp
            return self._settings

    @property
    def index(self) -> Index:
        with self._lock:
            settings = self.settings
            self._index = self._index or Index(settings)
            return self._index

    @property
    def vault(self) -> Vault:
        return Vault(self.settings)

    @property
    def library(self) -> Library:
        _ = self.settings
        return self._library

    @property
    def worklist(self) -> Worklist:
        _ = self.settings
        return self._worklist

    def read_ahead(self) -> threading.Thread:
        """Starts reading what the pages list, so that a large vault's first visitor need not wait for it."""

        def read() -> None:
            try:
                self.library.shelves()
                self.worklist.flags()
                self.worklist.sealed()
            except (LastroError, OSError) as error:
                log.debug("Left to the page that meets it: %s", error)

        thread = threading.Thread(target=read, name="read-ahead", daemon=True)
        thread.start()
        return thread

    def close(self) -> None:
        if index := self._index:
            self._index = None
            index.close()


def path_of(request: Request) -> str:
    """The path below the prefix that the app is mounted at."""
    return str(request.scope["path"]).removeprefix(request.scope.get("root_path", "")) or "/"


def visitor_of(request: Request) -> Visitor | None:
    return request.scope.get("lastro.visitor")


def view_for(request: Request) -> View:
    """Nothing is in view of an anonymous request."""
    return visitor.view if (visitor := visitor_of(request)) else View(())


async def _site(request: Request) -> Site:
    if view_for(request).is_limited:
        raise HTTPException(403, Message("folders.not_for_limited_keys"))
    site: Site = request.app.state.site
    return site


def require_editor(request: Request) -> Visitor:
    """The visitor, if they may change the vault and spend."""
    visitor = visitor_of(request)
    if not (visitor and visitor.may_change):
        raise HTTPException(403, Message("web.may_not_change"))
    return visitor


async def _editor(request: Request) -> Visitor:
    return require_editor(request)


@dataclass(frozen=True)
class Scope:
    """What one visitor may see of the vault."""

    settings: Settings
    view: View
    # Limited to the view already.
    index: Index

    @property
    def slugs(self) -> set[str] | None:
        """The documents in view, or None if that is the whole vault."""
        return self.index._slugs_in_view()


def _scope(request: Request) -> Scope:
    site: Site = request.app.state.site
    view = view_for(request)
    return Scope(site.settings, view, site.index.within(view.folders))


def honours_views(route: BaseRoute) -> bool:
    """A route declares it by taking `InView`, and must then read the vault through that alone."""
    return isinstance(route, APIRoute) and any(each.call is _scope for each in route.dependant.dependencies)


InView = Annotated[Scope, Depends(_scope)]
TheSite = Annotated[Site, Depends(_site)]
Editor = Annotated[Visitor, Depends(_editor)]
