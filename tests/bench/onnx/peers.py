"""ResNet-18 in ONNX Runtime on the CPU, and in PyTorch with cuDNN on a GPU."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import onnxruntime

Array: TypeAlias = np.ndarray[Any, Any]
Peers = dict[str, Callable[[], object]]


def milliseconds(call: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(3 + runs):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[3:])


def on_cpu(model: Path, images: Array) -> tuple[Array, Peers]:
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])

    def run() -> Array:
        return np.array(session.run(None, {"image": images})[0])

    return run(), {f"ONNX Runtime {onnxruntime.__version__}": run}


def on_gpu(weights: dict[str, Array], images: Array) -> tuple[Array, Peers]:
    """f32 without TF32, with searched algorithms. Each call waits for its result."""
    import torch
    import torchvision

    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    torch.set_grad_enabled(False)
    network = torchvision.models.resnet18()
    network.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
    network, data = network.eval().cuda(), torch.tensor(images).cuda()
    logits = network(data).cpu().numpy()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        network(data)

    def eager() -> None:
        network(data)
        torch.cuda.synchronize()

    def replayed() -> None:
        graph.replay()
        torch.cuda.synchronize()

    name = f"PyTorch {torch.__version__}, cuDNN {torch.backends.cudnn.version()}"
    return logits, {name: eager, "the same as a CUDA graph": replayed}
