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

    def conv(
        self, x: Tensor, filters: int, size: int = 1, stride: int = 1, depthwise: bool = False
    ) -> Tensor:
        depth, pad = 1 if depthwise else x.channels, size // 2
        limit = (3 / (depth * size * size)) ** 0.5
        weights = self.seeded(-limit, limit, filters, depth, size, size)
        bias = self.seeded(-0.1, 0.1, filters)
        parts = windows(np.pad(x.values, [(0, 0), (0, 0), (pad, pad), (pad, pad)]), size, stride)
        if depthwise:
            sums = np.einsum("nchwyx,cyx->nchw", parts, weights[:, 0])
        else:
            sums = np.tensordot(weights, parts, ([1, 2, 3], [1, 4, 5])).swapaxes(0, 1)
        result, groups = sums + bias[:, None, None], x.channels // depth
        return self.add(
            "Conv", [x, weights, bias], result, strides=[stride] * 2, pads=[pad] * 4, group=groups
        )

    def normalise(self, x: Tensor) -> Tensor:
        """The statistics come from the examples, which keeps a deep network's values in range."""
        mean, variance = x.values.mean((0, 2, 3)), x.values.var((0, 2, 3)) + np.float32(0.01)
        scale, bias = self.seeded(0.8, 1.2, x.channels), self.seeded(0, 1, x.channels)
        factor = scale / np.sqrt(variance + np.float32(1e-5))
        result = (x.values - mean[:, None, None]) * factor[:, None, None] + bias[:, None, None]
        return self.add("BatchNormalization", [x, scale, bias, mean, variance], result)

    def activate(self, x: Tensor, operator: str) -> Tensor:
        v = x.values
        if operator == "LeakyRelu":
            return self.add(operator, [x], np.maximum(v, v / 10), alpha=0.1)
        if operator == "HardSigmoid":
            return self.add(operator, [x], np.clip(v / 6 + 0.5, 0, 1), alpha=1 / 6)
        if operator == "HardSwish":
            return self.add(operator, [x], v * np.clip(v / 6 + 0.5, 0, 1))
        if operator == "Sigmoid":
            return self.add(operator, [x], 1 / (1 + np.exp(-v)))
        assert operator == "Relu"
        return self.add(operator, [x], np.maximum(v, 0))

    def sum(self, a: Tensor, b: Tensor) -> Tensor:
        return self.add("Add", [a, b], a.values + b.values)

    def product(self, a: Tensor, b: Tensor) -> Tensor:
        return self.add("Mul", [a, b], a.values * b.values)

    def mean(self, x: Tensor) -> Tensor:
        return self.add("GlobalAveragePool", [x], x.values.mean((2, 3), keepdims=True))

    def enlarge(self, x: Tensor, factor: int, mode: str) -> Tensor:
        result = x.values
        for axis in (2, 3):
            if mode == "linear":
                result = stretch(result, axis, result.shape[axis] * factor).astype("f4")
            else:
                result = result.repeat(factor, axis)
        scales = np.array([1, 1, factor, factor], "f4")
        return self.add("Resize", [x, None, scales], result, mode=mode)
