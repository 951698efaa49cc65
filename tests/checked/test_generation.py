"""What --checked lists as not checked, and what it refuses. Usage: test_generation.py KERNELBIND"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GENERATOR = sys.argv.pop(1)
ROOT = Path(__file__).parents[2]


def run(files: dict[str, str], *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_bytes(text.encode())
        command = [GENERATOR, "--checked", *arguments]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


class Generation(unittest.TestCase):
    def notes(self, source: str, *arguments: str, **others: str) -> str:
        files = {"k.cl": source} | {f"{name}.cl": text for name, text in others.items()}
        outcome = run(files, "k.cl", *arguments)
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        return outcome.stderr

    def test_the_samples_have_no_gaps(self) -> None:
        samples = ["stream/stream.cl", "sweep/inner.cl", "sweep/outer.cl", "matmul/sgemm.cl"]
        outcome = run({}, *(ROOT / "samples" / name for name in samples))
        self.assertEqual((outcome.returncode, outcome.stderr), (0, ""))

    def test_each_version_of_the_language(self) -> None:
        source = """int get(global int *p) { return p[1]; }
        kernel void k(global int *p) { int a[2] = {0, 1}; *p = get(p) + a[*p]; }"""
        for version in ("1.1", "1.2", "2.0", "3.0"):
            self.assertEqual(self.notes(source, f"-cl-std=CL{version}"), "")

    def test_a_file_as_people_save_it(self) -> None:
        source = "\ufeff#define AT(p) \\\r\n p[0]\r\nkernel void k(global int *p) {\r\n"
        source += " int a, *b[1] = {&a};\r\n AT(p) = *b[0]; } // end"
        self.assertRegex(self.notes(source), r"^k.cl:5: note: this access is not checked.*\n$")

    def test_a_branch_that_cannot_be_compiled(self) -> None:
        source = "kernel void k(global int *p) {\n#ifdef T\n T x = p[1];\n#endif\n p[0] = 1; }"
        self.assertRegex(self.notes(source), r"^k.cl:3: note: the code of this branch is not")
        self.assertEqual(self.notes(source, "-DT=int"), "")

    def test_a_branch_that_needs_its_macro_to_have_the_value(self) -> None:
        source = """#define JOIN(a, b) a##b
        #define VECTOR(n) JOIN(float, n)
        kernel void k(global float *p) {
        #if WIDTH == 4
          VECTOR(WIDTH) x = vload4(0, p);
          p[0] = x.w;
        #endif
        }"""
        self.assertEqual(self.notes(source), "")

    def test_a_helper_whose_parameters_differ_between_branches(self) -> None:
        more = "\n#ifdef MORE\n, {}\n#endif\n"
        source = "void set(global int *p" + more.format("int n") + ") { p[1] = 1; }\n"
        source += "kernel void k(global int *p) { set(p" + more.format("2") + "); }"
        self.assertRegex(self.notes(source), r"^k.cl:5: note: this access is only checked to .*\n$")

    def test_a_linked_function(self) -> None:
        source = "void set(global int *p);\nkernel void k(global int *p) { set(p); }"
        notes = self.notes(source, "--link", "set.cl", set="void set(global int *p) { *p = 1; }")
        self.assertIn("k.cl:2: note: accesses by 'set' are not checked", notes)

    def test_an_access_in_a_macro_of_the_command_line(self) -> None:
        notes = self.notes("kernel void k(global int *p) { SET; }", "-DSET=p[0]=1")
        self.assertIn("k.cl:1: note: this access is not checked", notes)

    def test_cpp_for_opencl(self) -> None:
        notes = self.notes("kernel void k(global int *p) { *p = 1; }", "-cl-std=CLC++2021")
        self.assertIn("k.cl: note: the file is not checked", notes)

    def test_without_bodies(self) -> None:
        outcome = run({"k.cl": "kernel void k() {}"}, "k.cl", "--signatures-only")
        self.assertEqual(outcome.returncode, 2)
        self.assertIn("--checked needs the bodies", outcome.stderr)


if __name__ == "__main__":
    unittest.main()
