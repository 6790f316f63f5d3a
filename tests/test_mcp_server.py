import asyncio
import os
import sys

from mcp import StdioServerParameters, stdio_client
from mcp.client import Client

import lastro
from tests.user import LEASE


def test_a_real_client_searches_verifies_and_is_told_what_was_wrong(user):
    user.drop("locacao.md", LEASE)
    user.drop(
        "lei.md", "# LEI Nº 8.245, DE 18 DE OUTUBRO DE 1991\n\nArt. 1º O aluguel vence no quinto dia útil."
    )
    user.configure('[privacy]\nprivate = ["lei.md"]')
    user.ingest()
    draft = 'Súmula 9999 do STJ. Diz o art. 1º da Lei 8.245/91: "O aluguel vence no décimo dia útil."'
    arguments = ["-m", "lastro", "mcp", "--vault", str(user.vault)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def talk():
        with (user.home / "stderr").open("w") as errors:
            async with Client(stdio_client(server, errors)) as client:
                return (
                    await client.list_tools(),
                    await client.call_tool("search", {"query": "bicicletas", "k": 1, "as_of": "1999-01-01"}),
                    await client.call_tool("verify", {"text": draft, "check_doutrina": False}),
                    await client.call_tool("search", {"query": "prazo", "filters": {"cor": "azul"}}),
                )

    tools, found, verified, refused = asyncio.run(talk())

    assert [tool.name for tool in tools.tools] == ["search", "ask", "verify"]
    assert [hit["source"] for hit in found.structured_content["hits"]] == ["locacao.md"]
    assert "1999-01-01" in found.structured_content["hits"][0]["metadata"]["warnings"][0]
    assert [each["verdict"] for each in verified.structured_content["sumulas"]] == ["invalid"]
    assert verified.structured_content["metrics"]["switched_off"] == ["doutrina"]
    assert "quinto" not in str(verified.structured_content)
    assert "quinto" in str(lastro.verify(draft, vault=user.vault))
    assert refused.is_error
    assert "cor" in refused.content[0].text
