"""What is fused: the calls of each plan, and their results against NumPy's."""

import math
import re
import unittest
from collections.abc import Callable
from pathlib import Path

import numpy as np
from case import Case, add_conv, kernelbind, seeded_input
from graphs import Graph
from reference import Array, conv, max_pool, relu, softmax

erf = np.vectorize(math.erf)


def sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


def longs(graph: Graph, *values: int) -> str:
    return graph.constant(values, "int64")


def add_linear(graph: Graph, name: str, x: Array, width: int) -> tuple[str, Array]:
    weights, bias = graph.seeded(x.shape[-1], width, scale=0.3), graph.seeded(width)
    result = x @ graph.constants[weights].astype(float) + graph.constants[bias]
    return graph.add("Add", bias, graph.add("MatMul", name, weights)), result


def activations(graph: Graph) -> list[tuple[Callable[[str], str], Callable[[Array], Array]]]:
    """As exporters spell them."""
    add, number = graph.add, graph.constant

    def erf_part(x: str) -> str:
        return add("Add", add("Erf", add("Div", x, number(2**0.5))), number(1))

    def tanh_part(x: str) -> str:
        inner = add("Add", x, add("Mul", number(0.044715), add("Pow", x, number(3))))
        return add("Add", number(1), add("Tanh", add("Mul", inner, number((2 / np.pi) ** 0.5))))

    def relu6(x: str) -> str:
        return add("Clip", add("Add", x, number(3)), number(0), number(6))

    return [
        (lambda x: add("Mul", add("Sigmoid", x), x), lambda x: x * sigmoid(x)),
        (
            lambda x: add("Mul", add("Mul", x, erf_part(x)), number(0.5)),
            lambda x: x * (1 + erf(x / 2**0.5)) / 2,
        ),
        (
            lambda x: add("Mul", add("Mul", x, number(0.5)), tanh_part(x)),
            lambda x: x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))) / 2,
        ),
        (
            lambda x: add("Div", add("Mul", x, relu6(x)), number(6)),
            lambda x: x * (x + 3).clip(0, 6) / 6,
        ),
        (lambda x: add("Min", add("Max", number(0), x), number(0.5)), lambda x: x.clip(0, 0.5)),
    ]


