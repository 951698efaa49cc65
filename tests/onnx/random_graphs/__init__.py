"""Seeded graphs of the supported operators, with ONNX Runtime's value for each tensor."""

import contextlib

from . import elementwise, layers, layout, quantized, reductions
from .graph import RandomGraph, UnfitError

FAMILIES = [elementwise, layers, layout, reductions, quantized]


def make_graph(seed: int, nodes: int) -> RandomGraph:
    """Each graph favours some families of operators, so that all of them meet in long chains."""
    graph = RandomGraph(seed)
    shares = [
        graph.pick(3, 12),
        graph.pick(1, 3),
        graph.pick(2, 6),
        graph.pick(1, 4),
        graph.pick(0, 0, 4),
    ]
    while len(graph.nodes) < nodes:
        (family,) = graph.dice.choices(FAMILIES, shares)
        with contextlib.suppress(UnfitError):
            graph.dice.choice(family.MAKERS)(graph)
    read = {name for node in graph.nodes for name in node.input}
    made = [name for node in graph.nodes for name in node.output]
    graph.outputs = [name for name in made if name not in read or graph.chance(0.04)]
    return graph
