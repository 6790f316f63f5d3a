"""The Review page's lists of a whole vault, each worked out again only when the vault has changed."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lastro.errors import InputError
from lastro.messages import message_of
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.review.flags import Flag
from lastro.pipeline.review.library import Card, Library, VaultCache
from lastro.pipeline.views.withholding import Withholding
from lastro.settings import Settings
from lastro.vault.vault import Vault


def by_tab(flags: Iterable[Flag]) -> dict[str, list[Flag]]:
    tabs: dict[str, list[Flag]] = defaultdict(list)
    for flag in flags:
        tabs["dismissed" if flag.dismissed else flag.kind].append(flag)
    return dict(tabs)


class Worklist:
    """Takes no lock on the vault, so that it answers during a run. Threads can share one."""

    def __init__(self, settings: Settings, library: Library) -> None:
        self._settings, self._library = settings, library
        self._sorted: tuple[list[Flag], dict[str, list[Flag]]] = [], {}
        # Whether each says that it is sealed. A document that changes gets a new card.
        self._says_sealed: dict[str, tuple[Card, bool]] = {}
        self._sealed = VaultCache(self._read_sealed)

    def flags(self) -> tuple[dict[str, list[Flag]], list[str]]:
        """By tab, and what could not be read."""
        flags, unreadable = self._library.all_flags()
        if (known := self._sorted)[0] is not flags:
            self._sorted = known = flags, by_tab(flags)
        return known[1], unreadable

    def sealed(self) -> tuple[list[str], list[str]]:
        """The documents that say that they are sealed and that nobody has allowed, and any errors."""
        return self._sealed.get(Vault(self._settings))

    def _read_sealed(self, vault: Vault) -> tuple[tuple[list[str], list[str]], list[Path]]:
        slugs, errors, says_sealed = [], [], {}
        with Workspace(self._settings) as workspace:
            state = workspace.state
            withholding = Withholding(self._settings, state=state)
            for card in (card for card in self._library.listing().cards if not card.export):
                if (known := self._says_sealed.get(card.slug)) and known[0] is card and not known[1]:
                    says_sealed[card.slug] = known
                    continue
                try:
                    for head in state.heads([card.slug]):
                        says_sealed[card.slug] = card, (says := withholding.verdict(head) == "sealed")
                        if says and withholding.reason(head) == "sealed":
                            slugs.append(card.slug)
                except InputError as error:
                    errors.append(message_of(error))
        self._says_sealed = says_sealed
        return (slugs, list(dict.fromkeys(errors))), [vault.records / "choices.json"]
