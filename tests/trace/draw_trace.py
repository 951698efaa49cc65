"""usage: draw_trace.py TRACE.json > PICTURE.svg

Draws a trace for the docs, laid out as a trace viewer would.
"""

import sys
from html import escape
from pathlib import Path

from trace_file import Trace

WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 960, 110, 16, 34, 44, 24
LETTER = 7
COLORS = {"kernel": "#2f6fb5", "transfer": "#2e8b62", "build": "#b5651d", "enqueue": "#222"}
OTHER = "#7d7491"


def tick_step(nanoseconds: int) -> int:
    steps = (digit * 10**power for power in range(3, 13) for digit in (1, 2, 5))
    return int(next(step for step in steps if nanoseconds / step <= 12))


def draw(trace: Trace) -> str:
    first = min(piece.start for piece in trace.slices)
    length = max(piece.end for piece in trace.slices) - first
    top = {lane: TOP + ROW * index for index, lane in enumerate(trace.lanes)}
    height = TOP + ROW * len(top)

    def x(time: int) -> float:
        return round(LEFT + (time - first) / length * (WIDTH - LEFT - RIGHT), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        'font-family="sans-serif" font-size="12">',
        '<marker id="tip" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="6" markerHeight="6" '
        'orient="auto"><path d="M0 0L6 3L0 6z"/></marker>',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
    ]
    for time in range(0, length, tick_step(length)):
        at = x(first + time)
        parts.append(f'<path d="M{at} 6V{height}" stroke="#ddd"/>')
        parts.append(f'<text x="{at + 3}" y="18" fill="#666">{time / 1e6:g} ms</text>')
    for lane, name in trace.lanes.items():
        parts.append(f'<text x="8" y="{top[lane] + 16}">{escape(name)}</text>')
    for piece in sorted(trace.slices, key=lambda piece: piece.start):
        left, y = x(piece.start), top[piece.lane]
        width = max(round(x(piece.end) - left - 0.6, 1), 0.8)
        color = COLORS.get(piece.category, OTHER)
        parts.append(f'<rect x="{left}" y="{y}" width="{width}" height="{BAR}" fill="{color}"/>')
        label = f"build {piece.name}" if piece.category == "build" else piece.name
        if width > LETTER * len(label):
            parts.append(f'<text x="{left + 3}" y="{y + 16}" fill="white">{escape(label)}</text>')
    for earlier, later in trace.arrows():
        parts.append(
            f'<path d="M{x(earlier.end)} {top[earlier.lane] + BAR}L{x(later.start)} '
            f'{top[later.lane]}" stroke="black" marker-end="url(#tip)"/>'
        )
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(draw(Trace.read(Path(sys.argv[1]))))
