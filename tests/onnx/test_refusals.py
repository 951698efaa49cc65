"""Models that are unsupported, damaged or absurd."""

import os
import random
import unittest
from pathlib import Path

import onnx
from case import Case, kernelbind, small_model
from graphs import Graph


def varied_model() -> onnx.ModelProto:
    """It has few weights, so that most damage meets its structure."""
    graph = Graph()

    def longs(*values: int) -> str:
        return graph.constant(values, "int64")

    name = graph.input("x", [1, 1, 4, 4])
    name = graph.add("Conv", name, graph.seeded(4, 1, 1, 1), pads=[1, 0, 1, 0], strides=[1, 1])
    name = graph.add("Resize", name, "", graph.constant([1, 1, 2, 1]), mode="linear")
    name = graph.add("MaxPool", name, kernel_shape=[2, 2], dilations=[1, 2], ceil_mode=1)
    name = graph.add("DepthToSpace", name, blocksize=2)
    name = graph.add("Pad", name, longs(0, 0, 1, 0, 0, 1, 0, -1))
    name = graph.add("Slice", name, longs(5), longs(0), longs(2), longs(-2))
    graph.add_with_outputs("Split", [name], ["a", "b"], axis=1)
    name = graph.add("Transpose", graph.add("Concat", "b", "a", axis=3), perm=[3, 2, 1, 0])
    size = graph.add("Gather", graph.add("Shape", name), longs(1))
    name = graph.add("Reshape", name, graph.add("Concat", longs(-1), size, axis=0))
    name = graph.add("Softmax", graph.add("MatMul", name, graph.seeded(3, 1)), axis=0)
    return graph.model(graph.add("QuantizeLinear", name, graph.constant(0.1)))


