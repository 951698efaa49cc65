"""Writes the model that network_test.cpp runs, whose results a test can work out.

usage: make_net.py FILE

For each image of 2 x 8 x 8, with m the mean of max(3 * plane 0 - plane 1 + 1, 0) + plane 0, score k
of 40,000 is m * (k + 1) - k. The weights are large enough to be embedded as a file.
"""

import sys

import numpy as np
import onnx
from graphs import Graph

SCORES = 40_000

graph = Graph()
image = graph.input("image", ["batch", 2, 8, 8])
weights = np.zeros((2, 2, 3, 3))
weights[:, :, 1, 1] = [3, -1]
mixed = graph.add("Conv", image, graph.constant(weights), graph.constant([1, 1]), pads=[1] * 4)
summed = graph.add("Add", graph.add("Relu", mixed), image)
means = graph.add("Flatten", graph.add("GlobalAveragePool", summed))
steps = np.arange(SCORES)
dense = graph.constant([steps + 1, 0 * steps])
graph.add("Gemm", means, dense, graph.constant(-steps), to_name="scores")
onnx.save(graph.model("scores"), sys.argv[1])
