"""Builds ONNX models, and folders of test data, for the tests."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper


class Graph:
    """Each method returns the name of the tensor that it adds."""

    def __init__(self, opset: int = 13, seed: int = 1) -> None:
        self.opset = opset
        self.random = np.random.default_rng(seed)
        self.nodes: list[Any] = []
        self.inputs: list[Any] = []
        self.constants: dict[str, Any] = {}

    def input(self, name: str, shape: list[int | str | None], dtype: str = "float32") -> str:
        element = numpy_helper.from_array(np.zeros(1, dtype)).data_type
        self.inputs.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def constant(self, values: object, dtype: str = "float32") -> str:
        name = f"c{len(self.constants)}"
        self.constants[name] = np.array(values, dtype)
        return name

    def seeded(self, *shape: int, scale: float = 1) -> str:
        return self.constant(self.random.uniform(-scale, scale, shape))

    def add(self, operator: str, *inputs: str, to_name: str = "", **attributes: object) -> str:
        name = to_name or f"t{len(self.nodes)}"
        self.add_with_outputs(operator, list(inputs), [name], **attributes)
        return name

    def add_with_outputs(
        self, operator: str, inputs: list[str], outputs: list[str], **attributes: object
    ) -> None:
        self.nodes.append(helper.make_node(operator, inputs, outputs, **attributes))

    def model(self, *outputs: str) -> onnx.ModelProto:
        graph = helper.make_graph(
            self.nodes,
            "test",
            self.inputs,
            [helper.make_empty_tensor_value_info(name) for name in outputs],
            [numpy_helper.from_array(values, name) for name, values in self.constants.items()],
        )
        opsets = [helper.make_opsetid("", self.opset)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)


def save_case(folder: Path, model: onnx.ModelProto, inputs: list[Any], outputs: list[Any]) -> Path:
    """Lays a folder out as ONNX's own tests are. Returns the model's path."""
    folder.mkdir(parents=True, exist_ok=True)
    for kind, arrays in (("input", inputs), ("output", outputs)):
        for index, array in enumerate(arrays):
            tensor = numpy_helper.from_array(array)
            (folder / f"{kind}_{index}.pb").write_bytes(tensor.SerializeToString())
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    return folder / "model.onnx"
