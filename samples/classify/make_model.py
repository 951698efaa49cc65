"""usage: make_model.py REPOSITORY|FOLDER

Writes resnet.onnx from a pretrained ResNetForImageClassification, as the transformers library saves
one, and settings.hpp with its labels and with how it wants its pictures. It needs the package
safetensors, and for a repository huggingface_hub.
"""

import json
import sys
from pathlib import Path
from typing import Any

import onnx
from onnx import helper, numpy_helper
from safetensors.numpy import load_file


def fetch(source: str, name: str) -> Path:
    if Path(source).is_absolute():
        return Path(source, name)
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(source, name))


def read_json(source: str, name: str) -> dict[str, Any]:
    return dict(json.loads(fetch(source, name).read_bytes()))


class ResNet:
    def __init__(self, config: dict[str, Any], weights: dict[str, Any]) -> None:
        self.config, self.weights = config, weights
        self.nodes: list[Any] = []

    def add(self, operator: str, *inputs: str, **attributes: object) -> str:
        name = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def layer(self, data: str, name: str, stride: int) -> str:
        filters = f"{name}.convolution.weight"
        pad = self.weights[filters].shape[-1] // 2
        data = self.add("Conv", data, filters, strides=[stride] * 2, pads=[pad] * 4)
        parts = ("weight", "bias", "running_mean", "running_var")
        return self.add("BatchNormalization", data, *(f"{name}.normalization.{p}" for p in parts))

    def block(self, data: str, name: str, stride: int) -> str:
        is_bottleneck = self.config["layer_type"] == "bottleneck"
        strided = 1 if is_bottleneck and not self.config.get("downsample_in_bottleneck") else 0
        inner = data
        for index in range(3 if is_bottleneck else 2):
            inner = self.add("Relu", inner) if index > 0 else inner
            inner = self.layer(inner, f"{name}.layer.{index}", stride if index == strided else 1)
        if f"{name}.shortcut.convolution.weight" in self.weights:
            data = self.layer(data, f"{name}.shortcut", stride)
        return self.add("Relu", self.add("Add", inner, data))

    def model(self, side: int) -> onnx.ModelProto:
        data = self.add("Relu", self.layer("image", "resnet.embedder.embedder", 2))
        data = self.add("MaxPool", data, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        for stage, depth in enumerate(self.config["depths"]):
            halves = stage > 0 or self.config["downsample_in_first_stage"]
            for index in range(depth):
                name = f"resnet.encoder.stages.{stage}.layers.{index}"
                data = self.block(data, name, 2 if halves and index == 0 else 1)
        data = self.add("Flatten", self.add("GlobalAveragePool", data))
        data = self.add("Gemm", data, "classifier.1.weight", "classifier.1.bias", transB=1)
        self.nodes.append(helper.make_node("Softmax", [data], ["chances"]))

        ports = {"image": [1, 3, side, side], "chances": [1, len(self.config["id2label"])]}
        image, chances = (
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
            for name, shape in ports.items()
        )
        constants = [
            numpy_helper.from_array(values.astype("f4"), name)
            for name, values in self.weights.items()
            if not name.endswith("num_batches_tracked")
        ]
        graph = helper.make_graph(self.nodes, "resnet", [image], [chances], constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)


def literal(text: str) -> str:
    plain = (chr(b) if b < 128 and chr(b).isalnum() else f"\\{b:03o}" for b in text.encode())
    return f'"{"".join(plain)}"'


def settings(labels: dict[str, str], pictures: dict[str, Any], side: int) -> str:
    mean, deviation = (
        ", ".join(f"{float(value)}f" for value in pictures[key])
        for key in ("image_mean", "image_std")
    )
    names = "".join(f"    {literal(labels[str(n)])},\n" for n in range(len(labels)))
    return f"""#pragma once
#include <kernelbind/base.h>
namespace settings {{
constexpr float crop = {float(pictures["crop_pct"]) if side < 384 else 1.0}f;
constexpr cl_float3 mean{{{{{mean}}}}}, deviation{{{{{deviation}}}}};
constexpr const char *labels[] = {{
{names}}};
}}
"""


def main(source: str) -> None:
    config = read_json(source, "config.json")
    kind = config.get("architectures"), config.get("hidden_act")
    if kind != (["ResNetForImageClassification"], "relu"):
        sys.exit(
            f"{source} is not a ResNetForImageClassification with ReLU, like microsoft/resnet-50"
        )
    pictures = read_json(source, "preprocessor_config.json")
    side = size if isinstance(size := pictures["size"], int) else size["shortest_edge"]
    network = ResNet(config, load_file(fetch(source, "model.safetensors")))
    onnx.save(network.model(side), "resnet.onnx")
    Path("settings.hpp").write_text(settings(config["id2label"], pictures, side))


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except OSError as error:
        sys.exit(f"cannot read the model {sys.argv[1]}: {error}")
