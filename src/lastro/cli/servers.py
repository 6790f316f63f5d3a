"""The commands that keep running."""

from __future__ import annotations

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from lastro.cli.options import Commands, add_folders
from lastro.cli.output import show, show_json
from lastro.cli.values import positive

if TYPE_CHECKING:
    from lastro.settings import Settings


def add_commands(command: Commands) -> None:
    parser = command("serve", serve, "serve the HTTP API, and the pages at /")
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="H", help="any other than loopback needs LASTRO_API_KEY"
    )
    parser.add_argument(
        "--port", type=int, default=8000, metavar="N", help="0 for any free one (default: 8000)"
    )
    parser = command("up", up, "start a local Airflow, on loopback, with the DAGs and the pages")
    parser.add_argument("--port", type=positive, default=8080, metavar="N", help="(default: 8080)")
    parser = command("mcp", mcp, "offer search and verify to an assistant, as MCP tools on standard input")
    parser.add_argument(
        "--unmasked",
        action="store_true",
        help="give hits with their personal data, as to a model of your own",
    )
    add_folders(parser)


def serve(settings: Settings, arguments: Namespace) -> int:
    from lastro.web import serving

    def announce(url: str) -> None:
        if arguments.json:
            show_json({"url": url, "vault": str(settings.vault)})
        else:
            show([f"Lastro is ready at {url}", f"  vault  {settings.vault}", "Press Ctrl-C to stop."])
        sys.stdout.flush()

    serving.serve(settings, arguments.host, arguments.port, announce)
    return 0


def up(settings: Settings, arguments: Namespace) -> int:
    from lastro import deployment

    return deployment.up(settings, arguments.port, arguments.json)


def mcp(settings: Settings, arguments: Namespace) -> int:
    from lastro import mcp_server
    from lastro.vault.folders import existing_folder
    from lastro.vault.vault import Vault

    folders = arguments.folder and [existing_folder(Vault(settings), each) for each in arguments.folder]
    mcp_server.serve(settings.vault, masked=not arguments.unmasked, folders=folders)
    return 0
