"""Runs the sweep sample and its plain-OpenCL twin in turn, and compares their times.

Options that it does not know go to both programs.
"""

import argparse
import statistics
import subprocess
import sys


def measure(command: list[str]) -> tuple[str, float]:
    """Returns the device and the answer, and the seconds of the fastest run."""
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    device, answer, seconds = output.splitlines()
    return f"{device}\n{answer}", float(seconds.split()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("programs", nargs=2, help="the sample, then its twin")
    parser.add_argument("--launcher", help="runs a command on a number of ranks")
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--rounds", type=int, default=15)
    settings, options = parser.parse_known_args()
    options = ["--outer", "1", "--inner", "1", "--runs", "10", *options, "--check", "0"]

    headings: set[str] = set()
    rows = []
    for ranks in settings.ranks if settings.launcher else [1]:
        launcher = [settings.launcher, str(ranks)] if settings.launcher else []
        times: tuple[list[float], list[float]] = ([], [])
        for turn in range(settings.rounds):
            for side in (turn % 2, 1 - turn % 2):
                heading, seconds = measure([*launcher, settings.programs[side], *options])
                headings.add(heading)
                times[side].append(seconds)
        ours, plain = map(statistics.median, times)
        rows.append(
            f"{ranks:5}{ours:12.4f}{plain:12.4f}{ours / plain:8.3f}"
            f"{min(times[0]) / min(times[1]):10.3f}"
        )
    if len(headings) != 1:
        sys.exit("the answers differ:\n" + "\n".join(sorted(headings)))
    print(f"{headings.pop()}\nmedian seconds of {settings.rounds} rounds")
    print(f"{'ranks':5}{'kernelbind':>12}{'plain C':>12}{'ratio':>8}   of best", *rows, sep="\n")


if __name__ == "__main__":
    main()
