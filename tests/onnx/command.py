"""Runs `kernelbind onnx`."""

import os
import re
import subprocess
from pathlib import Path


class Command:
    def __init__(self, program: str) -> None:
        self.program = program

    def run(self, *arguments: str | Path, plan: str = "") -> subprocess.CompletedProcess[str]:
        """Without `plan`, the device chooses."""
        return subprocess.run(
            [self.program, "onnx", *arguments],
            env=os.environ | ({"KERNELBIND_PLAN": plan} if plan else {}),
            capture_output=True,
            text=True,
            errors="replace",
            timeout=300,
        )

    def least_budget(self, model: Path) -> int:
        errors = self.run(model, "--plan", "--memory-budget", "0").stderr
        least = re.search(r"at least (\d+) bytes", errors)
        return int(least[1]) if least else 0
