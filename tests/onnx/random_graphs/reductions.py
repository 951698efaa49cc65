"""Operators that combine elements along axes or in windows."""

from .graph import BYTES, FLOATS, NUMBERS, RandomGraph, require
from .layers import batch_norm, window

SUMS = ["Sum", "Mean", "Prod", "L1", "L2", "LogSum", "LogSumExp", "SumSquare"]


def reduce_over(g: RandomGraph, kind: str, data: str, axes: list[int], keepdims: int = 1) -> str:
    inputs, attributes = [data], dict[str, object](keepdims=keepdims)
    if axes and g.opset >= (13 if kind == "Sum" else 18):
        inputs.append(g.longs(axes))
    elif axes:
        attributes["axes"] = axes
    return g.grow(f"Reduce{kind}", inputs, attributes, rounds=kind in SUMS)[0]


def reduce(g: RandomGraph) -> None:
    data, shape = g.some(1, 2, 3, 4, 5, types=NUMBERS)
    axes = g.dice.sample(range(len(shape)), min(len(shape), g.pick(0, 1, 1, 1, 2, 2, 3)))
    kinds = SUMS if g.dtype(data) in FLOATS else ["Sum", "L1"]
    axes = [axis - g.pick(0, len(shape)) for axis in axes]
    result = reduce_over(g, g.pick(*kinds, "Max", "Min"), data, axes, keepdims := g.pick(0, 1, 1))
    if keepdims and g.chance():
        g.node(g.pick("Sub", "Mul"), data, result)


def arg(g: RandomGraph) -> None:
    data, shape = g.some(1, 2, 3, 4, 5, types=NUMBERS)
    ties = {"select_last_index": g.pick(0, 1)} if g.opset >= 12 else {}
    g.exact(g.pick("ArgMax", "ArgMin"), data, axis=g.axis(shape), keepdims=g.pick(0, 1), **ties)


def softmax(g: RandomGraph) -> None:
    data, shape = g.some(1, 2, 3, 4, 5)
    g.node(g.pick("Softmax", "LogSoftmax"), data, axis=g.axis(shape))


def layer_norm(g: RandomGraph) -> None:
    data, shape = g.some(2, 3, 4)
    axis = g.pick(-1, -1, g.axis(shape))
    scale, bias = (g.weights(data, *shape[axis:]) for _ in range(2))
    if g.opset >= 17 and g.chance(0.7):
        g.node("LayerNormalization", data, scale, *g.pick([], [bias]), axis=axis, epsilon=1e-3)
        return
    centred = g.node("Sub", data, reduce_over(g, "Mean", data, [axis])) if g.chance(0.7) else data
    variance = reduce_over(g, "Mean", g.node("Pow", centred, g.number(data, 2)), [axis])
    deviation = g.node("Sqrt", g.node("Add", variance, g.number(data, 1e-3)))
    g.node("Add", g.node("Mul", g.node("Div", centred, deviation), scale), bias)


def channel_norm(g: RandomGraph) -> None:
    data, shape = g.some(2, 3, 4, 5)
    parts, way = [g.weights(data, shape[1]) for _ in range(2)], g.upto(4)
    if way == 1:
        batch_norm(g, data)
    elif way == 2:
        g.node("LRN", data, size=g.pick(1, 3, 5), alpha=0.5, beta=g.pick(0.75, 0.5), bias=2.0)
    elif g.opset >= 21:
        groups = g.pick(*(n for n in range(1, shape[1] + 1) if shape[1] % n == 0))
        g.node("GroupNormalization", data, *parts, num_groups=groups, epsilon=1e-3)
    else:
        g.node("InstanceNormalization", data, *parts, epsilon=1e-3)


def pool(g: RandomGraph) -> None:
    data, shape = g.some(3, 4, types=(*FLOATS, *BYTES))
    operator = g.pick("MaxPool", "AveragePool")
    if g.chance(0.25):
        g.grow(f"Global{operator}", [data], {}, rounds=operator == "AveragePool")
        return
    how = window(g, shape, dilates=g.opset >= 19)
    # ONNX Runtime lets SAME make a negative pad.
    require("auto_pad" not in how or min(how["kernel_shape"]) > 1)
    if "auto_pad" not in how and g.opset >= 10:
        how["ceil_mode"] = g.pick(0, 1)
    if operator == "AveragePool":
        how["count_include_pad"] = g.pick(0, 1)
    g.grow(operator, [data], how, rounds=operator == "AveragePool")


MAKERS = [*[reduce] * 3, *[pool, channel_norm] * 2, arg, softmax, layer_norm]
