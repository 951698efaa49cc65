"""Random kernels, put together as people write them, mistakes included.

A kernel finds its place in the range, may guard it, turns it into an index and stores there. Each
step is drawn from a weighted list, and leaves a feature's name for the report. One whose name
starts with "trap" is there to provoke a false alarm. No kernel has undefined behaviour other than
an access out of bounds, and no value that such an access loads decides whether another is made.
"""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

import traps

T = TypeVar("T")
# A launch's scalar arguments, with `items`, `groups`, `group_x` and `group_y`.
Values = Mapping[str, int]
Size = Callable[[Values], int]

SCALARS = ("n", "width", "height", "depth", "pitch", "shift", "count", "mode")
TABLE_LENGTH = 16
# To hunt for false alarms, make the traps this many times as likely.
TRAP_WEIGHT = float(os.environ.get("KERNELBIND_BOUNDS_TRAPS", "1"))
TYPE_SIZES = {"uchar": 1, "ushort": 2, "half": 2, "int": 4, "uint": 4, "float": 4, "long": 8}
TYPE_SIZES |= {"ulong": 8, "float4": 16, "Body": 24}

PRELUDE = (
    traps.HELPERS
    + """\
typedef struct { float mass; int tag; float position[4]; } Body;
#define AT(row, column, stride) ((row) * (stride) + (column))
int flatten(int x, int y, int stride) { return y * stride + x; }
bool is_below(long value, long limit) { return value < limit; }
int own_item(void) { return get_global_id(0); }
void put(global int *to, int at, int value) { to[at] = value; }
void put_twice(global int *to, int at, int value) { put(to, at, value); put(to + 1, at, value); }
void put_if_below(global int *to, int at, int limit) { if (at >= limit) return; to[at] = 1; }
global int *element(global int *base, int at) { return base + at; }
void limit_to(int *value, int most) { if (*value > most) *value = most; }
int mirrored(int at, int length) {
  if (at < 0) return -at;
  return at < length ? at : 2 * length - 2 - at;
}
"""
)


def pick(random: Random, options: Sequence[tuple[float, T]]) -> T:
    return random.choices([each for _, each in options], [weight for weight, _ in options])[0]


def rarely(statements: Mapping[str, str]) -> list[tuple[float, str, str]]:
    return [(0.05, f"trap: {name}", text) for name, text in statements.items()]


@dataclass
class Kernel:
    name: str
    source: str = ""
    # Each parameter's name, with its type or that of its elements.
    parameters: dict[str, str] = field(default_factory=dict)
    features: list[str] = field(default_factory=list)
    # The scalars that its author would make the range of. None stands for any size.
    axes: tuple[str | None, ...] = ("n",)
    # How many elements its author would give `out` and `tile`.
    out_size: Size = lambda values: values["n"]
    tile_size: Size = lambda values: values["group_x"]
    # Whether the contents of memory, or a macro, decide where or whether it stores.
    depends_on_data: bool = False
    depends_on_macros: bool = False

    def uses_groups(self) -> bool:
        return bool(re.search(r"get_(local|group|num)_", self.source))


