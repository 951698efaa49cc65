"""How much one busy process slows a small network down on a CPU, beside ONNX Runtime."""

import contextlib
import functools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping

import measures
import peers
from cases import TOLERANCES, Case
from worker import Worker

MODEL = "mobilenet_v2"
SECONDS = 0.4
WITH_PROVIDER = "library,tuned,semantics"

Timer = Callable[[], float]


@contextlib.contextmanager
def busy_process() -> Iterator[None]:
    """It ends by itself if this one dies."""
    program = "import os\nparent = os.getppid()\nprint()\nwhile os.getppid() == parent: pass"
    with subprocess.Popen([sys.executable, "-uc", program], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            process.stdout.readline()
            yield
        finally:
            process.kill()


def print_table(timers: Mapping[str, Timer], rounds: int) -> None:
    times: dict[tuple[str, bool], list[float]] = {}
    for _ in range(rounds):
        for is_shared in False, True:
            with busy_process() if is_shared else contextlib.nullcontext():
                for name, timer in timers.items():
                    time.sleep(0.1)  # The last one's threads may still spin.
                    times.setdefault((name, is_shared), []).append(timer())
    print(f"\n{'Mean ms of ' + MODEL:36}{'alone':>8}{'beside a busy process':>24}")
    for name in timers:
        alone, shared = (statistics.median(times[name, each]) for each in (False, True))
        print(f"{name:36}{alone:8.2f}{shared:16.2f}{shared / alone:7.2f}x")


def compare(case: Case, start: Callable[..., Worker], rounds: int) -> None:
    """It takes means, since a median would hide the runs that wait for a core."""
    with (
        contextlib.closing(start(case)) as usual,
        contextlib.closing(start(case, KERNELBIND_IMPLEMENTATION=WITH_PROVIDER)) as provided,
    ):
        workers = {"kernelbind": usual}
        if provided.ask("has_loaded", "libdnnl"):
            workers["kernelbind with the oneDNN provider"] = provided
        else:
            print("SKIPPED: the oneDNN provider, which is not built")
        timers: dict[str, Timer] = {}
        for name, worker in workers.items():
            if worker.ask("error") > TOLERANCES[case.precision]:
                raise RuntimeError(f"the result of {name} is wrong")
            timers[name] = functools.partial(worker.ask, "mean_milliseconds", SECONDS)
        peer = functools.partial(measures.mean_milliseconds, peers.on_cpu(case).run, SECONDS)
        print_table(timers | {peers.describe(False): peer}, rounds)
