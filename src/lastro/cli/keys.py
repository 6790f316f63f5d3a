"""The commands that make, list and revoke the API keys that are limited to folders."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from lastro.cli.options import Commands, add_folders
from lastro.cli.output import columns, show, show_json
from lastro.cli.values import filled
from lastro.errors import UsageError

if TYPE_CHECKING:
    from lastro.settings import Settings


def add_commands(command: Commands) -> None:
    action = Commands(
        command("keys", None, "manage API keys that see only some folders"), "actions", "ACTION"
    )
    parser = action("add", add, "make a key, and show it this once")
    parser.add_argument("name", type=filled, metavar="NAME", help="whom it is for")
    add_folders(parser, required=True)
    action("list", list_keys, "list the keys, with their folders")
    parser = action("revoke", revoke, "end a key, at once and with no restart")
    parser.add_argument("name", type=filled, metavar="NAME")


def add(settings: Settings, arguments: Namespace) -> int:
    from lastro.vault.keys import Keys
    from lastro.vault.vault import Vault

    secret, key = Keys(Vault(settings)).add(arguments.name, arguments.folder)
    if arguments.json:
        show_json(key.model_dump() | {"key": secret})
    else:
        show([f"The key of {key.name}, for {', '.join(key.folders)}. It is not shown again:", secret])
    return 0


def list_keys(settings: Settings, arguments: Namespace) -> int:
    from lastro.vault.folders import existing_folder
    from lastro.vault.keys import Keys
    from lastro.vault.vault import Vault

    vault = Vault(settings)

    def marked(folder: str) -> str:
        try:
            return folder if existing_folder(vault, folder) == folder else f"{folder} (renamed)"
        except UsageError:
            return f"{folder} (missing)"

    keys = list(Keys(vault))
    if arguments.json:
        show_json({"keys": [key.model_dump() for key in keys]})
    elif keys:
        rows = ((key.name, key.created_at[:10], ", ".join(map(marked, key.folders))) for key in keys)
        show(columns([("name", "made", "folders"), *rows]))
    else:
        show(["No keys. Make one with `lastro keys add NAME --folder FOLDER`."])
    return 0


def revoke(settings: Settings, arguments: Namespace) -> int:
    from lastro.vault.keys import Keys
    from lastro.vault.vault import Vault

    Keys(Vault(settings)).revoke(arguments.name)
    if arguments.json:
        show_json({"revoked": arguments.name})
    else:
        show([f"The key of {arguments.name} is revoked."])
    return 0
