"""How kernelbind and its peers alike are fed, timed and checked."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import onnx
from onnx import numpy_helper

Array: TypeAlias = np.ndarray[Any, Any]


def read_samples(folder: Path, name: str) -> list[Array]:
    """One input or output, from each of the folder's sets of test data."""
    files = sorted(folder.glob(f"test_data_set_*/{name}"))
    return [numpy_helper.to_array(onnx.load_tensor(file)) for file in files]


def input_files(folder: Path) -> list[str]:
    return sorted(file.name for file in folder.glob("test_data_set_0/input_*.pb"))


def read_inputs(folder: Path, batch: int) -> list[Array]:
    """The batch takes the samples in turn, so that a few references serve for all of it."""
    each_input = (read_samples(folder, name) for name in input_files(folder))
    return [np.concatenate([each[n % len(each)] for n in range(batch)]) for each in each_input]


def largest_error(actual: Array, expected: Array) -> float:
    """Relative to the expected value plus the median one, as boxes in pixels would hide scores."""
    sizes = np.abs(expected, dtype=np.float32)
    sizes += np.median(sizes.ravel()[:: 1 + sizes.size // 100_000])
    errors = np.subtract(actual, expected, dtype=np.float32)
    errors /= sizes
    largest = float(np.abs(errors, out=errors).max())
    return np.inf if np.isnan(largest) else largest


def time_calls(call: Callable[[], object], seconds: float) -> list[float]:
    """The times of the calls that fit in that time, of at least three, after one to warm up."""
    call()
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or len(times) < 3:
        call()
        times.append(time.perf_counter() - start)
    return times


def milliseconds(call: Callable[[], object], seconds: float) -> float:
    return 1000 * statistics.median(time_calls(call, seconds))


def mean_milliseconds(call: Callable[[], object], seconds: float) -> float:
    return 1000 * statistics.mean(time_calls(call, seconds))
