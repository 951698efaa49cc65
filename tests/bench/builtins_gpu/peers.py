"""Times cuBLAS and cuDNN through PyTorch, at their best: searched algorithms, replayed graphs.

By default PyTorch lets f32 convolutions round their factors to TF32, but not matrix products.
"""

import math
import statistics
from collections.abc import Callable, Mapping

import torch

CALLS = 20
ROUNDS = 9
TYPES = {"f32": torch.float32, "f16": torch.float16}

torch.backends.cudnn.benchmark = True


def describe() -> str:
    versions = f"PyTorch {torch.__version__}, cuDNN {torch.backends.cudnn.version()}"
    return f"{torch.cuda.get_device_name()}, {versions}"


def microseconds(call: Callable[[], object]) -> float:
    """The median time of a call. A graph keeps Python's overhead out of it."""
    call()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(CALLS):
            call()
    times: list[float] = []
    for _ in range(ROUNDS):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        times.append(1000 * start.elapsed_time(end) / CALLS)
    return statistics.median(times)


def uniform(kind: str, *shape: int) -> torch.Tensor:
    return torch.empty(shape, dtype=TYPES[kind], device="cuda").uniform_(-1, 1)


def sgemm(kind: str, size: int) -> dict[str, float]:
    a, b = uniform(kind, size, size), uniform(kind, size, size)
    widened = {"out_dtype": torch.float32} if kind == "f16" else {}
    return {"cuBLAS": microseconds(lambda: torch.mm(a, b, **widened))}


def convolution(kind: str, *shape: int) -> dict[str, float]:
    images, channels, side, filters, window, stride, groups = shape
    data = uniform(kind, images, channels, side, side)
    weights = uniform(kind, filters, channels // groups, window, window)
    strides, padding, dilation = [stride] * 2, [window // 2] * 2, [1, 1]

    def with_cudnn(layout: torch.memory_format, allow_tf32: bool = True) -> float:
        x, w = (each.contiguous(memory_format=layout) for each in (data, weights))
        return microseconds(
            lambda: torch.cudnn_convolution(
                x, w, padding, strides, dilation, groups, True, False, allow_tf32=allow_tf32
            )
        )

    times = {"cuDNN": with_cudnn(torch.contiguous_format)}
    if kind == "f32":
        times["cuDNN without TF32"] = with_cudnn(torch.contiguous_format, allow_tf32=False)
    times["cuDNN with channels last"] = with_cudnn(torch.channels_last)
    if groups > 1:  # Left to itself, PyTorch has a depthwise kernel of its own.
        times["PyTorch"] = microseconds(
            lambda: torch.conv2d(data, weights, None, strides, padding, dilation, groups)
        )
    return times


def time_call(entry: str, call: Mapping[str, int | float]) -> float:
    """The time of a built-in's product or attention, with no mask or epilogue; NaN for others."""
    kind = "f16" if "f16" in entry else "f32"
    size = {"input_n": 1, "batch": 1, "heads": 1, "groups": 1} | {
        name: int(value) for name, value in call.items()
    }
    allow_tf32 = bool(call.get("allow_tf32"))
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = allow_tf32
    pairs = size["batch"], size["heads"]
    if ".conv2d." in entry:
        return microseconds(layer(kind, "nhwc" in entry, size))
    if ".attention." in entry:
        rows = size["queries"], size["keys"], size["keys"]
        q, k, v = (uniform(kind, *pairs, count, size["depth"]) for count in rows)
        return microseconds(lambda: torch.nn.functional.scaled_dot_product_attention(q, k, v))
    if ".matmul." in entry or ".sgemm." in entry:
        a, b = (uniform(kind, *pairs, size[down], size[across]) for down, across in ("MK", "KN"))
        return microseconds(lambda: torch.matmul(a, b))
    return math.nan


def layer(kind: str, is_channels_last: bool, size: Mapping[str, int]) -> Callable[[], object]:
    window, stride, padding, dilation = (
        [size.get(f"{name}_{axis}", usual) for axis in "hw"]
        for name, usual in (("filt", 3), ("stride", 1), ("padding", 1), ("dilation", 1))
    )
    channels, filters, groups = size["input_c"], size["filt_k"], size["groups"]
    if size["input_h"] == 1 and window == [1, 1] and groups == 1:
        rows = uniform(kind, size["input_n"] * size["input_w"], channels)
        matrix = uniform(kind, filters, channels)
        return lambda: torch.nn.functional.linear(rows, matrix)
    layout = torch.channels_last if is_channels_last else torch.contiguous_format
    data = uniform(kind, size["input_n"], channels, size["input_h"], size["input_w"])
    weights = uniform(kind, filters, channels // groups, *window)
    data, weights = (each.contiguous(memory_format=layout) for each in (data, weights))
    return lambda: torch.conv2d(data, weights, None, stride, padding, dilation, groups)
