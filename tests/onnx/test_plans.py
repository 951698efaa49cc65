"""Graphs of several nodes: their plans, and their results against NumPy's."""

import os
import re
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from case import Case, add_conv, kernelbind, seeded_input, small_model
from graphs import Graph, save_case
from reference import Array, conv, max_pool, per_channel, relu, softmax, to_int8


class Plans(Case):
    def classifier(self) -> Path:
        graph = Graph()
        image = seeded_input(graph, "image", 2, 4, 6, 6)
        name, x = add_conv(graph, "image", image)
        for _ in range(3):
            inner, y = add_conv(graph, name, x)
            statistics = [graph.constant(graph.random.uniform(0.5, 1, 4)) for _ in range(4)]
            scale, shift, mean, variance = (per_channel(graph.constants[n]) for n in statistics)
            inner = graph.add("Relu", graph.add("BatchNormalization", inner, *statistics))
            y = relu((y - mean) / np.sqrt(variance + 1e-5) * scale + shift)
            inner, y = add_conv(graph, inner, y)
            name, x = graph.add("Relu", graph.add("Add", name, inner)), relu(x + y)
        name = graph.add("MaxPool", name, kernel_shape=[2, 2], strides=[2, 2])
        dense, bias = graph.seeded(5, 36, scale=0.1), graph.seeded(5)
        name = graph.add("Gemm", graph.add("Flatten", name), dense, bias, transB=1)
        x = max_pool(x).reshape(2, 36) @ graph.constants[dense].T + graph.constants[bias]
        return self.save_data(graph, [image], {graph.add("Softmax", name): softmax(x, 1)})

    def test_convolutions_take_on_what_follows_and_share_buffers(self) -> None:
        model = self.classifier()
        steps = self.steps(model, "planar")
        self.assertEqual(
            [re.sub(r" '.*'", "", step[-1]) for step in steps],
            ["Conv", *["Conv + BatchNormalization + Relu", "Conv + Add + Relu"] * 3]
            + ["MaxPool", "Gemm", "Softmax"],
        )
        self.assertEqual(
            {slot for step in steps for slot in re.findall(r"#\d+", step[2])}, {"#0", "#1"}
        )
        calls = [step[1] for step in self.steps(model, "channels_last")]
        self.assertEqual(calls.count("kernelbind.dnn.conv2d.pitched.nhwc.f32"), 8)
        calls = [step[1] for step in self.steps(model, "unfused")]
        self.assertEqual(calls.count("pocl.dnn.conv2d.nchw.f32"), 7)
        self.check_each_plan(model)

    def test_a_device_takes_the_first_plan_whose_convolution_it_serves_well(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 1, 4, 5, 5)
        model = self.save_data(graph, [x], dict([add_conv(graph, "x", x)]))
        choices = {"channels_last": "", "planar": "*.nhwc.*=semantics"}
        if os.environ["ONNX_TEST_ONEDNN"] == "1":
            choices["unfused"] = "*.nhwc.*=semantics; *.fused.*=semantics"
        else:
            print("SKIPPED: the choice of the plan unfused, which a CPU makes only with oneDNN")
        for plan, choice in choices.items():
            with mock.patch.dict(os.environ, KERNELBIND_IMPLEMENTATION=choice):
                self.assertIn(f"with the plan {plan}:", self.check(model))

    def test_a_budget_is_kept_by_loading_weights(self) -> None:
        model = self.classifier()
        least = kernelbind.least_budget(model)
        self.refused(model, f"at least {least} bytes", "--memory-budget", str(least - 1))
        loads = []
        for budget in (least, least + 1500, 1 << 20):
            option = f"--memory-budget={budget}"
            totals = re.findall(
                r"(\d+) bytes of .* take (\d+)", self.succeeds(model, "--plan", option)
            )
            self.assertLessEqual(max(int(kept) + int(rest) for kept, rest in totals), budget)
            loads.append([step[1] for step in self.steps(model, "planar", option)].count("load"))
        self.assertTrue(loads[0] > loads[1] > loads[2] == 0, loads)
        self.check(model, f"--memory-budget={least}")
        self.check_each_plan(model, f"--memory-budget={least + 1500}")

    def test_a_result_that_others_read_is_not_changed(self) -> None:
        graph = Graph()
        wanted: dict[str, Array] = {}
        x = seeded_input(graph, "x", 1, 4, 5, 5)

        def longs(*values: int) -> str:
            return graph.constant(values, "int64")

        name, y = add_conv(graph, "x", x)  # An output as well.
        wanted |= {name: y, graph.add("Relu", name): relu(y)}
        name, y = add_conv(graph, "x", x)  # Read under another name.
        alias = graph.add("Identity", name)
        wanted |= {graph.add("Relu", alias): relu(y), graph.add("Neg", alias): -y}
        name, y = add_conv(graph, "x", x)  # Its own residual.
        wanted[graph.add("Add", name, name)] = 2 * y
        name, y = add_conv(graph, "x", x)  # Whole in each part of a split.
        graph.add_with_outputs("Split", [graph.add("Expand", name, longs(2, 1, 1, 1))], ["a", "b"])
        wanted |= {graph.add("Relu", "a"): relu(y), graph.add("Neg", "b"): -y}
        name, y = add_conv(graph, "x", x)  # A dense part of it.
        part = graph.add("Slice", name, longs(0), longs(2), longs(1))
        wanted[graph.add("Mul", part, graph.constant([[[2]], [[3]]]))] = y[:, :2] * [[[2]], [[3]]]
        name, y = add_conv(graph, "x", x, 5)  # Scaled along an axis as long as its channels.
        wanted[graph.add("Mul", name, graph.constant(range(5)))] = y * range(5)
        name, y = add_conv(graph, "x", x)  # A residual that is needed afterwards.
        inner, z = add_conv(graph, "x", x)
        wanted[graph.add("Mul", graph.add("Add", inner, name), name)] = (z + y) * y
        name, y = add_conv(graph, "x", x)  # A residual that is also the input.
        inner, z = add_conv(graph, name, y)
        wanted[graph.add("Softmax", graph.add("Add", inner, name), axis=1)] = softmax(z + y, 1)
        wanted["x"] = x
        self.check_each_plan(self.save_data(graph, [x], wanted))

    def test_views_and_layouts(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 2, 3, 4, 6)
        name, y = add_conv(graph, "x", x, 8)
        sizes = graph.constant([3, 5], "int64")
        graph.add_with_outputs("Split", [name, sizes], ["left", "right"], axis=1)
        limited = graph.add(
            "Min", graph.add("Max", graph.constant(0), "right"), graph.constant(0.5)
        )
        name = graph.add("Concat", limited, "left", axis=1)
        y = np.concatenate([y[:, 3:].clip(0, 0.5), y[:, :3]], 1)
        name = graph.add("DepthToSpace", name, blocksize=2, mode="CRD")
        y = y.reshape(2, 2, 2, 2, 4, 6).transpose(0, 1, 4, 2, 5, 3).reshape(2, 2, 8, 12)
        backwards = [graph.constant([value], "int64") for value in (-1, -99, 3, -3)]
        name = graph.add("Transpose", graph.add("Slice", name, *backwards), perm=[0, 3, 2, 1])
        name, y = add_conv(graph, name, y[..., ::-3].transpose(0, 3, 2, 1))
        name = graph.add("Resize", name, "", graph.constant([1, 1, 1, 2]))
        self.check_each_plan(self.save_data(graph, [x], {name: y.repeat(2, 3)}))

    def test_int8_layers_go_to_pocls_entries_and_are_exact(self) -> None:
        graph = Graph()
        x = graph.random.integers(-128, 128, (1, 3, 12, 11)).astype("int8")

        def how(scale: object, zero: int) -> list[str]:
            return [graph.constant(scale), graph.constant(np.full(np.shape(scale), zero), "int8")]

        filters = graph.constant(graph.random.integers(-127, 128, (4, 3, 3, 3)), "int8")
        dense = graph.constant(graph.random.integers(-127, 128, (16, 9)), "int8")
        bias, scales = np.array([900, -700, 0, 5000]), np.array([0.0031, 0.0042, 0.0023, 0.0017])
        name = graph.input("x", list(x.shape), "int8")
        name = graph.add(
            "QLinearConv",
            *[name, *how(1, 7), filters, *how(scales, 0), *how(1, -128)],
            graph.constant(bias, "int32"),
            strides=[2, 2],
        )
        sums = conv(x.astype(int) - 7, graph.constants[filters], stride=2) + per_channel(bias)
        y = max_pool(to_int8(sums * per_channel(scales), -128))
        pooled = graph.add("MaxPool", name, kernel_shape=[2, 2], strides=[2, 2])
        flat = graph.add("Flatten", pooled)
        name = graph.add(
            "QLinearMatMul", flat, *how(1, -128), dense, *how(0.0037, 0), *how(1, -128)
        )
        z = to_int8((y.reshape(1, 16).astype(int) + 128) @ graph.constants[dense] * 0.0037, -128)
        self.assertGreater(len(np.unique(z)), 3)
        model = self.save_data(graph, [x], {pooled: y, name: z})
        self.assertEqual(
            [step[1] for step in self.steps(model, "planar") if "copy" not in step[1]],
            ["pocl.dnn.conv2d.nchw.relu.i8", "pocl.dnn.maxpool.i8", "pocl.dnn.dense.relu.i8"],
        )
        for options in ([], [f"--memory-budget={kernelbind.least_budget(model)}"]):
            self.assertEqual(self.check(model, *options).count("difference is 0\n"), 2)

    def test_a_mismatch_exits_with_1(self) -> None:
        x = np.ones((2, 3), "float32")
        right = 2 * x + np.array([1, 2, 3], "float32")
        for wrong, words in (
            (right + np.eye(2, 3, 2, "float32"), "element 2 is 5, not 6"),
            (right * np.nan, "6 of 6 differ"),
            (right.reshape(3, 2), "it is float[2, 3], not float[3, 2]"),
        ):
            model = save_case(self.folder, small_model(["batch", 3]), [x], [wrong])
            result = kernelbind.run(model, "--check", self.folder)
            self.assertEqual(result.returncode, 1)
            self.assertIn("'y' MISMATCH", result.stdout)
            self.assertIn(words, result.stdout)
        self.check(save_case(self.folder, small_model(["batch", 3]), [x], [right]))

    def test_a_check_names_an_input_that_it_takes_as_a_constant(self) -> None:
        graph = Graph()
        x = seeded_input(graph, "x", 2, 3)
        name = graph.add("Reshape", "x", graph.input("shape", [1], "int64"))
        model = self.save_data(graph, [x, np.array([6])], {name: x.reshape(6)})
        self.assertIn("'shape' is taken as a constant", self.check(model))
        self.refused(model, "'shape' must be a constant")
        strict = kernelbind.run(model, "--check", self.folder, "--strict")
        self.assertEqual(strict.returncode, 1)
        self.assertIn("'shape' must be a constant", strict.stderr)

    def test_a_strict_check_needs_the_sizes_that_a_generation_does(self) -> None:
        x = np.ones((2, 3), "float32")
        y = 2 * x + np.array([1, 2, 3], "float32")
        model = save_case(self.folder, small_model(["batch", 3]), [x], [y])
        strict = kernelbind.run(model, "--check", self.folder, "--strict")
        self.assertEqual(strict.returncode, 1)
        self.assertIn("--dimension", strict.stderr)
        self.assertIn("matches", self.check(model, "--strict", "--dimension", "batch=2"))
        self.assertEqual(kernelbind.run(model, "--strict").returncode, 2)

    def test_corners_and_middles_meet_when_size_times_scale_is_not_whole(self) -> None:
        graph = Graph(19)
        graph.input("x", [5])
        x = np.arange(5, dtype="float32") * 6
        outputs = {}
        for mode, scale, values in (
            ("linear", 1.5, [0, 4, 8, 12, 16, 20, 24]),
            ("linear", 0.5, [0, 24]),
            ("linear", 0.3, [0]),
            ("linear", 1.1, [0, 6, 12, 18, 24]),
            ("nearest", 0.7, [0, 12, 24]),
        ):
            how = {"mode": mode, "coordinate_transformation_mode": "align_corners"}
            name = graph.add("Resize", "x", "", graph.constant([scale]), to_name="", **how)
            outputs[name] = np.array(values, "float32")
        name = graph.add(
            "Resize",
            *["x", "", graph.constant([1.5])],
            nearest_mode="floor",
            coordinate_transformation_mode="half_pixel_symmetric",
        )
        outputs[name] = np.array([0, 0, 6, 12, 12, 18, 24], "float32")
        model = self.save_data(graph, [x], outputs)
        self.check(model)
        self.assertEqual(kernelbind.least_budget(model), 4 * 7)
        self.check(model, "--memory-budget=28")


if __name__ == "__main__":
    os.environ["POCL_WORK_GROUP_SPECIALIZATION"] = "0"
    unittest.main()
