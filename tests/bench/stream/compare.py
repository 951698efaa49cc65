"""Runs the stream sample and its plain-OpenCL twin in turn, and compares their bandwidths.

usage: compare.py STREAM TWIN KERNEL_FILE [--elements COUNT] [--runs COUNT]
"""

import statistics
import subprocess
import sys

ROUNDS = 5


def measure(command: list[str]) -> tuple[str, dict[str, float]]:
    """Returns the line that names the device, and each kernel's GB/s."""
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split(
        "\n"
    )
    rows = [line.split() for line in lines if line.endswith("GB/s")]
    return lines[0], {row[0]: float(row[1]) for row in rows}


def main(sample: str, twin: str, kernel_file: str, *options: str) -> None:
    rounds = [
        (measure([sample, *options]), measure([twin, kernel_file, *options])) for _ in range(ROUNDS)
    ]
    (heading, kernels), (twin_heading, _) = rounds[0]
    if heading != twin_heading:
        sys.exit(f"the two did not run alike:\n{heading}\n{twin_heading}")
    print(f"{heading}; median GB/s of {ROUNDS} rounds")
    print(f"{'':6}{'kernelbind':>12}{'plain C':>12}{'ratio':>8}")
    for kernel in kernels:
        ours, plain = (
            statistics.median(pair[side][1][kernel] for pair in rounds) for side in (0, 1)
        )
        print(f"{kernel:6}{ours:12.1f}{plain:12.1f}{ours / plain:8.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
