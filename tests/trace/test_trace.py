"""usage: test_trace.py SCENARIOS_PROGRAM [UNITTEST_OPTION...]"""

import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from trace_file import Trace

PROGRAM = sys.argv.pop(1)
PLATFORM = os.environ.get("KERNELBIND_TEST_PLATFORM", "default")


class TraceTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "trace.json"

    def run_scenario(
        self, *arguments: str, status: int = 0, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        result = subprocess.run(
            [PROGRAM, *arguments],
            env={**os.environ, "KERNELBIND_TRACE": str(self.file), **variables},
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def read_trace(self) -> Trace:
        """Also checks what viewers need: that lanes are named, and that their slices nest."""
        trace = Trace.read(self.file)
        open_until: dict[int, list[int]] = {lane: [] for lane in trace.lanes}
        for piece in sorted(trace.slices, key=lambda piece: (piece.start, -piece.end)):
            ends = open_until[piece.lane]
            while ends and ends[-1] <= piece.start:
                ends.pop()
            self.assertTrue(not ends or piece.end <= ends[-1], piece)
            ends.append(piece.end)
        return trace

    def needs(self, present: bool, feature: str) -> None:
        if not present:
            print(f'\nSKIPPED: "{self.id()}" on {PLATFORM}: needs {feature}', file=sys.stderr)
            self.skipTest(feature)


class Commands(TraceTest):
    def test_rows_sizes_times_and_dependencies(self) -> None:
        began = time.monotonic_ns()
        result = self.run_scenario("basics", KERNELBIND_TRACE_SUMMARY="-")
        ended = time.monotonic_ns()
        trace = self.read_trace()
        write, read = trace.of("transfer")
        first, second = trace.of("kernel")
        (build,) = trace.of("build")

        self.assertEqual([write.name, read.name], ["write", "read"])
        self.assertEqual(write.details["bytes"], 256)
        self.assertIn("churn", first.name)
        self.assertEqual(
            [first.details[key] for key in ("module", "global", "local", "offset")],
            ["work", [8, 4], [2, 4], [0, 1]],
        )
        self.assertRegex(trace.lanes[write.lane], r"^queue \d+: .")
        self.assertEqual({trace.lanes[s.lane] for s in (build, first, second)}, {"second"})
        self.assertEqual(trace.arrows(), [(write, first), (first, read)])
        self.assertAlmostEqual(first.end - first.start, int(result.stdout), delta=1)

        # The device's times are on the host's clock, and a build is not a launch's overhead.
        enqueue = next(s for s in trace.of("enqueue") if s.details["id"] == first.details["id"])
        moments = [began, build.start, build.end, enqueue.start, first.start, read.end, ended]
        self.assertEqual(moments, sorted(moments))

        row = next(line.split() for line in result.stderr.splitlines() if "churn" in line)
        times = sorted((s.end - s.start) / 1000 for s in (first, second))
        self.assertEqual(row[:2], ["work::churn", "2"])
        for shown, true in zip(row[3:6], [sum(times) / 2, *times], strict=True):
            self.assertAlmostEqual(float(shown), true, delta=0.06)
        overheads = [s.end - s.start for s in trace.of("enqueue") if s.name == first.name]
        self.assertAlmostEqual(float(row[6]), sum(overheads) / 2000, delta=0.06)

    def test_a_queue_without_profiling_and_a_command_of_the_users(self) -> None:
        summary = self.folder / "summary.txt"
        self.run_scenario("own_queue", KERNELBIND_TRACE_SUMMARY=str(summary))
        trace = self.read_trace()
        first, second = trace.of("kernel")
        (fill,) = trace.of("transfer")
        self.assertEqual(fill.name, "my fill")
        self.assertEqual({s.details["timing"] for s in (first, second, fill)}, {"estimated"})
        self.assertLess(first.start, second.end)
        self.assertLessEqual(first.end, second.start)
        self.assertEqual(fill.details["after"], [second.details["id"]])
        self.assertIn("work::churn ~", summary.read_text())

    def test_staged_transfers_are_linked_and_counted(self) -> None:
        result = self.run_scenario("staged", KERNELBIND_TRACE_SUMMARY="-")
        trace = self.read_trace()
        write, read = trace.of("transfer")
        (kernel,) = trace.of("kernel")
        self.assertEqual([write.details["timing"], read.details["bytes"]], ["host", 256])
        self.assertEqual(trace.arrows(), [(write, kernel), (kernel, read)])
        self.assertRegex(result.stderr, r"\nwrite +1 ")

    def test_threads(self) -> None:
        self.needs(PLATFORM != "oclgrind", "a driver that is safe across threads")
        self.run_scenario("threads")
        trace = self.read_trace()
        kernels = {piece.details["id"]: piece for piece in trace.of("kernel")}
        self.assertEqual(len(kernels), 1601)
        self.assertEqual(len({piece.lane for piece in trace.of("app")}), 4)
        self.assertEqual(len({trace.lanes[s.lane].split(":")[0] for s in kernels.values()}), 3)
        waits = [(kernels[id], s) for s in kernels.values() for id in s.details.get("after", [])]
        # An arrow is lost only if a thread falls a thousand commands behind the others.
        self.assertGreaterEqual(len(waits), 4 * 398)
        self.assertTrue(all(earlier.end <= later.start for earlier, later in waits))

    def test_started_and_stopped_by_calls(self) -> None:
        result = self.run_scenario("by_calls", str(self.file), KERNELBIND_TRACE="")
        self.assertEqual(result.stdout, "0 1\nkernel work nothing 4 3\n")
        trace = self.read_trace()
        self.assertEqual(len(trace.of("kernel")), 4)
        self.assertEqual(len({piece.lane for piece in trace.of("kernel")}), 2)

    def test_work_in_flight_at_exit(self) -> None:
        self.run_scenario("in_flight_at_exit")
        (kernel,) = self.read_trace().of("kernel")
        self.assertNotIn("timing", kernel.details)

    def test_stopping_does_not_wait(self) -> None:
        self.needs(PLATFORM != "oclgrind", "user events")
        self.run_scenario("held_back")
        (kernel,) = self.read_trace().of("kernel")
        self.assertEqual(kernel.details["timing"], "unfinished")

    def test_a_file_that_cannot_be_made_fails_the_command(self) -> None:
        path = str(self.folder / "missing" / "trace.json")
        result = self.run_scenario("in_flight_at_exit", status=1, KERNELBIND_TRACE=path)
        self.assertIn(f"KERNELBIND_TRACE: cannot write the trace to '{path}'", result.stderr)


class Files(TraceTest):
    def test_spans(self) -> None:
        self.run_scenario("spans")
        trace = self.read_trace()
        self.assertEqual(
            {piece.name: trace.lanes[piece.lane] for piece in trace.of("app")},
            dict.fromkeys(["outer", "inner", "late"], "main thread")
            | dict.fromkeys(["early", "handed over"], "main thread +1"),
        )
        self.assertEqual(
            trace.of("app")[0].details,
            {"step": "7", "text": '"q" \\ \n é \ufffd \ufffd\ufffd\ufffd \ufffd\ufffd'},
        )

    def test_a_program_that_does_nothing_leaves_the_file_alone(self) -> None:
        self.file.write_text("earlier")
        self.run_scenario("idle")
        self.assertEqual(self.file.read_text(), "earlier")

    def test_a_killed_process_leaves_whole_json(self) -> None:
        self.file.write_text("earlier" * 1000)
        self.run_scenario("killed", status=-signal.SIGKILL)
        self.assertEqual([piece.name for piece in self.read_trace().slices], ["before"])

    def test_children_keep_out_of_the_file(self) -> None:
        self.run_scenario("children")
        self.assertEqual([piece.name for piece in self.read_trace().slices], ["parent"])
        (second,) = self.folder.glob("trace.*.json")
        self.assertEqual(len(Trace.read(second).slices), 5)

    def test_the_process_id_in_a_name(self) -> None:
        self.run_scenario("children", KERNELBIND_TRACE=str(self.folder / "%p.json"))
        traces = {path.stem: Trace.read(path) for path in self.folder.iterdir()}
        (parent,) = [s for trace in traces.values() for s in trace.slices if s.name == "parent"]
        self.assertEqual(len(traces), 2)
        self.assertIn(parent.details["pid"], traces)

    def test_a_pipe(self) -> None:
        result = self.run_scenario("spans", KERNELBIND_TRACE="/dev/stdout")
        self.assertEqual(len(Trace(result.stdout).slices), 5)

    def test_a_full_disk_is_reported_and_keeps_the_beginning(self) -> None:
        result = self.run_scenario("full_disk")
        self.assertIn(f"cannot write the trace to '{self.file}'", result.stderr)
        self.assertIn(len(self.read_trace().slices), range(100, 5000))


if __name__ == "__main__":
    unittest.main()
