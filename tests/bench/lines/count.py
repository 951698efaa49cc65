"""Counts the lines that manage devices, kernels and data, in the samples and in their twins.

Each file is formatted by clang-format with the project's style. Comments, blank lines and
conditional directives are dropped. A line then counts if one of these holds:

1. Its statement has a name of OpenCL, MPI, kernelbind or a generated module, or a name that the
   file declares with one of their types, or calls a helper that rule 2 covers.
2. It is in a helper: a function that returns such a type, takes a cl_int, or is called only by
   helpers; or a macro or lambda whose first statement falls under rule 1.
3. It opens or closes a block whose lines all count.
"""

import argparse
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
COMPARISONS = [
    ("stream", "plain C", "samples/stream/main.cpp", "tests/bench/stream/plain.c"),
    ("stream", "opencl.hpp", "samples/stream/main.cpp", "tests/bench/stream/bindings.cpp"),
    ("sweep", "plain C", "samples/sweep/main.c", "tests/bench/sweep/plain.c"),
]

LIBRARY = r"\b(?:cl[A-Z_]\w*|CL_\w+|MPI_\w+|kb_\w+|KB_\w+|(?:cl|kb|stream)::[\w:]+)"
GENERATED = r"\b(?:inner|outer)_\w+(?=\()|\b(?:inner_)?Slab\b"
HEADER = r"#include .*(?:CL/|\.kb\.|mpi\.h|slab\.h)"
INTERFACE = re.compile(f"{LIBRARY}|{GENERATED}|{HEADER}")
DECLARATION = re.compile(
    rf"^(?:static |const )*(?:(?:{LIBRARY}|\w*Slab)(?:<[^(]*>)? |auto (?=\w+ = (?:kb|cl)::))(.*)"
)


@dataclass
class Statement:
    """Lines up to a `;`, or a block's first lines with the statements and the brace after them."""

    lines: list[str]
    body: list["Statement"] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """On one line, with strings emptied but for the names of headers."""
        text = " ".join(line.strip() for line in self.lines)
        return text if text.startswith("#include") else re.sub(r'"(?:\\.|[^"\\])*"', '""', text)

    def walk(self) -> list["Statement"]:
        return [self, *(each for inner in self.body for each in inner.walk())]


def code_lines(path: Path, formatter: str) -> list[str]:
    command = [formatter, f"--style=file:{ROOT / '.clang-format'}", str(path)]
    text = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.DOTALL)
    skipped = re.compile(r"\s*$|#\s*(if|else|endif)")
    return [line.rstrip() for line in text.splitlines() if not skipped.match(line)]


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def parse(lines: list[str]) -> list[Statement]:
    """The formatter has indented each block, so that indentation gives the structure."""
    statements = []
    while lines:
        end = 1
        while not is_complete(lines[:end]):
            end += 1
        statement, lines = Statement(lines[:end]), lines[end:]
        if not statement.text.startswith("#") and not statement.text.endswith((";", ",")):
            depth = indent(statement.lines[0])
            end = next((i for i, line in enumerate(lines) if indent(line) <= depth), len(lines))
            statement.body, lines = parse(lines[:end]), lines[end:]
            if statement.body and lines and re.fullmatch(r"\s*}[^{]*", lines[0]):
                statement.closing, lines = lines[:1], lines[1:]
        statements.append(statement)
    return statements


def is_complete(lines: list[str]) -> bool:
    text = Statement(lines).text
    if text.startswith("#"):
        return not text.endswith("\\")
    if text.count("(") != text.count(")"):
        return False
    return text.endswith((";", "{", "}", ")", "else", "}},"))


def names(text: str) -> set[str]:
    """Without members, which are another object's names."""
    return set(re.findall(r"(?<![.>\w])[A-Za-z_]\w*", text))


def declared(statement: Statement) -> set[str]:
    found = DECLARATION.match(statement.text)
    if not found:
        return set()
    declarators = found[1]
    while (shorter := re.sub(r"\([^()]*\)|\{[^{}]*\}", "", declarators)) != declarators:
        declarators = shorter
    return set(re.findall(r"(?:^|, )\*?(\w+)", declarators))


def defined(statement: Statement) -> str:
    """The name of a function, a function-like macro or a lambda, else nothing."""
    pattern = r"#define (\w+)\(|const auto (\w+) = \[|(?!for|if|while)\w[^=(]*[ *](\w+)\(.*\{$"
    found = re.match(pattern, statement.text)
    return "".join(found.groups("")) if found else ""


def find_helpers(statements: list[Statement]) -> set[str]:
    everything = [each for statement in statements for each in statement.walk()]
    functions = {defined(each): each for each in everything if defined(each)}
    helpers = {
        name
        for name, each in functions.items()
        if DECLARATION.match(each.text)
        or "(cl_int " in each.text
        or (each.text.startswith(("#", "const auto")) and INTERFACE.search(each.text))
    }
    for name, function in functions.items():
        callers = {
            defined(outer)
            for outer in statements
            if outer is not function and any(name in names(each.text) for each in outer.walk())
        }
        if callers and callers <= helpers:
            helpers.add(name)
    return helpers


def mark(
    statement: Statement, known: set[str], helpers: set[str], forced: bool = False
) -> list[tuple[bool, str]]:
    """Returns each line, and whether it counts. Adds what the statement declares to `known`."""
    forced = forced or defined(statement) in helpers
    known |= declared(statement)
    scope = known | set(re.findall(rf"{LIBRARY} [&*]?(\w+)", statement.text))
    body = [line for inner in statement.body for line in mark(inner, scope, helpers, forced)]
    is_wrapper = bool(body) and all(counts for counts, _ in body)
    is_own = bool(INTERFACE.search(statement.text) or names(statement.text) & (known | helpers))
    counts = forced or is_wrapper or is_own
    return [
        *((counts, line) for line in statement.lines),
        *body,
        *((counts, line) for line in statement.closing),
    ]


def classify(path: Path, formatter: str) -> list[tuple[bool, str]]:
    statements = parse(code_lines(path, formatter))
    helpers = find_helpers(statements)
    known: set[str] = set()
    return [line for statement in statements for line in mark(statement, known, helpers)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--show", type=Path, help="print a file, with + on the lines that count")
    parser.add_argument("--clang-format", default="clang-format-19")
    settings = parser.parse_args()
    if settings.show:
        for counts, line in classify(settings.show, settings.clang_format):
            print("+" if counts else " ", line)
        return

    print(f"{'':20}{'management lines':>28}{'all lines':>21}")
    print(f"{'':20}{'twin':>8}{'kernelbind':>12}{'saved':>8}{'twin':>9}{'kernelbind':>12}")
    for name, twin_name, *paths in COMPARISONS:
        ours, twin = (classify(ROOT / path, settings.clang_format) for path in paths)
        after, before = (sum(counts for counts, _ in lines) for lines in (ours, twin))
        print(
            f"{name + ', ' + twin_name:20}{before:8}{after:12}{1 - after / before:8.0%}"
            f"{len(twin):9}{len(ours):12}"
        )


if __name__ == "__main__":
    main()
