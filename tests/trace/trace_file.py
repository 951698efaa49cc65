"""Reads a trace that the runtime wrote."""

import json
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any


@dataclass
class Slice:
    """Times are in nanoseconds."""

    lane: int
    category: str
    name: str
    start: int
    end: int
    details: dict[str, Any]


class Trace:
    def __init__(self, text: str) -> None:
        events = json.loads(text, parse_float=Decimal)["traceEvents"]
        self.slices = [
            Slice(
                event["tid"],
                event["cat"],
                event["name"],
                int(event["ts"] * 1000),
                int((event["ts"] + event["dur"]) * 1000),
                event["args"],
            )
            for event in events
            if event["ph"] == "X"
        ]
        self._arrow_ends = [event for event in events if event["ph"] in "sf"]
        metadata = [event for event in events if event["ph"] == "M"]
        names = {e["tid"]: e["args"]["name"] for e in metadata if e["name"] == "thread_name"}
        order = {e["tid"]: e["args"]["sort_index"] for e in metadata if "sort_index" in e["args"]}
        self.lanes: dict[int, str] = {
            lane: names[lane] for lane in sorted(names, key=order.__getitem__)
        }

    @staticmethod
    def read(path: Path) -> "Trace":
        return Trace(path.read_text(encoding="utf-8"))

    def of(self, category: str) -> list[Slice]:
        found = [piece for piece in self.slices if piece.category == category]
        return sorted(found, key=lambda piece: piece.start)

    def arrows(self) -> list[tuple[Slice, Slice]]:
        """Each end is bound to the slice that it lies in, as a viewer would."""
        ends: dict[int, dict[str, Slice]] = {}
        for event in self._arrow_ends:
            time = int(event["ts"] * 1000)
            ends.setdefault(event["id"], {})[event["ph"]] = next(
                s for s in self.slices if s.lane == event["tid"] and s.start <= time <= s.end
            )
        return [(pair["s"], pair["f"]) for pair in ends.values()]
