"""usage: export.py FOLDER NETWORK FORM EXPORTER fixed|open SAMPLES [PUBLISHED.onnx]

Writes FOLDER/model.onnx, with a batch of one or an open batch, and for each sample a
test_data_set_N with ONNX Runtime's outputs. FORM is f32, fp16, qdq or qoperator.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import models
import onnx
import onnxruntime
import torch
from measures import Array
from onnx import numpy_helper
from onnxruntime import quantization

Inputs = dict[str, Array]


def export(network: torch.nn.Module, inputs: Inputs, path: Path, dynamo: bool, fixed: bool) -> None:
    # An exporter takes a batch of one for a constant.
    examples = [
        torch.cat([torch.from_numpy(each)] * (1 if fixed else 2)) for each in inputs.values()
    ]
    options: dict[str, object] = {}
    if not fixed and dynamo:
        options["dynamic_shapes"] = [{0: "batch"} for _ in inputs]
    elif not fixed:
        options["dynamic_axes"] = {name: {0: "batch"} for name in (*inputs, "output")}
    torch.backends.mha.set_fastpath_enabled(False)  # TorchScript cannot export that path.
    with torch.no_grad():
        torch.onnx.export(
            network,
            tuple(examples),
            path,
            input_names=list(inputs),
            output_names=["output"],
            dynamo=dynamo,
            **options,
        )


class Samples(quantization.CalibrationDataReader):
    def __init__(self, network: str) -> None:
        self.inputs = (models.make_inputs(network, seed) for seed in range(4))

    def get_next(self) -> Inputs | None:
        return next(self.inputs, None)


def quantise(source: Path, path: Path, network: str, form: str) -> None:
    """With the tool's defaults, but for QOperator's unsigned activations, which it asks for."""
    onnx.save(onnx.load(source), source)  # The tool would lose external weights.
    quantization.quant_pre_process(source, source.with_name("ready.onnx"), skip_symbolic_shape=True)
    options = {}
    if form == "qoperator":
        options = {
            "quant_format": quantization.QuantFormat.QOperator,
            "activation_type": quantization.QuantType.QUInt8,
        }
    quantization.quantize_static(source.with_name("ready.onnx"), path, Samples(network), **options)


def write_references(path: Path, samples: list[Inputs]) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    for number, inputs in enumerate(samples):
        folder = path.with_name(f"test_data_set_{number}")
        folder.mkdir(exist_ok=True)
        for index, each in enumerate(session.get_inputs()):
            tensor = numpy_helper.from_array(inputs[each.name], each.name)
            onnx.save_tensor(tensor, folder / f"input_{index}.pb")
        (output,) = session.run(None, inputs)
        onnx.save_tensor(numpy_helper.from_array(output), folder / "output_0.pb")


def main(
    folder: str, name: str, form: str, exporter: str, batch: str, count: str, published: str = ""
) -> None:
    path = Path(folder, "model.onnx")
    path.parent.mkdir(parents=True, exist_ok=True)
    samples = [models.make_inputs(name, seed) for seed in range(int(count))]
    how = (exporter == "dynamo", batch == "fixed")
    if exporter == "published":
        shutil.copyfile(published, path)
    elif form == "f32":
        export(models.make_network(name), samples[0], path, *how)
    elif form == "fp16":
        samples = [{"image": each["image"].astype("float16")} for each in samples]
        export(models.make_network(name).half(), samples[0], path, *how)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            export(models.make_network(name), samples[0], Path(scratch, "float.onnx"), *how)
            quantise(Path(scratch, "float.onnx"), path, name, form)
    write_references(path, samples)


if __name__ == "__main__":
    main(*sys.argv[1:])
