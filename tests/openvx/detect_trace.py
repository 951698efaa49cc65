"""usage: detect_trace.py DETECT ARGUMENT...

Runs the sample, and checks in its trace that each frame stays on the device from its upload to the
end of the network.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from trace_file import Slice, Trace

FRAMES = 3
FRAME_BYTES = 768 * 576 * 3


def letter_of(command: Slice) -> str:
    """A frame's upload, any other write, a read, another transfer, OpenVX or the network."""
    if command.category == "kernel":
        return "N" if command.details["module"] == "yolo" else "V"
    if command.name == "write":
        return "F" if command.details["bytes"] == FRAME_BYTES else "w"
    return "r" if command.name == "read" else "t"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trace.json")
        subprocess.run(sys.argv[1:], env={**os.environ, "KERNELBIND_TRACE": str(path)}, check=True)
        trace = Trace.read(path)
    commands = sorted(trace.of("kernel") + trace.of("transfer"), key=lambda c: c.details["id"])
    letters = "".join(map(letter_of, commands))
    # Only the first run writes the network's weights. A frame's two outputs are read after the next
    # frame has been started.
    expected = rf"FV+[wN]*N(FV+rrN+){{{FRAMES - 1}}}rr"
    if not re.fullmatch(expected, letters):
        sys.exit(f"the commands were {letters}, which is not {expected}")


if __name__ == "__main__":
    main()
