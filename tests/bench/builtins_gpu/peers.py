"""Times cuBLAS and cuDNN through PyTorch, at their best: searched algorithms, replayed graphs."""

import statistics
from collections.abc import Callable

import torch

CALLS = 20
ROUNDS = 9
TYPES = {"f32": torch.float32, "f16": torch.float16}

torch.backends.cuda.matmul.allow_tf32 = False
torch.backends.cudnn.allow_tf32 = False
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

    def with_cudnn() -> object:
        return torch.cudnn_convolution(
            data, weights, padding, strides, dilation, groups, True, False, allow_tf32=False
        )

    times = {"cuDNN": microseconds(with_cudnn)}
    if groups > 1:  # Left to itself, PyTorch has a depthwise kernel of its own.
        times["PyTorch"] = microseconds(
            lambda: torch.conv2d(data, weights, None, strides, padding, dilation, groups)
        )
    return times
