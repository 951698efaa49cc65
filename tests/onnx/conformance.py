"""Runs `kernelbind onnx --check` on each of ONNX's own test cases in a folder.

usage: conformance.py KERNELBIND FOLDER LEAST_PASSES

A case may be refused as unsupported, but must never mismatch or crash.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SKIPPED = 77

# Older releases of ONNX expect align_corners to divide by size x scale before that is rounded down.
# ONNX 1.24 and ONNX Runtime divide by the output's whole length, and so a right result fails these.
OUT_OF_DATE = "test_resize_downsample_scales_*_align_corners"


def check(kernelbind: str, case: Path) -> subprocess.CompletedProcess[str]:
    command = [kernelbind, "onnx", str(case / "model.onnx"), "--check", str(case)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def is_refusal(result: subprocess.CompletedProcess[str]) -> bool:
    return result.returncode == 1 and not result.stdout and "model.onnx: " in result.stderr


def main(kernelbind: str, folder: Path, least_passes: int) -> int:
    cases = sorted(model.parent for model in folder.glob("test_*/model.onnx"))
    if not cases:
        print(f"SKIPPED: ONNX's test cases, as {folder} has none")
        return SKIPPED
    for case in folder.glob(OUT_OF_DATE):
        print(f"SKIPPED: {case.name}, whose expected output ONNX has since corrected")
        cases.remove(case)
    # PoCL would compile each kernel again for each size of work-group.
    os.environ["POCL_WORK_GROUP_SPECIALIZATION"] = "0"
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        results = list(pool.map(lambda case: check(kernelbind, case), cases))
    passes = sum(result.returncode == 0 and "matches" in result.stdout for result in results)
    refusals = sum(map(is_refusal, results))
    for case, result in zip(cases, results, strict=True):
        if result.returncode != 0 and (passes < least_passes or not is_refusal(result)):
            print(f"{case.name}: status {result.returncode}\n{result.stdout}{result.stderr}")
    print(f"Of {len(cases)} cases, {passes} pass and {refusals} are refused.")
    return 0 if passes >= least_passes and passes + refusals == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])))
