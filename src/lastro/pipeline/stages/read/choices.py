"""Records a run's choices, such as `--private`, and hands them down to the documents that they cover."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from lastro.errors import InputError, UsageError
from lastro.messages import Message
from lastro.pipeline.engine.report import Report, Request, a_few
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.sources.availability import is_missing
from lastro.pipeline.sources.discovery import located
from lastro.pipeline.stages.removal import require_slugs
from lastro.pipeline.views.withholding import ALLOW_SEALED, SEND, Withholding
from lastro.settings import Settings
from lastro.vault.choices import (
    Switches,
    changing_choices,
    load_choices,
    path_key,
    paths_of,
    text_key,
    turned_off,
)
from lastro.vault.manifest import Manifest
from lastro.vault.vault import Vault


def record_choices(vault: Vault, paths: Iterable[Path], switches: Switches) -> None:
    """Saves the switches chosen for these paths.

    Call it before anything is read, so that they apply even if the run dies or a file is unreadable.
    """
    with changing_choices(vault) as record:
        places = [located(vault, path) for path in paths] if switches else []
        record.choose({path_key(vault, each) for path in places for each in (path, path.resolve())}, switches)


@contextmanager
def following_folders(workspace: Workspace) -> Iterator[None]:
    """Wraps the reading of sources, and copies a renamed folder's turned-off switches to its new name."""

    def places(manifests: Iterable[Manifest]) -> dict[tuple[str, int], Path]:
        """Each document's file in `sources/`, and its original."""
        files = (each for each in manifests if each.is_cut_here)
        return {(each.slug, n): path for each in files for n, path in enumerate(paths_of(vault, each))}

    vault = workspace.vault
    before = places(_heads(workspace, vault.slugs() if load_choices(vault).paths else []))
    missing = {key: path for key, path in before.items() if is_missing(path.parent)}
    yield
    used = {folder for path in before.values() for folder in path.parents} if missing else set()
    after = places(_heads(workspace, {slug for slug, _ in missing}))
    renames = {
        (old, new)
        for key in missing.keys() & after.keys()
        for old, new in zip(missing[key].parents, after[key].parents, strict=False)
        if new not in used and is_missing(old)
    }
    for old, new in renames:
        if off := turned_off(load_choices(vault).at([path_key(vault, old)])):
            with changing_choices(vault) as record:
                own = record.paths.setdefault(path_key(vault, new), {})
                own |= {name: record.paths[path_key(vault, old)][name] for name in off if name not in own}


def chosen_by(request: Request) -> dict[str, bool]:
    """Returns the request's switches. Raises UsageError for `allow_sealed` with no path or with a folder."""
    if request.allow_sealed and (not request.paths or any(path.is_dir() for path in request.paths)):
        raise UsageError(Message("setup.allow_by_name"))
    return request.switches | ({ALLOW_SEALED: True} if request.allow_sealed else {})


def hand_down(workspace: Workspace, slugs: Sequence[str], chosen: Switches, report: Report) -> None:
    """Copies the turned-off switches that apply to each document into its manifest, so they survive a move.

    The switches are first recorded by text hash, so that other documents with the same text get them too.
    """
    vault, withholding = workspace.vault, Withholding(workspace.settings)
    record, globs = load_choices(vault), sorted(withholding.globs)
    if not (chosen or globs or record.paths or record.texts):
        return
    named = set(slugs)
    slugs = slugs if globs == record.globs else vault.slugs()
    with vault.locked():
        with changing_choices(vault) as record:
            record.globs = globs
            for manifest in _heads(workspace, slugs):
                own = withholding.spelled_out(chosen) if manifest.slug in named else {}
                switches = withholding.by_place(manifest.but(switches=manifest.switches | own))
                newly_off = {
                    name: False for name in turned_off(switches) if manifest.switches.get(name, True)
                }
                record.remember(
                    text_key(manifest), switches, {name: switches[name] for name in own} | newly_off
                )
        inherited = []
        for batch in workspace.batches(slugs):
            with vault.transaction() as transaction:
                for before in _heads(workspace, batch):
                    after = _settled(withholding, before, chosen if before.slug in named else {})
                    if after != before:
                        vault.save(vault.manifest(after.slug).but(switches=after.switches), transaction)
                    if _stages_off(after) - _stages_off(before) and not withholding.is_private(
                        after.switches
                    ):
                        inherited.append(after.slug)
    if inherited:
        report.note(Message("runs.stages_stay_off", names=a_few(inherited)))


def _heads(workspace: Workspace, slugs: Iterable[str]) -> Iterator[Manifest]:
    """Yields the readable manifest heads. A damaged one is never sent, and the read stage reports it."""
    for slug in slugs:
        with suppress(InputError):
            yield from workspace.state.heads([slug])


def _stages_off(manifest: Manifest) -> set[str]:
    return {name for name in turned_off(manifest.switches) if not name.startswith(SEND)}


def _settled(withholding: Withholding, manifest: Manifest, chosen: Switches) -> Manifest:
    own = manifest.switches | withholding.spelled_out(chosen)
    if chosen.get(ALLOW_SEALED) and withholding.verdict(manifest) == "sealed":
        own[ALLOW_SEALED] = True
    return manifest.but(switches=own | turned_off(withholding.switches(manifest.but(switches=own))))


def allow_sealed(settings: Settings, slugs: Sequence[str], allowed: bool = True) -> Report:
    """Lets the next run send these sealed documents, or withholds them again."""
    withholding, report = Withholding(settings), Report(documents=list(slugs))
    vault = withholding.vault
    vault.require()
    with vault.transaction() as transaction:
        require_slugs(vault, slugs)
        for manifest in vault.manifests(slugs):
            if withholding.verdict(manifest) != "sealed":
                report.fail(Message("runs.not_sealed", slug=manifest.slug))
                continue
            others = {name: on for name, on in manifest.switches.items() if name != ALLOW_SEALED}
            manifest = manifest.but(switches=others | ({ALLOW_SEALED: True} if allowed else {}))
            vault.save(manifest, transaction)
            reason = withholding.reason(manifest)
            outcome = (
                f"is {reason}, and nothing of it is sent" if reason else "is allowed: the next run sends it"
            )
            report.note(f"{manifest.slug} {outcome}.")
    return report


def make_private(settings: Settings, source: str, private: bool) -> None:
    """As `ingest --private` or `--no-private` on a file in `sources/`, with nothing read or sent."""
    with Workspace(settings) as workspace:
        vault, chosen = workspace.vault, {SEND: not private}
        record_choices(vault, [vault.sources / source], chosen)
        slugs = [
            each.slug
            for each in _heads(workspace, vault.slugs())
            if each.source == source and not each.conversation
        ]
        hand_down(workspace, slugs, chosen, Report())
