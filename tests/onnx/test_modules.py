"""Modules made of models, built with pkg-config against the kernelbind in ONNX_TEST_PREFIX."""

import os
import subprocess
import unittest
from pathlib import Path

import numpy as np
from case import Case, kernelbind, small_model
from graphs import Graph, save_case

MAKEFILE = """\
CFLAGS += -std=c11 -Wall -Wextra -Werror $(shell pkg-config --cflags kernelbind-builtins)
LDLIBS += $(shell pkg-config --libs kernelbind-builtins)

app: app.o both.kb.o
app.o: both.kb.c
both.kb.c: first.onnx second.onnx paint.cl
\t$(shell pkg-config --variable=generator kernelbind) --module both $^
"""

APP = """\
#include "both.kb.h"
#include <kernelbind/memory.h>
#include <stdio.h>

int main(void) {
  float values[6] = {0, 1, 2, 3, 4, 5};
  cl_mem a, b;
  kb_launch whole = {0}, each = {.global = kb_range1(6)};
  if (kb_create_buffer(NULL, 0, sizeof values, values, &a) ||
      kb_create_buffer(NULL, 0, sizeof values, NULL, &b) || both_first_run(&whole, a, b) ||
      both_negate(&each, b) || both_second_run(&whole, b, a) ||
      kb_read_buffer(NULL, a, 0, sizeof values, values))
    return puts(kb_last_error());
  for (int index = 0; index < 6; ++index)
    printf("%g ", values[index]);
  return 0;
}
"""

SEALED_APP = """\
#include "model.kb.h"
#include <kernelbind/builtins.h>
#include <kernelbind/memory.h>
#include <stdio.h>

int main(void) {
  float x[4] = {1, 2, 3, 4};
  cl_mem a, b;
  kb_launch whole = {0};
  kb_implementation first;
  size_t count;
  const kb_kernel *layer = kb_find_kernel(model_module(), "kernelbind_dnn_conv2d_pitched_nhwc_f32");
  if (kb_create_buffer(NULL, 0, sizeof x, x, &a) || kb_create_buffer(NULL, 0, sizeof x, NULL, &b) ||
      model_run(&whole, a, b) || kb_read_buffer(NULL, b, 0, sizeof x, x) ||
      kb_list_implementations(layer, NULL, &first, 1, &count))
    return puts(kb_last_error());
  printf("%s %s %g %g %g %g", kb_last_implementation(), first.name, x[0], x[1], x[2], x[3]);
  return 0;
}
"""

AWKWARD_NAMES = [
    *["*/\n#error injected\n/*", '"); injected("', "ends in \\", "trigraph ??/", "{}%s%n", "a\0b"],
    *["int", "class", "NULL", "errno", "kb", "launch", "how", "run", "args", "cl_mem", "size_t"],
    *["0", "_", "__FILE__", "a.b", "a/b", "a_b_2", "a_b_size", "naïve\u202e", "\x1b[2J", "n" * 999],
]


