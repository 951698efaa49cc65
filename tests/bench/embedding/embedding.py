"""Time and memory to embed a 100 MB binary, beside the linker's own `ld -r -b binary`.

usage: embedding.py KERNELBIND RUNTIME_HEADERS RUNTIME_LIBRARY C_COMPILER...
"""

import filecmp
import os
import sys
import tempfile
import time
from pathlib import Path

MEGABYTES = 100
MAIN = """#include "k.kb.h"
#include <stdio.h>
int main(void) {
  const kb_binary *binary = k_module()->programs[0].extension->binaries;
  FILE *copy = fopen("copy.bits", "wb");
  return fwrite(binary->bytes, 1, binary->size, copy) != binary->size || fclose(copy) != 0;
}
"""


def measure(label: str, *command: str) -> None:
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{label} failed")
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{label:24}{seconds:6.2f} s{cpu:6.2f} s of CPU{usage.ru_maxrss * 1024 / 1e6:6.0f} MB")


def main(generator: str, headers: str, library: str, *compilers: str) -> None:
    Path("k.cl").write_text("kernel void one() {}\n")
    Path("main.c").write_text(MAIN)
    with Path("k.bits").open("wb") as bits:
        for _ in range(MEGABYTES):
            bits.write(os.urandom(1_000_000))

    measure("kernelbind --binary", generator, "k.cl", "--binary", "k.bits")
    linking = [library, f"-Wl,-rpath,{Path(library).parent}", "-o", "main"]
    for compiler in compilers:
        measure(f"{compiler} -c", compiler, "-O2", "-I", headers, "-c", "k.kb.c")
        measure(f"{compiler} link", compiler, "-I", headers, "main.c", "k.kb.o", *linking)
        measure("write it out again", "./main")
        if not filecmp.cmp("k.bits", "copy.bits", shallow=False):
            sys.exit("the embedded bytes are not the file's")
    measure("ld -r -b binary", "ld", "-r", "-b", "binary", "k.bits", "-o", "peer.o")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(*sys.argv[1:])
