"""What `kernelbind sycl` and then the host's compiler make of good and bad sources.

usage: test_command.py KERNELBIND INCLUDE_FOLDER COMPILER...
"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Sequence
from pathlib import Path

GENERATOR, INCLUDE, *COMPILERS = sys.argv[1:]
INCLUDES = [f"-I{INCLUDE}", f"-I{Path(__file__).resolve().parent}"]
START = '#include "launch.hpp"\n'
KERNEL = "void scale(int *out, int by) { launch([=] { *out *= by; }); }\n"


class Workspace(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, content: str | bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(errors="replace")

    def run_program(self, status: int, *words: str) -> str:
        done = subprocess.run(words, cwd=self.folder, capture_output=True)
        printed = (done.stdout + done.stderr).decode(errors="replace")
        self.assertEqual(done.returncode, status, printed)
        return printed

    def outline(self, text: str, *options: str, status: int = 0) -> str:
        """The source's first line is its include, so the text starts at line 2."""
        self.write("a.cpp", START + text)
        command = [GENERATOR, "sycl", "a.cpp", "-o", "out", *INCLUDES]
        return self.run_program(status, *command, *options)

    def compile(self, *flags: str, status: int = 0, source: str = "out/a.sycl.cpp") -> list[str]:
        command = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-S", source, *INCLUDES, *flags]
        return [self.run_program(status, compiler, *command) for compiler in COMPILERS]

    def kernels(self, file: str = "out/a.sycl.cl") -> dict[str, list[str]]:
        listed = json.loads(self.run_program(0, GENERATOR, "inspect", "--json", file))["kernels"]
        return {each["name"]: [p["name"] for p in each["parameters"]] for each in listed}