class Refusals(Case):
    def test_all_that_is_unsupported_is_listed_by_node(self) -> None:
        graph = Graph()
        x = graph.input("x", [1, 1, 4, 4])
        name = graph.add("Relu", graph.add("Det", x, name="first"))
        name = graph.add("Resize", name, name="second", mode="area", colour=1)
        name = graph.add("Gelu", name, name="third", domain="com.example")
        graph.add_with_outputs("MaxPool", [x], ["y", "places"], name="fourth", kernel_shape=[2, 2])
        graph.add("Conv", x, graph.seeded(1, 2, 1, 1), name="fifth")
        errors = self.refused(self.save(graph.model(name, "places")), "5 of its 6 nodes")
        self.assertEqual(
            errors.splitlines()[1:],
            [
                "  node 0, Det 'first': the operator is not supported",
                "  node 2, Resize 'second': the attribute 'colour' is not supported; "
                "mode = 'area' is not supported, only nearest|linear|cubic",
                "  node 3, Gelu 'third': operators of the domain 'com.example' are not supported",
                "  node 4, MaxPool 'fourth': its output 'places' is not supported, only its first",
                "  node 5, Conv 'fifth': its weights [1, 2, 1, 1] in 1 groups do not fit its input "
                "[1, 1, 4, 4]",
            ],
        )

    def test_damage_is_refused_or_harmless(self) -> None:
        path = self.save(varied_model())
        self.succeeds(path, "--plan")
        whole, dice, refusals = path.read_bytes(), random.Random(1), set()
        for trial in range(int(os.environ.get("ONNX_TEST_DAMAGES", 150))):
            damaged = bytearray(whole[: dice.randrange(len(whole))] if trial < 15 else whole)
            for _ in range(0 if trial < 15 else dice.choice([1, 1, 2])):
                value = dice.choice([0, 1, 2, 3, 7, 127, 128, 255, dice.randrange(256)])
                damaged[dice.randrange(len(damaged))] = value
            path.write_bytes(damaged)
            result = kernelbind.run(path, "--plan")
            if result.returncode != 0 or trial < 15:
                self.assertEqual(result.returncode, 1, f"trial {trial}: {result.stderr}")
                self.assertTrue(result.stderr.startswith(f"kernelbind: error: {path}: "), result)
                refusals.add(result.stderr)
        self.assertGreater(len(refusals), 20)

    def test_a_damaged_structure_is_named(self) -> None:
        model = small_model()
        model.graph.initializer[1].raw_data = b"short"
        self.refused(self.save(model), "float[3] takes 12 bytes, and it has 5")
        model = small_model()
        model.graph.node[0].input[1] = "y"
        self.refused(self.save(model), "it reads 'y' before anything defines it")
        model = small_model()
        model.graph.node[0].output[0] = "x"
        self.refused(self.save(model), "it defines 'x' twice")
        model = small_model()
        model.opset_import[0].version = 99
        self.refused(self.save(model), "its opset is 99")

    def test_absurd_sizes(self) -> None:
        self.refused(self.save(small_model([1 << 62, 1 << 62, 3])), "too large")
        self.refused(self.save(small_model([0, 3])), "it has no elements")
        for size, words in ((1 << 40, "too large"), (-3, "negative size")):
            model = small_model()
            model.graph.initializer[1].dims[0] = size
            self.refused(self.save(model), words)

        huge = (1 << 63) - 1
        cases: list[tuple[str, list[object], dict[str, object], str]] = [
            ("Expand", [[1 << 20, 1 << 20, 1, 1]], {}, "too large"),
            ("Pad", [[huge] * 8], {}, "too large"),
            ("Reshape", [[huge, huge, -1]], {}, "too large"),
            ("Split", [[huge]], {}, "cannot split"),
            ("DepthToSpace", [], {"blocksize": huge}, "too large"),
            ("MaxPool", [], {"kernel_shape": [1, 1], "pads": [huge] * 4}, "its pads are"),
            ("MaxPool", [], {"kernel_shape": [1, 1], "pads": [1 << 24] * 4}, "too large"),
            ("Unsqueeze", [], {"axes": range(1_000_000)}, "the limit is 32"),
        ]
        for operator, lists, attributes, words in cases:
            with self.subTest(operator=operator):
                graph = Graph()
                inputs = [graph.input("x", [1] * 4), *(graph.constant(v, "int64") for v in lists)]
                graph.add_with_outputs(operator, inputs, ["y"], **attributes)
                self.refused(self.save(graph.model("y")), words)

        graph = Graph()
        graph.add_with_outputs("Split", [graph.input("x", [200_000])], [*map(str, range(200_000))])
        self.refused(self.save(graph.model("0")), "200000 outputs")
        graph = Graph()
        zeros = graph.add("ConstantOfShape", graph.constant([2_000_000_000], "int64"))
        self.refused(self.save(graph.model(graph.add("Sqrt", zeros))), "too large to compute")

    def test_tables_count_as_computed_constants(self) -> None:
        graph = Graph()
        # Each takes 64 MiB of the allowance and then fails, so the memory is never needed at once.
        ones = graph.add("Expand", graph.constant(1, "int64"), graph.constant([1 << 23], "int64"))
        for _ in range(32):
            graph.add("Div", ones, graph.constant(0, "int64"))
        long = 1 << 20
        name = graph.add("Resize", graph.input("x", [3]), "", "", graph.constant([long], "int64"))
        errors = self.refused(self.save(graph.model(name)), "33 of its 34 nodes")
        self.assertIn(f"Resize 't33': the constant int32[{long}] is too large to compute", errors)

    def test_a_constant_index_that_is_out_of_range_is_refused(self) -> None:
        for operator, more in (("Gather", 0), ("GatherND", 0), ("ScatterND", 1)):
            graph = Graph()
            indices = graph.constant([[1], [-4]], "int64")
            inputs = [graph.input("x", [3]), indices, *[graph.seeded(2)] * more]
            model = self.save(graph.model(graph.add(operator, *inputs)))
            self.refused(model, "its index -4 is outside an axis of size 3")

    def test_open_dimensions_must_be_given(self) -> None:
        model = self.save(small_model(["batch", None, 3]))
        self.refused(model, "give --dimension 'batch'=SIZE --dimension 'x.1'=SIZE")
        self.refused(model, "it has no size called 'bach'", "--dimension=bach=2")
        self.refused(model, "too large", "--dimension=batch=65536", "--dimension=x.1=65536")
        self.succeeds(model, "-o", self.folder, "--dimension=batch=5", "--dimension=x.1=7")
        self.assertRegex((self.folder / "model.kb.h").read_text(), r"y_size\D+105\b")

    def test_an_output_that_is_not_as_declared_is_warned_of(self) -> None:
        real, byte = onnx.TensorProto.FLOAT, onnx.TensorProto.INT8
        cases: list[tuple[int, list[int | str] | None, str]] = [
            (real, [2, 3], ""),
            (real, ["batch", 3], ""),
            (real, None, ""),
            (real, ["batch", 4], "float[?, 4]"),
            (real, [2, 3, 1], "float[2, 3, 1]"),
            (byte, None, "int8"),
        ]
        for element, shape, declared in cases:
            model = small_model()
            model.graph.output[0].CopyFrom(onnx.helper.make_tensor_value_info("y", element, shape))
            path = self.save(model)
            warning = (
                f"kernelbind: warning: {path}: output 'y' is float[2, 3], "
                f"though the model declares {declared}\n"
            )
            for option in ("--plan", f"-o{self.folder}"):
                result = kernelbind.run(path, option)
                self.assertEqual((result.returncode, result.stderr), (0, declared and warning))

    def with_external_data(self, location: str, **entries: str) -> Path:
        model = small_model()
        tensor = model.graph.initializer[1]
        for path in ("inside/data/weights", "inside-not/weights"):
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(b"head" + tensor.raw_data)
        tensor.ClearField("raw_data")
        tensor.data_location = onnx.TensorProto.EXTERNAL
        for key, value in ({"location": location, "offset": "4"} | entries).items():
            tensor.external_data.add(key=key, value=value)
        return self.save(model, "inside/model.onnx")

    def test_external_data_in_the_folder_is_embedded_and_a_dependency(self) -> None:
        outer, inner, depfile = self.folder / "outer", self.folder / "inner", self.folder / "d"
        self.succeeds(self.with_external_data("data/weights"), "-o", outer, "--depfile", depfile)
        self.assertIn("inside/data/weights", depfile.read_text())
        self.succeeds(self.save(small_model()), "-o", inner)
        self.assertEqual((outer / "model.kb.c").read_text(), (inner / "model.kb.c").read_text())

    def test_a_model_and_its_data_may_be_links_into_one_store(self) -> None:
        """As in Hugging Face's cache."""
        blobs, plain, linked = self.folder / "blobs", self.folder / "plain", self.folder / "linked"
        blobs.mkdir()
        self.succeeds(self.save(small_model()), "-o", plain)

        def link(name: str, target: Path) -> Path:
            path = self.folder / "snapshots/main" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            path.symlink_to(os.path.relpath(target, path.parent))
            return path

        def snapshot(folder: str, location: str) -> Path:
            self.with_external_data(location).rename(blobs / "1a")
            (self.folder / "inside/data/weights").rename(blobs / "2b")
            return link(f"{folder}model.onnx", blobs / "1a")

        for folder, location in (("", "weights"), ("onnx/", "weights"), ("onnx/", "data/weights")):
            data, depfile = link(folder + location, blobs / "2b"), self.folder / "d"
            self.succeeds(snapshot(folder, location), "-o", linked, "--depfile", depfile)
            self.assertIn(str(data), depfile.read_text())
            self.assertEqual(*[(path / "model.kb.c").read_text() for path in (plain, linked)])

        (blobs / "3c").symlink_to(self.folder / "inside-not/weights")
        link("elsewhere", self.folder / "inside-not/weights")
        link("through", blobs / "3c")
        link("store", blobs)
        for location in ("elsewhere", "through", "store/2b", "../../blobs/2b"):
            self.refused(snapshot("", location), "outside the model's folder")

    def test_other_external_data_is_refused(self) -> None:
        model = self.with_external_data("data/weights")
        (model.parent / "link").symlink_to(self.folder / "inside-not")
        os.mkfifo(model.parent / "pipe")
        outside = "../inside-not/weights"
        for location in (
            outside,
            f"data/../{outside}",
            "link/weights",
            f"{model.parent}/{outside}",
        ):
            self.refused(self.with_external_data(location), "outside the model's folder")
        for location in ("", "data", "absent", "pipe", "absent/../link/weights"):
            self.refused(self.with_external_data(location), "its data, ")
        for offset, words in (("5", "ends too soon"), (str(2**64 - 1), "too soon"), ("-1", "'-1'")):
            self.refused(self.with_external_data("data/weights", offset=offset), words)
        self.refused(self.with_external_data("data/weights", length="16"), "it takes 12 bytes")


if __name__ == "__main__":
    unittest.main()
