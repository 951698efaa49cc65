"""The installed man page, and the completions as typed into real shells.

usage: test_manual.py PREFIX
"""

import os
import pty
import re
import select
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PREFIX = Path(sys.argv.pop(1))
SHARE = PREFIX / "share"
HELP = subprocess.check_output([PREFIX / "bin/kernelbind", "--help"], text=True)
OPTIONS = re.findall(r"^  (-\S+)", HELP, re.MULTILINE)

# What is typed, and the arguments that the command then gets.
TYPED = {
    "insp\t": "inspect",
    "bla\t": "blas.cl",
    "inspect my\t": "inspect|my file.cl",
    "blas.cl --no-so\t": "blas.cl|--no-source",
    "blas.cl --dialect xi\t": "blas.cl|--dialect|xilinx",
    "blas.cl --dialect=xi\t": "blas.cl|--dialect=xilinx",
    "blas.cl -cl-fa\t": "blas.cl|-cl-fast-relaxed-math",
    "compile --target device:f\t": "compile|--target|device:fpga",
    "blas.cl --link bla\t": "blas.cl|--link|blas.cl",
    "blas.cl -I hea\tx": "blas.cl|-I|headers/x",
    "blas.cl --module bla\t": "blas.cl|--module|bla",
    "builtins ver\t": "builtins|verify",
    "devices --js\t": "devices|--json",
    "devices --no-so\t": "devices|--no-so",
    "devices bla\t": "devices|bla",
}


def read_until(terminal: int, pattern: str) -> re.Match[str]:
    seen = ""
    while not (match := re.search(pattern, seen)):
        if not select.select([terminal], [], [], 60)[0]:
            raise TimeoutError(f"no {pattern} in {seen!r}")
        seen += os.read(terminal, 4096).decode(errors="replace")
    return match


class Completion(unittest.TestCase):
    def check(self, shell: list[str], setup: str) -> None:
        with tempfile.TemporaryDirectory() as name:
            home = Path(name)
            (home / "headers").mkdir()
            for file in ("blas.cl", "my file.cl", "header.clh"):
                (home / file).touch()
            (home / ".bin").mkdir()
            (home / ".bin/kernelbind").write_text('#!/bin/sh\nIFS="|"; echo "GOT<$*>"\n')
            (home / ".bin/kernelbind").chmod(0o755)
            process, terminal = pty.fork()
            if process == 0:
                os.chdir(home)
                path = f"{home}/.bin:{os.environ['PATH']}"
                os.execvpe(shell[0], shell, {"HOME": name, "PATH": path, "TERM": "xterm"})
            try:
                os.write(terminal, f"{setup}; kernelbind ready\n".encode())
                read_until(terminal, "GOT<ready>")
                for typed, wanted in TYPED.items():
                    with self.subTest(typed):
                        os.write(terminal, f"kernelbind {typed}\n".encode())
                        self.assertEqual(read_until(terminal, "GOT<(.*)>")[1], wanted)
            finally:
                os.close(terminal)
                os.waitpid(process, 0)

    def test_bash(self) -> None:
        self.check(["bash", "--norc"], f"source '{SHARE}/bash-completion/completions/kernelbind'")

    def test_zsh(self) -> None:
        folder = SHARE / "zsh/site-functions"
        self.check(["zsh", "-f"], f"fpath+=('{folder}'); autoload compinit; compinit -uD")

    def test_fish(self) -> None:
        folder = SHARE / "fish/vendor_completions.d"
        # Otherwise fish starts to read all of the system's man pages.
        self.check(
            ["fish", "--init-command", "mkdir -p $__fish_user_data_dir/generated_completions"],
            f"set -p fish_complete_path '{folder}'",
        )


class ManPage(unittest.TestCase):
    page = SHARE / "man/man1/kernelbind.1"

    def text(self) -> str:
        printed = subprocess.check_output(["mandoc", "-Tascii", self.page], text=True)
        return re.sub(".\b", "", printed)

    def test_is_well_formed(self) -> None:
        lint = subprocess.run(["mandoc", "-Tlint", "-Wwarning", self.page], capture_output=True)
        self.assertEqual([x for x in lint.stdout.splitlines() if b"missing date" not in x], [])

    def test_has_each_option_of_the_help(self) -> None:
        self.assertGreater(len(OPTIONS), 30)
        section = self.text().partition("\nOPTIONS\n")[2]
        self.assertEqual(re.findall(r"^ {7}(-\S+)", section, re.MULTILINE), OPTIONS)

    def test_names_variables_that_the_runtime_reads(self) -> None:
        runtime = next(PREFIX.glob("lib*/**/libkernelbind.so")).read_bytes()
        names = set(re.findall(r"KERNELBIND_\w+", self.text()))
        self.assertIn("KERNELBIND_DEVICE", names)
        self.assertEqual([name for name in names if f"{name}\0".encode() not in runtime], [])


if __name__ == "__main__":
    unittest.main()