class GoodSources(Workspace):
    def test_names(self) -> None:
        self.outline("""
            struct Pair { int first, second; };
            template <class T> struct Stream {
              void copy(T *to, Pair pair, int n) { launch([to, pair, n] { *to = pair.second; }); }
            };
            template struct Stream<float>;
            template <int N> struct Fill { int *out; void operator()() const { *out = N; } };
            void dot(int *local) {
              launch([=] { *local = 1; });
              launch([=] { *local = 2; });
              launch<class named>([=] { *local = 3; });
              launch(Fill<4>{local});
            }""")
        pointer = ["local_", "local_offset"]
        wanted = {
            "Stream_copy_float": ["to", "to_offset", "pair_second"],
            "Fill_4": ["out", "out_offset"],
            "dot_kernel": pointer,
            "dot_kernel_2": pointer,
            "named": pointer,
        }
        self.assertEqual(self.kernels(), wanted)
        printed = self.run_program(0, GENERATOR, "inspect", "out/a.sycl.cl")
        self.assertRegex(printed, r"named.*a\.cpp:12")

    def test_optional_features_have_their_own_program(self) -> None:
        self.outline(KERNEL + "void wide(double *out) { launch([=] { *out /= 3; }); }")
        self.assertEqual(list(self.kernels()), ["scale"])
        self.assertEqual(list(self.kernels("out/a.sycl.fp64.cl")), ["wide"])

    def test_local_memory_has_its_elements_alignment(self) -> None:
        self.outline("""struct alignas(16) Mixed { char a; float b; };
            void f(sycl::detail::local_memory<Mixed> tile) { launch([=] {
            #ifdef __SYCL_DEVICE_ONLY__
              tile.data[1].a = tile.data[0].b;
            #endif
            }); }""")
        self.assertIn("local ulong2 *tile", self.read("out/a.sycl.cl"))

    def test_only_accesses_of_the_sources_own_types_are_kept_apart(self) -> None:
        typed = "void f(int *a, float *b) { launch([=] { *a = 1, *b = 2; }); }"
        copied = """struct Point { float x, y; };
            void f(Point *a, Point *b) { launch([=] { *a = a[1], b->y = b->x + 1; }); }"""
        for text, flag, may_alias in (
            (typed, "-O2", False),
            (typed, "-fno-strict-aliasing", True),
            (copied, "-O2", True),
        ):
            self.outline(text, "--", flag)
            self.assertEqual("(global kb_any_int *)" in self.read("out/a.sycl.cl"), may_alias)

    def test_signed_numbers_wrap_on_request(self) -> None:
        for flag, is_folded in ("-O2", True), ("-fwrapv", False), ("-fno-strict-overflow", False):
            self.outline("void f(int *a, int n) { launch([=] { *a = n + 1 > n; }); }", "--", flag)
            self.assertEqual("n" not in self.kernels()["f"], is_folded, flag)

    def test_each_way_to_give_a_macro(self) -> None:
        self.write("more flags", "-Wall '-DA=1 + 1'")
        flags = ["@more flags", "-Xpreprocessor", "-DB=3", "-Wp,-DC=4", "--define-macro", "D=5"]
        self.outline("static_assert(A + B + C + D == 14);", "--", *flags)
        self.assertIn("@absent", self.outline("", "--", "@absent", status=1))
        self.assertIn("c++99", self.outline("", "--", "-std=c++99", status=1))

    def test_code_and_flags_for_the_host_alone(self) -> None:
        flags = ["-fopenmp", "-march=native", "-fno-tree-pre", "-flto=auto", "-Wlogical-op"]
        flags += ["--param", "max-unroll-times=2", "-fsanitize=address", "-D_FORTIFY_SOURCE=2"]
        text = """
            #include <cstdarg>
            #include <iostream>
            #include <omp.h>
            #ifdef __x86_64__
            #include <immintrin.h>
            float lanes(float x) { return _mm_cvtss_f32(_mm_sqrt_ps(_mm_set1_ps(x))); }
            __float128 square(__float128 x) { asm volatile("" ::: "rax"); return x * x; }
            #endif
            #ifndef _OPENMP
            #error
            #endif
            thread_local long double total;
            int first(int count, ...) {
              va_list list;
              va_start(list, count);
              const __int128 value = va_arg(list, int);
              va_end(list);
            #pragma omp parallel for
              for (int i = 0; i < count; ++i) total += omp_get_thread_num();
              try { throw value; } catch (...) { std::cout << total; }
              return value;
            }
            extern const int table[2] = {3, 4};
            int look_up(int index) { return table[index]; }
            struct Wide { long double unused; int used; };
            void run(int *out, Wide wide) { launch([=] { *out = look_up(wide.used); }); }"""
        self.assertEqual(self.outline(text, "--", *flags), "")
        self.assertEqual(self.kernels(), {"run": ["out", "out_offset", "wide_used"]})

    def test_places_for_a_lambda(self) -> None:
        source = Path(__file__).resolve().with_name("places") / "a.cpp"
        self.run_program(0, GENERATOR, "sycl", str(source), "-oout", *INCLUDES, "--", "-std=c++20")
        self.compile("-std=c++20", "-Wshadow")
        self.assertEqual(len(self.kernels()), source.read_text().count("// kernel"))

    def test_no_kernels(self) -> None:
        self.write("plain.cpp", "int main() {}")
        self.run_program(0, GENERATOR, "sycl", "plain.cpp", "--target", "spirv")
        self.run_program(0, COMPILERS[0], "plain.sycl.cpp", "plain.kernels.cpp")

    def test_includes_find_what_they_did(self) -> None:
        """Also in a branch that the device's parse leaves out, and through a macro."""
        self.write("lib/factor.hpp", "#define FACTOR 6")
        self.write("other/factor.hpp", "#error")
        self.write("lib/host.hpp", "#define ON_HOST 1")
        self.write("lib/computed.hpp", "#define COMPUTED 7")
        self.write(
            "lib/kernel.hpp",
            """#ifndef KERNEL_HPP
            #define KERNEL_HPP
            #include "factor.hpp"
            #define NAME "computed.hpp"
            #include NAME
            #if !defined(__SYCL_DEVICE_ONLY__) && __has_include("host.hpp")
            #include "host.hpp"
            #endif
            inline void run(int *out) { launch([=] { *out = FACTOR * COMPUTED; }); }
            #endif""",
        )
        text = """#include <kernel.hpp>
            #include "lib/kernel.hpp"
            #ifndef __SYCL_DEVICE_ONLY__
            static_assert(ON_HOST);
            #endif
            void start(int *out) { run(out); }"""
        self.outline(text, "-Iother", "-Ilib", "--depfile", "a.d")
        self.assertIn("= 42;", self.read("out/a.sycl.cl"))
        self.compile("-Iother", "-Ilib")
        self.assertRegex(
            self.read("a.d"), r"(?s)^out/a.kernels.cpp out/a.sycl.cpp:.*lib/factor.hpp"
        )

    def test_files_as_saved(self) -> None:
        header = "#pragma once\n#define RUN(body) \\\n  launch([=] \\\n  { body; })\n" + KERNEL
        source = START + '#include "h.hpp"\nvoid f(int *out, char c) { RUN(*out = c); } // end'
        ways: dict[str, Callable[[str], bytes]] = {
            "clean": lambda text: text.encode(),
            "marked": lambda text: b"\xef\xbb\xbf" + text.encode(),
            "Windows' lines": lambda text: text.replace("\n", "\r\n").encode(),
            "Größe, in Latin-1": lambda text: b"/* \xf6 */" + text.encode(),
        }
        programs = set()
        for way, save in ways.items():
            with self.subTest(way):
                self.write(f"{way}/my file.cpp", save(source))
                self.write(f"{way}/h.hpp", save(header))
                command = ["sycl", f"{way}/my file.cpp", "-o", f"{way}/out put", *INCLUDES]
                self.assertEqual(self.run_program(0, GENERATOR, *command), "")
                self.compile(source=f"{way}/out put/my_file.sycl.cpp")
                programs.add(self.read(f"{way}/out put/my_file.sycl.cl"))
        self.assertEqual(len(programs), 1)
        self.write("wide.cpp", source.encode("utf-16"))
        self.assertIn("UTF-16", self.run_program(1, GENERATOR, "sycl", "wide.cpp"))

    def test_the_hosts_compiler_names_the_original(self) -> None:
        self.write("h.hpp", "\n" + KERNEL + "void in_header() { int unused; }\n")
        self.outline('#include "h.hpp"\nconst char *file = __FILE__;\nvoid f() { int unused; }')
        for printed in self.compile(status=1):
            self.assertRegex(printed, r"(?s)/?h\.hpp:3:\d+: error.*\na\.cpp:4:\d+: error")
        self.compile("-w")
        self.assertIn('"a.cpp"', self.read("a.sycl.s").partition("file:")[0].partition("\n.L")[2])

    def test_ordinary_options(self) -> None:
        xilinx = ["--target", "xilinx", "--platform", "card", "--dry-run"]
        printed = self.outline(KERNEL, *xilinx, "--bank", "scale.out=HBM[3]")
        self.assertRegex(printed, r"(?s)sp=scale_1.out:HBM\[3\].*v\+\+ --link")
        self.assertFalse((self.folder / "out").exists())
        self.assertIn("scale.in", self.outline(KERNEL, *xilinx, "--bank=scale.in=DDR[0]", status=2))
        self.outline(KERNEL)
        plain = self.read("out/a.kb.c")
        self.outline(KERNEL, "--checked")
        self.assertGreater(len(self.read("out/a.kb.c")), len(plain))
        self.write("flags", b'\xef\xbb\xbf-DNAME=a b\r\nSHELL:-D "BY=2 * 3" -ffast-math\n')
        self.outline("void f(int *out) { launch([=] { *out = BY; }); }", "--flags-file=flags")
        self.assertIn("= 6;", self.read("out/a.sycl.cl"))
        self.assertIn("-cl-fast-relaxed-math", self.read("out/a.kb.c"))


