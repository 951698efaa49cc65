"""What a file in suites/ is made of. Each defines a list SUITES, which sweep.py runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Call = Mapping[str, int | float]


@dataclass(frozen=True)
class Candidate:
    """A tuned implementation, with other expressions for some of its `let`s and `define`s."""

    implementation: str
    values: Mapping[str, int | str] = field(default_factory=dict)
    when: str = "1"  # Leaves out hopeless calls. It may use the implementation's names.


@dataclass(frozen=True)
class Suite:
    name: str
    entry: str
    calls: Sequence[Call]  # The entry's `usual` gives the scalars that a call leaves out.
    candidates: Sequence[Candidate]


def layers(batch: int, **more: int | float) -> list[Call]:
    """The calls of a pitched convolution in layers.txt, with `more` scalars added."""
    calls: list[Call] = []
    for line in Path(__file__).with_name("layers.txt").read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        channels, height, width, filters, *rest = map(int, line.split())
        window, stride, padding, dilation, groups = rest or (1, 1, 0, 1, 1)
        if batch * height * width * max(channels, filters) > 1 << 26:
            continue  # Too slow to check.
        square = {"filt": window, "stride": stride, "padding": padding, "dilation": dilation}
        calls.append(
            {"input_n": batch, "input_c": channels, "input_h": height, "input_w": width}
            | {"filt_k": filters, "groups": groups}
            | {f"{name}_{axis}": size for name, size in square.items() for axis in "hw"}
            | more
        )
    return calls
