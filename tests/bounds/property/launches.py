"""Random launches of a kernel, with sizes near the edge."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import prod
from random import Random

from kernels import SCALARS, TABLE_LENGTH, Kernel, pick

# The elements of a buffer that is surely large enough, unless an index is wild.
PLENTY = 4096


@dataclass(frozen=True)
class Launch:
    scalars: dict[str, int]
    size: tuple[int, ...]
    group: tuple[int, ...] | None
    offset: tuple[int, ...] | None
    # Whether the runtime is to round `size` up to `group`.
    round_up: bool
    # The elements of each pointer's memory. Zero is a null buffer.
    lengths: dict[str, int]
    table: tuple[int, ...]
    options: str = ""
    out_is_sub_buffer: bool = False

    def describe(self, kernel: Kernel) -> str:
        parts = [f"range {self.size}"]
        parts += [f"group {self.group}"] if self.group else []
        parts += [f"offset {self.offset}"] if self.offset else []
        parts += ["rounded up"] if self.round_up else []
        parts += [self.options] if self.options else []
        parts += ["out is a sub-buffer"] if self.out_is_sub_buffer else []
        for name in kernel.parameters:
            if name in self.scalars:
                parts.append(f"{name} = {self.scalars[name]}")
            elif name == "table":
                parts.append(f"table = {self.table}")
            else:
                parts.append(f"{name}[{self.lengths[name]}]")
        return ", ".join(parts)


def rounded_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple


def random_shape(kernel: Kernel, random: Random) -> Launch:
    """A launch with plenty of memory."""
    longest = 3 if len(kernel.axes) == 3 else 7
    scalars = {name: random.randint(1, longest) for name in ("width", "height", "depth")}
    scalars |= {
        "n": pick(random, [(1, 0), (40, random.randint(1, 33)), (1, random.randint(250, 270))]),
        "pitch": scalars["width"] + random.choice([0, 0, 1, 3]),
        "shift": random.choice([0, 0, 1, 1, 2, 5, -1]),
        "count": pick(random, [(1, 0), (15, random.randint(1, 4))]),
        "mode": random.choice([0, 1, 1, 2]),
    }
    wanted = [max(scalars[axis], 1) if axis else random.randint(1, 8) for axis in kernel.axes]
    group = [random.choice([[1, 2, 3, 4, 8], [1, 2, 4], [1, 2]][len(wanted) - 1]) for _ in wanted]
    style = pick(random, [(5, "rounded"), (1, "round_up"), (1, "one more group"), (3, "exact")])
    if style == "rounded":
        wanted = [rounded_up(each, step) for each, step in zip(wanted, group, strict=True)]
    elif style == "one more group":
        wanted = [(each // step + 1) * step for each, step in zip(wanted, group, strict=True)]
    offset = tuple(random.randint(0, 3) for _ in wanted)
    most = random.choice([0, 3, 8, scalars["n"]])
    return Launch(
        scalars,
        size=tuple(wanted),
        group=None if style == "exact" else tuple(group),
        offset=offset if random.random() < 0.15 else None,
        round_up=style == "round_up",
        lengths=dict.fromkeys(("out", "spare", "in", "tile"), PLENTY),
        table=tuple(random.randint(0, most) for _ in range(TABLE_LENGTH)),
        options="-DSTEP=1" if "STEP" in kernel.source and random.random() < 0.5 else "",
    )


def with_tight_memory(kernel: Kernel, launch: Launch, reach: int, random: Random) -> Launch:
    """`reach` is how many elements of `out` the launch was seen to need."""
    group = launch.group or (1,)
    values = launch.scalars | {
        "items": prod(launch.size),
        "groups": -(-launch.size[0] // group[0]),
        "group_x": group[0],
        "group_y": (*group, 1)[1],
    }
    meant = kernel.out_size(values)
    out = pick(random, [(8, reach), (3, reach - 1), (1, reach // 2), (1, reach + 1), (7, meant)])
    tile = kernel.tile_size(values)
    lengths = {
        "out": max(out, 1) if random.random() < 0.98 else 0,
        "spare": max(random.choice([reach, meant, PLENTY]), 1),
        "in": max(pick(random, [(3, out), (1, out + 1), (1, out - 1), (4, PLENTY)]), 1),
        "tile": max(pick(random, [(6, tile), (2, tile - 1), (1, tile // 2), (1, tile + 1)]), 1),
    }
    return replace(launch, lengths=lengths, out_is_sub_buffer=out > 0 and random.random() < 0.1)


def with_one_change(kernel: Kernel, launch: Launch, random: Random) -> Launch:
    """So that a verdict that the runtime remembers from the last launch would be wrong."""
    scalars = [name for name in SCALARS if name in kernel.parameters]
    change = random.choice([*scalars, "range", "offset", "out"])
    if change == "range":
        step = launch.group[0] if launch.group else 1
        return replace(launch, size=(launch.size[0] + step, *launch.size[1:]))
    if change == "offset":
        return replace(launch, offset=None if launch.offset else (1,) * len(launch.size))
    step = random.choice([-1, 1])
    if change == "out":
        return replace(
            launch, lengths=launch.lengths | {"out": max(launch.lengths["out"] + step, 1)}
        )
    return replace(launch, scalars=launch.scalars | {change: max(launch.scalars[change] + step, 1)})


def random_launches(
    kernel: Kernel, random: Random, measure: Callable[[Launch], int]
) -> Iterator[Launch]:
    """Without end. `measure` runs a launch, and tells how many elements of `out` it needed."""
    while True:
        shape = random_shape(kernel, random)
        launch = with_tight_memory(kernel, shape, measure(shape), random)
        yield launch
        if random.random() < 0.4:
            yield with_one_change(kernel, launch, random)