class Modules(Case):
    def shell(self, command: str) -> str:
        (package,) = Path(os.environ["ONNX_TEST_PREFIX"]).rglob("kernelbind.pc")
        environment = os.environ | {"PKG_CONFIG_PATH": str(package.parent)}
        result = subprocess.run(
            command, shell=True, cwd=self.folder, env=environment, capture_output=True, text=True
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def test_two_models_and_kernels_make_a_program_without_onnx(self) -> None:
        self.save(small_model(), "first.onnx")
        graph = Graph()
        self.save(
            graph.model(graph.add("Add", graph.input("x", [6]), graph.constant(20))), "second.onnx"
        )
        (self.folder / "paint.cl").write_text(Path(__file__).with_name("paint.cl").read_text())
        (self.folder / "Makefile").write_text(MAKEFILE)
        (self.folder / "app.c").write_text(APP)
        self.shell("make && rm *.onnx")
        self.assertEqual(self.shell("./app"), "19 16 13 13 10 7 ")
        libraries = self.shell("ldd app")
        self.assertIn("libkernelbind-builtins", libraries)
        self.assertNotRegex(libraries, "libonnx|onnx-reader|libprotobuf")
        self.assertNotRegex(self.shell(f"ldd '{kernelbind.program}'"), "libonnx|libprotobuf")

    def test_awkward_names_stay_text(self) -> None:
        graph, outputs = Graph(), []
        for name in AWKWARD_NAMES:
            outputs.append(graph.add("Relu", graph.input(name, [1]), to_name=name + "?", name=name))
        model = self.save(graph.model(*outputs))
        self.assertNotRegex(self.succeeds(model, "--plan", "-o", self.folder), "[\0\x1b]")
        buffers = ", ".join(["b"] * 2 * len(outputs))
        (self.folder / "use.cpp").write_text(
            '#include "model.kb.hpp"\n'
            f"void use(kb::buffer<float> &b) {{ model::run(kb::launch(), {buffers}); }}\n"
        )
        flags = "-fsyntax-only -Wall -Wextra -Werror $(pkg-config --cflags kernelbind-builtins)"
        self.shell(f"$CC -std=c99 -pedantic {flags} model.kb.c && $CXX -std=c++17 {flags} use.cpp")

    def test_a_model_may_have_no_input_and_no_constant(self) -> None:
        graph = Graph()
        self.succeeds(self.save(graph.model(graph.constant([1])), "a.onnx"), "-o", self.folder)
        graph = Graph()
        self.succeeds(self.save(graph.model(graph.input("x", [])), "b.onnx"), "-o", self.folder)
        self.shell("$CC -c -pedantic -Werror $(pkg-config --cflags kernelbind-builtins) ?.kb.c")

    def test_outputs_that_would_not_change_are_not_touched(self) -> None:
        def generate(seed: int) -> set[str]:
            graph = Graph(seed=seed)
            total = graph.add("Add", graph.input("x", [1]), graph.seeded(70_000))
            self.succeeds(self.save(graph.model(total)), "-o", self.folder / "out")
            written = {path for path in self.folder.glob("out/*") if path.stat().st_mtime != 1}
            for path in written:
                os.utime(path, (1, 1))
            return {path.suffix for path in written}

        self.assertEqual(generate(1), {".bin", ".c", ".h", ".hpp"})
        self.assertEqual(generate(1), set())
        # The C file must change too, or nothing would embed the new weights.
        self.assertEqual(generate(2), {".bin", ".c"})

    def test_a_precision_is_one_of_three_and_needs_a_model(self) -> None:
        model = self.save(small_model())
        self.succeeds(model, "--plan", "--precision", "tf32", "--precision=tf32")
        (self.folder / "k.cl").write_text("kernel void k() {}")
        for arguments, words in (
            (["onnx", model, "--precision=f64"], "takes f32, tf32 or f16, not 'f64'"),
            (["onnx", model, "--precision=f16", "--precision=f32"], "is given twice"),
            ([self.folder / "k.cl", "--precision=f16"], "is for a .onnx file"),
        ):
            command = [kernelbind.program, *map(str, arguments), "-o", str(self.folder)]
            result = subprocess.run(command, capture_output=True, text=True)
            self.assertEqual(result.returncode, 2)
            self.assertIn(words, result.stderr)

    def check_copy(self, dtype: str, given: float, wanted: float, *options: str) -> str:
        """What the check prints of a model that copies one number."""
        graph = Graph()
        model = graph.model(graph.add("Identity", graph.input("x", [1], dtype)))
        path = save_case(
            self.folder, model, [np.array([given], dtype)], [np.array([wanted], dtype)]
        )
        result = kernelbind.run(path, "--check", self.folder, *options)
        self.assertEqual(result.returncode, int("MISMATCH" in result.stdout), result.stderr)
        return result.stdout

    def test_the_check_compares_large_integers_exactly(self) -> None:
        self.assertIn("matches", self.check_copy("int64", 2**62 + 1, 2**62 + 1))
        self.assertIn(f"is {2**62 + 1}, not {2**62}\n", self.check_copy("int64", 2**62 + 1, 2**62))
        self.assertIn("MISMATCH", self.check_copy("int64", -(2**63), 2**63 - 1, "--atol=1"))
        self.assertIn(f"not {2**64 - 1}\n", self.check_copy("uint64", 0, 2**64 - 1, "--atol=1"))

    def test_the_check_allows_a_half_a_few_steps(self) -> None:
        self.assertIn("matches", self.check_copy("float16", 1, 1 + 2**-8))
        self.assertIn("MISMATCH", self.check_copy("float16", 1, 1 + 2**-7))
        self.assertIn("MISMATCH", self.check_copy("float16", 1, 1 + 2**-8, "--rtol=1e-3"))
        self.assertIn("MISMATCH", self.check_copy("float32", 1, 1 + 2**-8))

    def test_generated_kernels_are_hidden_and_take_none_of_the_users_flags(self) -> None:
        (self.folder / "k.cl").write_text("kernel void mine(global T *x) { *x = 1; }")
        flags = "-Dget_global_id=+ -Dget_local_id=+ --variant a:T=int --variant b:T=float"
        self.save(small_model())
        self.shell(f"'{kernelbind.program}' --module both k.cl model.onnx --depfile d {flags}")
        self.assertIn("model.planar.cl", (self.folder / "both.kb.c").read_text())
        for name in ("both.kb.h", "both.kb.hpp", "d"):
            self.assertNotRegex((self.folder / name).read_text(), "planar|gpu")

    @unittest.skipUnless(os.environ.get("ONNX_TEST_ONEDNN") == "1", "this build has no oneDNN")
    def test_without_source_onednn_serves_the_products(self) -> None:
        graph = Graph()
        layer = graph.add("Conv", graph.input("x", [1, 1, 2, 2]), graph.constant([[[[2]]]]))
        model = self.save(graph.model(graph.add("MatMul", layer, graph.constant([[1, 2], [3, 4]]))))
        self.succeeds(model, "--target=device:cpu", "--no-source", "-o", self.folder)
        (self.folder / "app.c").write_text(SEALED_APP)
        self.shell("$CC app.c model.kb.c $(pkg-config --cflags --libs kernelbind-builtins)")
        self.assertEqual(self.shell("./a.out"), "planar onednn 14 20 30 44")

    def test_a_bitstream_has_no_plan_for_cpus_or_gpus(self) -> None:
        graph = Graph()
        layer = graph.add("Conv", graph.input("x", [1, 2, 4, 4]), graph.seeded(2, 2, 3, 3))
        model = self.save(graph.model(graph.add("Softmax", layer)))
        compiler = Path(__file__).parent.parent / "boards/compiler"
        board = ["--target=intel-fpga", "--board=a10gx", f"--tool=aoc={compiler}", "--no-embed"]
        self.succeeds(model, *board, "-o", self.folder / "with")
        (bitstream,) = self.folder.glob("with/*.kbin")
        self.assertIn(b"planar", bitstream.read_bytes())
        self.assertNotRegex(bitstream.read_bytes(), b"gpu_|channels_last|pitched")
        self.assertIn('{"gpu"', (self.folder / "with/model.kb.c").read_text())

        sealing = self.folder / "aoc"  # The other stand-in puts the source in its bitstream.
        sealing.write_text('#!/bin/sh\nfor output; do :; done\necho sealed >"$output"\n')
        sealing.chmod(0o755)
        board[2] = f"--tool=aoc={sealing}"
        self.succeeds(model, *board, "--no-source", "-o", self.folder / "without")
        (bitstream,) = self.folder.glob("without/*.kbin")
        self.succeeds(model, "--binary", bitstream, "--no-source", "-o", self.folder / "again")
        for folder in ("without", "again"):
            tables = (self.folder / folder / "model.kb.c").read_text()
            self.assertIn('{"planar"', tables)
            self.assertNotRegex(tables, '{"gpu"|{"channels_last"')


if __name__ == "__main__":
    os.environ["POCL_WORK_GROUP_SPECIALIZATION"] = "0"
    unittest.main()
