"""Python imports this as it starts, in each process that a test starts: conftest.py puts it on the path."""

import gc

# By default the cycle collector runs after every 700 new objects, which is half the time of a large import.
gc.set_threshold(100_000, 20, 100)
