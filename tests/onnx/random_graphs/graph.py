"""A graph that grows by random nodes. ONNX Runtime works out each as it is added.

Each tensor also has two twins, in which every rounded result was pushed aside, in opposite
directions. A node whose twins stray is not added. So comparisons, ArgMax and the like may follow
anything, and yet every right implementation gives the same results.
"""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import onnxruntime
from graphs import Graph
from onnx import helper
from reference import Array

onnxruntime.set_default_logger_severity(4)

FLOATS, INTEGERS, BYTES = ("float32", "float16"), ("int64", "int32"), ("int8", "uint8")
NUMBERS = (*FLOATS, *INTEGERS)
ALL_TYPES = (*NUMBERS, *BYTES, "bool")
OPSETS = [7, 9, 10, 11, 12, 13, 13, 14, 16, 17, 17, 18, 18, 19, 20, 20, 21, 21]


class UnfitError(Exception):
    """A node that is invalid, too large, or that rounding could change by more than a little."""


def require(condition: object) -> None:
    if not condition:
        raise UnfitError


def evaluate(node: onnx.NodeProto, opset: int, twins: list[dict[str, Array]]) -> list[list[Array]]:
    """The node's outputs for each set of inputs."""
    single = Graph(opset)
    for name, value in twins[0].items():
        single.input(name, list(value.shape), value.dtype.name)
    single.nodes.append(node)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        model = single.model(*node.output).SerializeToString()
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        return [session.run(None, feeds) for feeds in twins]
    except Exception as error:  # Its errors have no base of their own.
        raise UnfitError from error


