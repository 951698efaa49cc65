"""Times the generator, and the compilers on its output, beside Clang's check of the same files."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PREAMBLE = "typedef struct { float3 position; float mass; int id; } Body;\n"

# Parameters and body. Kernels take these shapes in turn.
SHAPES = [
    (
        "float a, global const float *x, global float *y",
        "size_t i = get_global_id(0);\n  y[i] += a * x[i];",
    ),
    (
        "global const int *in, global int *out, uint n",
        "size_t i = get_global_id(0);\n  if (i < n)\n    out[i] = in[n - 1 - i];",
    ),
    (
        "global Body *bodies, float3 velocity, float dt",
        "bodies[get_global_id(0)].position += velocity * dt;",
    ),
    (
        "read_only image2d_t in, write_only image2d_t out, sampler_t sampler, float gain",
        "int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
        "  write_imagef(out, at, gain * read_imagef(in, sampler, at));",
    ),
    (
        "global const float *x, global float *sums, local float *tile",
        "size_t i = get_local_id(0);\n  tile[i] = x[get_global_id(0)];\n"
        "  barrier(CLK_LOCAL_MEM_FENCE);\n  sums[get_group_id(0)] = tile[0] + tile[i];",
    ),
    (
        "constant uchar *bins, global uint *counts, uint shift",
        "atomic_inc(&counts[bins[get_global_id(0)] >> shift]);",
    ),
]


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float


def write_kernels(folder: Path, count: int) -> Path:
    path = folder / f"kernels{count}.cl"
    with path.open("w") as out:
        out.write(PREAMBLE)
        for index in range(count):
            parameters, body = SHAPES[index % len(SHAPES)]
            out.write(f"\n/// Step {index}.\nkernel void step{index}({parameters}) {{\n")
            out.write(f"  {body}\n}}\n")
    return path


def fetch_darktable(folder: Path) -> list[Path]:
    try:
        subprocess.run(
            ["apt-get", "download", "darktable"], cwd=folder, check=True, capture_output=True
        )
    except (OSError, subprocess.CalledProcessError):
        return []
    subprocess.run(["dpkg", "-x", next(folder.glob("darktable*.deb")), folder], check=True)
    return sorted((folder / "usr/share/darktable/kernels").glob("*.cl"))


def run(command: list[str]) -> Cost:
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def median(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        statistics.median(cost.processor_seconds for cost in costs),
        max(cost.megabytes for cost in costs),
    )


def report(what: str, cost: Cost, peer: Cost, target: str) -> None:
    print(
        f"{what:<28}{cost.seconds * 1e3:9.1f}{peer.seconds * 1e3:9.1f}"
        f"{cost.seconds / peer.seconds:8.2f}{cost.processor_seconds / peer.processor_seconds:8.2f}"
        f"{cost.megabytes:7.0f}  {target}",
        flush=True,
    )


@dataclass
class Bench:
    tool: str
    clang: str
    folder: Path
    output: Path = Path()

    def generate(self, files: list[Path], rounds: int) -> tuple[Cost, Cost]:
        """Takes turns with Clang. Each round writes its files anew."""
        paths = [str(file) for file in files]
        ours, peers = [], []
        for _ in range(rounds):
            self.output = Path(tempfile.mkdtemp(dir=self.folder))
            ours.append(run([self.tool, *paths, "-o", str(self.output), "--", "-w"]))
            peers.append(run([self.clang, "-fsyntax-only", "-w", "-x", "cl", *paths]))
        return median(ours), median(peers)

    def compile(self, compiler: str, sources: list[Path], includes: list[str]) -> Cost:
        flags = [f"-I{folder}" for folder in includes]
        os.chdir(self.output)
        command = [compiler, "-O2", "-c", *flags, *map(str, sources)]
        return median([run(command) for _ in range(3)])


def measure_compilers(bench: Bench, baseline: Cost, includes: list[str]) -> None:
    user_c, user_cpp = bench.output / "user.c", bench.output / "user.cpp"
    user_c.write_text('#include "kernels1000.kb.h"\n')
    user_cpp.write_text('#include "kernels1000.kb.hpp"\n')
    c_cost = bench.compile("gcc", [bench.output / "kernels1000.kb.c", user_c], includes)
    report("  gcc -O2, .kb.c and .kb.h", c_cost, baseline, "10")
    report("  g++ -O2, .kb.hpp", bench.compile("g++", [user_cpp], includes), baseline, "20")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--clang", default="clang-19")
    parser.add_argument("--includes", required=True, help="the runtime's folders, joined by ':'")
    arguments = parser.parse_args()
    includes = [os.path.abspath(folder) for folder in arguments.includes.split(":") if folder]

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        bench = Bench(str(arguments.tool.resolve()), arguments.clang, folder)
        print(f"Medians on {os.cpu_count()} cores, beside {bench.clang} -fsyntax-only -x cl")
        print(f"{'':<28}{'ms':>9}{'clang':>9}{'ratio':>8}{'in CPU':>8}{'MB':>7}  target")
        report("6 kernels", *bench.generate([write_kernels(folder, 6)], 31), "0.35")
        thousand, baseline = bench.generate([write_kernels(folder, 1000)], 11)
        report("1,000 kernels", thousand, baseline, "1.0, and 100 MB")
        measure_compilers(bench, baseline, includes)
        large, peer = bench.generate([write_kernels(folder, 10_000)], 5)
        growth = f"11 times 1,000 kernels: {large.seconds / thousand.seconds:.1f}"
        report("10,000 kernels", large, peer, growth)
        if files := fetch_darktable(folder):
            report(f"darktable, {len(files)} files", *bench.generate(files, 3), "0.5")
        else:
            print("SKIPPED darktable: `apt-get download darktable` failed")


if __name__ == "__main__":
    main()
