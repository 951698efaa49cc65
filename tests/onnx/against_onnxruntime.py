"""Compares kernelbind with ONNX Runtime on seeded graphs.

Each graph runs under each of its plans, and then with about the least memory budget that will do.
One that fails is cut down to the nodes that it needs to fail, and left in FOLDER/SEED.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import onnx
from command import Command
from graphs import Graph, save_case
from random_graphs import make_graph
from random_graphs.graph import RandomGraph

NODES = 40


@dataclass(frozen=True)
class Part:
    """What these outputs need of a graph, if the tensors in `cuts` are given as inputs."""

    whole: RandomGraph
    outputs: tuple[str, ...]
    cuts: frozenset[str] = frozenset()

    def graph(self) -> Graph:
        part, needed = Graph(self.whole.opset), set(self.outputs)
        for node in reversed(self.whole.nodes):
            if (needed - self.cuts).intersection(node.output):
                part.nodes.insert(0, node)
                needed.update(node.input)
        made = {name for node in part.nodes for name in node.output}
        for name in sorted(needed - made - {""}):
            if name in self.whole.constants:
                part.constants[name] = self.whole.constants[name]
            else:
                part.input(name, list(self.whole.shape(name)), self.whole.dtype(name))
        return part

    def save(self, folder: Path) -> Path:
        shutil.rmtree(folder, ignore_errors=True)
        graph, values = self.graph(), self.whole.values
        inputs = [values[port.name] for port in graph.inputs]
        outputs = [values[name] for name in self.outputs]
        return save_case(folder, graph.model(*self.outputs), inputs, outputs)


@dataclass(frozen=True)
class Trial:
    kernelbind: Command
    folder: Path
    plan: str
    options: tuple[str, ...]

    def run(self, part: Part) -> subprocess.CompletedProcess[str]:
        model = part.save(self.folder)
        return self.kernelbind.run(model, "--check", self.folder, *self.options, plan=self.plan)

    def shrink(self, part: Part, failure: subprocess.CompletedProcess[str]) -> Part:
        """Drops outputs and then nodes, as long as it fails in the same way."""

        def way(result: subprocess.CompletedProcess[str]) -> object:
            return result.returncode, bool(result.stdout), re.findall("[a-z]+", result.stderr)[-4:]

        def still_fails(smaller: Part) -> bool:
            return bool(smaller.outputs) and way(self.run(smaller)) == way(failure)

        wrong = re.findall(r"^ *'(\w+)'(?! matches)", failure.stdout, re.MULTILINE)
        if still_fails(smaller := replace(part, outputs=tuple(wrong[:1]))):
            part = smaller
        for name in part.outputs[::-1]:
            outputs = tuple(each for each in part.outputs if each != name)
            if still_fails(smaller := replace(part, outputs=outputs)):
                part = smaller
        for node in part.graph().nodes[::-1]:
            if node not in part.graph().nodes:
                continue
            if set(node.output).isdisjoint(part.outputs):
                smaller = replace(part, cuts=part.cuts.union(node.output))
            else:
                made = {name for each in part.graph().nodes for name in each.output}
                kept = {*part.outputs, *made.intersection(node.input)}.difference(node.output)
                smaller = replace(part, outputs=tuple(sorted(kept)))
            if still_fails(smaller):
                part = smaller
        return part


def trials(kernelbind: Command, part: Part, folder: Path) -> list[Trial]:
    graph, model = part.whole, part.save(folder)
    options: tuple[str, ...] = (f"--atol={graph.tolerance}", f"--rtol={graph.tolerance}")
    if graph.coarse:
        options += (f"--precision={graph.pick('f32', 'tf32', 'f16', 'f16')}",)
    listed = kernelbind.run(model, "--plan").stdout
    plans = re.findall(r"^Plan (\w+)", listed, re.MULTILINE)
    if not plans:
        return [Trial(kernelbind, folder, "", (*options, "--plan"))]
    budget = f"--memory-budget={kernelbind.least_budget(model) + graph.pick(0, 500)}"
    with_budget = Trial(kernelbind, folder, "", (*options, budget))
    return [*(Trial(kernelbind, folder, plan, options) for plan in plans), with_budget]


def passes(kernelbind: Command, seed: int, folder: Path, one_plan: bool) -> bool:
    graph = make_graph(seed, NODES)
    part = Part(graph, tuple(graph.outputs))
    every = trials(kernelbind, part, folder)
    for trial in [every[seed % len(every)]] if one_plan else every:
        if (result := trial.run(part)).returncode != 0:
            part = trial.shrink(part, result)
            result = trial.run(part)
            command = f"kernelbind onnx model.onnx --check . {' '.join(trial.options)}"
            report = [
                f"Seed {seed}, opset {graph.opset}: KERNELBIND_PLAN={trial.plan} {command}",
                onnx.printer.to_text(part.graph().model(*part.outputs).graph)[:4000],
                f"Status {result.returncode}: {result.stdout}{result.stderr[:2000]}",
            ]
            (folder / "report.txt").write_text("\n".join(report))
            print(*report, sep="\n", flush=True)
            return False
    shutil.rmtree(folder)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernelbind", type=Command)
    parser.add_argument("folder", type=Path)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--one-plan", action="store_true", help="the graphs take the plans in turn")
    options = parser.parse_args()
    os.environ["POCL_WORK_GROUP_SPECIALIZATION"] = "0"
    passed = sum(
        passes(options.kernelbind, seed, options.folder / str(seed), options.one_plan)
        for seed in range(options.first_seed, options.first_seed + options.count)
    )
    print(f"Of {options.count} graphs, {passed} match.")
    return 0 if passed == options.count else 1


if __name__ == "__main__":
    sys.exit(main())
