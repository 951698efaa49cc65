"""Compares the check before a launch, and --checked, with what Oclgrind sees random launches do.

It fails on a false alarm, on a message that names an element which was not reached, if --checked
and Oclgrind disagree, or if too few overruns are refused. Run it through `on-platform oclgrind`.
KERNELBIND_BOUNDS_EXAMPLES is how many findings of each kind are shown.
"""

import os
import re
import sys
import tempfile
from collections import Counter, defaultdict
from ctypes import c_void_p
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from device import MARGIN, OFFSET_BITS, BadAccess, Device, Tools
from kernels import PRELUDE, TYPE_SIZES, Kernel, random_kernel
from launches import Launch, random_launches

LAUNCHES_PER_KERNEL = 8
KERNELS_PER_MODULE = 64
LEAST_SHARE_REFUSED = 0.95
EXAMPLES = int(os.environ.get("KERNELBIND_BOUNDS_EXAMPLES", "3"))

FALSE_ALARM = "false alarms"
WRONG_ELEMENT = "messages that name an access which was not made"
DISAGREEMENT = "disagreements of --checked and Oclgrind"
MISS = "missed overruns"


def is_true(message: str, kernel: Kernel, launch: Launch, seen: list[BadAccess]) -> bool:
    """Whether Oclgrind saw the access that a message names."""
    claim = re.search(r"would (read|write) element (-?\d+) of '(\w+)'", message)
    if not claim:
        return "null" in message or "in none of its buffers" in message
    size = TYPE_SIZES[kernel.parameters.get(claim[3], "int")]
    in_part = claim[3] == "out" and launch.out_is_sub_buffer and launch.lengths["out"] > 0
    start = int(claim[2]) * size + in_part * MARGIN
    return any(
        (each.writes or claim[1] == "read")
        and (start + size - 1 - each.offset) % 2**OFFSET_BITS < size + each.size - 1
        for each in seen
    )


class Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.refused: Counter[str] = Counter()
        self.overruns_with: Counter[str] = Counter()
        self.misses_with: Counter[str] = Counter()
        self.examples: dict[str, dict[str, str]] = defaultdict(dict)

    def note(self, finding: str, kernel: Kernel, launch: Launch, detail: str) -> None:
        self.counts[finding] += 1
        example = f"{kernel.source}{launch.describe(kernel)}\n{detail}\n"
        self.examples[finding].setdefault(kernel.name, example)

    def count(self, kind: str, is_refused: bool) -> None:
        self.counts[kind] += 1
        self.refused[kind] += is_refused

    def share(self, kind: str) -> float:
        return self.refused[kind] / max(self.counts[kind], 1)

    def print(self) -> None:
        for finding, examples in self.examples.items():
            for example in sorted(examples.values(), key=len)[:EXAMPLES]:
                print(f"One of the {finding}:\n{example}")
        misses = [
            f"{feature} {count}/{self.overruns_with[feature]}"
            for feature, count in self.misses_with.most_common(30)
            if count > self.overruns_with[feature] * (1 - LEAST_SHARE_REFUSED)
        ]
        print("Misses by feature:", ", ".join(misses) or "none that stands out")
        for kind in sorted(self.refused):
            print(
                f"{self.counts[kind]} {kind}: {self.refused[kind]} refused, {self.share(kind):.1%}"
            )
        for finding in (FALSE_ALARM, WRONG_ELEMENT, DISAGREEMENT):
            print(self.counts[finding], finding)


