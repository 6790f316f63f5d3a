"""Destroys all that the vault holds of some documents. `erase.py` has the two functions to call."""
