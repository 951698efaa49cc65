"""Makes ResNet-18 into an ONNX model, from the weights of timm/resnet18.a1_in1k."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

REPOSITORY = "timm/resnet18.a1_in1k"


def make_model(weights: dict[str, Any]) -> onnx.ModelProto:
    """Nothing is fused or folded, and the batch is open."""
    nodes: list[Any] = []

    def add(operator: str, *inputs: str, **attributes: object) -> str:
        name = f"{operator.lower()}{len(nodes)}"
        nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def convolve(data: str, filters: str, norm: str, stride: int) -> str:
        pad = weights[f"{filters}.weight"].shape[-1] // 2
        data = add("Conv", data, f"{filters}.weight", strides=[stride] * 2, pads=[pad] * 4)
        parts = ("weight", "bias", "running_mean", "running_var")
        return add("BatchNormalization", data, *(f"{norm}.{part}" for part in parts))

    data = add("Relu", convolve("image", "conv1", "bn1", 2))
    data = add("MaxPool", data, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block in (f"layer{layer}.{index}" for layer in range(1, 5) for index in range(2)):
        halves = f"{block}.downsample.0.weight" in weights
        inner = add("Relu", convolve(data, f"{block}.conv1", f"{block}.bn1", 2 if halves else 1))
        inner = convolve(inner, f"{block}.conv2", f"{block}.bn2", 1)
        if halves:
            data = convolve(data, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        data = add("Relu", add("Add", inner, data))
    data = add("Flatten", add("GlobalAveragePool", data))
    nodes.append(helper.make_node("Gemm", [data, "fc.weight", "fc.bias"], ["logits"], transB=1))

    graph = helper.make_graph(
        nodes,
        "resnet18",
        [helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, ["batch", 3, 224, 224])],
        [helper.make_tensor_value_info("logits", onnx.TensorProto.FLOAT, ["batch", 1000])],
        [numpy_helper.from_array(values, name) for name, values in weights.items() if values.ndim],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)


def make_images(batch: int) -> np.ndarray[Any, Any]:
    """Seeded waves, with the spread of normalised photographs."""
    random = np.random.default_rng(1)
    y, x = np.mgrid[:224, :224]
    images = np.zeros((batch, 3, 224, 224))
    for image in images:
        for _ in range(12):
            down, across = random.normal(0, 0.3 * random.random(), 2)
            wave = np.sin(down * y + across * x + random.uniform(0, 6))
            image += (random.normal(0, 0.35) + random.normal(0, 0.2, (3, 1, 1))) * wave
    return images.astype(np.float32)
