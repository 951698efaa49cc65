"""Runs a pretrained ResNet-18 through a generated module, beside its peers.

It fails unless the logits are within 1e-3 of ONNX Runtime's, with the same top five.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import onnx
import peers
import resnet18
from safetensors.numpy import load_file

HERE = Path(__file__).resolve().parent
TOLERANCE = 1e-3


def build_program(prefix: Path, model: Path, batch: int) -> Path:
    folder = model.parent / f"batch{batch}"
    generate = [prefix / "bin/kernelbind", "onnx", model, "-o", folder]
    subprocess.run([*map(str, generate), f"--dimension=batch={batch}"], check=True)
    sources = [str(HERE / "run.c"), str(folder / "resnet18.kb.c")]
    headers = [f"-I{folder}", f"-I{HERE.parents[2]}/runtime/include"]
    libraries = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lkernelbind-builtins"]
    link = ["-lkernelbind", "-lOpenCL", "-o", str(folder / "run")]
    subprocess.run(["cc", "-O1", *sources, *headers, *libraries, *link], check=True)
    return folder / "run"


def top_five(logits: peers.Array) -> peers.Array:
    return np.argsort(-logits, axis=1)[:, :5]


def agrees(name: str, logits: peers.Array, reference: peers.Array) -> bool:
    difference = float(np.abs(logits - reference).max())
    same = int((top_five(logits) == top_five(reference)).all(axis=1).sum())
    print(
        f"  {name} against ONNX Runtime: logits within {difference:.1e}, "
        f"and the same top five for {same} of {len(logits)} images"
    )
    return difference <= TOLERANCE and same == len(logits)


def compare(
    options: argparse.Namespace, model: Path, weights: dict[str, peers.Array], batch: int
) -> bool:
    on_gpu = os.environ.setdefault("KERNELBIND_DEVICE", "cpu") == "gpu"
    program = build_program(options.prefix.resolve(), model, batch)
    images = resnet18.make_images(batch)
    files = [str(program.with_name(name)) for name in ("images", "logits")]
    images.tofile(files[0])
    reference, rivals = peers.on_cpu(model, images)
    if on_gpu:
        theirs, rivals = peers.on_gpu(weights, images)

    runs = 100 if on_gpu else max(5, 40 // batch)
    times: dict[str, list[float]] = {name: [] for name in ("kernelbind", *rivals)}
    for _ in range(options.rounds):
        time.sleep(0.2)  # A peer's threads spin for a while.
        printed = subprocess.check_output([str(program), *files, str(runs)], text=True)
        ours, plan, device = printed.strip().split(maxsplit=2)
        times["kernelbind"].append(float(ours))
        for name, call in rivals.items():
            times[name].append(peers.milliseconds(call, runs))

    print(f"Batch {batch} on {device}, with the plan {plan}")
    medians = {name: statistics.median(each) for name, each in times.items()}
    for name, median in medians.items():
        ratio = f"; kernelbind takes {medians['kernelbind'] / median:.2f}x" * (name in rivals)
        print(f"  {name}: {median:.3f} ms{ratio}")
    if on_gpu:
        agrees("PyTorch", theirs, reference)
    logits = np.fromfile(files[1], np.float32).reshape(reference.shape)
    return agrees("kernelbind", logits, reference)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="a build's folder, with bin and lib")
    parser.add_argument("--weights", help="model.safetensors, which is otherwise downloaded")
    parser.add_argument("--batches", type=int, nargs="+", default=[1, 16])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not options.weights:
        from huggingface_hub import hf_hub_download

        options.weights = hf_hub_download(resnet18.REPOSITORY, "model.safetensors")
    weights = load_file(options.weights)
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "resnet18.onnx"
        onnx.save(resnet18.make_model(weights), model)
        results = [compare(options, model, weights, batch) for batch in options.batches]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
