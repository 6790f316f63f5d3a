"""Tells the copies of a statute and the editions of a book apart, and which of them to serve.

`statutes` and `books` read what a text says of itself, and `choice` compares the copies. No LLM is used.
"""

# Raise it when a work, a date or a wording may come out differently, so that the stored ones are made again.
EDITIONS_VERSION = 2
