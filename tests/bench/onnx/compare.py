"""Checks exported models against ONNX Runtime, and times them beside a peer.

The peer is ONNX Runtime, or PyTorch replayed as a CUDA graph if KERNELBIND_DEVICE is gpu. All that
is not timed runs in parallel. The status is 1 if any case fails or is wrong.
"""

import argparse
import contextlib
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import busy
import cases
import measures
import peers
import report
import torch
from cases import Case
from report import Result
from worker import Worker

ON_GPU = os.environ.setdefault("KERNELBIND_DEVICE", "cpu") == "gpu"


@contextlib.contextmanager
def noting_faults(result: Result) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Whatever spoils one case, the rest go on.
        result.fault = result.fault or str(error) or repr(error)


def gpu_peer(case: Case) -> peers.Peer | None:
    if case.precision == "int8":
        return None
    return peers.on_gpu(case.network, case.precision, case.batch)


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.libraries: dict[Case, Path] = {}
        self.workers: dict[Case, Worker] = {}
        self.results = [
            Result(Case(export, precision, batch))
            for batch in options.batches
            for precision in options.precisions
            for model in options.models
            if precision in cases.precisions_of(model, ON_GPU)
            for export in cases.exports_of(model, options.exporters, batch, options.work)
        ]

    def prepare(self, pool: ThreadPoolExecutor) -> None:
        """Other processes export and compile, while PyTorch has the GPU to itself."""
        exports = dict.fromkeys(result.case.export for result in self.results)
        slowest_first = sorted(exports, key=lambda export: export.exporter != "dynamo")
        made = {export: pool.submit(export.make, self.options.minilm) for export in slowest_first}

        def build(result: Result) -> None:
            with noting_faults(result):
                made[result.case.export].result()
                self.libraries[result.case] = result.case.build(self.options.prefix.resolve())

        builds = pool.map(build, self.results)
        if ON_GPU and "speed" in self.options.measure:
            torch.set_num_threads(1)
            for result in self.results:
                with noting_faults(result):
                    gpu_peer(result.case)
            torch.cuda.empty_cache()
        list(builds)

    def start(self, case: Case, **settings: str) -> Worker:
        library, limit = self.libraries[case], self.options.limit
        return Worker(library, case.export.folder, case.batch, limit, **settings)

    def check(self, result: Result) -> None:
        with noting_faults(result):
            worker = self.workers[result.case] = self.start(result.case)
            first = worker.ask("first_run")
            result.plan, result.device = first["plan"], first["device"]
            result.error = worker.ask("error")

    def time_speed(self, result: Result) -> None:
        case, worker = result.case, self.workers[result.case]
        peer = gpu_peer(case) if ON_GPU else peers.on_cpu(case)
        # On a CPU, each side's threads spin for a while after its last run.
        seconds, rest = (0.02, 0) if ON_GPU else (0.3, 0.2)
        ours, theirs = [], []
        for _ in range(self.options.rounds):
            time.sleep(rest)
            ours.append(worker.ask("milliseconds", seconds))
            if peer:
                time.sleep(rest)
                theirs.append(measures.milliseconds(peer.run, seconds))
        result.ours = statistics.median(ours)
        result.theirs = statistics.median(theirs) if peer else None
        if peer and peer.first_result is not None and case.batch == 1:
            expected = measures.read_samples(case.export.folder, "output_0.pb")[0]
            if case.export.exporter != "published":  # PyTorch has other weights.
                result.their_error = measures.largest_error(peer.first_result, expected)

    def time_first_run(self, result: Result) -> None:
        with tempfile.TemporaryDirectory() as empty:
            cold = dict(KERNELBIND_CACHE_DIR=empty, POCL_CACHE_DIR=empty, CUDA_CACHE_DISABLE="1")
            with contextlib.closing(self.start(result.case, **cold)) as worker:
                result.first_run = worker.ask("first_run")["seconds"]

    def measure(self, result: Result) -> None:
        """The first run is timed for each model's first case."""
        case = result.case
        if "speed" in self.options.measure:
            self.time_speed(result)
        if folder := self.options.profile:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{case}.txt").write_text(self.workers[case].ask("profile"))
        first = next(each for each in self.results if each.case.export.model == case.export.model)
        if "first-run" in self.options.measure and result is first:
            self.time_first_run(result)

    def run(self, pool: ThreadPoolExecutor) -> None:
        """A few cases at a time load their kernels together, and are then timed one by one."""
        print(report.HEADER)
        for start in range(0, len(self.results), self.options.jobs):
            few = self.results[start : start + self.options.jobs]
            list(pool.map(self.check, [result for result in few if not result.fault]))
            for result in few:
                if not result.fault:
                    with noting_faults(result):
                        self.measure(result)
                print(result, flush=True)
            list(pool.map(Worker.close, self.workers.values()))
            self.workers.clear()


def parse_options(scratch: Path) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("prefix", type=Path, help="a folder with kernelbind's bin, lib and include")
    add("--work", type=Path, default=scratch, help="keeps the exports and modules for later runs")
    for name, choices in (
        ("--models", list(cases.MODELS)),
        ("--exporters", cases.EXPORTERS),
        ("--precisions", list(cases.TOLERANCES)),
    ):
        add(name, nargs="+", choices=choices, default=choices)
    add("--batches", nargs="+", type=int, default=[1, 16] if ON_GPU else [1])
    known = ["speed", "first-run", "busy"]
    add("--measure", nargs="*", choices=known, default=known, help="with none, it only checks")
    add("--profile", type=Path, metavar="FOLDER", help="writes each case's steps and their times")
    add(
        "--minilm",
        default="",
        metavar="FILE",
        help="all-MiniLM-L6-v2's ONNX, in place of the hub's",
    )
    add("--rounds", type=int, default=5)
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    add("--limit", type=int, default=300, help="the seconds after which a module counts as hung")
    return parser.parse_args()


def fetch_minilm(options: argparse.Namespace) -> None:
    if options.minilm or "minilm" not in options.models or "published" not in options.exporters:
        return
    try:
        from huggingface_hub import hf_hub_download

        options.minilm = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    except (ImportError, OSError) as error:
        print(f"SKIPPED: the published all-MiniLM-L6-v2, for want of a hub or --minilm: {error}")
        print("The rows of minilm are our own exports of its architecture, with seeded weights.")
        options.exporters = [each for each in options.exporters if each != "published"]


def main(options: argparse.Namespace) -> int:
    fetch_minilm(options)
    benchmark, start = Benchmark(options), time.perf_counter()
    results = benchmark.results
    if not results:
        sys.exit("These options choose no case on this kind of device.")
    with ThreadPoolExecutor(options.jobs) as pool:
        benchmark.prepare(pool)
        print(f"Prepared {len(results)} cases in {time.perf_counter() - start:.0f} s", flush=True)
        benchmark.run(pool)
    devices = ", ".join({result.device for result in results} - {""}) or "No device"
    print(f"\n{devices}, beside {peers.describe(ON_GPU)}")
    report.summarise(results)
    small = [each.case for each in results if each.case.network == busy.MODEL and not each.fault]
    if "busy" in options.measure and small and not ON_GPU:
        busy.compare(small[0], benchmark.start, options.rounds)
    return 1 if any(result.fault or result.is_wrong for result in results) else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(parse_options(Path(folder))))
