"""Generated kernels at their edges, with a CPU's schedule and with a GPU's."""

import unittest

import numpy as np
from case import Case, seeded_input
from graphs import Graph
from reference import Array, softmax

HUGE = (1 << 63) - 1


class Indices(Case):
    """Under Oclgrind, an access outside a buffer fails the test."""

    def test_an_index_that_is_out_of_range_touches_nothing(self) -> None:
        graph = Graph(16)
        x = seeded_input(graph, "x", 3, 4)
        indices = np.array([[2], [3], [-3], [-4], [HUGE], [-HUGE - 1], [1 << 32], [2]])
        updates = seeded_input(graph, "updates", 8, 4)
        graph.input("indices", [8, 1], "int64")
        is_valid = (indices >= -3) & (indices < 3)
        rows = np.where(is_valid, x[np.where(is_valid, indices, 0)[:, 0]], np.nan)
        whole = graph.add("Cast", graph.add("Mul", "x", graph.constant(100)), to=6)
        summed = x.copy()
        np.add.at(summed, [2, 0, 2], updates[[0, 2, 7]])
        outputs = {
            graph.add("Gather", "x", "indices"): rows[:, None],
            graph.add("GatherND", "x", "indices"): rows,
            graph.add("GatherElements", "x", "indices"): rows[:, :1],
            graph.add("GatherND", whole, "indices"): np.nan_to_num(rows * 100).astype("int32"),
            graph.add("ScatterND", "x", "indices", "updates", reduction="add"): summed,
        }
        self.check_each_plan(self.save_data(graph, [x, updates, indices], outputs))


class Teams(Case):
    """Under Oclgrind, a race between the work-items of a reduction fails the test."""

    def test_rows_and_columns_that_fill_no_work_group(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 5, 140)
        y = seeded_input(graph, "y", 70, 12)
        outputs = {
            graph.add("Softmax", "x"): softmax(x, 1),
            graph.add("ArgMax", "x", axis=1, keepdims=0): x.argmax(1),
            graph.add("ReduceMean", "y", axes=[0], keepdims=0): y.mean(0),
            graph.add("Softmax", "y", axis=0): softmax(y, 0),
        }
        self.check_each_plan(self.save_data(graph, [x, y], outputs))

    def test_many_reductions_share_their_local_memory(self) -> None:
        graph = Graph()
        inputs = [seeded_input(graph, f"x{index}", 40, 8) for index in range(13)]
        extremes = [graph.add("ReduceMax", f"x{index}", axes=[0]) for index in range(13)]
        total = np.max(inputs, 1, keepdims=True).sum(0)
        self.check(self.save_data(graph, inputs, {graph.add("Sum", *extremes): total}), plan="gpu")

    def test_a_row_is_normalised_in_place(self) -> None:
        graph = Graph()
        x, eye = seeded_input(graph, "x", 3, 72), graph.constant(np.eye(72))
        name = graph.add("MatMul", graph.add("Softmax", graph.add("MatMul", "x", eye)), eye)
        model = self.save_data(graph, [x], {name: softmax(x, 1)})
        self.assertEqual(self.steps(model, "gpu")[1][2], "#0 #0")
        self.check_each_plan(model)


class Halves(Case):
    def test_a_running_sum_is_kept_in_float(self) -> None:
        graph = Graph()
        name = graph.add("CumSum", graph.input("x", [2100], "float16"), graph.constant(0, "int64"))
        sums = np.arange(1, 2101).astype("float16")
        self.check(self.save_data(graph, [np.ones(2100, "float16")], {name: sums}), "--rtol=0")

    def test_a_cast_to_half_rounds_even_if_it_is_undone(self) -> None:
        graph = Graph()
        x = np.array([0.1, -2049, 2051, 65519, 65520, -1e9, 3e-8, 1e-6, 0, np.nan], "float32")
        name = graph.add("Cast", graph.add("Cast", graph.input("x", [10]), to=10), to=1)
        with np.errstate(over="ignore"):
            y = x.astype("float16").astype("float32")
        self.check_each_plan(self.save_data(graph, [x], {name: y}), "--atol=0", "--rtol=0")


class Values(Case):
    def test_long_reductions_are_cut_in_two_and_keep_their_digits(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 100_003, 4) + 100
        flat = graph.add("Reshape", "x", graph.constant([1, 1, -1], "int64"))
        wide = x.astype(float)
        one, zero = graph.constant([1]), graph.constant([0])
        outputs = {
            graph.add("ReduceMean", "x", axes=[0], keepdims=0): wide.mean(0),
            graph.add("ArgMin", flat, axis=2, keepdims=0): x.argmin().reshape(1, 1),
            graph.add("InstanceNormalization", flat, one, zero): (
                (wide - wide.mean()) / np.sqrt(wide.var() + 1e-5)
            ).reshape(1, 1, -1),
        }
        model = self.save_data(graph, [x], outputs)
        for plan in ("gpu", "planar"):
            self.assertEqual(sum("ReduceMean" in step[-1] for step in self.steps(model, plan)), 2)
        self.check_each_plan(model, "--atol=3e-4", "--rtol=1e-6")

    def test_integers_wrap_and_never_trap(self) -> None:
        graph = Graph(14)
        a = np.array([7, -7, HUGE, -HUGE - 1, 5, 1 << 60] * 3)
        b = np.array([2, 2, 1, -1, 0, (1 << 60) - 1] * 3)
        graph.input("a", [18], "int64")
        graph.input("b", [18], "int64")
        narrow = graph.add("Cast", "a", to=3)
        outputs = {
            graph.add("Add", "a", "b"): a + b,
            graph.add("Sub", "a", "b"): a - b,
            graph.add("Div", "a", "b"): np.array([3, -3, HUGE, -HUGE - 1, 0, 1] * 3),
            graph.add("Mod", "a", "b"): np.array([1, 1, 0, 0, 0, 1] * 3),
            graph.add("Mul", narrow, graph.constant(40, "int8")): (a * 40).astype("int8"),
        }
        self.check_each_plan(self.save_data(graph, [a, b], outputs))

    def test_a_nan_reaches_the_extremes(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 3, 50)
        x[1, 37] = np.nan
        outputs: dict[str, Array] = {
            graph.add("ReduceMax", "x", axes=[1], keepdims=0): x.max(1),
            graph.add("ArgMin", "x", axis=1, keepdims=0): x.argmin(1),
            graph.add("Min", graph.constant(0), "x"): np.minimum(0, x),
        }
        self.check_each_plan(self.save_data(graph, [x], outputs))

    def test_einsum(self) -> None:
        graph = Graph()
        inputs = {"a": (2, 3, 3), "b": (2, 4, 3), "c": (4,)}
        values = {name: seeded_input(graph, name, *shape) for name, shape in inputs.items()}
        outputs = {
            graph.add("Einsum", *names, equation=equation): np.einsum(
                equation, *(values[name].astype(float) for name in names)
            )
            for equation, names in (
                ("...ij,...kj", "ab"),
                ("bii,bki,k->ib", "abc"),
                ("bij, k -> kj", "ac"),
            )
        }
        self.check(self.save_data(graph, list(values.values()), outputs))


if __name__ == "__main__":
    unittest.main()
