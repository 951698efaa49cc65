"""Writes layouts.cl, with random structs, and layouts.inc, which compares them on both sides.

usage: random_layouts.py SEED
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

NUMBERS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"]
ONLY_IN_MEMORY = ["bool", "size_t", "ptrdiff_t"]
GROUPS = 3
TYPES_PER_GROUP = 12
MOST_LEAVES = 6


@dataclass(frozen=True)
class Leaf:
    """The way to one number inside a value, as each side spells it."""

    device: str = ""
    host: str = ""
    is_bool: bool = False

    def under(self, step: str) -> "Leaf":
        return Leaf(step + self.device, step + self.host, self.is_bool)


@dataclass(frozen=True)
class Type:
    spelling: str
    leaves: list[Leaf]
    by_value: bool = True
    weight: int = 1
    """A rough size in scalars, since all of a kernel's arguments must fit in 1,024 bytes."""


class Maker:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.named: list[Type] = []
        self.definitions: list[str] = []
        self.members = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def aligned(self, probability: float) -> str:
        bytes_ = self.random.choice([2, 4, 8, 16, 32])
        return f" __attribute__((aligned({bytes_})))" if self.chance(probability) else ""

    def member_type(self, depth: int) -> Type:
        small = [named for named in self.named if named.weight < 20]
        if small and self.chance(0.2):
            return self.random.choice(small)
        if depth < 2 and self.chance(0.15):
            return self.record(depth + 1)
        if self.chance(0.07):
            name = self.random.choice(ONLY_IN_MEMORY)
            return Type(name, [Leaf(is_bool=name == "bool")], by_value=False)
        number = self.random.choice(NUMBERS)
        if self.chance(0.7):
            return Type(number, [Leaf()])
        lanes = self.random.choice([2, 3, 3, 4, 8, 16])
        return Type(
            f"{number}{lanes}", [Leaf(f".s{lanes - 1:x}", f".s[{lanes - 1}]")], weight=lanes
        )

    def member(self, depth: int) -> Type:
        """The spelling of the result is the member's declaration."""
        inner = self.member_type(depth)
        if "{" in inner.spelling and self.chance(0.5):
            return inner
        self.members += 1
        name = f"m{self.members}"
        counts = [self.random.randint(1, 3) for _ in range(self.random.choice([0, 0, 0, 1, 2]))]
        extents = "".join(f"[{count}]" for count in counts)
        path = f".{name}" + "".join(f"[{count - 1}]" for count in counts)
        packed = " __attribute__((packed))" if self.chance(0.05) else ""
        return Type(
            f"{inner.spelling} {name}{extents}{packed}{self.aligned(0.1)}",
            [leaf.under(path) for leaf in inner.leaves],
            inner.by_value,
            inner.weight * 3 ** len(counts),
        )

    def record(self, depth: int) -> Type:
        is_union = self.chance(0.2)
        members = [self.member(depth) for _ in range(self.random.randint(1, 4))]
        live = [self.random.choice(members)] if is_union else members
        leaves = [leaf for member in live for leaf in member.leaves]
        packed = " __attribute__((packed))" if self.chance(0.2) else ""
        body = "".join(f"{member.spelling}; " for member in members)
        return Type(
            f"{'union' if is_union else 'struct'}{packed}{self.aligned(0.15)} {{ {body}}}",
            self.random.sample(leaves, min(len(leaves), MOST_LEAVES)),
            all(member.by_value for member in members),
            sum(member.weight for member in members),
        )

    def named_record(self) -> Type:
        made = self.record(0)
        name = f"T{len(self.named)}"
        self.definitions.append(f"typedef {made.spelling} Base{name};\ntypedef Base{name} {name};")
        self.named.append(Type(name, made.leaves, made.by_value, made.weight))
        return self.named[-1]


def numbered(types: list[Type]) -> list[tuple[str, Leaf, int]]:
    leaves = [(each.spelling, leaf) for each in types for leaf in each.leaves]
    return [(name, leaf, 1 if leaf.is_bool else i + 2) for i, (name, leaf) in enumerate(leaves)]


def device_writes(kernel: str, types: list[Type]) -> tuple[str, str]:
    """Element 1 is used, so a wrong size shows too."""
    names = [each.spelling for each in types]
    device = [f"kernel void {kernel}({', '.join(f'global {n} *p{n}' for n in names)}) {{"]
    host = ["[] {", "Mismatches wrong;"]
    host += [f"const kb::buffer<layouts::{name}> p{name}(2);" for name in names]
    host += [f"layouts::{kernel}(kb::launch(1), {', '.join(f'p{name}' for name in names)});"]
    host += [f"const auto v{name} = p{name}.map();" for name in names]
    for name, leaf, number in numbered(types):
        device += [f"  p{name}[1]{leaf.device} = {number};"]
        host += [f'if (v{name}[1]{leaf.host} != {number}) wrong.push_back("{name}{leaf.host}");']
    return "\n".join([*device, "}"]), "\n".join([*host, "return wrong;", "},"])


def device_reads(kernel: str, types: list[Type]) -> tuple[str, str]:
    names = [each.spelling for each in types]
    leaves = numbered(types)
    device = [f"kernel void {kernel}({''.join(f'{n} v{n}, ' for n in names)}global int *out) {{"]
    host = ["[] {", "Mismatches wrong;", f"const kb::buffer<int> out({len(leaves) + 1});"]
    host += [f"layouts::{name} v{name}{{}};" for name in names]
    host += [f"v{name}{leaf.host} = {number};" for name, leaf, number in leaves]
    host += [f"layouts::{kernel}(kb::launch(1), {''.join(f'v{name}, ' for name in names)}out);"]
    host += ["const auto seen = out.read();"]
    for index, (name, leaf, number) in enumerate(leaves):
        device += [f"  out[{index}] = v{name}{leaf.device};"]
        host += [f'if (seen[{index}] != {number}) wrong.push_back("{name}{leaf.host}");']
    return "\n".join([*device, "}"]), "\n".join([*host, "return wrong;", "},"])


def main(seed: int) -> None:
    maker = Maker(seed)
    groups = [[maker.named_record() for _ in range(TYPES_PER_GROUP)] for _ in range(GROUPS)]
    small = [
        [each for each in group if each.by_value and each.weight <= 12][:5] for group in groups
    ]
    kernels, tables = [], []
    for make, chosen in ((device_writes, groups), (device_reads, small)):
        parts = [make(f"{make.__name__}{index}", types) for index, types in enumerate(chosen)]
        kernels += [device for device, _ in parts]
        tables += [f"Mismatches (*const {make.__name__}[])() = {{", *(h for _, h in parts), "};"]
    header = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable"
    Path("layouts.cl").write_text("\n".join([header, *maker.definitions, *kernels, ""]))
    Path("layouts.inc").write_text("\n".join([*tables, ""]))


if __name__ == "__main__":
    main(int(sys.argv[1]))