class RandomGraph(Graph):
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        super().__init__(self.pick(*OPSETS), seed)
        self.values: dict[str, Array] = {}
        self.twins: dict[str, list[Array]] = {}
        self.tensors: list[str] = []
        self.outputs: list[str] = []
        # Such a graph's results hold even if all its floats are kept in 16 bits.
        self.coarse = self.chance(0.3)
        self.noise, self.tolerance = (1e-3, 4e-2) if self.coarse else (5e-6, 3e-4)
        side, self.largest = (40, 80_000) if self.chance(0.12) else (10, 6000)
        image = [
            self.pick(1, 1, 2),
            self.pick(1, 3, 4, 8, 16, 24),
            self.upto(side),
            self.upto(side),
        ]
        tokens = [self.pick(1, 2), self.upto(2 * side), self.pick(6, 16, 32, 48)]
        dtype = self.pick(*FLOATS) if self.coarse else "float32"
        self.fresh(self.uniform(self.pick(image, image, tokens), dtype))

    def pick(self, *choices: Any) -> Any:  # noqa: ANN401
        return self.dice.choice(choices)

    def upto(self, most: int, least: int = 1) -> int:
        return self.dice.randint(least, most)

    def chance(self, share: float = 0.5) -> bool:
        return self.dice.random() < share

    def axis(self, shape: Sequence[int]) -> int:
        return self.upto(len(shape) - 1, -len(shape))

    def value(self, name: str) -> Array:
        return np.asarray(self.values[name] if name in self.values else self.constants[name])

    def shape(self, name: str) -> list[int]:
        return list(self.value(name).shape)

    def dtype(self, name: str) -> str:
        return str(self.value(name).dtype.name)

    def uniform(self, shape: Sequence[int], dtype: str, scale: float = 1) -> Array:
        if dtype in FLOATS:
            values = np.asarray(self.random.uniform(-scale, scale, shape))
            return values.astype("float16" if self.coarse else dtype).astype(dtype)
        least, most = {"bool": (0, 2), "uint8": (0, 256), "int8": (-128, 128)}.get(dtype, (-9, 10))
        return np.asarray(self.random.integers(least, most, shape)).astype(dtype)

    def fresh(self, values: Array) -> str:
        name = self.input(f"in{len(self.inputs)}", list(values.shape), values.dtype.name)
        self.values[name] = values
        self.tensors.append(name)
        return name

    def given(self, values: Array, share_of_inputs: float = 0.5) -> str:
        """As an input or as a constant."""
        if self.chance(share_of_inputs):
            return self.fresh(values)
        return self.constant(values, values.dtype.name)

    def weights(self, like: str, *shape: int, scale: float = 1) -> str:
        values = self.uniform(shape, self.dtype(like), scale)
        # Equal bytes are stored once, whatever their shapes.
        if self.dtype(like) in FLOATS and self.chance(0.1):
            waves = scale * np.sin(1 + np.arange(values.size)).reshape(shape)
            values = np.asarray(waves, "float16").astype(values.dtype)
        return self.given(values, 0.08)

    def number(self, like: str, value: float) -> str:
        return self.constant(value, self.dtype(like))

    def longs(self, values: object) -> str:
        return self.constant(values, "int64")

    def some(self, *ranks: int, types: Sequence[str] = FLOATS) -> tuple[str, list[int]]:
        """Mostly the latest that fits, so that there are chains to fuse. The rest get shared."""
        fit = [name for name in self.tensors if self.dtype(name) in types]
        fit = [name for name in fit if not ranks or self.values[name].ndim in ranks]
        require(fit)
        name = fit[-1] if self.chance(0.65) else self.pick(*fit)
        # Reductions would soon leave nothing but scalars.
        if self.values[name].size < 8 and self.chance(0.7):
            name = self.dice.choices(fit, [self.values[each].size for each in fit])[0]
        return name, self.shape(name)

    def any_type(self, least_rank: int = 1) -> tuple[str, list[int]]:
        return self.some(*range(least_rank, 7), types=ALL_TYPES)

    def partner(self, data: str, dtype: str = "") -> str:
        """A tensor that broadcasts with `data`: an earlier one, or a new one."""
        shape, dtype = self.shape(data), dtype or self.dtype(data)
        fit = [
            name
            for name in self.tensors
            if self.dtype(name) == dtype
            and all(
                a == b or 1 in (a, b)
                for a, b in zip(shape[::-1], self.shape(name)[::-1], strict=False)
            )
        ]
        if fit and self.chance(0.6):
            return self.dice.choice(fit[-6:] if self.chance() else fit)
        kept = self.pick({1}, {1}, {len(shape) - 1}, {self.upto(3, 0)}, set(), {0, 1}, range(6))
        sizes = [size if axis in kept else 1 for axis, size in enumerate(shape)]
        return self.given(self.uniform(sizes[self.pick(0, 0, 1) :], dtype), 0.15)

    def node(self, operator: str, *inputs: str, **attributes: object) -> str:
        """For an operator that rounds."""
        return self.grow(operator, inputs, attributes, rounds=True)[0]

    def exact(self, operator: str, *inputs: str, **attributes: object) -> str:
        """For one that only moves or chooses values, so that equal ones stay equal."""
        return self.grow(operator, inputs, attributes)[0]

    def listed(self, operator: str, data: str, since: int, **lists: list[int]) -> str:
        """The lists are attributes before the opset `since`, and then inputs."""
        if self.opset < since:
            return self.exact(operator, data, **lists)
        return self.exact(operator, data, *map(self.longs, lists.values()))

    def cast(self, data: str, dtype: str) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        return self.grow("Cast", [data], {"to": element}, rounds=dtype == "float16")[0]

    def reshape(self, data: str, *sizes: int) -> str:
        return self.exact("Reshape", data, self.longs(sizes))

    def grow(
        self,
        operator: str,
        inputs: Sequence[str],
        attributes: dict[str, Any],
        outputs: int = 1,
        rounds: bool = False,
    ) -> list[str]:
        names = [f"t{len(self.nodes)}_{index}" for index in range(outputs)]
        node = helper.make_node(operator, inputs, names, **attributes)
        known = {n: [self.value(n), *self.twins.get(n, [self.value(n)] * 2)] for n in inputs if n}
        feeds = [{name: each[twin] for name, each in known.items()} for twin in range(3)]
        results = list(zip(*evaluate(node, self.opset, feeds), strict=True))
        for result, *twins in results:
            require(0 < result.size <= self.largest and result.ndim <= 6)
            require(all(self.is_steady(result, twin) for twin in twins))
        self.nodes.append(node)
        for name, (result, *twins) in zip(names, results, strict=True):
            self.values[name] = result
            is_rounded = rounds and result.dtype.name in FLOATS
            self.twins[name] = self.push_apart(result, twins) if is_rounded else twins
            # Sums and products of these cannot overflow.
            if np.abs(result.astype(float)).max() < 1000:
                self.tensors.append(name)
        return names

    def is_steady(self, result: Array, twin: Array) -> bool:
        if result.dtype.name not in FLOATS:
            return bool(np.array_equal(result, twin))
        near = self.tolerance / 3
        return bool(np.all(np.abs(result) < 100) and np.allclose(twin, result, near, near))

    def push_apart(self, result: Array, twins: list[Array]) -> list[Array]:
        """A sum errs by a share of its terms, even where they nearly cancel."""
        sizes = np.abs(result.astype(float))
        push = self.noise * (sizes + 0.2 * sizes.mean() * (sizes > 0))
        push = push * self.random.choice([-1, 1], result.shape)
        return [np.asarray(t + s * push, t.dtype) for t, s in zip(twins, (1, -1), strict=True)]