def judge(
    device: Device, plain: c_void_p, checked: c_void_p, kernel: Kernel, launch: Launch, tally: Tally
) -> None:
    first = device.run(plain, kernel, launch)
    seen = device.run(plain, kernel, launch, unchecked=True).seen if first.error else first.seen
    debugged = device.run(plain, kernel, launch, debug=True)
    reported = device.run(checked, kernel, launch, unchecked=True)
    writes = [each for each in seen if each.writes]
    truth = f"Oclgrind: {len(seen)} bad accesses, {len(writes)} of them writes: {seen[-1:]}"

    faults = seen if "which is null" in first.error else writes
    for outcome, reasons in ((first, faults), (debugged, seen)):
        if outcome.error and (not reasons or outcome.seen):
            tally.note(FALSE_ALARM, kernel, launch, f"{outcome.error}\n{truth}")
    # Without a group size the driver chooses one, and the runtime cannot know which.
    has_open_groups = kernel.uses_groups() and not launch.group
    predictions = set() if has_open_groups else {first.error, debugged.error}
    for message in {*predictions, reported.error} - {""}:
        if seen and not is_true(message, kernel, launch, seen):
            tally.note(WRONG_ELEMENT, kernel, launch, f"{message}\n{truth}")
    if bool(reported.error) != bool(seen) or reported.seen:
        detail = f"--checked: '{reported.error}', and it made {reported.seen[-1:]}\n{truth}"
        tally.note(DISAGREEMENT, kernel, launch, detail)

    if not seen:
        tally.count("launches in bounds", bool(first.error or debugged.error))
    elif kernel.depends_on_data:
        tally.count("launches out of bounds that depend on data", bool(first.error))
    elif kernel.depends_on_macros or has_open_groups:
        tally.count("launches out of bounds that depend on macros or the driver", bool(first.error))
    elif all(each.space == "private" for each in writes or seen):
        tally.count("launches out of bounds in private memory", bool(first.error))
    elif not writes:
        tally.count("over-reads, under KERNELBIND_DEBUG", bool(debugged.error))
    else:
        tally.count("overruns", bool(first.error))
        if not any(feature.startswith("trap") for feature in kernel.features):
            tally.count("overruns of kernels with no trap", bool(first.error))
        tally.overruns_with.update(kernel.features)
        if not first.error:
            tally.misses_with.update(kernel.features)
            tally.note(MISS, kernel, launch, truth)


def judge_module(device: Device, numbers: range, seed: str, tally: Tally) -> None:
    # Each kernel has its own sequence, so a longer run starts with the launches of a shorter one.
    randoms = [Random(f"{seed} {number}") for number in numbers]
    kernels = [
        random_kernel(f"k{number}", each) for number, each in zip(numbers, randoms, strict=True)
    ]
    # A run-time option builds a file again, so the kernels that take one have a small file.
    files: dict[str, str] = defaultdict(lambda: PRELUDE)
    for kernel in kernels:
        files["macros.cl" if kernel.depends_on_macros else "kernels.cl"] += kernel.source
    plain = device.load_module(f"plain{numbers.start}", files)
    checked = device.load_module(f"checked{numbers.start}", files, "--checked")
    for kernel, random in zip(kernels, randoms, strict=True):
        launches = random_launches(kernel, random, partial(device.reach, plain, kernel))
        for launch in islice(launches, LAUNCHES_PER_KERNEL):
            judge(device, plain, checked, kernel, launch, tally)
    device.release(plain, checked)


def main() -> int:
    generator, runtime, *compiler = sys.argv[1:]
    launches = int(os.environ.get("KERNELBIND_BOUNDS_LAUNCHES", "512"))
    seed = os.environ.get("KERNELBIND_BOUNDS_SEED", "1")
    numbers = range(-(-launches // LAUNCHES_PER_KERNEL))
    tally = Tally()
    with tempfile.TemporaryDirectory() as folder:
        device = Device(Tools(generator, compiler, runtime), Path(folder))
        for first in numbers[::KERNELS_PER_MODULE]:
            judge_module(device, numbers[first : first + KERNELS_PER_MODULE], seed, tally)
    tally.print()
    print(f"That is {LAUNCHES_PER_KERNEL} launches of each of {len(numbers)} kernels, seed {seed}")
    is_sound = not any(tally.counts[each] for each in (FALSE_ALARM, WRONG_ELEMENT, DISAGREEMENT))
    has_both = min(tally.counts["launches in bounds"], tally.counts["overruns"]) > launches / 10
    return 0 if is_sound and has_both and tally.share("overruns") >= LEAST_SHARE_REFUSED else 1


if __name__ == "__main__":
    sys.exit(main())
