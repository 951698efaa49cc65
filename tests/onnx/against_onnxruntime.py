"""Compares kernelbind with ONNX Runtime on seeded graphs. Needs onnxruntime, so CI leaves it out.

usage: against_onnxruntime.py KERNELBIND FOLDER FIRST_SEED COUNT

Each graph runs under each plan, the last of them with the least memory budget that will do. Those
that fail stay in FOLDER.
"""

import os
import shutil
import sys
from pathlib import Path

from command import PLANS, Command
from graphs import save_case
from random_graphs import RandomGraph

NODES = 40


def passes(kernelbind: Command, seed: int, folder: Path) -> bool:
    graph = RandomGraph(seed, NODES)
    inputs = [graph.values[port.name] for port in graph.inputs]
    outputs = [graph.values[name] for name in graph.outputs]
    model = save_case(folder, graph.model(*graph.outputs), inputs, outputs)
    plans = list(PLANS)
    graph.dice.shuffle(plans)
    for plan in plans:
        options = ["--check", str(folder), "--atol", "2e-4"]
        if plan == plans[-1]:
            options += ["--memory-budget", str(kernelbind.least_budget(model) + graph.pick(0, 500))]
        result = kernelbind.run(model, *options, plan=plan)
        if result.returncode != 0:
            lines = [line for line in result.stdout.splitlines() if " matches: " not in line]
            print(f"seed {seed}, {plan}, {' '.join(options)}:", *lines, result.stderr, sep="\n")
            return False
    shutil.rmtree(folder)
    return True


def main(program: str, folder: Path, first: int, count: int) -> int:
    os.environ["POCL_WORK_GROUP_SPECIALIZATION"] = "0"
    seeds = range(first, first + count)
    passed = sum(passes(Command(program), seed, folder / str(seed)) for seed in seeds)
    print(f"Of {count} graphs, {passed} match.")
    return 0 if passed == count else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])))