class Fusion(Case):
    def calls(self, model: Path, plan: str = "gpu", *options: str) -> list[str]:
        """The kind of each built-in, and "kernel" for a generated one."""
        names = [step[1] for step in self.steps(model, plan, *options)]
        return [name.split(".")[2] if "." in name else "kernel" for name in names]

    def test_activations_go_into_the_product_however_they_are_spelled(self) -> None:
        graph = Graph()
        name, y = "x", (x := seeded_input(graph, "x", 2, 3, 8))
        for spelled, function in activations(graph):
            name, y = add_linear(graph, name, y, 8)
            name, y = spelled(name), function(y)
        model = self.save_data(graph, [x], {name: y})
        self.assertEqual(self.calls(model), ["conv2d"] * 5)
        self.check(model)

    def test_what_only_resembles_an_activation_is_not_taken_for_one(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 3, 8)
        name, y = add_linear(graph, "x", x, 8)
        steeper = graph.add("Sigmoid", graph.add("Mul", name, graph.constant(1.001)))
        model = self.save_data(
            graph, [x], {graph.add("Mul", name, steeper): y * sigmoid(1.001 * y)}
        )
        self.assertEqual(self.calls(model), ["conv2d", "kernel"])
        self.check(model)

    def test_gates_go_into_the_convolutions_beside_them(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 2, 8, 5, 6)
        name, y = add_conv(graph, "x", x, 8)
        gate, z = add_conv(graph, name, y, 8)
        name, y = graph.add("Mul", graph.add("Sigmoid", gate), name), sigmoid(z) * y
        squeezed = graph.add("Sigmoid", graph.add("GlobalAveragePool", name))
        weights = graph.seeded(3, 8, 1, 1)
        name = graph.add("Conv", graph.add("Mul", squeezed, name), weights)
        y = conv(y * sigmoid(y.mean((2, 3), keepdims=True)), graph.constants[weights])
        model = self.save_data(graph, [x], {name: y})
        self.assertEqual(
            self.calls(model), ["kernel", "conv2d", "conv2d", "kernel", "conv2d", "kernel"]
        )
        self.check_each_plan(model)

    def test_a_concatenations_inputs_are_written_in_place(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 1, 8, 4, 6)
        skip, y = add_conv(graph, "x", x, 8)
        pooled = graph.add("MaxPool", skip, kernel_shape=[2, 2], strides=[2, 2])
        low, z = add_conv(graph, pooled, max_pool(y), 8)
        side, w = add_conv(graph, skip, y, 16)
        wide = graph.add("Resize", low, "", graph.constant([1, 1, 2, 2]))
        joined = np.concatenate([z.repeat(2, 2).repeat(2, 3), y, w], 1)
        name, y = add_conv(graph, graph.add("Concat", wide, skip, side, axis=1), joined)
        model = self.save_data(graph, [x], {name: y})
        # `side` reads the concatenation's buffer if `skip` is in it, and so cannot write there too.
        labels = [step[-1] for step in self.steps(model, "gpu")]
        self.assertEqual(sum(label.startswith("Concat") for label in labels), 1, labels)
        self.check_each_plan(model)

    def test_the_steps_of_an_unrolled_loop_share_their_kernels(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 50, 8)
        rows = [graph.add("Gather", "x", longs(graph, index)) for index in range(50)]
        name = graph.add("Concat", *[graph.add("Tanh", row) for row in rows[::-1]], axis=0)
        model = self.save_data(graph, [x], {name: np.tanh(x[::-1])})
        for plan in ("gpu", "planar"):
            self.assertLessEqual(len({step[1] for step in self.steps(model, plan)}), 3)
        self.check_each_plan(model)

    def test_a_scatter_of_constants_is_a_constant(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 3, 2)
        places = graph.constant([[2, 0], [0, -1]], "int64")
        mask = graph.add(
            "ScatterND", graph.constant(np.ones((3, 2))), places, graph.constant([4, 5])
        )
        model = self.save_data(
            graph, [x], {graph.add("Mul", "x", mask): x * [[1, 5], [1, 1], [4, 1]]}
        )
        self.assertEqual(self.calls(model), ["kernel"])
        self.check(model)

    def test_a_spelled_out_layer_normalisation_is_one_kernel(self) -> None:
        graph = Graph()
        x, other = seeded_input(graph, "x", 3, 5, 44), seeded_input(graph, "other", 3, 5, 44)
        name, scale = graph.add("Add", "x", "other"), graph.seeded(44)
        name = graph.add("Sub", name, graph.add("ReduceMean", name, axes=[-1]))
        variance = graph.add("ReduceMean", graph.add("Pow", name, graph.constant(2)), axes=[-1])
        spread = graph.add("Sqrt", graph.add("Add", variance, graph.constant(1e-5)))
        name = graph.add("Mul", graph.add("Div", name, spread), scale)
        y = (x + other).astype(float)
        y = (y - y.mean(2, keepdims=True)) / np.sqrt(y.var(2, keepdims=True) + 1e-5)
        model = self.save_data(graph, [x, other], {name: y * graph.constants[scale]})
        self.assertEqual([self.calls(model, plan) for plan in ("gpu", "planar")], [["kernel"]] * 2)
        self.check_each_plan(model)

    def attention(self, masking: str) -> Path:
        graph = Graph()
        x = seeded_input(graph, "x", 2, 5, 16)
        graph.input("keep", [2, 1, 1, 5], "bool")
        keep = np.array([[1, 0, 1, 1, 0], [masking != "all"] * 5], bool).reshape(2, 1, 1, 5)

        def heads(*order: int) -> tuple[str, Array]:
            name, y = add_linear(graph, "x", x, 16)
            name = graph.add("Reshape", name, longs(graph, 2, 5, 2, 8))
            return graph.add("Transpose", name, perm=order), y.reshape(2, 5, 2, 8).transpose(order)

        (query, q), (key, k), (value, v) = heads(0, 2, 1, 3), heads(0, 2, 3, 1), heads(0, 2, 1, 3)
        scores = graph.add("MatMul", graph.add("Mul", query, graph.constant(0.5)), key)
        scores = graph.add("Div", scores, graph.constant(2))
        if masking == "where":
            scores = graph.add("Where", "keep", scores, graph.constant(-3.4e38))
        else:
            mask = graph.add("Where", "keep", graph.constant(0), graph.constant(-np.inf))
            scores = graph.add("Reshape", scores, longs(graph, 2, 10, 5))
            scores = graph.add("Add", graph.add("Squeeze", mask, longs(graph, 1)), scores)
            scores = graph.add("Reshape", scores, longs(graph, 2, 2, 5, 5))
        weights = graph.add("Softmax", scores)
        if masking == "all":
            weights = graph.add("Where", graph.add("IsNaN", weights), graph.constant(0), weights)
        name = graph.add("Transpose", graph.add("MatMul", weights, value), perm=[0, 2, 1, 3])
        with np.errstate(invalid="ignore"):
            y = np.nan_to_num(softmax(np.where(keep, q @ k / 4, -np.inf), 3)) @ v
        name = graph.add("Reshape", name, longs(graph, 2, 5, 16))
        return self.save_data(graph, [x, keep], {name: y.transpose(0, 2, 1, 3).reshape(2, 5, 16)})

    def test_attention_is_one_projection_and_one_call(self) -> None:
        for masking in ("add", "all"):
            with self.subTest(masking=masking):
                model = self.attention(masking)
                self.assertEqual(self.calls(model), ["conv2d", "kernel", "attention"])
                self.check(model)

    def test_a_mask_that_replaces_scores_is_not_added_to_them(self) -> None:
        model = self.attention("where")
        self.assertEqual(self.calls(model), ["conv2d", "matmul", "kernel", "matmul", "kernel"])
        self.check(model)

    def test_a_scale_stays_out_of_weights_that_could_not_hold_it(self) -> None:
        graph = Graph()
        graph.input("x", [1, 2], "float16")
        outputs = {}
        for weight, scale in ((200, 1000), (0.02, 2**-15)):
            product = graph.add("MatMul", "x", graph.constant([[weight], [weight]], "float16"))
            name = graph.add("Mul", product, graph.constant(scale, "float16"))
            outputs[name] = np.array([[weight * scale / 16]], "float16")
        model = self.save_data(graph, [np.array([[1, -15 / 16]], "float16")], outputs)
        self.assertEqual(self.calls(model).count("kernel"), 2)
        self.check_each_plan(model)

    def test_a_precision_rounds_only_what_a_built_in_reads_or_writes(self) -> None:
        graph = Graph()
        x, ids = np.ones((1, 8), "float32"), np.full((1, 8), 100_001, "float32")
        graph.input("x", [1, 8])
        graph.input("ids", [1, 8])
        weights = graph.constant(np.eye(8))
        joined = graph.add("Concat", graph.add("MatMul", "x", weights), "ids", axis=1)
        sums = graph.add("CumSum", graph.add("Div", "ids", graph.constant(64)), longs(graph, 1))
        exact = (ids / 64).cumsum(1)
        outputs = {
            graph.add("Abs", joined): np.concatenate([x, ids], 1),
            graph.add("Neg", sums): -exact,
            graph.add("MatMul", sums, weights): exact.astype("float16").astype(float),
        }
        model = self.save_data(graph, [x, ids], outputs)
        self.check(model, "--precision=f16", "--rtol=0", plan="gpu")

    def test_a_tight_budget_undoes_the_fusions_that_need_more_memory(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 1, 64)
        heads = [add_linear(graph, "x", x, 64) for _ in range(4)]
        outputs = {graph.add("Abs", name): abs(y) for name, y in heads}
        model = self.save_data(graph, [x], outputs)
        self.assertEqual(self.calls(model).count("conv2d"), 1)
        self.assertEqual(kernelbind.least_budget(model), 4 * (64 * 64 + 5 * 64))
        self.check_each_plan(model, "--memory-budget=18K")

    def test_a_precision_changes_only_the_gpus_plan_and_shares_its_weights(self) -> None:
        model = self.attention("add")
        names = {
            plan: [step[1] for step in self.steps(model, plan, "--precision=f16") if "." in step[1]]
            for plan in ("gpu", "planar")
        }
        self.assertEqual([name[-3:] for name in names["gpu"]], ["f16"] * 2)
        self.assertEqual([name[-3:] for name in names["planar"]], ["f32"] * 2)
        printed = self.check(model, "--precision=f16", "--atol=1e-2", plan="gpu")
        self.assertGreater(float(re.findall(r"difference is (\S+)", printed)[0]), 1e-5)

        graph = Graph()
        x = seeded_input(graph, "x", 1, 512)
        model = self.save_data(graph, [x], dict([add_linear(graph, "x", x, 512)]))
        self.succeeds(model, "--precision=f16", "-o", self.folder / "out")
        (weights,) = self.folder.glob("out/*.bin")
        self.assertLess(weights.stat().st_size, 4 * 512 * 520)

    def test_a_model_of_halves(self) -> None:
        graph = Graph()
        graph.input("x", [1, 8, 5, 5], "float16")
        x = graph.random.uniform(-1, 1, (1, 8, 5, 5)).astype("float16")
        weights = graph.constant(graph.random.uniform(-0.3, 0.3, (8, 8, 3, 3)), "float16")
        name = graph.add("Relu", graph.add("Conv", "x", weights, pads=[1] * 4))
        y = relu(conv(x, graph.constants[weights], pad=1)) + x
        model = self.save_data(graph, [x], {graph.add("Add", name, "x"): y.astype("float16")})
        self.assertIn("kernelbind.dnn.conv2d.pitched.nhwc.f16", self.succeeds(model, "--plan"))
        self.check_each_plan(model, "--atol=2e-3")
        self.check_each_plan(
            model, "--atol=2e-3", f"--memory-budget={kernelbind.least_budget(model)}"
        )


if __name__ == "__main__":
    unittest.main()
