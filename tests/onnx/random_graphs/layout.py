"""Operators that move elements: views, concatenations, gathers and resizing."""

import math

import numpy as np

from .graph import BYTES, FLOATS, INTEGERS, RandomGraph, require


def reshape(g: RandomGraph) -> None:
    data, shape = g.any_type(0)
    way, axis = g.upto(6), g.upto(len(shape), 0)
    if way == 1:
        g.exact("Flatten", data, axis=axis)
    elif way <= 3:
        g.listed("Unsqueeze" if way == 2 else "Squeeze", data, 13, axes=[axis])
    else:
        sizes, rest = [-1], math.prod(shape)
        for _ in range(g.pick(1, 2, 3, 3, 4)):
            size = g.pick(*(n for n in (1, 2, 3, 4, 5, *shape) if rest % n == 0))
            sizes.insert(g.upto(len(sizes), 0), size)
            rest //= size
        g.reshape(data, *(0 if [n] == shape[i : i + 1] else n for i, n in enumerate(sizes)))


def by_shape(g: RandomGraph) -> None:
    """As exporters write x.view(x.size(0), -1, 1, 1)."""
    data, _ = g.any_type()
    first = g.listed(
        "Unsqueeze", g.exact("Gather", g.exact("Shape", data), g.longs(0)), 13, axes=[0]
    )
    g.exact("Reshape", data, g.exact("Concat", first, g.longs([-1, 1, 1]), axis=0))


def transpose(g: RandomGraph) -> None:
    data, shape = g.any_type(2)
    g.exact("Transpose", data, perm=g.dice.sample(range(len(shape)), len(shape)))


def blocks(g: RandomGraph) -> None:
    modes = g.pick({}, {"mode": "DCR"}, {"mode": "CRD"})
    g.exact(g.pick("DepthToSpace", "SpaceToDepth"), g.some(4)[0], blocksize=2, **modes)


def concat(g: RandomGraph) -> None:
    data, shape = g.any_type()
    axis = g.axis(shape)
    fit = [g.weights(data, *shape)] + [
        name
        for name in g.tensors
        if len(g.shape(name)) == len(shape)
        and g.dtype(name) == g.dtype(data)
        and np.array_equal(np.delete(g.shape(name), axis), np.delete(shape, axis))
    ]
    parts = [data, *g.dice.choices(fit, k=g.pick(0, 1, 1, 2, 4))]
    g.exact("Concat", *g.dice.sample(parts, len(parts)), axis=axis)


def split(g: RandomGraph) -> None:
    data, shape = g.any_type()
    axis, count = g.axis(shape), g.upto(3)
    sizes = [first := g.upto(shape[axis]), shape[axis] - first]
    if g.chance():
        even = {"num_outputs": count} if g.opset >= 18 else {}
        g.grow("Split", [data], {"axis": axis} | even, outputs=count)
    elif g.opset < 13:
        g.grow("Split", [data], {"axis": axis, "split": sizes}, outputs=2)
    else:
        g.grow("Split", [data, g.longs(sizes)], {"axis": axis}, outputs=2)


def slices(g: RandomGraph) -> None:
    data, shape = g.any_type()
    axes = g.dice.sample(range(len(shape)), g.upto(min(len(shape), 2)))
    starts = [g.pick(0, 0, 1, 4, -1, -2) for _ in axes]
    ends = [g.pick(99, -99, -1, 2) for _ in axes]
    steps = {"steps": [g.pick(1, 1, 2, -1, -2) for _ in axes]} if g.opset >= 10 else {}
    g.listed("Slice", data, 10, starts=starts, ends=ends, axes=axes, **steps)


def pad(g: RandomGraph) -> None:
    data, shape = g.any_type()
    mode = g.pick("constant", "constant", "edge", "reflect", *["wrap"] * (g.opset >= 19))
    crops = mode == "constant"
    pads = [g.pick(0, 0, 0, 1, 2, -(size > 2 and crops)) for size in shape * 2]
    if mode in ("reflect", "wrap"):
        pads = [min(each, size - 1) for each, size in zip(pads, shape * 2, strict=True)]
    if g.opset < 11:
        g.exact("Pad", data, pads=pads, mode=mode, value=g.pick(0.0, 1.5))
    else:
        g.exact("Pad", data, g.longs(pads), *g.pick([], [g.weights(data)]), mode=mode)


