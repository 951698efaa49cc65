"""Times the generator, and the compilers on its output, beside Clang's check of the same files."""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CORES = os.sched_getaffinity(0)

CHECK_FLAGS = ["-fsyntax-only", "-w", "-x", "cl"]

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
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    child = os.posix_spawnp(command[0], command, os.environ, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def run_all(commands: list[list[str]]) -> Cost:
    """As a build does, with one process for each core at a time."""
    if len(commands) == 1:
        return run(commands[0])
    start = time.perf_counter()
    with ThreadPoolExecutor(len(CORES)) as pool:
        costs = list(pool.map(run, commands))
    return Cost(
        time.perf_counter() - start,
        sum(cost.processor_seconds for cost in costs),
        max(cost.megabytes for cost in costs),
    )


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        statistics.median(cost.processor_seconds for cost in costs),
        max(cost.megabytes for cost in costs),
    )


@dataclass(frozen=True)
class Comparison:
    ours: Cost
    clang: Cost
    # The ratio of processor time, less what it takes each program to start.
    past_start: float | None = None


def report(what: str, found: Comparison) -> None:
    ours, clang = found.ours, found.clang
    past_start = "" if found.past_start is None else f"{found.past_start:.2f}"
    print(
        f"{what:<40}{ours.seconds * 1e3:9.1f}{clang.seconds * 1e3:9.1f}"
        f"{ours.seconds / clang.seconds:7.2f}"
        f"{ours.processor_seconds / clang.processor_seconds:7.2f}"
        f"{past_start:>15}{ours.megabytes:6.0f}",
        flush=True,
    )


@dataclass(frozen=True)
class Bench:
    tool: str
    clang: str
    output: Path

    def compare(self, ours: list[list[str]], clang: list[list[str]], rounds: int) -> Comparison:
        """The two take turns, also at only starting as often. Each round writes its files anew."""
        starts = [[[tool, "--version"]] * len(ours) for tool in (self.tool, self.clang)]
        costs = []
        for _ in range(rounds):
            shutil.rmtree(self.output, ignore_errors=True)
            costs.append([run_all(commands) for commands in (ours, clang, *starts)])
        our_cost, clang_cost, our_start, clang_start = map(median, zip(*costs, strict=True))
        our_work = our_cost.processor_seconds - our_start.processor_seconds
        clang_work = clang_cost.processor_seconds - clang_start.processor_seconds
        return Comparison(our_cost, clang_cost, our_work / clang_work)

    def generate(self, files: list[Path]) -> list[str]:
        return [self.tool, *map(str, files), "-o", str(self.output), "--", "-w"]

    def process_for_each(self, files: list[Path], rounds: int) -> Comparison:
        ours = [self.generate([file]) for file in files]
        return self.compare(ours, [[self.clang, *CHECK_FLAGS, str(file)] for file in files], rounds)

    def process_for_all(self, files: list[Path], rounds: int) -> Comparison:
        """On one core, as Clang has one thread. Its driver would start a process for each file."""
        dry_run = [self.clang, "-###", *CHECK_FLAGS, str(files[0])]
        jobs = subprocess.run(dry_run, check=True, capture_output=True, text=True).stderr
        clang = [*shlex.split(jobs.splitlines()[-1]), *map(str, files[1:])]
        os.sched_setaffinity(0, {min(CORES)})
        found = self.compare([self.generate(files)], [clang], rounds)
        os.sched_setaffinity(0, CORES)
        return found

    def compile(self, compiler: str, sources: list[Path], includes: list[str]) -> Cost:
        flags = [f"-I{folder}" for folder in includes]
        command = [compiler, "-O2", "-c", *flags, *map(str, sources)]
        return median([run(command) for _ in range(3)])


def measure_compilers(bench: Bench, baseline: Cost, includes: list[str]) -> None:
    user_c, user_cpp = bench.output / "user.c", bench.output / "user.cpp"
    user_c.write_text('#include "kernels1000.kb.h"\n')
    user_cpp.write_text('#include "kernels1000.kb.hpp"\n')
    c_cost = bench.compile("gcc", [bench.output / "kernels1000.kb.c", user_c], includes)
    report("  gcc -O2, .kb.c and .kb.h", Comparison(c_cost, baseline))
    report("  g++ -O2, .kb.hpp", Comparison(bench.compile("g++", [user_cpp], includes), baseline))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--clang", default="clang-19")
    parser.add_argument("--includes", required=True, help="the runtime's folders, joined by ':'")
    arguments = parser.parse_args()
    includes = [os.path.abspath(folder) for folder in arguments.includes.split(":") if folder]

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        bench = Bench(str(arguments.tool.resolve()), arguments.clang, folder / "generated")
        os.chdir(folder)
        print(f"Medians on {len(CORES)} cores, beside {bench.clang} {' '.join(CHECK_FLAGS)}")
        print(f"{'':<40}{'ms':>9}{'clang':>9}{'wall':>7}{'CPU':>7}{'CPU past start':>15}{'MB':>6}")
        report("6 kernels", bench.process_for_each([write_kernels(folder, 6)], 101))
        thousand = bench.process_for_each([write_kernels(folder, 1000)], 11)
        report("1,000 kernels", thousand)
        measure_compilers(bench, thousand.clang, includes)
        report("10,000 kernels", bench.process_for_each([write_kernels(folder, 10_000)], 7))
        if files := fetch_darktable(folder):
            each = bench.process_for_each(files, 3)
            report(f"darktable, {len(files)} files, a process each", each)
            report("  one process, on one core", bench.process_for_all(files, 5))
        else:
            print("SKIPPED darktable: `apt-get download darktable` failed")


if __name__ == "__main__":
    main()