class BadSources(Workspace):
    def refuse(self, text: str, line: int, message: str, options: Sequence[str] = ()) -> str:
        with self.subTest(message):
            printed = self.outline(text, *options, status=1)
            errors = re.findall(r"(?m)^.*error:.*", printed)
            self.assertEqual(len(errors), 1, printed)
            self.assertRegex(errors[0], rf"^a\.cpp:{line}:.*{message}")
            self.assertFalse((self.folder / "out").exists())
        return printed

    def test_an_error_of_cpp_comes_once(self) -> None:
        self.refuse("void f(int *out) {\nlaunch([=] { *out = absent; }); }", 3, "absent")

    def test_the_hosts_memory(self) -> None:
        self.refuse("struct S { int *p; void f() { launch([=] {\n*p = 1; }); } };\n"
                    "void g(S s) { s.f(); }", 3, "`this`")  # fmt: skip
        self.refuse(
            "void f(int *p, int n) { launch([&, p] {\n*p = n; }); }", 3, "'n' is a reference"
        )
        self.refuse("union U { int *p; long n; };\n"
                    "void f(U u) { launch([=] { *u.p = 1; }); }", 3, "union")  # fmt: skip
        for variable in ("int n = 1;", "static int n = 1;", "int g(); const int n = g();"):
            self.refuse(variable + "\nvoid f(int *p) { launch([=] { *p = n; }); }", 3, "'n'")

    def test_what_a_device_cannot_do(self) -> None:
        text = """SYCL_EXTERNAL int elsewhere(int);
            inline int middle(int x) { return elsewhere(x); }
            template <class T> void f(T *p) { launch([=] { *p = middle(*p); }); }
            void g(int *a, long *b) { f(a); f(b); }"""
        printed = self.refuse(text, 3, "elsewhere", ["-DSYCL_EXTERNAL="])
        self.assertRegex(printed, r"(?s)a\.cpp:4: note: called from.*note: in kernel 'f_int'")
        self.refuse("void f(long double *p) {\nlaunch([=] { *p *= *p; }); }", 3, "long double")

    def test_a_required_size_of_sub_group(self) -> None:
        text = """#include <sycl/sycl.hpp>
            void f(int *p) { launch([=]() [[sycl::reqd_sub_group_size(32)]] { *p = 1; }); }"""
        self.refuse(text, 3, "size of sub-group")

    def test_too_much_is_captured(self) -> None:
        text = (
            "struct Big { int a[%d]; };\nvoid f(int *p, Big b) { launch([=] { *p = b.a[*p]; }); }"
        )
        self.refuse(text % 253, 3, "1028 bytes of parameters")
        self.refuse(text % 10_000_000, 3, "captures 40000008 bytes")
        self.outline(text % 252)

    def test_kernels_that_cannot_be_told_apart(self) -> None:
        text = """template <const int &N> void f(int *p) {\nlaunch([=] { *p = N; }); }
            constexpr int one = 1, two = 2;
            void g(int *p) { f<one>(p); f<two>(p); }"""
        self.refuse(text, 3, "cannot tell them apart")

    def test_data_in_the_padding_of_a_lambda(self) -> None:
        text = """template <class F> struct With : F { char more; };
            void f(int *p, char c) { auto g = [=] { return *p + c; };
              With<decltype(g)> with{g, c};
              launch([=] { *p = with() + with.more; }); }"""
        self.refuse(text, 3, "derives from this lambda")

    def test_usage(self) -> None:
        self.assertIn("one source file", self.run_program(2, GENERATOR, "sycl"))
        self.assertIn("no such file", self.run_program(1, GENERATOR, "sycl", "absent.cpp"))
        self.write("h.hpp", START + KERNEL)
        self.assertIn("#include it in the source", self.outline("", "-include", "h.hpp", status=1))
        self.write("out/a.sycl.cpp", "mine")
        self.assertIn("did not generate", self.outline(KERNEL, status=1))
        self.assertEqual(self.read("out/a.sycl.cpp"), "mine")


