"""Compiles every C, C++ and OpenCL C block of the manual, as its page has it.

To add a block to a page:

- Tag it c, cpp or opencl. Statements become the body of a function. A block that defines a function
  or a template stands at file scope.
- Declare the names that it takes for granted in context/PAGE.h for C, or context/PAGE.hpp for C++.
  Every page has those of context/common.h and common.hpp, and may declare them again.
- A module that it includes comes from an opencl block whose first line is `// NAME.cl`, or from a
  line of modules.txt. The pages' entries of built-ins are in the folder `registry`.
- An opencl block that needs options of the command gives them in a line `// Options: ...`.
- End a line with `// does not compile` to have that checked.
"""

import os
import re
import shlex
import shutil
import tempfile
import unittest
from itertools import groupby
from pathlib import Path

from manual import HERE, Block, absent_layers, blocks_of, host_flags, output_of, pages, run

CONTEXT = HERE / "context"
WRONG = "// does not compile"
STRICT = ["-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-Wno-unused", "-Wno-unused-parameter"]
COMPILERS = {
    "c": [os.environ["DOCS_CC"], "-std=c99", "-pedantic", *STRICT],
    # In a page's namespace, main is an ordinary function, which would have to return a value.
    "cpp": [os.environ["DOCS_CXX"], "-std=c++17", *STRICT, "-Wno-return-type"],
}


def numbered(block: Block, includes: bool, wrong_line: int | None = None) -> str:
    """The block's includes, or else its other lines. Messages cite the page."""
    kept = [
        line
        if line.startswith("#include") == includes and (WRONG not in line or number == wrong_line)
        else ""
        for number, line in enumerate(block.lines, block.line)
    ]
    return f'#line {block.line} "{block.page}"\n' + "\n".join(kept) + "\n"


def include_if_present(path: Path) -> str:
    return f'#include "{path}"\n' if path.exists() else ""


def options_of(block: Block) -> list[str]:
    return shlex.split(" ".join(re.findall(r"^// Options: (.*)", block.text, re.M)))


def stands_at_file_scope(block: Block) -> bool:
    definition = r"^(template\b|(?!if|for|while|switch|else|try)[\w:<>]+[\w:<> ]* \*?\w+\(.*\) \{$)"
    return re.search(definition, block.text, re.M) is not None


def translation_unit(blocks: list[Block], wrong_line: int | None = None) -> str:
    """In C++ each page has a namespace. C has none, so a unit of C takes one block."""
    is_cpp = blocks[0].language == "cpp"
    ending = ".hpp" if is_cpp else ".h"
    text = "".join(numbered(block, includes=True) for block in blocks)
    text += include_if_present(CONTEXT / f"common{ending}")
    for index, (page, group) in enumerate(groupby(blocks, lambda block: block.page)):
        text += f"namespace page_{index} {{\n" if is_cpp else ""
        text += include_if_present(CONTEXT / f"{page.stem}{ending}")
        for block in group:
            code = numbered(block, includes=False, wrong_line=wrong_line)
            if not stands_at_file_scope(block):
                code = f"void line_{block.line}(void) {{\n{code}}}\n"
            text += code
        text += "}\n" if is_cpp else ""
    return text


class Code(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        shutil.copytree(HERE / "kernels", cls.folder, dirs_exist_ok=True)
        (cls.folder / "registry").mkdir()
        for block in blocks_of("opencl"):
            if block.text.startswith("//@ entry:"):
                entry = cls.folder / "registry" / f"{block.page.stem}_{block.line}.cl"
                entry.write_text(block.text)
            if block.file_name:
                with open(cls.folder / block.file_name, "x") as file:
                    file.write(block.text)
                output_of("kernelbind", block.file_name, *options_of(block), folder=cls.folder)
        for line in (HERE / "modules.txt").read_text().splitlines():
            line = line.replace("$BUILD", shlex.quote(os.environ["DOCS_BUILD"]))
            words = shlex.split(line, comments=True)
            if words and {words[0].lower(), words[1]}.isdisjoint(absent_layers()):
                output_of(*words, folder=cls.folder)

    def compile(self, blocks: list[Block], wrong_line: int | None = None) -> tuple[bool, str]:
        unit = self.folder / f"unit.{blocks[0].language}"
        unit.write_text(translation_unit(blocks, wrong_line))
        result = run(*COMPILERS[blocks[0].language], *host_flags(), f"-I{self.folder}", unit)
        return result.returncode == 0, result.stdout

    def test_no_block_is_passed_over(self) -> None:
        checked = {"c", "cpp", "opencl", "sh", "console", "cmake", "make", "meson"}
        for block in (block for page in pages() for block in page.blocks):
            with self.subTest(block.place):
                self.assertIn(block.language, checked | {"", "text", "json"})
                if block.language in ("", "text"):
                    self.assertNotRegex(block.text, r"(?m)[;{]$", "tag it c, cpp or opencl")

    def test_c(self) -> None:
        self.assertTrue(blocks_of("c"))
        for block in blocks_of("c"):
            with self.subTest(block.place):
                self.assertTrue(*self.compile([block]))

    def test_cpp(self) -> None:
        self.assertTrue(*self.compile(blocks_of("cpp")))

    def test_wrong_lines_do_not_compile(self) -> None:
        for block in blocks_of("c", "cpp"):
            for number, line in enumerate(block.lines, block.line):
                if WRONG in line:
                    with self.subTest(line):
                        compiles, messages = self.compile([block], number)
                        self.assertFalse(compiles)
                        self.assertIn(f"{block.page}:{number}:", messages)

    def test_kernels(self) -> None:
        for block in blocks_of("opencl"):
            if not block.text.startswith("//@"):
                with self.subTest(block.place):
                    (self.folder / "block.cl").write_text(numbered(block, includes=False))
                    output_of("kernelbind", "block.cl", *options_of(block), folder=self.folder)

    def test_files_of_a_registry(self) -> None:
        """They are verified on a device, as only a driver compiles a tuned file."""
        blocks = [block for block in blocks_of("opencl") if block.text.startswith("//@")]
        self.assertTrue(blocks)
        for block in blocks:
            registry = self.folder / f"registry_{block.page.stem}_{block.line}"
            shutil.copytree(CONTEXT / "registry", registry)
            (registry / "block.cl").write_text(block.text)
            directives = dict(re.findall(r"^//@ (\w+): (.*)", block.text, re.M))
            which = [directives["name"]]
            if "tuned" in directives:
                which = [*directives["serves"].split(", "), "--implementation", *which]
            with self.subTest(block.place):
                verify = ["builtins", "verify", "--device=0", f"--registry={registry}"]
                self.assertIn(directives["name"], output_of("kernelbind", *verify, *which))


if __name__ == "__main__":
    unittest.main()
