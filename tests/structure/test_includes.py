"""Includes run one way, Clang stays in the frontend, and the operating system in runtime/os."""

import unittest
from pathlib import Path, PurePosixPath

import rules

ROOT = Path(__file__).resolve().parents[2]


def violations_of(files: dict[str, str]) -> str:
    return "\n".join(rules.violations({PurePosixPath(name): files[name] for name in files}))


class Includes(unittest.TestCase):
    def test_the_project_keeps_the_rules(self) -> None:
        files = {
            path.relative_to(ROOT).as_posix(): path.read_text()
            for folder in ("src", "runtime")
            for path in (ROOT / folder).rglob("*")
            if path.suffix in (".c", ".cpp", ".h", ".hpp")
        }
        self.assertIn("runtime/include/kernelbind/abi.h", files)
        if found := violations_of(files):
            self.fail("\n" + found)

    def test_each_rule_can_be_broken(self) -> None:
        broken = {
            "src/a <- src/b": {
                "src/a/x/1.hpp": '#include "b/2.hpp"',
                "src/a/y/3.hpp": "",
                "src/b/2.hpp": "",
                "src/b/4.cpp": '#include "a/y/3.hpp"',
            },
            "src/a/x <- src/a/y": {
                "src/a/x/1.hpp": '#include "a/y/2.hpp"',
                "src/a/x/3.hpp": "",
                "src/a/y/2.hpp": "",
                "src/a/y/4.cpp": '#include "a/x/3.hpp"',
            },
            "src/a/1 <- src/a/2": {
                "src/a/1.hpp": '#include "2.hpp"',
                "src/a/2.hpp": "",
                "src/a/2.cpp": '#include "a/1.hpp"',
            },
            "private to runtime/core": {
                "src/a/1.cpp": '#include "core/2.hpp"',
                "runtime/core/2.hpp": "",
            },
            "private to runtime/tasks": {
                "runtime/core/1.cpp": '#include "tasks/2.hpp"',
                "runtime/tasks/2.hpp": "",
            },
            "includes Clang": {"src/emit/1.cpp": "#include <clang/AST/Decl.h>"},
            "includes <unistd.h>": {"runtime/os/file.hpp": "#include <unistd.h>"},
            "calls setenv": {"src/tool/1.cpp": 'void f() { setenv("A", "1", 1); }'},
            "belongs in runtime/os": {"runtime/core/file_posix.cpp": ""},
        }
        for message, files in broken.items():
            with self.subTest(message):
                self.assertIn(message, violations_of(files))


if __name__ == "__main__":
    unittest.main()
