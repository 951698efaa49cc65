"""Runs a compiled model in a process of its own, so that a crash or a hang spoils only its case."""

import ctypes
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from ctypes import byref, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import measures
import numpy as np

CL_DEVICE_NAME = 0x102B


class Module:
    def __init__(self, library: str, data: Path, batch: int) -> None:
        self.library = ctypes.CDLL(library)
        self.library.kb_last_error.restype = ctypes.c_char_p
        self.library.kb_last_implementation.restype = ctypes.c_char_p
        self.library.kb_default_device.restype = c_void_p
        self.queue = c_void_p()
        self.batch = batch
        self.expected = measures.read_samples(data, "output_0.pb")
        buffers = [
            self.make_buffer(each.nbytes, each.ctypes.data)
            for each in measures.read_inputs(data, batch)
        ]
        self.output = self.make_buffer(batch * self.expected[0].nbytes, None)
        self.buffers = (c_void_p * (len(buffers) + 1))(*buffers, self.output)

    def call(self, function: str, *arguments: object) -> None:
        if getattr(self.library, function)(*arguments) != 0:
            sys.exit(f"{function}: {self.library.kb_last_error().decode()}")

    def make_buffer(self, size: int, data: int | None) -> c_void_p:
        made = c_void_p()
        self.call("kb_create_buffer", None, c_uint64(), c_size_t(size), c_void_p(data), byref(made))
        return made

    def run(self) -> None:
        self.call("run_and_wait", self.queue, self.buffers)

    def first_run(self) -> dict[str, object]:
        start = time.perf_counter()
        self.run()
        seconds, plan = time.perf_counter() - start, self.library.kb_last_implementation().decode()
        device, name = c_void_p(self.library.kb_default_device()), ctypes.create_string_buffer(256)
        self.call("clGetDeviceInfo", device, CL_DEVICE_NAME, c_size_t(len(name)), name, None)
        return {"seconds": seconds, "plan": plan, "device": name.value.decode()}

    def error(self) -> float:
        """Of a later run than the first, as those are what is timed."""
        self.run()
        actual, errors = np.empty_like(self.expected[0]), []
        for row in range(self.batch):
            place = c_size_t(row * actual.nbytes), c_size_t(actual.nbytes)
            self.call("kb_read_buffer", None, self.output, *place, c_void_p(actual.ctypes.data))
            errors.append(measures.largest_error(actual, self.expected[row % len(self.expected)]))
        return max(errors)

    def milliseconds(self, seconds: float) -> float:
        return measures.milliseconds(self.run, seconds)

    def mean_milliseconds(self, seconds: float) -> float:
        return measures.mean_milliseconds(self.run, seconds)

    def has_loaded(self, library: str) -> bool:
        self.run()
        return library in Path("/proc/self/maps").read_text()

    def profile(self, runs: int = 5) -> str:
        """Each kernel's median time in a trace. Only a queue made during one has exact times."""
        self.call("kb_start_trace", None)
        self.call("kb_create_queue", None, None, c_uint64(), byref(self.queue))
        self.run()
        self.call("kb_stop_trace")
        with tempfile.NamedTemporaryFile() as file:
            self.call("kb_start_trace", os.fsencode(file.name))
            for _ in range(runs):
                self.run()
            self.call("kb_stop_trace")
            events = json.loads(Path(file.name).read_bytes())["traceEvents"]
        slices = sorted((e for e in events if e.get("cat") == "kernel"), key=lambda e: e["ts"])
        count, lines, total = len(slices) // runs, [], 0.0
        for index, step in enumerate(slices[:count]):
            taken = statistics.median(each["dur"] for each in slices[index::count])
            details = " ".join(f"{k}={v}" for k, v in step["args"].items() if k != "id")
            lines.append(f"{index:4} {taken:9.1f} us  {step['name']}  {details}")
            total += taken
        return "\n".join([f"{count} kernels take {total:.1f} us", *lines, ""])


class Worker:
    """The other end of a Module. Each request may take `limit` seconds."""

    def __init__(self, library: Path, data: Path, batch: int, limit: int, **settings: str) -> None:
        self.log = library.with_name("log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-B", __file__, str(library), str(data), str(batch), str(limit)],
                env=os.environ | settings,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def ask(self, method: str, *arguments: float | str) -> Any:  # noqa: ANN401
        assert self.process.stdin and self.process.stdout
        print(json.dumps([method, *arguments]), file=self.process.stdin, flush=True)
        if answer := self.process.stdout.readline():
            return json.loads(answer)
        status = self.process.wait()
        why = "out of time" if status == -signal.SIGALRM else f"status {status}"
        raise RuntimeError(f"{method}: {why}: {self.log.read_text(errors='replace')[-600:]}")

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


def serve(library: str, data: str, batch: str, limit: str) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Drivers print too.
    module = None
    for request in sys.stdin:
        signal.alarm(int(limit))
        module = module or Module(library, Path(data), int(batch))
        method, *arguments = json.loads(request)
        print(json.dumps(getattr(module, method)(*arguments)), file=answers, flush=True)
        signal.alarm(0)


if __name__ == "__main__":
    serve(*sys.argv[1:])
