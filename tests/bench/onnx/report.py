"""The benchmark's table."""

import statistics
from dataclasses import dataclass

from cases import TOLERANCES, Case

COLUMNS = "{:19}{:12}{:5}{:>5} {:14}{:>9}{:>9}{:>7}{:>9}{:>9}{:>7}"
HEADER = COLUMNS.format(
    *("model", "exporter", "in", "batch", "plan", "ms", "peer", "ratio", "error", "peer's"),
    "cold s",
)


@dataclass
class Result:
    case: Case
    fault: str = ""
    plan: str = ""
    device: str = ""
    ours: float | None = None
    theirs: float | None = None
    error: float | None = None
    their_error: float | None = None
    first_run: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.ours / self.theirs if self.ours and self.theirs else None

    @property
    def is_wrong(self) -> bool:
        return self.error is not None and self.error > TOLERANCES[self.case.precision]

    def __str__(self) -> str:
        case, export = self.case, self.case.export
        figures = self.ours, self.theirs, self.ratio, self.error, self.their_error, self.first_run
        styles = ".3f", ".3f", ".2f", ".1e", ".1e", ".1f"
        cells = ("-" if f is None else format(f, s) for f, s in zip(figures, styles, strict=True))
        names = export.model, export.exporter, case.precision, case.batch, self.plan
        notes = [" WRONG"] * self.is_wrong + [f" FAILED: {self.fault.strip()}"] * bool(self.fault)
        return "".join([COLUMNS.format(*names, *cells), *notes])


def summarise(results: list[Result]) -> None:
    """A line for each batch and precision. Only right results count towards a mean."""
    groups: dict[tuple[int, str], list[Result]] = {}
    for result in results:
        groups.setdefault((result.case.batch, result.case.precision), []).append(result)
    for (batch, precision), group in groups.items():
        good = [each for each in group if not each.fault and not each.is_wrong]
        parts = [f"{len(good)} of {len(group)} match ONNX Runtime"]
        if good:
            parts.append(f"error {max(each.error or 0 for each in good):.1e}")
        if ratios := {str(each.case): each.ratio for each in good if each.ratio}:
            worst = max(ratios, key=lambda name: ratios[name])
            parts.append(f"geometric mean {statistics.geometric_mean(ratios.values()):.2f}x")
            parts.append(f"worst {ratios[worst]:.2f}x ({worst})")
        if firsts := [each.first_run for each in good if each.first_run]:
            parts.append(f"first run {min(firsts):.1f} to {max(firsts):.1f} s")
        print(f"Batch {batch}, {precision}: {', '.join(parts)}")
