"""The target kernelbind_headers, and what clangd makes of a project after it.

usage: test_editors.py PREFIX
"""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

PREFIX = sys.argv.pop(1)

# It asks for no standard. The board's binary does not exist, so `board` cannot be built.
FILES = {
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.21)
        project(editors C CXX)
        find_package(kernelbind REQUIRED)
        add_compile_options(-Wall -Wextra -Wpedantic)
        add_executable(app main.cpp step.c)
        add_opencl_wrappers(app SOURCES sim.cl DEFINES ${MACRO})
        add_library(board STATIC EXCLUDE_FROM_ALL)
        add_custom_command(OUTPUT made.cl COMMAND cp ${CMAKE_SOURCE_DIR}/sim.cl made.cl VERBATIM)
        add_opencl_wrappers(board SOURCES made.cl BINARIES absent.kbin VARIANTS f32:T=float)
        add_custom_command(OUTPUT ${CMAKE_SOURCE_DIR}/absent.kbin COMMAND false)
    """,
    "sim.cl": """
        typedef enum { RESTING, MOVING } State;
        typedef struct { char tag; float4 position; State state; } Body;
        kernel void advance(global Body *bodies, float step) {}
    """,
    "main.cpp": """
        #include "sim.kb.hpp"
        static_assert(__cplusplus / 100 == 2017);
        int main() { sim::advance(kb::launch(1), kb::buffer<sim::Body>(1), 0.5f); }
    """,
    "step.c": """
        #include "sim.kb.h"
        int step(const kb_launch *how, cl_mem bodies) { return sim_advance(how, bodies, 0.5f); }
    """,
    "wrong.c": '#include "build/app.kb/sim.kb.h"\nint f(void) { return sim_advance(0); }\n',
}


def diagnostics(clangd: str, files: list[Path]) -> dict[str, list[str]]:
    """What an editor would show in each file. `clangd --check` leaves out the warnings."""
    command = [clangd, "--log=error", "--background-index=0"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def exchange(method: str, params: dict[str, Any], **fields: int) -> dict[str, Any]:
            assert server.stdin and server.stdout
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields})
            server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
            server.stdin.flush()
            length = int(server.stdout.readline().split()[1])
            server.stdout.readline()
            reply: dict[str, Any] = json.loads(server.stdout.read(length))
            return reply

        exchange("initialize", {"capabilities": {}}, id=1)
        found = {}
        for file in files:
            document = {"uri": file.as_uri(), "languageId": "", "text": file.read_text()}
            reply = exchange("textDocument/didOpen", {"textDocument": document})["params"]
            assert reply["uri"] == file.as_uri()
            found[file.name] = [each["message"] for each in reply["diagnostics"]]
        server.kill()
    return found


class Editors(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.generated = self.folder / "build" / "app.kb"
        for name, text in FILES.items():
            (self.folder / name).write_text(text.rstrip(" "))

    def cmake(self, *words: str) -> None:
        subprocess.run(["cmake", *words], cwd=self.folder, check=True)

    def generate_headers(self, *options: str) -> None:
        export = "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
        self.cmake("-S.", "-Bbuild", f"-DCMAKE_PREFIX_PATH={PREFIX}", export, *options)
        self.cmake("--build", "build", "--target", "kernelbind_headers")

    def test_clangd_accepts_the_headers_alone(self) -> None:
        self.generate_headers("-GUnix Makefiles")
        headers = sorted(self.folder.glob("build/*.kb/*"))
        self.assertEqual(
            [each.name for each in headers], ["sim.kb.h", "sim.kb.hpp", "made.kb.h", "made.kb.hpp"]
        )
        self.assertEqual(list(self.folder.rglob("*.o")), [])
        right = [self.folder / "main.cpp", self.folder / "step.c", *headers]
        # The first reads C++14 by default.
        for clangd in ("clangd-14", "clangd-19"):
            with self.subTest(clangd):
                self.assertTrue(shutil.which(clangd), f"{clangd} is not installed")
                found = diagnostics(clangd, [*right, self.folder / "wrong.c"])
                self.assertRegex(found.pop("wrong.c")[0], "Too few arguments")
                self.assertEqual(found, {each.name: [] for each in right})

    def test_a_build_replaces_the_headers_of_other_flags(self) -> None:
        self.generate_headers("-GNinja", "-DMACRO=A")
        self.cmake("--build", "build", "--target", "app.kb/sim.kb.c")
        header = (self.generated / "sim.kb.h").read_text()
        self.generate_headers("-DMACRO=B")
        self.assertNotEqual((self.generated / "sim.kb.h").read_text(), header)
        self.cmake("build", "-DMACRO=A")
        self.cmake("--build", "build", "--target", "app.kb/sim.kb.c")
        self.assertEqual((self.generated / "sim.kb.h").read_text(), header)

    def test_the_users_standard_wins(self) -> None:
        self.generate_headers("-GNinja", "-DCMAKE_CXX_STANDARD=20")
        commands = json.loads((self.folder / "build" / "compile_commands.json").read_text())
        (words,) = (each["command"].split() for each in commands if "main.cpp" in each["file"])
        self.assertEqual([word for word in words if "-std=" in word][-1], "-std=gnu++20")


if __name__ == "__main__":
    unittest.main()
