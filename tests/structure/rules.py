"""The rules that docs/architecture.md gives for includes. Each check yields its violations."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import PurePosixPath as Path

Sources = Mapping[Path, str]

PUBLIC = "runtime/include"
# What any part may include, besides itself and the generator's own folders.
SHARED = {PUBLIC, "runtime/os", "runtime/support", "runtime/formats"}

SYSTEMS = ("_posix", "_windows")

# Any other header in angle brackets is taken for the operating system's.
PORTABLE_HEADER = re.compile(
    r"[a-z_]+"  # the C++ library
    r"|(limits|stdbool|stddef|stdint|stdio|stdlib|string)\.h"
    r"|(kernelbind|sycl|CL|VX|fmt|llvm|llvm-c|clang|oneapi|onnx|google)/.*|(mpi|omp|dnnl\w*)\.h(pp)?"
)
# POSIX adds these to the standard headers.
POSIX_CALL = re.compile(
    r"(?<![\w.>:])(?:::)?(setenv|unsetenv|putenv|mkstemp|mkdtemp|realpath|popen|fileno|fdopen|getpid"
    r"|posix_\w+|pthread_\w+|sched_\w+|sig(?:action|altstack|procmask)|strsignal|clock_gettime)\("
)
COMMENT_OR_STRING = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"')


def part_of(path: Path) -> str:
    return "/".join(path.parts[:2])


def includes(sources: Sources) -> Iterator[tuple[Path, Path]]:
    """Each file, with each of the project's files that it includes."""
    for path, text in sources.items():
        for name in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', text, re.M):
            roots = (path.parent, Path("src"), Path("runtime"), Path(PUBLIC))
            found = [root / name for root in roots if root / name in sources]
            if found:
                yield path, found[0]


def cycles(sources: Sources, group_of: Callable[[Path], str]) -> Iterator[str]:
    graph: dict[str, set[str]] = defaultdict(set)
    for path, included in includes(sources):
        if group_of(path) != group_of(included):
            graph[group_of(included)].add(group_of(path))
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        yield "these include each other: " + " <- ".join(reversed(error.args[1]))


def two_way_includes(sources: Sources) -> Iterator[str]:
    """Among parts, among folders, and among units. A unit is a header with its source file."""
    private = {path: text for path, text in sources.items() if part_of(path) != PUBLIC}
    yield from cycles(sources, part_of)
    yield from cycles(private, lambda path: str(path.parent))
    yield from cycles(private, lambda path: str(path.with_suffix("")))


def private_includes(sources: Sources) -> Iterator[str]:
    for path, included in includes(sources):
        in_generator = path.parts[0] == included.parts[0] == "src"
        if not in_generator and part_of(included) not in {*SHARED, part_of(path)}:
            yield f"{path} includes {included}, which is private to {part_of(included)}"


def misplaced_dependencies(sources: Sources) -> Iterator[str]:
    for path, text in sources.items():
        for name in re.findall(r"^\s*#\s*include\s*<(.*?)>", text, re.M):
            if not PORTABLE_HEADER.fullmatch(name) and not path.stem.endswith(SYSTEMS):
                yield f"{path} includes <{name}>, which belongs in a _posix file of runtime/os"
        if (
            re.search(r'^\s*#\s*include\s*["<]clang/', text, re.M)
            and part_of(path) != "src/frontend"
        ):
            yield f"{path} includes Clang, which belongs in src/frontend"
        if not path.stem.endswith(SYSTEMS):
            for name in POSIX_CALL.findall(COMMENT_OR_STRING.sub("", text)):
                yield f"{path} calls {name}, which belongs in a _posix file of runtime/os"
        elif part_of(path) != "runtime/os":
            yield f"{path} belongs in runtime/os"


def violations(sources: Sources) -> list[str]:
    checks = (two_way_includes, private_includes, misplaced_dependencies)
    return [violation for check in checks for violation in check(sources)]
