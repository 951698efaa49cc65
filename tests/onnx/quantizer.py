"""Builds graphs as ONNX Runtime's quantiser writes them, and computes their results in double."""

from dataclasses import dataclass, replace

import numpy as np
import onnx
from graphs import Graph
from numpy.lib.stride_tricks import sliding_window_view
from reference import Array

MICROSOFT = "com.microsoft"


@dataclass
class Quantized:
    """A tensor of integers. `scale` and `zero` broadcast against it."""

    name: str
    steps: Array
    scale: Array
    zero: Array

    @property
    def real(self) -> Array:
        return (self.steps.astype("float64") - self.zero) * self.scale


def rounded(real: Array, scale: Array, zero: Array) -> Array:
    limits = np.iinfo(zero.dtype)
    steps = np.rint(real / scale.astype("float64")) + zero
    return np.clip(steps, limits.min, limits.max).astype(zero.dtype)


def calibrate(real: Array, dtype: str, axes: tuple[int, ...] | None = None) -> tuple[Array, Array]:
    """The scale and zero point that span the values and 0."""
    least = np.minimum(real.min(axes, keepdims=bool(axes)), 0)
    most = np.maximum(real.max(axes, keepdims=bool(axes)), 0)
    scale = np.array((most - least) / 255, "float32")
    return scale, np.array(np.rint(np.iinfo(dtype).min - least / scale), dtype)


def convolve(x: Array, weights: Array, stride: int = 1, pad: int = 0) -> Array:
    """Of lines or images. The shapes imply the groups."""
    axes = tuple(range(2, x.ndim))
    padded = np.pad(x, [(0, 0)] * 2 + [(pad, pad)] * len(axes))
    windows = sliding_window_view(padded, weights.shape[2:], axes)
    windows = windows[:, :, ::stride] if len(axes) == 1 else windows[:, :, ::stride, ::stride]
    sizes, groups = windows.shape[2 : x.ndim], x.shape[1] // weights.shape[1]
    sums = np.einsum(
        "ngcpt,gkct->ngkp",
        windows.reshape(len(x), groups, weights.shape[1], np.prod(sizes), -1),
        weights.reshape(groups, len(weights) // groups, weights.shape[1], -1),
    )
    return sums.reshape(len(x), -1, *sizes)


class Quantizer(Graph):
    """`form` is QDQ or QOperator. Unsigned weights have zero points."""

    def __init__(
        self, form: str, dtype: str = "int8", weights: str = "int8", per_channel: bool = False
    ) -> None:
        super().__init__()
        self.is_qdq, self.dtype = form == "QDQ", dtype
        self.weights_dtype, self.per_channel = weights, per_channel
        self.values: list[Array] = []

    def model(self, *outputs: str) -> onnx.ModelProto:
        model = super().model(*outputs)
        model.opset_import.append(onnx.helper.make_opsetid(MICROSOFT, 1))
        return model

    def how(self, x: Quantized) -> list[str]:
        return [self.constant(np.squeeze(each), each.dtype.name) for each in (x.scale, x.zero)]

    def triples(self, *tensors: Quantized) -> list[str]:
        return [name for x in tensors for name in (x.name, *self.how(x))]

    def calibrated(self, real: Array) -> Quantized:
        how = calibrate(real, self.dtype)
        return Quantized("", rounded(real, *how), *how)

    def quantize(self, name: str, result: Quantized) -> Quantized:
        return replace(result, name=self.add("QuantizeLinear", name, *self.how(result)))

    def dequantize(self, x: Quantized) -> str:
        axis = {"axis": int(np.argmax(x.scale.shape))} if x.scale.size > 1 else {}
        return self.add("DequantizeLinear", *self.triples(x), to_name="", **axis)

    def float_input(self, *shape: int) -> tuple[str, Array]:
        self.values.append(self.random.uniform(-1, 1.3, shape).astype("float32"))
        return self.input(f"x{len(self.values)}", list(shape)), self.values[-1]

    def source(self, *shape: int) -> Quantized:
        name, real = self.float_input(*shape)
        return self.quantize(name, self.calibrated(real))

    def stored(self, real: Array, scale: Array, zero: Array) -> Quantized:
        steps = rounded(real, scale, zero)
        return Quantized(self.constant(steps, steps.dtype.name), steps, scale, zero)

    def weights(self, *shape: int, axis: int = 0) -> Quantized:
        real = self.random.normal(0, 1, shape)
        others = tuple(set(range(len(shape))) - {axis}) if self.per_channel else None
        if self.weights_dtype == "uint8":
            return self.stored(real, *calibrate(real, "uint8", others))
        scale = np.array(abs(real).max(others, keepdims=bool(others)) / 127, "float32")
        return self.stored(real, scale, np.zeros(scale.shape, "int8"))

    def bias(self, x: Quantized, weights: Quantized, filters: int) -> Quantized:
        scale = np.array(x.scale * np.squeeze(weights.scale), "float32")
        return self.stored(self.random.normal(0, 1, filters), scale, np.zeros(scale.shape, "int32"))

    def between(
        self, operator: str, inputs: list[Quantized], result: Quantized, **attributes: object
    ) -> Quantized:
        names = [self.dequantize(x) for x in inputs]
        return self.quantize(self.add(operator, *names, to_name="", **attributes), result)

    def apply(
        self, operator: str, inputs: list[Quantized], real: Array, **attributes: object
    ) -> Quantized:
        """`real` may have been through a ReLU, which the zero point then stands for."""
        result = self.calibrated(real)
        if self.is_qdq:
            return self.between(operator, inputs, result, **attributes)
        names = self.triples(*inputs[:2]) + self.how(result)
        if operator == "Concat":
            names = self.how(result) + self.triples(*inputs)
        if operator == "Conv":
            names.append(inputs[2].name)
        if operator == "Gemm":
            names.insert(6, inputs[2].name)
        if operator == "Softmax":
            attributes["opset"] = self.opset
        if operator not in ("Conv", "MatMul"):
            attributes["domain"] = MICROSOFT
        name = "QGemm" if operator == "Gemm" else "QLinear" + operator
        return replace(result, name=self.add(name, *names, to_name="", **attributes))

    def move(self, operator: str, x: Quantized, steps: Array, **attributes: object) -> Quantized:
        """An operator that keeps the scale and zero point."""
        if self.is_qdq:
            return self.between(operator, [x], replace(x, steps=steps), **attributes)
        return replace(x, name=self.add(operator, x.name, to_name="", **attributes), steps=steps)

    def conv(
        self,
        x: Quantized,
        filters: int,
        side: int,
        *,
        stride: int = 1,
        pad: int = 0,
        group: int = 1,
        relu: bool = True,
    ) -> Quantized:
        axes = x.steps.ndim - 2
        weights = self.weights(filters, x.steps.shape[1] // group, *[side] * axes)
        bias = self.bias(x, weights, filters)
        real = convolve(x.real, weights.real, stride, pad) + bias.real.reshape(-1, *[1] * axes)
        window = {"strides": [stride] * axes, "pads": [pad] * 2 * axes, "group": group}
        return self.apply("Conv", [x, weights, bias], real.clip(0) if relu else real, **window)
