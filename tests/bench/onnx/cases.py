"""What the benchmark runs, and how each case is exported and compiled in the work folder."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import measures
import models

HERE = Path(__file__).resolve().parent

# Each model's network, and the form in which it is exported.
MODELS = {name: (name, "f32") for name in models.NETWORKS} | {
    "lraspp_fp16": ("lraspp", "fp16"),
    "resnet50_qdq": ("resnet50", "qdq"),
    "resnet50_qoperator": ("resnet50", "qoperator"),
}
EXPORTERS = ["published", "torchscript", "dynamo"]
# The bound on measures.largest_error in each precision. TF32 and f16 keep the same 11 bits. In 8
# bits, a sum that rounds the other way moves later layers by whole steps. Rounding each layer
# to f16 gives up to 0.02, and one layer with its filters in the wrong order typically 0.5 or more.
TOLERANCES = {"f32": 3e-4, "tf32": 0.05, "f16": 0.05, "int8": 0.1}


def run(*command: object, **settings: str) -> None:
    words = [str(word) for word in command]
    result = subprocess.run(words, env=os.environ | settings, capture_output=True, text=True)
    if result.returncode != 0:
        raise RuntimeError(f"{Path(words[0]).name}: {result.stderr[-600:]}")


@dataclass(frozen=True)
class Export:
    model: str
    exporter: str
    fixed: bool  # Whether the batch is one, as the exporters leave it unless told.
    work: Path

    @property
    def folder(self) -> Path:
        return self.work / f"{self.model}-{self.exporter}{'' if self.fixed else '-open'}"

    def make(self, published: str) -> None:
        samples = 1 if self.fixed else 3
        if not (self.folder / f"test_data_set_{samples - 1}/output_0.pb").exists():
            script = sys.executable, "-B", HERE / "export.py"
            how = *MODELS[self.model], self.exporter, "fixed" if self.fixed else "open"
            run(*script, self.folder, *how, samples, published, OMP_NUM_THREADS="1")


@dataclass(frozen=True)
class Case:
    export: Export
    precision: str
    batch: int

    def __str__(self) -> str:
        return f"{self.export.model}-{self.export.exporter}-{self.precision}-{self.batch}"

    @property
    def network(self) -> str:
        return MODELS[self.export.model][0]

    @property
    def dimensions(self) -> dict[str, int]:
        if self.export.exporter == "published":
            return {"batch_size": self.batch, "sequence_length": models.TOKENS}
        return {} if self.export.fixed else {"batch": self.batch}

    def build(self, prefix: Path) -> Path:
        """Returns a library for worker.py, which is made again if it is older than its sources."""
        tool = hashlib.sha256(bytes(prefix)).hexdigest()[:8]
        folder = self.export.work / f"modules-{tool}" / str(self)
        library, model = folder / "model.so", self.export.folder / "model.onnx"
        sources = [model, prefix / "bin/kernelbind", *prefix.glob("share/kernelbind/registry/**/*")]
        if library.exists() and all(s.stat().st_mtime < library.stat().st_mtime for s in sources):
            return library
        options = [f"--dimension={name}={size}" for name, size in self.dimensions.items()]
        if self.precision != "f32" and MODELS[self.export.model][1] == "f32":
            options.append(f"--precision={self.precision}")
        run(prefix / "bin/kernelbind", "onnx", model, "-o", folder, *options)
        ports = range(len(measures.input_files(self.export.folder)) + 1)
        run(
            *(
                "cc",
                "-O1",
                "-shared",
                "-fPIC",
                HERE / "run.c",
                folder / "model.kb.c",
                "-o",
                library,
            ),
            "-DPORTS=" + ",".join(f"buffers[{port}]" for port in ports),
            *(f"-I{folder}", f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"),
            *("-Wl,--no-as-needed", "-lkernelbind-builtins", "-lkernelbind"),
        )
        for weights in folder.glob("*.bin"):
            weights.unlink()
        return library


def precisions_of(model: str, on_gpu: bool) -> list[str]:
    form = MODELS[model][1]
    if form == "f32":
        return ["f32", "tf32", "f16"] if on_gpu else ["f32"]
    return ["f16" if form == "fp16" else "int8"]


def exports_of(model: str, exporters: list[str], batch: int, work: Path) -> Iterator[Export]:
    """A larger batch takes only the first exporter, as they differ in nothing that it changes."""
    usable = [each for each in exporters if each != "published" or model == "minilm"]
    for exporter in usable if batch == 1 else usable[:1]:
        yield Export(model, exporter, batch == 1, work)
