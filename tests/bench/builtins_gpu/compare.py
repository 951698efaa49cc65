"""Runs the built-ins on a GPU, then their peers, and prints the two side by side.

usage: compare.py BENCH_PROGRAM
"""

import importlib.util
import subprocess
import sys
from typing import NamedTuple

# Images, channels, side, filters, window, stride, groups.
LAYERS = ["16 128 56 128 3 1 1", "16 128 56 128 3 1 128", "16 256 56 256 1 1 1"]
RESNET_18 = [
    "3 224 64 7 2 1",
    "64 56 64 3 1 1",
    "64 56 128 3 2 1",
    "64 56 128 1 2 1",
    "128 28 128 3 1 1",
    "128 28 256 3 2 1",
    "128 28 256 1 2 1",
    "256 14 256 3 1 1",
    "256 14 512 3 2 1",
    "256 14 512 1 2 1",
    "512 7 512 3 1 1",
]
CASES = [
    *(f"sgemm {kind} 4096" for kind in ("f32", "f16")),
    *(f"convolution {kind} {layer}" for kind in ("f32", "f16") for layer in LAYERS),
    *(f"convolution fused {images} {layer}" for images in (1, 16) for layer in RESNET_18),
]


class Timing(NamedTuple):
    case: str
    runner: str
    microseconds: float
    bytes_moved: int


def run(program: str, *cases: str) -> tuple[list[str], list[Timing]]:
    """Returns the device's kind and name, and the timings."""
    output = subprocess.run([program, *cases], check=True, stdout=subprocess.PIPE, text=True).stdout
    device, *rows = (line.split("\t") for line in output.splitlines())
    return device, [Timing(row[0], row[1], float(row[2]), int(row[3])) for row in rows]


def time_nvidia_libraries(device: str) -> list[Timing]:
    if "NVIDIA" not in device or not importlib.util.find_spec("torch"):
        print("SKIPPED: cuBLAS and cuDNN, which need an NVIDIA GPU and PyTorch")
        return []
    import peers

    print(peers.describe())
    timings = []
    for case in CASES:
        operation, kind, *sizes = case.replace("fused", "f32").split()
        times = getattr(peers, operation)(kind, *map(int, sizes))
        timings += [Timing(case, peer, time, 0) for peer, time in times.items()]
    return timings


def main(program: str) -> None:
    (kind, device), _ = run(program)
    if kind != "gpu":
        print(f"SKIPPED: {device} is not a GPU")
        return
    print(device)
    _, (triad, *elements) = run(program, "elements 256")
    bandwidth = triad.bytes_moved / triad.microseconds
    for timing in (triad, *elements):
        rate = timing.bytes_moved / timing.microseconds
        print(f"{timing.case:16}{timing.runner:10}{rate / 1000:6.0f} GB/s{rate / bandwidth:6.2f}x")

    timings = run(program, *CASES)[1] + time_nvidia_libraries(device)
    for case in CASES:
        ours, *others = (timing for timing in timings if timing.case == case)
        ratios = "".join(
            f"  {time / ours.microseconds:5.2f}x {peer} ({time:.1f} us)"
            for _, peer, time, _ in others
        )
        print(f"{case:40}{ours.runner:14}{ours.microseconds:8.1f} us{ratios}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
