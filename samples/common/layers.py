"""Builds an ONNX model, and works out with numpy what each layer makes of some example inputs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

Array = Any


@dataclass
class Tensor:
    """`values` has a row for each example. In the model, the first axis has size 1."""

    name: str
    values: Array

    @property
    def channels(self) -> int:
        return int(self.values.shape[1])

    def describe(self) -> onnx.ValueInfoProto:
        element = numpy_helper.from_array(self.values[:0]).data_type
        return helper.make_tensor_value_info(self.name, element, [1, *self.values.shape[1:]])


class Model:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, inputs: list[Any], result: Array, **attributes: object) -> Tensor:
        """An input is a Tensor, a constant array, or None to leave it out."""
        name = f"{operator}{len(self.nodes)}"
        names = [self.name_of(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [name], name, **attributes))
        return Tensor(name, result)

    def name_of(self, value: Array) -> str:
        if value is None or isinstance(value, Tensor):
            return value.name if value else ""
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def save(self, path: str, source: Tensor, **outputs: Tensor) -> None:
        results = []
        for name, tensor in outputs.items():
            self.nodes.append(helper.make_node("Identity", [tensor.name], [name]))
            results.append(Tensor(name, tensor.values).describe())
        graph = helper.make_graph(self.nodes, path, [source.describe()], results, self.constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)], ir_version=7)
        onnx.save(model, path)


def windows(images: Array, size: int, stride: int) -> Array:
    """The axes are image, channel, row, column, and then the window's row and column."""
    every = np.lib.stride_tricks.sliding_window_view(images, (size, size), (2, 3))
    return every[:, :, ::stride, ::stride]


def stretch(values: Array, axis: int, size: int) -> Array:
    """Linear interpolation between the centres of pixels."""
    old = values.shape[axis]
    places = np.clip((np.arange(size) + 0.5) * old / size - 0.5, 0, old - 1)
    before = places.astype(int)
    share = (places - before).reshape([-1] + [1] * (values.ndim - 1 - axis))
    first, second = (values.take(before + step, axis, mode="clip") for step in (0, 1))
    return first + (second.astype(float) - first) * share


class SeededModel(Model):
    """Layers of floats. Their weights are seeded random numbers, so the results mean nothing."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self.random = np.random.RandomState(seed)

    def seeded(self, low: float, high: float, *shape: int) -> Array:
        return self.random.uniform(low, high, shape).astype("f4")

    def conv(self, x: Tensor, filters: int, size: int = 1) -> Tensor:
        pad, limit = size // 2, (3 / (x.channels * size * size)) ** 0.5
        weights = self.seeded(-limit, limit, filters, x.channels, size, size)
        bias = self.seeded(-0.1, 0.1, filters)
        parts = windows(np.pad(x.values, [(0, 0), (0, 0), (pad, pad), (pad, pad)]), size, 1)
        sums = np.tensordot(weights, parts, ([1, 2, 3], [1, 4, 5])).swapaxes(0, 1)
        return self.add("Conv", [x, weights, bias], sums + bias[:, None, None], pads=[pad] * 4)

    def normalise(self, x: Tensor) -> Tensor:
        """The statistics come from the examples, which keeps a deep network's values in range."""
        mean, variance = x.values.mean((0, 2, 3)), x.values.var((0, 2, 3)) + np.float32(0.01)
        scale, bias = self.seeded(0.8, 1.2, x.channels), self.seeded(0, 1, x.channels)
        factor = scale / np.sqrt(variance + np.float32(1e-5))
        result = (x.values - mean[:, None, None]) * factor[:, None, None] + bias[:, None, None]
        return self.add("BatchNormalization", [x, scale, bias, mean, variance], result)

    def activate(self, x: Tensor) -> Tensor:
        return self.add("LeakyRelu", [x], np.maximum(x.values, x.values / 10), alpha=0.1)

    def double(self, x: Tensor) -> Tensor:
        scales = np.array([1, 1, 2, 2], "f4")
        return self.add("Resize", [x, None, scales], x.values.repeat(2, 2).repeat(2, 3))