class Disagreements(Workspace):
    """The host's compiler must stop at each."""

    def expect_stop(self, message: str, *flags: str, source: str = "out/a.sycl.cpp") -> None:
        for printed in self.compile("-w", *flags, status=1, source=source):
            self.assertIn(message, printed)

    def test_a_source_that_was_not_outlined(self) -> None:
        self.write("a.cpp", START + KERNEL)
        self.expect_stop("add_sycl_to_target", source="a.cpp")
        self.compile("-fsyntax-only", "-w", source="a.cpp")

    def test_a_kernel_or_a_type_under_an_if(self) -> None:
        self.outline(KERNEL + "#ifndef __SYCL_DEVICE_ONLY__\nvoid f() { launch([] {}); }\n#endif")
        self.expect_stop("has not outlined this kernel")
        self.outline("void f(int *p, REAL x) { launch([=] { *p = x; }); }", "-DREAL=float")
        self.expect_stop("has not outlined this kernel", "-DREAL=int")

    def test_members(self) -> None:
        for way, use in {"captured": "Pair pair", "pointed to": "Pair *pair"}.items():
            text = f"""class Pair {{ MEMBERS; public: int get() const {{ return a; }} }};
                int get(Pair pair) {{ return pair.get(); }}
                int get(Pair *pair) {{ return pair->get(); }}
                void f(int *p, {use}) {{ launch([=] {{ *p = get(pair); }}); }}"""
            self.outline(text, "-DMEMBERS=int a, b")
            with self.subTest(way):
                self.compile("-w", "-DMEMBERS=int a, b")
                for members in ("int b, a", "float a; int b", "int a, b, c"):
                    self.expect_stop("lay out this type differently", f"-DMEMBERS={members}")

    def test_a_local_class(self) -> None:
        text = """void f(void *to) { struct S { TYPE a; }; S *s = (S *)to;
            launch([=] { s[1].a = 1; }); }"""
        self.outline(text, "-DTYPE=int")
        self.expect_stop("lay out this type differently", "-DTYPE=long")

    def test_a_class_that_holds_a_lambda(self) -> None:
        """The sizes differ by less than the padding after it."""
        text = """class Outer { template <class F> struct With { F f; TYPE a; };
              public: static void f(int *p) { auto g = [] { return 1; };
                With<decltype(g)> with{g, 1};
                launch([=] { *p = with.a; }); } };
            void f(int *p) { Outer::f(p); }"""
        self.outline(text, "-DTYPE=int")
        self.compile("-DTYPE=int")
        self.expect_stop("lay out this type differently", "-DTYPE=short")

    def test_flags(self) -> None:
        text = """enum E { e }; struct S { char c; E k; long n; };
            void f(long *p, S s) { launch([=] { *p = s.c + s.k + s.n; }); }"""
        for flag in ("-fshort-enums", "-fpack-struct=2", "-funsigned-char"):
            with self.subTest(flag):
                self.outline(text, "--", "-fsigned-char")
                self.expect_stop("lay out this type differently", flag)
                self.outline(text, "--", flag)
                self.compile(flag)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
