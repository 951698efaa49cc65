"""Writes a program of kernels with random captures, each with the result that it must give.

usage: random_captures.py SEED COUNT FILE
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

NUMBERS = ["char", "unsigned char", "short", "int", "unsigned", "long", "float"]
PROLOGUE = """#include "on_device.hpp"

#include <algorithm>

namespace {

struct Odd {
  char first;
  long second;
  short third;
};

template <class T>
long by_reference(const T &value) {
  return static_cast<long>(value);
}
"""


@dataclass
class Term:
    """An expression of type long, with its value when the template's argument is false and true."""

    text: str
    values: tuple[int, int]


class Case:
    def __init__(self, chance: random.Random, is_template: bool) -> None:
        self.chance = chance
        self.is_template = is_template
        self.lines: list[str] = []
        self.terms: list[Term] = []
        self.names = 0
        for _ in range(chance.randint(2, 7)):
            self.declare()

    def new_name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def declare(self) -> None:
        name, value = self.new_name(), self.chance.randint(1, 100)
        number = self.chance.choice(NUMBERS)
        qualifier = self.chance.choice(["", "", "const ", "constexpr "])
        start = f"[[maybe_unused]] {qualifier}"
        kind = self.chance.choice(["number"] * 4 + ["array", "struct", "lambda"])
        if kind == "lambda" and self.terms:
            body = self.function(depth=1)
            self.lines.append(f"[[maybe_unused]] const auto {name} = {body.text};")
            self.terms.append(Term(f"{name}()", body.values))
            return
        if kind == "array":
            self.lines.append(f"{start}{number} {name}[3] = {{1, {value}, 2}};")
            name += "[1]"
        elif kind == "struct":
            self.lines.append(f"{start}Odd {name}{{{value}, {value}, {value}}};")
            name += "." + self.chance.choice(["first", "second", "third"])
        else:
            self.lines.append(f"{start}{number} {name} = {value};")
        # A constant that is only read is not captured, and one that is bound to a reference is.
        uses = ["static_cast<long>({0})", "by_reference({0})", "by_reference(std::min({0}, {0}))"]
        self.terms += [Term(use.format(name), (value, value)) for use in uses]

    def sum(self, depth: int) -> Term:
        texts, low, high = [], 0, 0
        for _ in range(self.chance.randint(1, 4)):
            term, weight = self.chance.choice(self.terms), self.chance.randint(2, 30)
            if depth < 2 and self.chance.random() < 0.2:
                inner = self.function(depth + 1, may_refer=True)
                term = Term(inner.text + "()", inner.values)
            texts.append(f"{weight} * {term.text}")
            low, high = low + weight * term.values[0], high + weight * term.values[1]
        return Term(" + ".join(texts), (low, high))

    def function(self, depth: int, may_refer: bool = False) -> Term:
        captures = self.chance.choice("=&") if may_refer else "="
        first = self.sum(depth)
        if self.chance.random() < 0.25:
            name, value = self.new_name(), self.chance.randint(1, 100)
            captures += f", {name} = static_cast<{self.chance.choice(NUMBERS)}>({value})"
            text = f"{first.text} + by_reference({name})"
            first = Term(text, (first.values[0] + value, first.values[1] + value))
        if self.chance.random() < 0.5:
            return Term(f"[{captures}]() -> long {{ return {first.text}; }}", first.values)
        second = self.sum(depth)
        condition, values = "Flag", (second.values[0], first.values[1])
        if not self.is_template:
            condition, values = self.chance.choice(
                [("true", first.values), ("false", second.values)]
            )
        body = f"if constexpr ({condition}) return {first.text}; else return {second.text};"
        return Term(f"[{captures}]() -> long {{ {body} }}", values)


def program(seed: int, count: int) -> str:
    chance = random.Random(seed)
    text, calls = PROLOGUE, ""
    for index in range(count):
        case = Case(chance, is_template=chance.random() < 0.5)
        kernel = case.function(depth=0)
        name = f"case_{index}"
        body = "".join(f"  {line}\n" for line in case.lines)
        body += f"  expect(expected, {kernel.text});\n"
        if case.is_template:
            text += f"\ntemplate <bool Flag>\nvoid {name}(long expected) {{\n{body}}}\n"
            calls += f"  {name}<false>({kernel.values[0]});\n  {name}<true>({kernel.values[1]});\n"
        else:
            text += f"\nvoid {name}(long expected) {{\n{body}}}\n"
            calls += f"  {name}({kernel.values[0]});\n"
    return f"{text}\n}} // namespace\n\nint main() {{\n{calls}  return failures != 0;\n}}\n"


if __name__ == "__main__":
    Path(sys.argv[3]).write_text(program(int(sys.argv[1]), int(sys.argv[2])))
