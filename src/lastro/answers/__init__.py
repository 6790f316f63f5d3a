"""What an LLM is asked about a question and its sources, and the checks that its statements must pass.

`lastro.asking` finds the sources, and pays for the request.
"""
