"""Answers a question from the vault: finds the sources, pays an LLM once, and checks what it says.

`Asker` is the one way in for the command line, the Python API, the HTTP API, the MCP tool and the evaluation.
"""

from lastro.asking.asker import Asker

__all__ = ["Asker"]
