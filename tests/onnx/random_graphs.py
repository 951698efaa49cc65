"""Seeded graphs of the supported operators. ONNX Runtime works out each node as it is added."""

import contextlib
import random
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
import onnxruntime
from graphs import Graph
from onnx import helper

onnxruntime.set_default_logger_severity(4)
BYTES = ("int8", "uint8")


class UnfitError(Exception):
    """A node that is invalid, too large, or that rounding could change by more than a little."""


def require(condition: object) -> None:
    if not condition:
        raise UnfitError


def evaluate(node: onnx.NodeProto, opset: int, values: dict[str, Any]) -> list[Any]:
    single = Graph(opset)
    feeds = {name: values[name] for name in node.input if name}
    for name, value in feeds.items():
        single.input(name, list(value.shape), value.dtype.name)
    single.nodes.append(node)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        model = single.model(*node.output).SerializeToString()
        return list(onnxruntime.InferenceSession(model, options).run(None, feeds))
    except Exception as error:  # Its errors have no base of their own.
        raise UnfitError from error


class RandomGraph(Graph):
    def __init__(self, seed: int, steps: int) -> None:
        self.dice = random.Random(seed)
        super().__init__(self.dice.choice([7, 9, 10, 11, 12, 13, 13, 14, 17, 18, 19, 21]), seed)
        self.values: dict[str, Any] = {}
        self.tensors: list[str] = []
        self.fresh([self.pick(1, 1, 2), self.pick(1, 3, 4, 8), self.upto(9), self.upto(9)])
        makers: list[Callable[[], object]] = [
            *[self.conv, self.binary, self.activation] * 4,
            *[self.reshape, self.transpose, self.concat, self.product, self.quantize] * 2,
            *[self.batch_norm, self.pool, self.reduce, self.resize, self.slice, self.pad],
            *[self.split, self.expand, self.gather, self.by_shape, self.blocks],
            *[self.dequantize, self.quantized_conv, self.quantized_product] * 3,
        ]
        while len(self.nodes) < steps:
            with contextlib.suppress(UnfitError):
                self.dice.choice(makers)()
        read = {name for node in self.nodes for name in node.input}
        self.outputs = [self.tensors[-1]] + [
            name for name in self.tensors if self.chance(0.05 if name in read else 0.9)
        ]

    def pick(self, *choices: Any) -> Any:  # noqa: ANN401
        return self.dice.choice(choices)

    def upto(self, most: int, least: int = 1) -> int:
        return self.dice.randint(least, most)

    def chance(self, share: float = 0.5) -> bool:
        return self.dice.random() < share

    def fresh(self, shape: list[int], scale: float = 1) -> str:
        name = self.input(f"in{len(self.inputs)}", list(shape))
        self.values[name] = self.random.uniform(-scale, scale, shape).astype("float32")
        self.tensors.append(name)
        return name

    def weights(self, *shape: int, scale: float = 1) -> str:
        if self.chance(0.08):
            return self.fresh(list(shape), scale)
        # Equal bytes are stored once, whatever their shapes.
        if self.chance(0.15):
            return self.constant(scale * np.sin(np.arange(np.prod(shape))).reshape(shape))
        return self.seeded(*shape, scale=scale)

    def longs(self, values: object) -> str:
        return self.constant(values, "int64")

    def some(self, *ranks: int, types: tuple[str, ...] = ("float32",)) -> tuple[str, list[int]]:
        """Mostly the latest that fits, so that there are chains to fuse."""
        fit = [name for name in self.tensors if self.values[name].dtype.name in types]
        fit = [name for name in fit if not ranks or self.values[name].ndim in ranks]
        require(fit)
        name = fit[-1] if self.chance(0.65) else self.pick(*fit)
        return name, list(self.values[name].shape)

    def any_type(self, least_rank: int = 1) -> tuple[str, list[int]]:
        return self.some(*range(least_rank, 6), types=("float32", *BYTES))

    def node(self, operator: str, *inputs: str, **attributes: object) -> str:
        return self.node_of(1, operator, *inputs, **attributes)

    def node_of(self, outputs: int, operator: str, *inputs: str, **attributes: object) -> str:
        names = [f"t{len(self.nodes)}_{index}" for index in range(outputs)]
        node = helper.make_node(operator, inputs, names, **attributes)
        results = evaluate(node, self.opset, self.values | self.constants)
        for result in results:
            require(0 < result.size <= 3000 and result.ndim <= 5)
            require(result.dtype != "float32" or np.all(np.abs(result) < 30))
        self.nodes.append(node)
        self.values.update(zip(names, results, strict=True))
        self.tensors += [name for name in names if self.values[name].dtype != "int64"]
        return names[0]

    def listed(self, operator: str, data: str, since: int, **lists: list[int]) -> str:
        """The lists are attributes before the opset `since`, and then inputs."""
        if self.opset < since:
            return self.node(operator, data, **lists)
        return self.node(operator, data, *map(self.longs, lists.values()))

    def window(self, shape: list[int], dilates: bool = True) -> dict[str, Any]:
        sizes = [self.pick(1, 2, 3, 3) for _ in shape[2:]]
        if self.chance(0.4):
            return {"kernel_shape": sizes, "pads": [size // 2 for size in sizes] * 2}
        require(all(size <= whole for size, whole in zip(sizes, shape[2:], strict=True)))
        window = {"kernel_shape": sizes, "strides": [self.pick(1, 1, 2) for _ in sizes]}
        if self.chance(0.2):
            return window | {"auto_pad": self.pick("SAME_UPPER", "SAME_LOWER", "VALID")}
        if dilates and self.chance(0.3):
            require(min(shape[2:]) > 4)
            window["dilations"] = [self.upto(2) for _ in sizes]
        return window | {"pads": [self.pick(0, self.upto(size) - 1) for size in sizes * 2]}

    def filters(self, shape: list[int]) -> tuple[list[int], dict[str, Any]]:
        window = self.window(shape)
        group = self.pick(1, 1, 1, shape[1], 2 - shape[1] % 2)
        count = shape[1] if self.chance() else group * self.upto(4)
        return [count, shape[1] // group, *window["kernel_shape"]], window | {"group": group}

    def conv(self) -> None:
        data, shape = self.some(3, 4)
        sizes, window = self.filters(shape)
        weights = self.weights(*sizes, scale=1.5 / np.sqrt(np.prod(sizes[1:])))
        bias = [self.weights(sizes[0])] if self.chance() else []
        self.node("Conv", data, weights, *bias, **window)

    def product(self) -> None:
        data, shape = self.some(1, 2, 3, 4)
        if len(shape) == 2 and self.chance(0.7):
            flips, columns = {"transA": self.pick(0, 0, 1), "transB": self.pick(0, 1)}, self.upto(9)
            depth = shape[1 - flips["transA"]]
            sizes = [columns, depth] if flips["transB"] else [depth, columns]
            addend = self.pick([], [columns], [1, columns], [shape[flips["transA"]], 1])
            factors = {"alpha": self.pick(1.0, 0.5), "beta": self.pick(1.0, -2.0, 0.0)}
            weights = self.weights(*sizes, scale=depth**-0.5)
            self.node("Gemm", data, weights, self.weights(*addend), **flips, **factors)
        elif self.chance(0.3):
            self.node("MatMul", *self.dice.sample([data, self.some()[0]], 2))
        else:
            sizes = self.pick([], [], shape[-3:-2], [2, 1]) + [shape[-1], self.upto(9)]
            sizes = shape[-1:] if self.chance(0.1) else sizes
            self.node("MatMul", data, self.weights(*sizes, scale=shape[-1] ** -0.5))

    def binary(self) -> None:
        data, shape = self.some()
        operator = self.pick("Add", "Add", "Add", "Mul", "Mul", "Sub", "Div", "Sum")
        alike = [name for name in self.tensors if list(self.values[name].shape) == shape]
        if self.chance(0.6):
            other = self.pick(*alike) if self.chance(0.7) else self.some()[0]
        else:
            kept = self.pick({1}, {1}, {len(shape) - 1}, {self.upto(3, 0)}, set(), {0, 1, 2, 3})
            sizes = [size if axis in kept else 1 for axis, size in enumerate(shape)]
            other = self.weights(*sizes[self.pick(0, 0, 1) :])
        pair = [data, other] if self.chance(0.7) else [other, data]
        require(operator != "Div" or np.abs((self.values | self.constants)[pair[1]]).min() > 0.1)
        self.node(operator, *pair, *[self.pick(*alike)] * (operator == "Sum" and self.chance()))

    def activation(self) -> None:
        data, _ = self.some()
        plain = ["Relu", "Relu", "Sigmoid", "HardSwish", "Identity", "Dropout", "Sqrt", "Neg"]
        operator = self.pick(*plain, "LeakyRelu", "HardSigmoid", "Clip", "Min", "Max")
        require(operator != "Sqrt" or self.values[data].min() > 0.02)
        if operator in plain:
            self.node(operator, data)
        elif operator in ("Min", "Max"):
            self.node(operator, *self.dice.sample([data, self.seeded(*self.pick([], [1]))], 2))
        elif operator != "Clip":
            self.node(operator, data, alpha=self.pick(0.1, 0.3, 1.5))
        elif self.opset < 11:
            self.node(operator, data, **self.pick({"min": -0.5}, {"min": 0.0, "max": 0.7}))
        else:
            self.node(operator, data, *[self.pick("", self.constant(end)) for end in (-0.4, 0.6)])

    def batch_norm(self) -> None:
        data, shape = self.some(2, 3, 4)
        variance = self.constant(self.random.uniform(0.5, 2, shape[1]))
        self.node("BatchNormalization", data, *[self.seeded(shape[1]) for _ in range(3)], variance)

    def pool(self) -> None:
        data, shape = self.some(3, 4, types=("float32", *BYTES))
        operator = self.pick("MaxPool", "AveragePool")
        window = self.window(shape, dilates=self.opset >= 19)
        # ONNX Runtime lets SAME make a negative pad.
        require("auto_pad" not in window or min(window["kernel_shape"]) > 1)
        if "auto_pad" not in window and self.opset >= 10:
            window["ceil_mode"] = self.pick(0, 1)
        if operator == "AveragePool":
            window["count_include_pad"] = self.pick(0, 1)
        self.node(operator, data, **window)

    def reduce(self) -> None:
        data, shape = self.some(1, 2, 3, 4, 5)
        axes = self.dice.sample(range(len(shape)), self.upto(min(len(shape), 2)))
        if len(shape) in (3, 4) and self.chance(0.3):
            self.node(self.pick("GlobalAveragePool", "GlobalMaxPool"), data)
        elif self.chance():
            self.node("Softmax", data, axis=axes[0])
        elif self.opset < 18:
            self.node("ReduceMean", data, axes=axes, keepdims=self.pick(0, 1))
        else:
            self.node("ReduceMean", data, self.longs(axes), keepdims=self.pick(0, 1))

    def resize(self) -> None:
        data, shape = self.some(4, types=("float32", *BYTES))
        mode = self.pick("nearest", "linear") if self.values[data].dtype == "float32" else "nearest"
        scales = [1.0, 1.0, self.pick(1.0, 2.0, 1.5, 0.5), self.pick(2.0, 3.0, 0.75)]
        if self.opset < 9:
            self.node("Upsample", data, mode=mode, scales=scales)
        elif self.opset < 11:
            operator = "Upsample" if self.opset == 9 else "Resize"
            self.node(operator, data, self.constant(scales), mode=mode)
        else:
            # Where no size changes, ONNX Runtime copies, whatever the scales.
            require(int(shape[3] * scales[3]) != shape[3])
            places = self.pick("half_pixel", "pytorch_half_pixel", "asymmetric", "align_corners")
            inputs = [self.constant([]), self.constant(scales)]
            if mode == "linear" and self.chance():
                inputs[1:] = [self.constant([]), self.longs([*shape[:2], self.upto(9), 7])]
            modes = {"mode": mode, "coordinate_transformation_mode": places}
            rounding = self.pick("floor", "ceil", "round_prefer_floor", "round_prefer_ceil")
            require(mode == "linear" or places != "align_corners")
            self.node("Resize", data, *inputs, nearest_mode=rounding, **modes)

    def reshape(self) -> None:
        data, shape = self.any_type(0)
        way, axis = self.upto(5), self.upto(len(shape), 0)
        if way == 1:
            self.node("Flatten", data, axis=axis)
        elif way == 2:
            self.listed("Unsqueeze", data, 13, axes=[axis])
        elif way == 3:
            self.listed("Squeeze", data, 13, axes=[axis])
        else:
            sizes = [self.pick(0, 0, 1, 2, 3, *shape) for _ in range(self.pick(1, 2, 3, 3, 4))]
            sizes.insert(self.upto(len(sizes), 0), -1)
            self.node("Reshape", data, self.longs(sizes))

    def by_shape(self) -> None:
        """As exporters write x.view(x.size(0), -1, 1, 1)."""
        data, _ = self.any_type()
        first = self.node("Gather", self.node("Shape", data), self.longs(0))
        first = self.listed("Unsqueeze", first, 13, axes=[0])
        self.node("Reshape", data, self.node("Concat", first, self.longs([-1, 1, 1]), axis=0))

    def transpose(self) -> None:
        data, shape = self.any_type(2)
        self.node("Transpose", data, perm=self.dice.sample(range(len(shape)), len(shape)))

    def blocks(self) -> None:
        data, _ = self.some(4)
        modes = self.pick({}, {"mode": "DCR"}, {"mode": "CRD"})
        self.node(self.pick("DepthToSpace", "SpaceToDepth"), data, blocksize=2, **modes)

    def concat(self) -> None:
        data, shape = self.any_type()
        axis, dtype = self.upto(len(shape)) - 1, self.values[data].dtype
        fit = [self.constant(self.random.uniform(0, 2, shape), dtype.name)] + [
            name
            for name in self.tensors
            if (other := self.values[name]).ndim == len(shape)
            and other.dtype == dtype
            and np.array_equal(np.delete(other.shape, axis), np.delete(shape, axis))
        ]
        parts = [data, *self.dice.choices(fit, k=self.upto(2, 0))]
        self.node("Concat", *self.dice.sample(parts, len(parts)), axis=axis)

    def split(self) -> None:
        data, shape = self.any_type()
        axis, count = self.upto(len(shape)) - 1, self.upto(3)
        if self.chance():
            even = {"num_outputs": count} if self.opset >= 18 else {}
            self.node_of(count, "Split", data, axis=axis, **even)
            return
        sizes = [first := self.upto(shape[axis]), shape[axis] - first]
        if self.opset < 13:
            self.node_of(2, "Split", data, axis=axis, split=sizes)
        else:
            self.node_of(2, "Split", data, self.longs(sizes), axis=axis)

    def slice(self) -> None:
        data, shape = self.any_type()
        axes = self.dice.sample(range(len(shape)), self.upto(min(len(shape), 2)))
        starts = [self.pick(0, 0, 1, -1, -2) for _ in axes]
        ends = [self.pick(99, -99, -1, 2) for _ in axes]
        steps = {"steps": [self.pick(1, 1, 2, -1, -2) for _ in axes]} if self.opset >= 10 else {}
        self.listed("Slice", data, 10, starts=starts, ends=ends, axes=axes, **steps)

    def pad(self) -> None:
        data, shape = self.any_type()
        pads = [self.pick(0, 0, 0, 1, 2, -(size > 2)) for size in shape * 2]
        if self.opset < 11:
            self.node("Pad", data, pads=pads, value=1.5)
        else:
            self.node("Pad", data, self.longs(pads), self.constant(2, self.values[data].dtype.name))

    def expand(self) -> None:
        data, shape = self.any_type(0)
        self.node("Expand", data, self.longs([self.upto(3) if n == 1 else 1 for n in [1, *shape]]))

    def gather(self) -> None:
        data, shape = self.any_type()
        index = self.longs(self.pick(0, [0], -1, 1))
        self.node("Gather", data, index, axis=self.upto(len(shape)) - 1)

    def scale_and_zero(self, dtype: str, size: float, *shape: int) -> list[str]:
        zero = self.pick(-128, -128, 0, 5) if dtype == "int8" else self.pick(0, 128, 100)
        scale = self.constant(size * self.random.uniform(0.5, 2, shape))
        return [scale, self.constant(np.full(shape, zero), dtype)]

    def quantize(self) -> None:
        data, shape = self.some(1, 2, 3, 4)
        axis = self.upto(len(shape)) - 1
        sizes = shape[axis : axis + 1] if self.chance(0.3) else []
        how = self.scale_and_zero(self.pick("int8", *BYTES), 0.05, *sizes)
        steps = np.moveaxis(self.values[data], axis, -1) / self.constants[how[0]]
        require(np.abs(steps % 1 - 0.5).min() > 1e-3)
        self.node("QuantizeLinear", data, *how, **({"axis": axis} if sizes else {}))

    def dequantize(self) -> None:
        data, shape = self.some(1, 2, 3, 4, types=BYTES)
        axis = self.upto(len(shape)) - 1
        sizes = shape[axis : axis + 1] if self.chance(0.3) else []
        how = self.scale_and_zero(self.values[data].dtype.name, 0.01, *sizes)
        self.node("DequantizeLinear", data, *how, **({"axis": axis} if sizes else {}))

    def quantized(self, data: str, sizes: list[int], filters: int) -> list[str]:
        """The weights are small, as ONNX Runtime's sums of two products may saturate."""
        dtype, each = self.values[data].dtype.name, self.pick([], [filters])
        return [
            *[data, *self.scale_and_zero(dtype, 0.05)],
            self.constant(self.random.integers(-60, 60, sizes), "int8"),
            self.scale_and_zero("int8", 0.01, *each)[0],
            self.constant(np.full(each, self.pick(0, 0, 0, 3)), "int8"),
            *self.scale_and_zero(dtype, 0.1),
        ]

    def quantized_conv(self) -> None:
        data, shape = self.some(3, 4, types=BYTES)
        sizes, window = self.filters(shape)
        bias = [self.constant(self.random.integers(-999, 999, sizes[0]), "int32")] * self.pick(0, 1)
        self.node("QLinearConv", *self.quantized(data, sizes, sizes[0]), *bias, **window)

    def quantized_product(self) -> None:
        data, shape = self.some(1, 2, 3, 4, types=BYTES)
        if self.chance():
            data = self.node("Flatten", data, axis=0)
            shape = list(self.values[data].shape)
        columns = self.upto(9)
        self.node("QLinearMatMul", *self.quantized(data, [shape[-1], columns], columns))
