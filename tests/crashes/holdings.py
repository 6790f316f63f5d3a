"""Checks that every source and every edit that a vault was ever given is still in it."""

import json


def lost(user, given):
    """Those of the byte strings that no file of the vault holds. `.lastro/` is no place to keep anything."""
    paths = (path for path in user.vault.rglob("*") if path.is_file() and ".lastro" not in path.parts)
    contents = [path.read_bytes() for path in paths]
    return [each for each in given if not any(each in content for content in contents)]


def belonging_to(user, slug, given):
    """Those that are in the versions, the chunks or the kept edits of this document or export."""
    vault, paths = user.vault, []
    names = {
        slug,
        *(json.loads(path.read_text())["history"] for path in vault.glob(f"records/d*/{slug}.json")),
    }
    for history in vault.glob("records/versions/*/*.json"):
        if history.stem in names:
            for version in json.loads(history.read_text())["versions"]:
                paths += vault.rglob(f"{version['content']}.*")
    for name in (slug, f"{slug}--*"):
        for folder in ("chunks", "kept", "knowledge_base_rag", "held_back"):
            paths += vault.glob(f"{folder}/{name}/**/*.md")
    return [each for each in given if any(each in path.read_bytes() for path in paths)]
