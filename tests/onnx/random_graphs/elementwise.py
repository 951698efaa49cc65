"""Operators that work on each element, alone and in the patterns that exporters write."""

import numpy as np

from .graph import ALL_TYPES, FLOATS, INTEGERS, NUMBERS, RandomGraph, require

ROUNDING = """Exp Log Sqrt Reciprocal Erf Tanh Sigmoid Sin Cos Tan Asin Acos Atan Sinh Cosh Asinh
    Acosh Atanh Softplus Softsign Selu Mish HardSwish Shrink""".split()  # noqa: SIM905
EXACT = ["Abs", "Neg", "Floor", "Ceil", "Round", "Sign", "Identity", "Dropout", "IsNaN", "IsInf"]


def activate(g: RandomGraph, data: str) -> str:
    """One of those that a layer can take in."""
    way = g.upto(9)
    if way <= 2:
        return g.exact("Relu", data)
    if way == 3:
        gate = g.node("HardSigmoid", data, alpha=1 / 6) if g.chance() else g.node("Sigmoid", data)
        return g.node("Mul", *g.dice.sample([data, gate], 2))
    if way == 4 and g.opset >= 20:
        return g.node("Gelu", data, approximate=g.pick("none", "tanh"))
    if way <= 5:
        erf = g.node("Erf", g.node("Div", data, g.number(data, g.pick(2**0.5, 2**0.5, 1.3))))
        doubled = g.node("Mul", data, g.node("Add", erf, g.number(data, 1)))
        return g.node("Mul", doubled, g.number(data, 0.5))
    if way == 6:
        return g.node(g.pick("LeakyRelu", "HardSigmoid", "Elu"), data, alpha=g.pick(0.1, 0.3, 1.5))
    if way == 7:
        return g.node(g.pick("Sigmoid", "Tanh", "HardSwish"), data)
    if g.opset < 11:
        return g.exact("Clip", data, **g.pick({"min": -0.5}, {"min": 0.0, "max": 0.75}))
    return g.exact("Clip", data, *[g.pick("", g.number(data, end)) for end in (-0.375, 0.625)])


def activation(g: RandomGraph) -> None:
    activate(g, g.some()[0])


def unary(g: RandomGraph) -> None:
    if g.chance(0.3):
        g.exact(g.pick(*EXACT), g.some(types=NUMBERS)[0])
        return
    data, operator = g.some()[0], g.pick(*ROUNDING, "Celu", "ThresholdedRelu")
    if operator in ("Log", "Sqrt", "Reciprocal", "Acosh") and g.value(data).min() < 1:
        data = g.node("Add", g.exact("Abs", data), g.number(data, 1.25))
    g.node(operator, data, **({} if operator in ROUNDING else {"alpha": g.pick(0.25, 1.5)}))


def binary(g: RandomGraph) -> None:
    data, _ = g.some(types=NUMBERS)
    operator = g.pick("Add", "Add", "Add", "Mul", "Mul", "Sub", "Div", "Mod", "PRelu")
    pair = [data, g.partner(data)][:: g.pick(1, 1, -1)]
    if operator in ("Div", "Mod") and np.abs(g.value(pair[1])).min() < 0.1:
        pair[1] = g.node("Add", g.exact("Abs", pair[1]), g.number(data, 1))
    if operator == "Mod":
        g.node(operator, *pair, fmod=1 if g.dtype(data) in FLOATS else g.pick(0, 1))
    else:
        g.node(operator, *pair)


def power(g: RandomGraph) -> None:
    data, _ = g.some()
    if g.chance(0.7):
        g.node("Pow", data, g.constant(g.pick(2, 2, 3, 1), g.pick(g.dtype(data), "int64")))
    else:
        g.node("Pow", g.node("Add", g.exact("Abs", data), g.number(data, 0.5)), g.partner(data))


def variadic(g: RandomGraph) -> None:
    data, _ = g.some(types=NUMBERS)
    inputs = [data, *(g.partner(data) for _ in range(g.pick(0, 1, 1, 2)))]
    g.dice.shuffle(inputs)
    operator = g.pick("Min", "Max", "Sum", "Mean")
    g.grow(operator, inputs, {}, rounds=operator in ("Sum", "Mean"))


def compare(g: RandomGraph) -> str:
    data, _ = g.some(types=NUMBERS)
    operator = g.pick("Equal", "Less", "Greater", "LessOrEqual", "GreaterOrEqual")
    other = g.number(data, 0) if g.chance(0.3) else g.partner(data)
    # Twins straddle a value without meeting it, where a sum in integers may be exactly equal.
    gaps = np.abs(np.subtract(g.value(data), g.value(other), dtype=float))
    require(operator != "Equal" or np.all((gaps == 0) | (gaps > 1e-6)))
    return g.exact(operator, data, other)


def logic(g: RandomGraph) -> None:
    data, _ = g.some(types=["bool"])
    operator = g.pick("And", "Or", "Xor", "Not", "Equal")
    g.exact(operator, data, *([] if operator == "Not" else [g.partner(data)]))


def where(g: RandomGraph) -> None:
    data, _ = g.some(types=NUMBERS)
    condition = compare(g) if g.chance() else g.partner(data, "bool")
    g.exact("Where", condition, *g.dice.sample([data, g.partner(data)], 2))


def cast(g: RandomGraph) -> None:
    data, _ = g.any_type(0)
    floats = FLOATS if g.coarse else FLOATS[:1]
    dtype = g.pick(*floats, *floats, *(each for each in ALL_TYPES if each not in FLOATS))
    if g.dtype(data) in FLOATS and dtype not in (*FLOATS, "bool"):
        require(dtype != "uint8" or g.value(data).min() >= 0)
        data = g.node("Mul", data, g.number(data, 3)) if g.value(data).max() < 2 else data
    g.cast(data, dtype)


def wide_integers(g: RandomGraph) -> None:
    """Values that need all 64 bits, and that a float would round."""
    data = g.cast(g.some(types=INTEGERS)[0], "int64")
    wide = g.node("Add", g.node("Mul", data, g.longs(2**45 + 1)), g.partner(data))
    g.node("Mod", wide, g.longs(g.pick(97, -97)))


MAKERS = [
    *[binary, unary] * 6,
    *[cast, logic] * 3,
    *[activation, compare, where] * 2,
    *[power, variadic, wide_integers],
]
