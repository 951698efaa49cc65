"""Nothing that a release has may go or change, and nothing is added without being listed."""

import os
import re
import struct
import sys
import unittest
from collections.abc import Iterable
from pathlib import Path

import c_interface
import public_names
from manual import INCLUDE, absent_layers, output_of
from test_names import (
    build_scripts,
    keywords_of_add_opencl_wrappers,
    keywords_of_add_sycl_to_target,
    text_of,
)

LISTS = Path(__file__).parent / "golden/lists"
SWITCH = "KERNELBIND_UPDATE_GOLDEN"


def say_skipped(what: str) -> None:
    print(f"SKIPPED: {what}", file=sys.stderr)


def options_of(program: str) -> list[str]:
    return re.findall(r"^  (--?[\w-]+)", output_of(program, "--help"), re.M)


def is_of_absent_layer(line: str) -> bool:
    return any(re.search(rf"(?<![a-z]){layer}(?![a-z])", line.lower()) for layer in absent_layers())


class Lists(unittest.TestCase):
    def expect_listed(self, name: str, present: Iterable[str]) -> None:
        """The switch only adds, so it cannot hide a loss."""
        path = LISTS / f"{name}.txt"
        found = set(present)
        self.assertTrue(found, "nothing was read")
        listed = set(path.read_text().splitlines()) if path.exists() else set()
        if os.environ.get(SWITCH):
            listed |= found
            path.write_text("".join(f"{line}\n" for line in sorted(listed)))
        lost = sorted(line for line in listed - found if not is_of_absent_layer(line))
        if lost:
            self.fail(f"promised in {path.name}, but gone or changed:\n  " + "\n  ".join(lost))
        if new := sorted(found - listed):
            advice = f"not in {path.name}. Hide these, or promise them for good with {SWITCH}=1"
            self.fail(f"{advice}:\n  " + "\n  ".join(new))

    def need_64_bits(self) -> None:
        if struct.calcsize("P") != 8:
            say_skipped(f"{self.id()}, whose list is of 64-bit hosts")
            self.skipTest("not a 64-bit host")

    def test_exported_symbols(self) -> None:
        unchecked = {path.stem for path in LISTS.glob("symbols.*.txt")}
        for library in os.environ["PROMISES_LIBRARIES"].split("|"):
            name = "symbols." + Path(library).name.partition(".")[0]
            unchecked.discard(name)
            table = output_of(os.environ["PROMISES_NM"], "--dynamic", "--defined-only", library)
            symbols = (line.split()[-1] for line in table.splitlines())
            # Only libkernelbind-sycl, of the same release, calls kb::detail::commands.
            promised = (each for each in symbols if "2kb6detail8commands" not in each)
            with self.subTest(library):
                self.expect_listed(name, promised)
        for name in sorted(unchecked):
            say_skipped(f"{name}.txt, as this build lacks that library")

    def test_c_types_layouts_and_constants(self) -> None:
        self.need_64_bits()
        facts = c_interface.facts()
        of_openvx = {each for each in facts if re.match(r"(struct |union )?_?(vx|VX)", each)}
        self.expect_listed("c", facts - of_openvx)
        self.expect_listed("openvx", of_openvx)

    def test_layouts_of_classes(self) -> None:
        self.need_64_bits()
        for kind in ("class", "sycl"):
            layouts = output_of(os.environ[f"PROMISES_{kind.upper()}_LAYOUTS"])
            self.expect_listed(f"{kind}-layouts", layouts.splitlines())

    def test_macros(self) -> None:
        headers = [*INCLUDE.glob("kernelbind/*.h"), INCLUDE / "kernelbind/detail/generated_gnu.h"]
        text = "".join(path.read_text() for path in headers)
        self.expect_listed("macros", re.findall(r"#define (KB_\w+)", text))

    def test_cpp_names(self) -> None:
        scopes = public_names.cpp_names()
        members = (f"{name}::{member}" for name in scopes for member in scopes[name])
        self.expect_listed("cpp", [*scopes, *members])

    def test_headers(self) -> None:
        ours = (path.name for path in INCLUDE.glob("kernelbind/*.h*"))
        patterns = ("VX/*.h", "*/sycl.hpp", "sycl/ext/**/*.hpp")
        others = {
            str(path.relative_to(INCLUDE)) for each in patterns for path in INCLUDE.glob(each)
        }
        self.expect_listed("headers", [*ours, *others - {"VX/vx_constants.h"}])

    def test_commands_and_options(self) -> None:
        commands = re.findall(r"^  kernelbind ([a-z]+) ", output_of("kernelbind", "--help"), re.M)
        self.expect_listed("command-line", [*commands, *options_of("kernelbind")])
        if "metacl" not in absent_layers():
            self.expect_listed("metacl", options_of("metaCL"))
        else:
            say_skipped("metacl.txt, as this build has no metaCL")

    def test_cmake(self) -> None:
        settings = re.findall(r"option\((KERNELBIND_\w+)", build_scripts())
        settings += re.findall(r'set\((KERNELBIND_\w+) "" CACHE', text_of("cmake/*"))
        targets = re.findall(r"add_\w+\((kernelbind::\w+) ALIAS", build_scripts())
        targets += re.findall(r"add_custom_target\((kernelbind_\w+)", text_of("cmake/Add*"))
        sycl = (f"add_sycl_to_target({word})" for word in keywords_of_add_sycl_to_target())
        self.expect_listed(
            "cmake", [*keywords_of_add_opencl_wrappers(), *sycl, *settings, *targets]
        )

    def test_environment(self) -> None:
        variables = public_names.environment_variables()
        self.expect_listed("environment", (v for v in variables if v.startswith("KERNELBIND_")))

    def test_builtins(self) -> None:
        table = output_of("kernelbind", "builtins", "list", "--markdown")
        rows = re.findall(r"^\| (`.*?`) \| .* \| `(.*)` \| `(.*)` \|$", table, re.M)
        self.assertEqual(len(rows), table.count("\n| `"))
        self.expect_listed(
            "builtins",
            (
                f"{name}({parameters}) over {launch}"
                for names, parameters, launch in rows
                for name in re.findall(r"`(.*?)`", names)
            ),
        )


if __name__ == "__main__":
    unittest.main()
