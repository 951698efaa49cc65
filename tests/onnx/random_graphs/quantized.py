"""Operators on 8 bits, in ONNX Runtime's two forms: QOperator, and QDQ around float operators."""

import math

import numpy as np

from .graph import BYTES, RandomGraph
from .layers import filters


def scale_and_zero(g: RandomGraph, dtype: str, size: float, *shape: int) -> list[str]:
    zero = g.pick(-128, -128, 0, 5) if dtype == "int8" else g.pick(0, 128, 100)
    scale = g.constant(size * g.random.uniform(0.5, 2, shape))
    return [scale, g.constant(np.full(shape, zero), dtype)]


def convert(g: RandomGraph, operator: str, data: str, dtype: str, size: float) -> str:
    shape = g.shape(data)
    if shape and g.chance(0.2):
        axis = g.axis(shape)
        return g.node(operator, data, *scale_and_zero(g, dtype, size, shape[axis]), axis=axis)
    return g.node(operator, data, *scale_and_zero(g, dtype, size))


def quantize(g: RandomGraph) -> None:
    convert(g, "QuantizeLinear", g.some(types=["float32"])[0], g.pick("int8", *BYTES), 0.05)


def dequantize(g: RandomGraph) -> None:
    data, _ = g.some(types=BYTES)
    convert(g, "DequantizeLinear", data, g.dtype(data), 0.01)


def weights(g: RandomGraph, sizes: list[int], each: list[int], size: float) -> list[str]:
    """They are small, as ONNX Runtime's sums of two products may saturate."""
    values = g.constant(g.random.integers(-60, 60, sizes), "int8")
    zero = g.constant(np.full(each, g.pick(0, 0, 0, 3)), "int8")
    return [values, scale_and_zero(g, "int8", size, *each)[0], zero]


def operands(g: RandomGraph, data: str, sizes: list[int], count: int) -> list[str]:
    return [
        *[data, *scale_and_zero(g, g.dtype(data), 0.05)],
        *weights(g, sizes, g.pick([], [count]), 0.01),
        *scale_and_zero(g, g.dtype(data), 0.1),
    ]


def conv(g: RandomGraph) -> None:
    data, shape = g.some(3, 4, types=BYTES)
    sizes, how = filters(g, shape)
    bias = [g.constant(g.random.integers(-999, 999, sizes[0]), "int32")] * g.pick(0, 1)
    g.node("QLinearConv", *operands(g, data, sizes, sizes[0]), *bias, **how)


def product(g: RandomGraph) -> None:
    data, _ = g.some(1, 2, 3, 4, types=BYTES)
    if g.chance():
        data = g.exact("Flatten", data, axis=0)
    columns = g.upto(9)
    g.node("QLinearMatMul", *operands(g, data, [g.shape(data)[-1], columns], columns))


def between_conversions(g: RandomGraph) -> None:
    source, shape = g.some(2, 3, 4, types=BYTES)
    dtype, way = g.dtype(source), g.upto(5)
    steps = scale_and_zero(g, dtype, 0.01)
    data = g.node("DequantizeLinear", source, *steps)
    if way <= 2 and len(shape) > 2:
        sizes, how = filters(g, shape)
        each = g.pick([], sizes[:1])
        parts = weights(g, sizes, each, 0.03 / math.sqrt(math.prod(sizes[1:])))
        bias = g.constant(g.random.integers(-999, 999, sizes[0]), "int32")
        unit = g.constant(g.value(steps[0]) * g.value(parts[1]))
        axis = {"axis": 0} if each else {}
        inputs = [g.node("DequantizeLinear", *every, **axis) for every in (parts, [bias, unit])]
        data = g.node("Conv", data, *inputs[: g.upto(2)], **how)
    elif way <= 3:
        parts = weights(g, [shape[-1], g.upto(9)], [], 0.03 / math.sqrt(shape[-1]))
        data = g.node("MatMul", data, g.node("DequantizeLinear", *parts))
    elif way == 4:
        data = g.node("Add", data, convert(g, "DequantizeLinear", g.partner(source), dtype, 0.01))
    else:
        data = g.exact("MaxPool", data, kernel_shape=[min(n, 2) for n in shape[2:]] or [1])
    if g.chance(0.3):
        data = g.exact("Relu", data)
    g.node("QuantizeLinear", data, *g.pick(steps, scale_and_zero(g, dtype, 0.03)))


MAKERS = [*[quantize, between_conversions] * 2, dequantize, conv, product]
