"""Operators in NumPy, in double or 64-bit integers, to compare results with."""

from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Array: TypeAlias = np.ndarray[Any, Any]


def windows(image: Array, side: int, stride: int = 1, pad: int = 0) -> Array:
    padded = np.pad(image, [(0, 0), (0, 0), (pad, pad), (pad, pad)])
    return sliding_window_view(padded, (side, side), (2, 3))[:, :, ::stride, ::stride]


def conv(image: Array, weights: Array, stride: int = 1, pad: int = 0) -> Array:
    wide = np.float64 if image.dtype.kind == "f" else np.int64
    patches = windows(image.astype(wide), weights.shape[-1], stride, pad)
    return np.einsum("nchwyx,kcyx->nkhw", patches, weights.astype(wide))


def max_pool(image: Array) -> Array:
    return windows(image, 2, 2).max(axis=(4, 5))


def per_channel(values: Array) -> Array:
    return values[:, None, None]


def relu(values: Array) -> Array:
    return np.maximum(values, 0)


def softmax(values: Array, axis: int) -> Array:
    return np.exp(values) / np.exp(values).sum(axis, keepdims=True)


def to_int8(values: Array, zero: int) -> Array:
    return np.clip(np.rint(values) + zero, -128, 127).astype("int8")
