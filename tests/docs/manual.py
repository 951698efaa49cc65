"""The pages of the manual, read into blocks, prose and headings."""

import os
import re
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
INCLUDE = ROOT / "runtime/include"
BUILD = Path(os.environ["DOCS_BUILD"])
PROGRAMS = {
    "kernelbind": BUILD / "bin/kernelbind",
    "metaCL": BUILD / "lib/kernelbind/metacl/bin/metaCL",
}


@dataclass
class Block:
    page: Path
    line: int  # of its first line of code
    language: str
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(line + "\n" for line in self.lines)

    @property
    def place(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    @property
    def file_name(self) -> str | None:
        """A block that is a whole file names it in a comment on its first line."""
        named = re.match(r"(?://|#) (\w+\.\w+|Makefile)\n", self.text)
        return named[1] if named else None


@dataclass
class Page:
    path: Path
    blocks: list[Block]
    prose: str

    @property
    def name(self) -> str:
        return str(self.path.relative_to(ROOT))

    @property
    def spans(self) -> list[str]:
        return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", self.prose)]

    @property
    def code(self) -> str:
        return "\n".join(self.spans + [block.text for block in self.blocks])

    @property
    def anchors(self) -> set[str]:
        """As GitHub makes them."""
        found: set[str] = set()
        for heading in re.findall(r"^#+ +(.*)", self.prose, re.M):
            slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            anchor, repeats = slug, 0
            while anchor in found:
                repeats += 1
                anchor = f"{slug}-{repeats}"
            found.add(anchor)
        return found


@cache
def read_page(path: Path) -> Page:
    blocks: list[Block] = []
    prose: list[str] = []
    fence, indent = "", ""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if fence and line.strip() == fence:
            fence = ""
        elif fence:
            blocks[-1].lines.append(line.removeprefix(indent))
        elif opening := re.fullmatch(r"( *)(```+|~~~+) *([^`]*)", line):
            indent, fence = opening[1], opening[2]
            blocks.append(Block(path, number + 1, opening[3].strip()))
        else:
            prose.append(line)
    if fence:
        raise ValueError(f"{blocks[-1].place}: the block is never closed")
    return Page(path, blocks, "\n".join(prose))


def pages() -> list[Page]:
    return [read_page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]


def absent_layers() -> list[str]:
    """The optional layers that this build lacks. A layer's page has its name."""
    return os.environ["DOCS_ABSENT"].split()


def present_pages() -> list[Page]:
    return [page for page in pages() if page.path.stem not in absent_layers()]


def blocks_of(*languages: str) -> list[Block]:
    blocks = (block for page in present_pages() for block in page.blocks)
    return [block for block in blocks if block.language in languages]


def run(*command: str | Path, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    """The project's own programs are those of the build."""
    command = (PROGRAMS.get(str(command[0]), command[0]), *command[1:])
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    result = run(*command, folder=folder)
    if result.returncode != 0:
        raise AssertionError(f"{' '.join(map(str, command))} failed:\n{result.stdout}")
    return result.stdout


def host_flags() -> list[str]:
    return [f"-I{INCLUDE}", *filter(None, os.environ["DOCS_FLAGS"].split("|"))]
