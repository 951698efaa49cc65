"""The public headers and generated code need nothing that MSVC lacks.

usage: test_msvc.py GENERATOR CLANG OPENCL_INCLUDE_DIR

Clang stands in for MSVC, with __clang__ undefined so that the headers take MSVC's branches. It
still accepts GCC's extensions, so the preprocessed text is searched for those. C gets MSVC's target
and layouts. MSVC's C++ library is not to be had, so the C++ interface gets this machine's.
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "runtime/include"
GENERATOR, CLANG, OPENCL = sys.argv[1:4]

STRICT = ["-Wall", "-Wextra", "-Wgnu", "-Wvla", "-Werror", "-Wno-unused"]
# What KB_BEGIN_GENERATED allows, by MSVC's numbers.
ALLOWED = ["-Wno-gnu-anonymous-struct", "-Wno-zero-length-array"]
CLANG_CL = ["--target=x86_64-pc-windows-msvc", "-ffreestanding", "-mno-mmx"]
CLANG_CL += ["-U__SSE__", "-U__SSE2__"]
MSVC = [*CLANG_CL, "-U__clang__"]
# MSVC has those three built-ins too.
GNU = re.compile(
    r"\b(__attribute(__)?|__builtin_(?!offsetof|huge_val|nan)\w+|__(atomic|sync)_\w+"
    r"|(__)?(asm|typeof)(__)?"
    r"|__(extension|alignof|restrict|inline|PRETTY_FUNCTION)__|__u?int128\w*|__thread|_Float16"
    r"|gnu::|pragma (GCC|clang))"
)

KERNELS = """
#define LIMIT INFINITY
#define NOTHING __builtin_nanf("")
typedef struct __attribute__((packed)) { char c; float4 v; long n; } Tight;
typedef struct { char c; struct __attribute__((packed)) { char d; int i; }; double16 w; } Loose;
typedef struct { int count; float items[]; } Open;
kernel void take(Tight a, Loose b, global Open *c, local float *d, image2d_t e, sampler_t f) {}
kernel void nothing(void) {}
"""


def run(*command: str | Path, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def includes(pattern: str) -> str:
    headers = sorted((INCLUDE / "kernelbind").glob(pattern))
    return "".join(f'#include "{header}"\n' for header in headers if header.stem != "mpi")


class Msvc(unittest.TestCase):
    folder: Path
    modules: list[str]
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.folder / "CL").symlink_to(Path(OPENCL) / "CL")
        (cls.folder / "odd.cl").write_text(KERNELS)
        (cls.folder / "large.cl").write_text("kernel void large(void) {}")
        ptx = ".version 6.0\n.target sm_50\n.address_size 64\n.entry large() {}\n"
        (cls.folder / "large.ptx").write_text(ptx + "// padding\n" * 30_000)
        cls.generate(cls.folder / "odd.cl", "--export=LIMIT", "--export=NOTHING")
        for source in (HERE / "golden").glob("*.cl"):
            cls.generate(source, *source.read_text().splitlines()[0].split()[2:])  # // flags: ...
        cls.modules = ["odd", "types", "basics", "variants"]
        cls.generate("--builtin=pocl.add.i32", "--module=builtins")

    @classmethod
    def generate(cls, *arguments: str | Path) -> None:
        result = run(GENERATOR, "-o", cls.folder, *arguments)
        assert result.returncode == 0, result.stderr

    def generated(self, ending: str) -> str:
        return "".join(f'#include "{module}.kb.{ending}"\n' for module in self.modules)

    def complaints(self, text: str, *flags: str, finds_extensions: bool = True) -> str:
        """The compiler's, or else each line of ours that has an extension."""
        command = [CLANG, *flags, f"-I{INCLUDE}", f"-I{self.folder}", "-", "-o", "-"]
        compiled = run(*command, *STRICT, *ALLOWED, "--system-header-prefix=CL/", "-S", text=text)
        if compiled.returncode != 0 or not finds_extensions:
            return compiled.stderr
        found, is_ours = [], False
        for line in run(*command, "-E", text=text).stdout.splitlines():
            if marker := re.match(r'# \d+ "(.*)"', line):
                is_ours = bool(re.search(r"/kernelbind/[\w/]+\.h|\.kb\.|<stdin>", marker[1]))
            elif is_ours and GNU.search(re.sub(r'"(\\.|[^"\\])*"', "", line)):
                found.append(line)
        return "\n".join(found)

    def test_c(self) -> None:
        text = includes("*.h") + self.generated("c")
        text += "const float limits[] = {odd_LIMIT, odd_NOTHING};\n"
        self.assertEqual(self.complaints(text, *MSVC, "-xc", "-std=c11"), "")
        self.assertEqual(self.complaints(text, *CLANG_CL, "-xc", finds_extensions=False), "")

    def test_tables_as_cpp(self) -> None:
        text = self.generated("c") + '#include "builtins.kb.c"\n'
        self.assertEqual(self.complaints(text, *MSVC, "-xc++", "-std=c++17"), "")

    def test_cpp(self) -> None:
        ours = "".join(path.read_text() for path in INCLUDE.glob("kernelbind/**/*.hpp"))
        text = "\n".join(sorted(set(re.findall(r"#include <[a-z_]+>", ours))))
        text += "\n#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl.h>\n"
        text += "#undef __GNUC__\n#undef __clang__\n#define _MSC_VER 1930\n#define _WIN32 1\n"
        text += includes("*.hpp") + self.generated("hpp")
        flags = ["-xc++", "-std=c++17", "-fms-extensions", "-Wno-ignored-attributes"]
        self.assertEqual(self.complaints(text, *flags, "-Wno-ignored-pragmas"), "")

    def test_a_large_binary_needs_to_be_text(self) -> None:
        large = [f"{self.folder}/large.cl", f"--binary={self.folder}/large.ptx"]
        text = '#include "large.kb.c"\n'
        self.generate(*large)
        self.assertIn("with --embed-as-text", self.complaints(text, *MSVC, "-xc", "-std=c11"))
        self.generate(*large, "--embed-as-text")
        self.assertEqual(self.complaints(text, *MSVC, "-xc", "-std=c11"), "")

    def test_the_check_can_fail(self) -> None:
        for extension in "__attribute__((cold)) void f(void);", "int i = __builtin_ctz(4);":
            self.assertIn(extension, self.complaints(extension, *MSVC, "-xc"))
        unpacked = "#include <kernelbind/generated.h>\n"
        for macro in "KB_BEGIN_PACKED", "KB_END_PACKED":
            unpacked += f"#undef {macro}\n#define {macro}\n"
        complaints = self.complaints(unpacked + self.generated("h"), *MSVC, "-xc", "-std=c11")
        self.assertIn("is not the device's", complaints)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
