"""Convolutions, products and attention, and the blocks that networks make of them."""

import math
from typing import Any

import numpy as np

from .elementwise import activate
from .graph import RandomGraph, require


def window(g: RandomGraph, shape: list[int], dilates: bool = True) -> dict[str, Any]:
    sizes = [g.pick(1, 2, 3, 3, 5) for _ in shape[2:]]
    if g.chance(0.4):
        return {"kernel_shape": sizes, "pads": [size // 2 for size in sizes] * 2}
    require(all(size <= whole for size, whole in zip(sizes, shape[2:], strict=True)))
    how = {"kernel_shape": sizes, "strides": [g.pick(1, 1, 2) for _ in sizes]}
    if g.chance(0.2):
        return how | {"auto_pad": g.pick("SAME_UPPER", "SAME_LOWER", "VALID")}
    if dilates and g.chance(0.3):
        require(min(shape[2:]) >= 2 * max(sizes))
        how["dilations"] = [g.upto(2) for _ in sizes]
    return how | {"pads": [g.pick(0, g.upto(size) - 1) for size in sizes * 2]}


def filters(g: RandomGraph, shape: list[int]) -> tuple[list[int], dict[str, Any]]:
    how = window(g, shape)
    group = g.pick(1, 1, 1, shape[1], 2 - shape[1] % 2)
    count = shape[1] if g.chance() else group * g.pick(1, 2, 3, 4, 8, 16)
    return [count, shape[1] // group, *how["kernel_shape"]], how | {"group": group}


def convolve(g: RandomGraph, data: str, sizes: list[int], **how: object) -> str:
    weights = g.weights(data, *sizes, scale=1.5 / math.sqrt(math.prod(sizes[1:])))
    return g.node(
        "Conv", data, weights, *([g.weights(data, sizes[0])] if g.chance() else []), **how
    )


def convolve_in_place(g: RandomGraph, data: str, count: int) -> str:
    """Keeps the picture's size."""
    shape, size = g.shape(data), g.pick(1, 1, 3)
    axes, group = len(shape) - 2, count if count == shape[1] and g.chance(0.3) else 1
    sizes = [count, shape[1] // group, *[size] * axes]
    return convolve(g, data, sizes, pads=[size // 2] * 2 * axes, group=group)


def batch_norm(g: RandomGraph, data: str) -> str:
    channels = g.shape(data)[1]
    variance = g.constant(g.random.uniform(0.5, 2, channels), g.dtype(data))
    parts = [g.weights(data, channels) for _ in range(3)]
    return g.node("BatchNormalization", data, *parts, variance)


def finish(g: RandomGraph, data: str) -> str:
    """Some of what may follow a layer, in any order."""
    for step in g.dice.choices(range(4), k=g.upto(3, 0)):
        if step == 0 and len(g.shape(data)) > 1:
            data = batch_norm(g, data)
        elif step == 1:
            data = g.node(g.pick("Add", "Add", "Mul"), *g.dice.sample([data, g.partner(data)], 2))
        else:
            data = activate(g, data)
    return data


def conv(g: RandomGraph) -> None:
    data, shape = g.some(3, 4)
    sizes, how = filters(g, shape)
    finish(g, convolve(g, data, sizes, **how))


def conv_transpose(g: RandomGraph) -> None:
    data, shape = g.some(3, 4)
    group, count = g.pick(1, 1, 1, shape[1], 2 - shape[1] % 2), g.pick(1, 2, 3, 8)
    sizes = strides = [2] * len(shape[2:])
    how: dict[str, Any] = {}
    if g.chance(0.6):
        sizes, strides = [g.upto(4) for _ in sizes], [g.upto(3) for _ in sizes]
        how["pads"] = [g.upto(size) // 2 for size in sizes * 2]
        how["output_padding"] = [g.upto(stride) - 1 for stride in strides]
        how["dilations"] = [g.pick(1, 1, 2) for _ in sizes]
    weights = g.weights(data, shape[1], count, *sizes, scale=(shape[1] // group) ** -0.5)
    bias = [g.weights(data, count * group)] if g.chance() else []
    finish(g, g.node("ConvTranspose", data, weights, *bias, strides=strides, group=group, **how))


def residual_block(g: RandomGraph) -> None:
    data, shape = g.some(3, 4)
    inner = activate(g, convolve_in_place(g, data, g.pick(shape[1], 4, 16)))
    if g.chance():
        squeezed = convolve_in_place(g, g.node("GlobalAveragePool", inner), 4)
        gate = convolve_in_place(g, activate(g, squeezed), g.shape(inner)[1])
        inner = g.node("Mul", *g.dice.sample([inner, g.node("Sigmoid", gate)], 2))
    finish(g, g.node("Add", *g.dice.sample([convolve_in_place(g, inner, shape[1]), data], 2)))


def dense_block(g: RandomGraph) -> None:
    """Concatenations whose parts layers can write in place, and slices that they can read so."""
    data, _ = g.some(3, 4)
    for _ in range(g.upto(2)):
        parts = [finish(g, convolve_in_place(g, data, g.pick(3, 4, 8))) for _ in range(g.upto(2))]
        parts += g.pick([], [data], [data], parts[:1])
        data = g.exact("Concat", *g.dice.sample(parts, len(parts)), axis=1)
    if g.chance(0.4):
        first = g.upto(g.shape(data)[1]) - 1
        data = g.listed("Slice", data, 10, starts=[first], ends=[first + 4], axes=[1])
    convolve_in_place(g, data, g.pick(2, 8))


def linear(g: RandomGraph, data: str, columns: int) -> str:
    depth = g.shape(data)[-1]
    result = g.node("MatMul", data, g.weights(data, depth, columns, scale=1.5 * depth**-0.5))
    return g.node("Add", g.weights(data, columns), result) if g.chance(0.7) else result


def product(g: RandomGraph) -> None:
    data, shape = g.some(1, 2, 3, 4)
    columns, way = g.pick(g.upto(9), 16, shape[-1]), g.upto(4)
    if len(shape) == 2 and g.chance(0.6):
        flips = {"transA": g.pick(0, 0, 1), "transB": g.pick(0, 1)}
        depth = shape[1 - flips["transA"]]
        sizes = [columns, depth] if flips["transB"] else [depth, columns]
        addend = g.pick([], [columns], [1, columns], [shape[flips["transA"]], 1])
        factors = {"alpha": g.pick(1.0, 0.5), "beta": g.pick(1.0, -2.0, 0.0)}
        weights = g.weights(data, *sizes, scale=depth**-0.5)
        result = g.node("Gemm", data, weights, g.weights(data, *addend), **flips, **factors)
    elif way == 1:
        other = g.partner(data)
        rank = len(g.shape(other))
        if rank > 1:
            other = g.exact("Transpose", other, perm=[*range(rank - 2), rank - 1, rank - 2])
        result = g.node("MatMul", data, other)
    elif way == 2:
        sizes = g.pick([shape[-1]], [*g.pick(shape[-3:-2], [2, 1]), shape[-1], columns])
        result = g.node("MatMul", data, g.weights(data, *sizes, scale=shape[-1] ** -0.5))
    elif way == 3 and len(shape) > 1:
        result = g.node(
            "MatMul", g.weights(data, columns, shape[-2], scale=shape[-2] ** -0.5), data
        )
    else:
        result = linear(g, data, columns)
    finish(g, result)


def split_heads(g: RandomGraph, data: str, heads: int, order: list[int]) -> str:
    return g.exact("Transpose", g.reshape(data, *g.shape(data)[:2], heads, -1), perm=order)


def mask(g: RandomGraph, scores: str) -> str:
    """The first key always counts."""
    batch, heads, queries, keys = g.shape(scores)
    sizes = g.pick([batch, 1, 1, keys], [queries, keys], [batch, heads, queries, keys])
    hidden = g.uniform(sizes, "bool") & (np.arange(keys) > 0)
    if g.chance(0.3):
        return g.exact("Where", g.given(hidden), g.number(scores, -60), scores)
    addend = g.uniform(sizes, g.dtype(scores)) if g.chance(0.3) else -60 * hidden
    return g.node("Add", scores, g.given(addend.astype(g.dtype(scores))))


def attention(g: RandomGraph) -> None:
    """With the variations of several exporters, and some that are attention no more."""
    data, shape = g.some(3, 4)
    if len(shape) == 4:
        data = g.exact("Transpose", g.reshape(data, *shape[:2], -1), perm=[0, 2, 1])
    heads, size = g.upto(3), g.pick(4, 5, 8, 16, 32)
    if g.chance(0.3):
        even = {"num_outputs": 3} if g.opset >= 18 else {}
        parts = g.grow("Split", [linear(g, data, 3 * heads * size)], {"axis": 2} | even, outputs=3)
    else:
        memory = data
        if g.chance(0.3):
            memory = g.fresh(g.uniform([shape[0], g.upto(20), 8], g.dtype(data)))
        widths = [size, size, g.pick(size, size, 8)]
        sources = zip((data, memory, memory), widths, strict=True)
        parts = [linear(g, source, heads * width) for source, width in sources]
    orders = zip(parts, ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]), strict=True)
    query, key, value = (split_heads(g, part, heads, order) for part, order in orders)
    if early := g.chance():
        query, key = (g.node("Mul", each, g.number(each, size**-0.25)) for each in (query, key))
    scores = g.node("MatMul", query, key)
    if not early:
        scores = g.node("Div", scores, g.number(scores, g.pick(1, 1, -1) * size**0.5))
    if g.chance():
        scores = mask(g, scores)
    seen = g.node("MatMul", g.node("Softmax", scores, axis=g.pick(3, 3, -1, -1, 2)), value)
    merged = g.reshape(g.exact("Transpose", seen, perm=[0, 2, 1, 3]), *g.shape(data)[:2], -1)
    g.node("Add", linear(g, merged, g.shape(data)[2]), data)


MAKERS = [*[conv, product] * 3, conv_transpose, residual_block, dense_block, attention]
