"""The graph stage: chunks, their citations and claims, and decisions' links → the graph store. It is free."""

from lastro.pipeline.graph.check import graph_problems
from lastro.pipeline.graph.load import LOAD_GRAPH
from lastro.pipeline.graph.removal import drop_graph, finish_unloading, unload_graph, unload_later

__all__ = ["LOAD_GRAPH", "drop_graph", "finish_unloading", "graph_problems", "unload_graph", "unload_later"]