class Writer:
    def __init__(self, name: str, random: Random) -> None:
        self.kernel = Kernel(name)
        self.random = random
        self.lines: list[str] = []
        self.closers: list[str] = []
        self.element = "int"
        self.value = "1"
        self.index_type, self.size_type = self.choose(
            (10, "int", ("int", "int")),
            (4, "uint", ("uint", "uint")),
            (2, "size_t", ("size_t", "uint")),
            (2, "size_t and int", ("size_t", "int")),
            (1, "size_t and ulong", ("size_t", "ulong")),
            (1, "int and uint", ("int", "uint")),
            (1, "long", ("long", "long")),
            (0.5, "ushort", ("ushort", "ushort")),
        )

    def choose(self, *options: tuple[float, str, T]) -> T:
        weights = [each[0] * (TRAP_WEIGHT if each[1].startswith("trap") else 1) for each in options]
        _, feature, chosen = self.random.choices(options, weights)[0]
        if feature and feature not in self.kernel.features:
            self.kernel.features.append(feature)
        self.kernel.depends_on_data |= feature.startswith(("data", "trap: data"))
        self.kernel.depends_on_macros |= feature.startswith("macro")
        return chosen

    def say(self, text: str) -> None:
        """Adds lines. An unclosed brace lasts to the kernel's end, as does text after a `@`."""
        text, _, closer = text.replace("INDEX", self.index_type).partition("@")
        self.lines += ["  " * (1 + len(self.closers)) + line for line in text.splitlines()]
        if closer or text.endswith("{"):
            self.closers.append(closer or "}")

    def below(self, value: str, limit: str) -> str:
        form = self.choose(
            (12, "", "{} < {}"),
            (3, "<= for <", "{} <= {}"),
            (1, "limit first", "{1} > {0}"),
            (1, "<= limit - 1", "(int){} <= (int){} - 1"),
            (1, "guard in a helper", "is_below({}, {})"),
        )
        return form.format(value, limit)

    def guard(self, *limits: tuple[str, str]) -> None:
        def inside() -> list[str]:
            return [self.below(*each) for each in limits]

        def outside(join: str) -> str:
            sign = self.choose((4, "", ">="), (1, "> for >=", ">"))
            return join.join(f"{value} {sign} {limit}" for value, limit in limits)

        style: Callable[[], str] = self.choose(
            (5, "no guard", lambda: ""),
            (6, "if", lambda: f"if ({' && '.join(inside())}) {{"),
            (6, "early return", lambda: f"if ({outside(' || ')}) return;"),
            (1, "&& for ||", lambda: f"if ({outside(' && ')}) return;"),
            (1, "negated guard", lambda: f"if (!({' && '.join(inside())})) return;"),
            (1, "else", lambda: f"if ({outside(' || ')}) {{}} else {{"),
            (1, "guard in a bool", lambda: f"const bool ok = {' && '.join(inside())};\nif (ok) {{"),
        )
        self.say(style())

    def item(self, name: str, axis: int = 0) -> None:
        group = "get_group_id({0})", "get_local_size({0})", "get_local_id({0})"
        form = self.choose(
            (14, "", "get_global_id({0})"),
            (2, "group * size + item", "{} * {} + {}".format(*group)),
            (1, "mad24 of groups", "mad24((int){}, (int){}, (int){})".format(*group)),
            (1, "less the offset", "get_global_id({0}) - get_global_offset({0})"),
            (axis == 0, "id from a helper", "own_item()"),
        )
        self.say(f"const INDEX {name} = {form.format(axis)};")

    # Each of these finds the work-item's places, and returns the index of one.

    def line(self) -> str:
        self.item("i")
        self.guard(("i", "n"))
        return "i"

    def plane(self) -> str:
        self.kernel.axes = self.choose(
            (6, "", ("width", "height")), (1, "swapped range", ("height", "width"))
        )
        self.item("x")
        self.item("y", 1)
        border = "if (x < 1 || y < 1 || x + 1 >= width || y + 1 >= height) return;"
        step: Callable[[], None] = self.choose(
            (8, "", lambda: self.guard(("x", "width"), ("y", "height"))),
            (1, "swapped guard", lambda: self.guard(("x", "height"), ("y", "width"))),
            (1, "half a guard", lambda: self.guard(("x", "width"))),
            (1, "border", lambda: self.say(border)),
            (1, "guarded index", lambda: self.guard(("y * width + x", "width * height"))),
            (0.3, "trap: triangle", lambda: self.say("if (x > y || y >= height) return;")),
            (0.3, "trap: diagonal", lambda: self.say("if (x + y >= width) return;")),
        )
        step()
        return self.row_major()

    def row_major(self) -> str:
        index = self.choose(
            (6, "", "y * width + x"),
            (3, "mad24", "mad24((int)y, (int)width, (int)x)"),
            (1, "mul24", "mul24((int)y, (int)width) + x"),
            (2, "pitch", "y * pitch + x"),
            (1, "transposed", "x * height + y"),
            (1, "swapped stride", "y * height + x"),
            (1, "index in a helper", "flatten(x, y, width)"),
            (1, "index in a #define", "AT(y, x, width)"),
            (1, "flipped", "(height - 1 - y) * width + x"),
            (1, "range as stride", "y * get_global_size(0) + x"),
        )
        stride = "pitch" if "pitch" in index else "width"
        self.kernel.out_size = lambda values: values[stride] * values["height"]
        return index

    def volume(self) -> str:
        self.kernel.axes = ("width", "height", "depth")
        self.kernel.out_size = lambda values: values["width"] * values["height"] * values["depth"]
        for axis, name in enumerate("xyz"):
            self.item(name, axis)
        self.guard(("x", "width"), ("y", "height"), ("z", "depth"))
        return self.choose(
            (3, "", "(z * height + y) * width + x"),
            (2, "", "x + y * width + z * width * height"),
            (1, "mad24", "mad24(mad24((int)z, (int)height, (int)y), (int)width, (int)x)"),
            (1, "swapped stride", "(z * width + y) * width + x"),
        )

    def grid_stride(self) -> str:
        self.kernel.axes = (None,)
        test = self.below("i", "n")
        step = self.choose(
            (3, "", "get_global_size(0)"),
            (1, "stride of groups", "get_num_groups(0) * get_local_size(0)"),
        )
        self.say(
            self.choose(
                (4, "", f"for (INDEX i = get_global_id(0); {test}; i += {step}) {{"),
                (1, "while", f"INDEX i = get_global_id(0);\nwhile ({test}) {{@  i += {step}; }}"),
            )
        )
        return "i"

    def counted(self, name: str, limit: str) -> None:
        test = self.below(name, limit)
        loop = f"for (INDEX {name} = 0; "
        self.say(
            self.choose(
                (10, "", f"{loop}{test}; ++{name}) {{"),
                (1, "step of 2", f"{loop}{test}; {name} += 2) {{"),
                (1, "loop from 1", f"for (INDEX {name} = 1; {test}; {name}++) {{"),
                (1, "!= in a loop", f"{loop}{name} != {limit}; ++{name}) {{"),
                (1, "downward", f"for (int {name} = (int){limit} - 1; {name} >= 0; --{name}) {{"),
                (1, "fixed count", f"#pragma unroll\n{loop}{name} < 4; ++{name}) {{"),
                (0.5, "do", f"INDEX {name} = 0;\ndo {{@  ++{name}; }} while ({test});"),
                (0.3, "trap: doubling", f"for (INDEX {name} = 1; {test}; {name} *= 2) {{"),
                (0.3, "trap: counter changed", f"{loop}{test}; ++{name}) {{@  {name} += 2; }}"),
                (0.3, "trap: one round", f"{loop}{test}; ++{name}) {{@  break; }}"),
                (0.6, "data: count", f"{loop}{name} < (table[1] & 3); ++{name}) {{"),
            )
        )

    def chunks(self) -> str:
        self.kernel.axes = (None,)
        self.item("i")
        if self.choose((3, "", False), (1, "begin and end", True)):
            end = self.choose(
                (3, "min", "min(begin + (int)count, (int)n)"), (1, "", "begin + count")
            )
            self.say(f"const int begin = i * count, end = {end};")
            self.say(f"for (int k = begin; {self.below('k', 'end')}; ++k) {{")
            return "k"
        self.counted("k", "count")
        index = self.choose(
            (3, "", "i * count + k"), (1, "interleaved", "k * get_global_size(0) + i")
        )
        # A `continue` would skip the step at the end of a `do`.
        leave = "break" if "do" in self.kernel.features else "continue"
        self.say(
            self.choose(
                (3, "", ""),
                (2, "break", f"if ({index} >= n) break;"),
                (1, leave, f"if ({index} >= n) {leave};"),
                (1, "return in a loop", f"if ({index} >= n) return;"),
                (2, "if in a loop", f"if ({self.below(index, 'n')}) {{"),
                (0.3, "trap: break at a value", "if (k == 1) break;"),
                (0.5, "data: break", "if (table[k & 15] < 3) break;"),
            )
        )
        return index

    def rows(self) -> str:
        self.kernel.axes = ("height",)
        self.item("y")
        self.guard(("y", "height"))
        self.counted("x", self.choose((8, "", "width"), (1, "triangular loop", "y")))
        return self.row_major()

    def nest(self) -> str:
        self.kernel.axes = (None,)
        self.say("if (get_global_id(0) != get_global_offset(0)) return;")
        self.counted("y", "height")
        self.counted("x", "width")
        return self.row_major()

    def divided(self) -> str:
        self.line()
        self.say("const INDEX x = i % width, y = i / width;")
        return self.row_major()

    def groups(self) -> str:
        self.kernel.out_size = lambda values: values["groups"]
        self.say("if (get_local_id(0) == 0) {")
        return "get_group_id(0)"

    # The steps of every kernel.

    def use_local_memory(self) -> None:
        halo = "tile[l + 1] = 1;\nif (l == 0) { tile[0] = 0; tile[get_local_size(0) + 1] = 0; }"
        square = "tile[get_local_id(1) * (get_local_size(0) + 1) + l] = 1;"
        shared = "for (int t = l; t < count * 3; t += get_local_size(0)) tile[t] = t;"
        reduction = (
            "tile[l] = 1;\n"
            "for (int half_way = get_local_size(0) / 2; half_way > 0; half_way >>= 1) {\n"
            "  barrier(CLK_LOCAL_MEM_FENCE);\n"
            "  if (l < half_way) tile[l] += tile[l + half_way];\n"
            "}"
        )
        step: tuple[str, Size] = self.choose(
            (3, "", ("tile[l] = l;", lambda v: v["group_x"])),
            (2, "reduction", (reduction, lambda v: v["group_x"])),
            (2, "halo", (halo, lambda v: v["group_x"] + 2)),
            (1, "padded tile", (square, lambda v: (v["group_x"] + 1) * v["group_y"] - 1)),
            (2, "shared load", (shared, lambda v: 3 * v["count"])),
            (1, "global id for local", ("tile[get_global_id(0)] = 1;", lambda v: v["items"])),
            (1, "local atomic", ("atomic_inc(&tile[l / 2]);", lambda v: (v["group_x"] + 1) // 2)),
        )
        text, self.kernel.tile_size = step
        name = self.choose((3, "", "tile"), (1, "own local array", "shared"))
        if name == "shared":
            self.say(f"local int shared[{self.random.choice([4, 6, 8])}];")
        self.say(f"const int l = get_local_id(0);\n{text.replace('tile', name)}")
        self.say("barrier(CLK_LOCAL_MEM_FENCE);")
        self.value = f"({name}[0] | 1)"

    def use_private_memory(self) -> None:
        self.say("int window[3] = {0};\nfor (int w = 0; w < count; ++w) window[w] = w;")
        self.value = "(window[mode & 1] | 1)"

    def transform(self, index: str) -> None:
        self.say(f"INDEX j = {index};")
        self.say(
            self.choose(
                (60, "", ""),
                (6, "shifted", "j += shift;"),
                (3, "next", "j = j + 1;"),
                (1, "previous", "j = j - 1;"),
                (2, "guarded previous", "if (j < 1) return;\nj -= 1;"),
                (3, "interleaved pairs", "j = 2 * j + 1;"),
                (2, "shifted left", "j <<= 2;"),
                (2, "reversed", "j = n - 1 - j;"),
                (4, "min", "j = min((int)j + 1, (int)n - 1);"),
                (1, "max", "j = max((int)j - 2, 0);"),
                (4, "clamp", "j = clamp((int)j + shift, 0, (int)width);"),
                (1, "limited by if", "if (j >= n) j = n - 1;"),
                (1, "limited by ?:", "j = j < n ? j : 0;"),
                (2, "halved", "j = j / 2;"),
                (1, "shifted right", "j >>= 1;"),
                (1.5, "remainder", "j = (j + 1) % width;"),
                (1, "masked", "j &= 7;"),
                (0.6, "trap: uchar wraps", "j = (uchar)(j + 250);"),
                (
                    0.4,
                    "trap: char wraps",
                    "j = (char)(j + 120);\nif ((int)j < 0 || j > 127) return;",
                ),
                (0.6, "trap: uint wraps back", "j = (uint)j + 0xFFFFFFF0u + (uint)(16 + shift);"),
                (
                    0.6,
                    "trap: one test for both ends",
                    "if ((uint)j - 1u >= (uint)n) return;\nj -= 1;",
                ),
                (0.3, "trap: high bits dropped", "j = (uint)((ulong)j + 0x100000000UL);"),
                (0.3, "trap: hash", "j = (uint)j * 2654435761u >> 28;"),
                (0.4, "trap: terms cancel", "j = 3 * j - j / 2 * 2 - j;"),
                (0.3, "trap: parabola", "j = (int)j % 8 * (7 - (int)j % 8);"),
                (0.4, "trap: rounds to zero", "j = ((int)j - 1) / 2;"),
                (0.3, "trap: xor", "j ^= 1;"),
                (0.3, "trap: float", "j = (int)((int)j * 0.75f);"),
                (0.4, "trap: changed by pointer", "int m = j;\nlimit_to(&m, width);\nj = m;"),
                (0.4, "trap: mirrored", "j = mirrored((int)j - 1, n);"),
                (0.4, "trap: parameter changed", "pitch /= 2;\nif (j >= pitch) return;"),
                (0.3, "trap: vector lane", "int2 v = (int2)((int)j + 9, (int)j);\nj = v.yx.x;"),
                (0.3, "trap: absent dimension", "j = j * get_global_size(2) + get_global_id(2);"),
                (3, "data: index", "j = table[j & 15];"),
                (1, "data: offset", "j += table[0] - 4;"),
                (1, "data: limit", "j = min((int)j, table[2]);"),
                (1, "macro: option", "#ifndef STEP\n#define STEP 2\n#endif\nj *= STEP;"),
                (0.5, "macro: device", "#ifndef cl_khr_fp64\nj += 64;\n#endif"),
                (0.5, "macro: vendor", "#ifndef cl_intel_subgroups\nj /= 4;\n#endif"),
                *rarely(traps.INDICES),
            )
        )

    def condition(self) -> None:
        self.say(
            self.choose(
                (70, "", ""),
                (4, "flag", "if (mode) {"),
                (2, "flag returns", "if (mode == 2) return;"),
                (3, "second guard", "if (j < n) {"),
                (2, "even", "if (j % 2 == 0) {"),
                (1, "one item", "if (j == count) {"),
                (
                    3,
                    "value from data",
                    "int sum = 0;\nfor (int t = 0; t < table[3]; ++t) sum += t;",
                ),
                (1, "null test", "if (out) {"),
                (0.5, "trap: all but the last", "if (j != n) {"),
                (0.4, "trap: never", "if (j > 4 && 2 * j < 9) {"),
                (0.4, "trap: two remainders", "if (j % 3 == 1 && (j & 1)) {"),
                (0.4, "trap: either end", "if (j < 2 || j + 1 == n) {"),
                (
                    0.4,
                    "trap: switch",
                    "switch (mode) { case 0: return; case 1: j /= 2; default: ; }",
                ),
                (0.3, "trap: goto", "if (j >= n) goto end;\n{@} end:;"),
                (0.3, "trap: unsigned test", "if (shift < 2u) {"),
                (3, "data: guard", "if (table[j & 15] > 3) {"),
                (1, "data: return", "if (j >= table[4]) return;"),
                *rarely(traps.CONDITIONS),
            )
        )

    def load(self) -> None:
        self.value = self.choose(
            (8, "", self.value),
            (6, "load", "(in[j] | 1)"),
            (1, "stencil", "(in[j] | in[j + 1] | 1)"),
            (1, "vload", "(vload2(j, in).y | 1)"),
            (1, "guarded load", "(j < n ? in[j] | 1 : 1)"),
            (0.5, "load after &&", "(1 + (j < n && in[j] > 0))"),
            (0.3, "unevaluated load", "(int)sizeof(in[j + 100])"),
        )

    def store(self) -> None:
        plain = self.random.choice(["int", "int", "float", "float", "uchar", "long"])
        walk = "for (global int *p = out + j, *last = p + count; p < last; ++p) *p = VALUE;"
        self.element, text = self.choose(
            (30, "", (plain, "out[j] = VALUE;")),
            (4, "+=", ("int", "out[j] += VALUE;")),
            (1, "++", ("int", "out[j]++;")),
            (2, "both branches", (plain, "if (table[5] > 3) out[j] = 1; else out[j] = VALUE;")),
            (2, "two stores", (plain, "out[2 * j] = VALUE;\nout[2 * j + 1] = 2;")),
            (3, "pointer sum", (plain, "*(out + j) = VALUE;")),
            (3, "pointer variable", ("int", "global int *p = &out[j];\n*p = VALUE;")),
            (2, "pointer moved", ("int", "global int *p = out;\np += j;\n*p++ = 1;\n*p = VALUE;")),
            (1, "pointer walks", ("int", walk)),
            (3, "store in a helper", ("int", "put(out, j, VALUE);")),
            (1, "nested helpers", ("int", "put_twice(out, j, VALUE);")),
            (1, "helper returns early", ("int", "put_if_below(out, j, n);")),
            (1, "helper gives a pointer", ("int", "*element(out, j) = VALUE;")),
            (3, "struct member", ("Body", "out[j].tag = VALUE;")),
            (1, "array in a struct", ("Body", "(out + j)->position[3] = VALUE;")),
            (1, "whole struct", ("Body", "const Body body = {1, VALUE};\nout[j] = body;")),
            (2, "vector", ("float4", "out[j] = (float4)(VALUE);")),
            (1, "vector lane", ("float4", "out[j].y = VALUE;")),
            (3, "vstore4", ("int", "vstore4((int4)(VALUE), j, out);")),
            (1, "vstore3", ("float", "vstore3((float3)(VALUE), j, out);")),
            (1, "vstore at a pointer", ("int", "vstore2((int2)(VALUE), 0, out + j);")),
            (0.5, "vstore_half", ("half", "vstore_half((float)VALUE, j, out);")),
            (1, "wider cast", ("int", "((global int2 *)out)[j] = (int2)(VALUE);")),
            (1, "narrower cast", ("int", "((global uchar *)out)[j] = 1;")),
            (3, "atomic", ("int", "atomic_add(&out[j], VALUE);")),
            (1, "atomic", ("uint", "atomic_inc(out + j);")),
            (0.5, "trap: far and back", ("int", "global int *p = out + j + 1;\np[-1] = VALUE;")),
            (0.5, "trap: either buffer", ("int", "(mode ? out : spare)[j] = VALUE;")),
            (0.4, "trap: other buffer", ("int", "if (mode) out = spare;\nout[j] = VALUE;")),
            (0.4, "trap: store after &&", ("int", "(void)(j < n && (out[j] = VALUE));")),
            (0.3, "trap: address only", ("int", "out[0] = &out[j] - out + 1;")),
            *[(weight, name, ("int", text)) for weight, name, text in rarely(traps.STORES)],
        )
        self.say(text.replace("VALUE", self.value))

    def finish(self) -> Kernel:
        while self.closers:
            closer = self.closers.pop()
            self.lines.append("  " * (1 + len(self.closers)) + closer)
        body = "\n".join(self.lines)
        possible = {
            "out": ("global {} *", self.element),
            "spare": ("global {} *", "int"),
            "in": (self.random.choice(["global const {} *", "constant {} *"]), "int"),
            "table": ("global const {} *", "int"),
            "tile": ("local {} *", "int"),
        }
        for name in SCALARS:
            possible[name] = ("{} ", "int" if name in ("shift", "mode") else self.size_type)
        used = {name: form for name, form in possible.items() if re.search(rf"\b{name}\b", body)}
        self.kernel.parameters = {name: kind for name, (_, kind) in used.items()}
        signature = ", ".join(form.format(kind) + name for name, (form, kind) in used.items())
        self.kernel.source = f"kernel void {self.kernel.name}({signature}) {{\n{body}\n}}\n"
        return self.kernel


def random_kernel(name: str, random: Random) -> Kernel:
    writer = Writer(name, random)
    if writer.choose((7, "", False), (1, "local memory", True)):
        writer.use_local_memory()
    if writer.choose((40, "", False), (1, "private array", True)):
        writer.use_private_memory()
    place: Callable[[], str] = writer.choose(
        (9, "1-D", writer.line),
        (7, "2-D", writer.plane),
        (2, "3-D", writer.volume),
        (3, "grid-stride loop", writer.grid_stride),
        (3, "chunks", writer.chunks),
        (2, "loop over a row", writer.rows),
        (1, "nested loops", writer.nest),
        (1, "/ and %", writer.divided),
        (1, "one for a group", writer.groups),
    )
    writer.transform(place())
    writer.condition()
    writer.load()
    writer.store()
    return writer.finish()