def repeat(g: RandomGraph) -> None:
    data, shape = g.any_type(0)
    if shape and g.chance():
        g.exact("Tile", data, g.longs([g.pick(1, 1, 2, 3) for _ in shape]))
    else:
        g.exact("Expand", data, g.longs([g.upto(4) if n == 1 else 1 for n in [1, *shape]]))


def triangle(g: RandomGraph) -> None:
    diagonal = g.pick([], [g.longs(g.upto(3, -3))])
    g.exact("Trilu", g.any_type(2)[0], *diagonal, upper=g.pick(0, 1))


def gather(g: RandomGraph) -> None:
    data, shape = g.any_type()
    axis = g.axis(shape)
    if g.chance(0.3):
        indices = g.some(0, 1, 2, 3, types=INTEGERS)[0]
        indices = g.node("Mod", indices, g.number(indices, shape[axis]))
    else:
        least = -shape[axis] if g.opset >= 11 else 0
        places = g.random.integers(least, shape[axis], g.pick([], [1], [5], [2, 3]))
        indices = g.given(np.asarray(places, g.pick(*INTEGERS)))
    g.exact("Gather", data, indices, axis=axis)


def scatter(g: RandomGraph) -> None:
    """Only a reduction may meet a place twice."""
    data, shape = g.any_type()
    depth = g.upto(len(shape))
    reduction = g.pick("", "", "add", "mul", "max", "min") if g.dtype(data) == "float32" else ""
    count = math.prod(shape[:depth])
    places = g.random.choice(count, g.upto(min(count, 6)), replace=bool(reduction))
    indices = np.stack(np.unravel_index(places, shape[:depth]), -1)
    indices -= g.uniform(indices.shape, "bool") * np.array(shape[:depth])
    updates = g.given(g.uniform([len(places), *shape[depth:]], g.dtype(data)))
    how = {"reduction": reduction} if reduction else {}
    require(reduction not in ("max", "min") or g.opset >= 18)
    g.grow("ScatterND", [data, g.given(indices), updates], how, rounds=reduction in ("add", "mul"))


def resize(g: RandomGraph) -> None:
    data, shape = g.some(4, types=(*FLOATS, *BYTES))
    modes = ["nearest", "linear", *["cubic"] * (g.opset >= 11)]
    mode = g.pick(*modes) if g.dtype(data) in FLOATS else "nearest"
    scales = [1.0, 1.0, g.pick(1.0, 2.0, 1.5, 0.5), g.pick(2.0, 3.0, 0.75)]
    inputs, how = [data, g.constant(scales)], dict[str, object](mode=mode)
    if g.opset < 9:
        inputs, how = [data], how | {"scales": scales}
    elif g.opset >= 11:
        # Where no size changes, ONNX Runtime copies, whatever the scales.
        require(int(shape[3] * scales[3]) != shape[3])
        places = g.pick("half_pixel", "pytorch_half_pixel", "asymmetric", "align_corners")
        require(mode != "nearest" or places != "align_corners")
        inputs.insert(1, g.constant([]))
        if mode != "nearest" and g.chance():
            inputs[2:] = [g.constant([]), g.longs([*shape[:2], g.upto(9), 7])]
        how["coordinate_transformation_mode"] = places
        how["nearest_mode"] = g.pick("floor", "ceil", "round_prefer_floor", "round_prefer_ceil")
        if mode == "cubic":
            how |= {"cubic_coeff_a": g.pick(-0.75, -0.5), "exclude_outside": g.pick(0, 1)}
    g.grow("Upsample" if g.opset < 10 else "Resize", inputs, how, rounds=mode != "nearest")


MAKERS = [
    *[reshape, transpose, concat] * 3,
    *[slices, pad, gather, resize] * 2,
    *[by_shape, blocks, split, repeat, triangle, scatter],
]
