"""What the tests of `kernelbind onnx` share. ONNX_TEST_KERNELBIND names the program."""

import os
import re
import tempfile
import unittest
from pathlib import Path

import onnx
from command import Command
from graphs import Graph, save_case
from reference import Array, conv

kernelbind = Command(os.environ["ONNX_TEST_KERNELBIND"])


def small_model(shape: list[int | str | None] | None = None) -> onnx.ModelProto:
    """y = 2 * x + [1, 2, 3]"""
    graph = Graph()
    doubled = graph.add("Mul", graph.input("x", shape or [2, 3]), graph.constant(2))
    return graph.model(graph.add("Add", doubled, graph.constant([1, 2, 3]), to_name="y"))


def seeded_input(graph: Graph, name: str, *shape: int) -> Array:
    graph.input(name, list(shape))
    return graph.random.uniform(-1, 1, shape).astype("float32")


def add_conv(graph: Graph, name: str, image: Array, filters: int = 4) -> tuple[str, Array]:
    weights = graph.seeded(filters, image.shape[1], 3, 3, scale=0.3)
    result = conv(image, graph.constants[weights], pad=1)
    return graph.add("Conv", name, weights, pads=[1] * 4), result


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def save(self, model: onnx.ModelProto, name: str = "model.onnx") -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(model.SerializeToString())
        return path

    def save_data(self, graph: Graph, inputs: list[Array], outputs: dict[str, Array]) -> Path:
        arrays = [a.astype("float32") if a.dtype == "float64" else a for a in outputs.values()]
        return save_case(self.folder, graph.model(*outputs), inputs, arrays)

    def succeeds(self, *arguments: str | Path, plan: str = "") -> str:
        result = kernelbind.run(*arguments, plan=plan)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def check(self, model: Path, *options: str, plan: str = "") -> str:
        return self.succeeds(model, "--check", self.folder, "--atol", "1e-5", *options, plan=plan)

    def check_each_plan(self, model: Path, *options: str) -> None:
        budget = [option for option in options if "budget" in option]
        for plan in re.findall(r"^Plan (\w+)", self.succeeds(model, "--plan", *budget), re.M):
            with self.subTest(plan=plan):
                self.assertIn(f"with the plan {plan}:", self.check(model, *options, plan=plan))

    def refused(self, model: Path, words: str, *options: str | Path) -> str:
        result = kernelbind.run(model, "-o", self.folder / "refused", *options)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(words, result.stderr)
        self.assertFalse(list(self.folder.glob("refused/*")))
        return result.stderr

    def steps(self, model: Path, plan: str, *options: str) -> list[list[str]]:
        """The columns of each step that --plan prints."""
        plans = self.succeeds(model, "--plan", *options).split("\n\n")
        (text,) = [text for text in plans if text.startswith(f"Plan {plan}")]
        return [re.split(r"  +", line.strip()) for line in text.splitlines()[2:-1]]
