"""The peers, each as its users have it. A call waits for its result, and copies nothing."""

import copy
import functools
from collections.abc import Callable
from dataclasses import dataclass

import measures
import models
import numpy as np
import onnxruntime
import torch
from cases import Case


@dataclass
class Peer:
    run: Callable[[], object]
    first_result: measures.Array | None = None  # Shows what error the precision alone brings.


def describe(on_gpu: bool) -> str:
    if on_gpu:
        return (
            f"PyTorch {torch.__version__} with cuDNN {torch.backends.cudnn.version()}, as a graph"
        )
    return f"ONNX Runtime {onnxruntime.__version__}"


def on_cpu(case: Case) -> Peer:
    options, folder = onnxruntime.SessionOptions(), case.export.folder
    options.log_severity_level = 3
    for name, size in case.dimensions.items():
        options.add_free_dimension_override_by_name(name, size)
    session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
    expected = measures.read_samples(folder, "output_0.pb")[0]
    arrays = [*measures.read_inputs(folder, case.batch), np.repeat(0 * expected, case.batch, 0)]
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in arrays]
    binding = session.io_binding()
    for index, port in enumerate(session.get_inputs()):
        binding.bind_ortvalue_input(port.name, values[index])
    binding.bind_ortvalue_output(session.get_outputs()[0].name, values[-1])
    return Peer(functools.partial(run_bound, session, binding, values))


def run_bound(session: onnxruntime.InferenceSession, binding: object, _buffers: object) -> None:
    session.run_with_iobinding(binding)


@functools.cache
def on_device(name: str) -> tuple[torch.nn.Module, list[torch.Tensor]]:
    inputs = [torch.from_numpy(each).cuda() for each in models.make_inputs(name, 0).values()]
    return models.make_network(name).cuda(), inputs


@functools.cache
def shared_pool() -> object:
    """For all graphs' intermediates, as only one runs at a time."""
    return torch.cuda.graph_pool_handle()


def replay(graph: torch.cuda.CUDAGraph, _tensors: object) -> None:
    graph.replay()
    torch.cuda.synchronize()


@functools.cache
def on_gpu(name: str, precision: str, batch: int) -> Peer:
    """tf32 is PyTorch's default, which keeps matrix products in f32."""
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = precision != "f32"
    network, sample = on_device(name)
    inputs = [torch.cat([each] * batch) for each in sample]
    if precision == "f16":
        layout = {"memory_format": torch.channels_last}
        network = copy.deepcopy(network).half().to(**layout)
        inputs = [each.half().contiguous(**layout) if each.ndim == 4 else each for each in inputs]
    graph = torch.cuda.CUDAGraph()
    with torch.no_grad():
        network(*inputs)
        with torch.cuda.graph(graph, pool=shared_pool()):
            output = network(*inputs)
    graph.replay()
    return Peer(functools.partial(replay, graph, (network, inputs)), output[:1].cpu().numpy())
