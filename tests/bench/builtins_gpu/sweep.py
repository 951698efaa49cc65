"""Finds the fastest implementation and tile sizes for each call of the suites in suites/.

It prints each call's time by default, by the best candidate and by PyTorch. It writes every time
to SUITE.tsv in the working folder, and fails if a result is wrong.
"""

import argparse
import fnmatch
import importlib.util
import math
import os
import runpy
import subprocess
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from suite import Call, Candidate, Suite


class Trial(NamedTuple):
    microseconds: float
    runner: str
    verdict: str


def assignments(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


def script(candidates: Sequence[Candidate], calls: Sequence[Call]) -> str:
    tries = (
        f"try {each.implementation} {assignments({**each.values, 'when': each.when})}\n"
        for each in candidates
    )
    return "".join([*tries, *(f"call {assignments(call)}\n" for call in calls)])


def build(program: str, suite: Suite) -> None:
    """Fills the cache of programs, from several processes: a driver may build one at a time."""
    cores = len(os.sched_getaffinity(0))

    def build_share(index: int) -> None:
        text = script(suite.candidates[index::cores], suite.calls)
        subprocess.run([program, "build", suite.entry], input=text, text=True, check=True)

    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(build_share, range(cores)))


def measure(program: str, suite: Suite, seconds: int) -> tuple[dict[int, list[Trial]], bool]:
    """Each call's trials, the default first, and whether the process ran to its end."""
    done = subprocess.run(
        ["timeout", str(seconds), program, "time", suite.entry],
        input=script(suite.candidates, suite.calls),
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    trials = defaultdict(list)
    for line in done.stdout.splitlines():
        call, index, name, time, verdict = line.split("\t")
        values = assignments(suite.candidates[int(index)].values) if index != "-1" else "(default)"
        trials[int(call)].append(Trial(float(time), f"{name} {values}", verdict))
    if done.returncode != 0:
        print(f"FAILED: {suite.name} stopped after {len(trials)} calls, status {done.returncode}")
    return trials, done.returncode == 0


def time_peer(entry: str, call: Call) -> float:
    import peers

    return peers.time_call(entry, call)


def report(suite: Suite, trials: dict[int, list[Trial]], has_peer: bool) -> bool:
    """Returns whether every candidate built, ran and was right."""
    shared = {
        name: value
        for name, value in suite.calls[0].items()
        if len(suite.calls) > 1 and all(call.get(name) == value for call in suite.calls)
    }
    print(f"\n{suite.name}: {suite.entry} {assignments(shared)}")
    print(" default     best  PyTorch  (microseconds)")
    rows, lines, failures = [], [], {}
    for index, found in trials.items():
        call, best = suite.calls[index], min(found)
        peer = time_peer(suite.entry, call) if has_peer else math.nan
        rows.append((found[0].microseconds, best.microseconds, peer))
        shape = assignments({name: value for name, value in call.items() if name not in shared})
        print("".join(f"{time:8.1f} " for time in rows[-1]), f"{shape}\n{'':28}{best.runner}")
        for trial in [*found, *([Trial(peer, "PyTorch", "")] if has_peer else [])]:
            lines.append("\t".join(map(str, [assignments(call), *trial])) + "\n")
            if trial.verdict.startswith("FAILED"):
                failures[trial.runner] = f"{trial.verdict}, by {trial.runner}, with {shape}"
    print("".join(f"{sum(column):8.1f} " for column in zip(*rows, strict=True)), "in all")
    Path(f"{suite.name}.tsv").write_text("".join(lines))
    for failure in failures.values():
        print(failure)
    return not failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="bench_builtins_sweep")
    parser.add_argument("suites", nargs="*", default=["*"], help="globs of the suites' names")
    parser.add_argument("--where", default="True", help="a Python condition on a call's scalars")
    parser.add_argument("--seconds", type=int, default=600, help="the limit for timing a suite")
    parser.add_argument("--any-device", action="store_true", help="run on a CPU too")
    options = parser.parse_intermixed_args()

    files = sorted(Path(__file__).with_name("suites").glob("*.py"))
    known: list[Suite] = [each for file in files for each in runpy.run_path(str(file))["SUITES"]]
    suites = [
        replace(each, calls=[call for call in each.calls if eval(options.where, dict(call))])
        for each in known
        if any(fnmatch.fnmatch(each.name, glob) for glob in options.suites)
    ]
    suites = [each for each in suites if each.calls]
    if not suites:
        parser.error("no call is selected; the suites are " + " ".join(each.name for each in known))

    kind, device = subprocess.check_output([options.program], text=True).strip().split("\t")
    if kind != "gpu" and not options.any_device:
        print(f"SKIPPED: {device} is not a GPU")
        return 0
    print(device)
    has_peer = "NVIDIA" in device and importlib.util.find_spec("torch") is not None
    if not has_peer:
        print("SKIPPED: PyTorch's times, which need an NVIDIA GPU and PyTorch")
    passed = True
    for suite in suites:
        build(options.program, suite)
        trials, has_ended = measure(options.program, suite, options.seconds)
        passed &= report(suite, trials, has_peer) and has_ended
        sys.stdout.flush()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
