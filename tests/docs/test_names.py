"""The manual has every public name, and each name, option and link that it has exists."""

import re
import shlex
import unittest
from collections.abc import Iterable, Iterator
from functools import cache

import public_names
from manual import (
    PROGRAMS,
    ROOT,
    Block,
    absent_layers,
    blocks_of,
    output_of,
    pages,
    present_pages,
    read_page,
    run,
)

cpp_names = cache(public_names.cpp_names)


def text_of(*patterns: str) -> str:
    paths = [path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file()]
    return "\n".join(path.read_text(errors="replace") for path in paths)


@cache
def build_scripts() -> str:
    folders = ("cmake", "runtime", "samples", "src", "tests")
    return text_of("CMakeLists.txt", "cmake/*", *(f"{each}/**/CMakeLists.txt" for each in folders))


@cache
def product_words() -> set[str]:
    scripts = text_of("dev", ".ci/*", "tests/support/*", "tests/tool/**/*")
    text = text_of("runtime/**/*", "src/**/*") + scripts + build_scripts()
    return set(re.findall(r"\w+", text))


def words_of_absent_layers() -> set[str]:
    headers = (f"runtime/include/kernelbind/{layer}.hpp" for layer in absent_layers())
    return set(re.findall(r"\w+", text_of(*headers)))


def mentions(code: str, name: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", code) is not None


def commands_of(block: Block) -> Iterator[list[str]]:
    """The words of each command, without the variables that are set for it."""
    lines = block.text.replace("\\\n", " ").splitlines()
    if block.language == "console":
        lines = [line[2:] for line in lines if line.startswith("$ ")]
    if block.language == "make":
        lines = [line.replace("$(KERNELBIND)", "kernelbind") for line in lines if line[:1] == "\t"]
    for line in lines:
        words: list[str] = []
        for word in [*shlex.split(line, comments=True), "&&"]:
            if word in ("&&", "||", "|", ">"):
                yield words or [":"]
                words = []
            elif words or not re.match(r"\w+=", word):
                words.append(word)


def keywords_of_add_opencl_wrappers() -> set[str]:
    pattern = r"function\(add_opencl_wrappers target\)(.*?)\n\n"
    return set(re.findall(r"\b[A-Z_]+\b", re.findall(pattern, build_scripts(), re.S)[0]))


def keywords_of_add_sycl_to_target() -> set[str]:
    pattern = r"function\(add_sycl_to_target\)\n.*? 0 arg ([^)]*)\)"
    return set(re.findall(r"[A-Z_]+", re.findall(pattern, build_scripts())[0]))


def program_options() -> set[str]:
    helps = (output_of(name, "--help") for name in PROGRAMS if name.lower() not in absent_layers())
    return set(re.findall(r"^  (--?[\w-]+)", "".join(helps), re.M))


class Names(unittest.TestCase):
    def expect_none(self, faults: Iterable[str], what: str) -> None:
        if listed := sorted(set(faults)):
            self.fail(f"{what}:\n  " + "\n  ".join(listed))

    def expect_in_a_page(self, names: Iterable[str], example: str) -> None:
        self.assertIn(example, names, "the names were not read")
        code = "\n".join(page.code for page in pages())
        self.expect_none((name for name in names if not mentions(code, name)), "in no page")

    def test_c_names_are_in_a_page(self) -> None:
        self.expect_in_a_page(public_names.c_names(), "kb_last_error")

    def test_cpp_names_are_in_a_page(self) -> None:
        self.expect_in_a_page(cpp_names(), "kb::buffer")

    def test_members_are_in_a_page_with_their_class(self) -> None:
        self.assertIn("read_async", cpp_names()["kb::buffer"])
        codes = [page.code for page in pages()]
        missing = (
            f"{name}::{member}"
            for name, members in cpp_names().items()
            for member in members
            if not name.startswith("kb::arg::")  # Only generated code calls theirs.
            and not any(mentions(code, name) and mentions(code, member) for code in codes)
        )
        self.expect_none(missing, "in no page that names the class")

    def test_variables_are_in_a_page(self) -> None:
        self.expect_in_a_page(public_names.environment_variables(), "KERNELBIND_TRACE")

    def test_options_are_in_a_page(self) -> None:
        self.expect_in_a_page(program_options() - {"-cl-FLAG"}, "--depfile")
        self.expect_in_a_page(keywords_of_add_opencl_wrappers(), "SOURCES")
        self.expect_in_a_page(keywords_of_add_sycl_to_target(), "TARGET")
        settings = set(re.findall(r"option\((KERNELBIND_\w+)", build_scripts()))
        self.expect_in_a_page(settings, "KERNELBIND_BUILD_TESTS")

    def test_names_exist(self) -> None:
        scopes = {name.rpartition("::")[0] for name in cpp_names()} | {"kb::detail"}

        def exists(name: str) -> bool:
            scope, _, last = name.rpartition("::")
            if not scope:
                return name.removeprefix("-D") in product_words()
            if scope == "kernelbind":
                return mentions(build_scripts(), name)
            if "kb::kernel_type" in (name, scope):  # Generated code declares these.
                return mentions(text_of("templates/cpp/*"), "kb::kernel_type")
            if name in cpp_names() or name in scopes or last in cpp_names().get(scope, ()):
                return True
            return last in words_of_absent_layers()

        pattern = r"(?:\b|-D)(?:kb_|KB_|KERNELBIND_|kernelbind_)\w+|\b(?:kb|kernelbind)(?:::\w+)+"
        found = ((page, name) for page in pages() for name in re.findall(pattern, page.code))
        self.expect_none((f"{p.name}: {name}" for p, name in found if not exists(name)), "unknown")

    def test_members_of_the_reference_exist(self) -> None:
        known = {"bound", "what"}.union(*cpp_names().values())
        spans = read_page(ROOT / "docs/reference.md").spans
        called = (re.match(r"(?:\w+\.)?(?!kb_)([a-z_]+)[(<]", span) for span in spans)
        unknown = {call[1] for call in called if call} - known
        self.expect_none(unknown - words_of_absent_layers(), "no member")

    def test_c_functions_are_shown_with_their_parameters(self) -> None:
        counts = public_names.c_parameter_counts()
        self.assertEqual(counts["kb_range2"], 2)
        wrong = (
            f"{page.name}: {name}({listed})"
            for page in pages()
            for name, listed in re.findall(public_names.CALL, "\n".join(page.spans))
            if name in counts and listed and public_names.count_arguments(listed) != counts[name]
        )
        self.expect_none(wrong, "another number of parameters than the header's")

    def test_options_in_prose_exist(self) -> None:
        scripts = set(re.findall(r"--[\w-]+", text_of("dev", "tests/support/on-platform")))
        programs = [*ROOT.glob("samples/*/main.c*"), *ROOT.glob("tests/bench/*/*.py")]
        others = " ".join(path.read_text() for path in programs)
        known = program_options() | scripts | {"--include", *re.findall(r'"(--[\w-]+)"', others)}
        found = ((p, re.match(r"--\w[\w-]*", span)) for p in present_pages() for span in p.spans)
        self.expect_none(
            (f"{p.name}: {m[0]}" for p, m in found if m and m[0] not in known), "unknown"
        )

    def test_commands_take_their_options(self) -> None:
        """With --help last, the program's own parser checks them, and nothing is done."""
        blocks = blocks_of("sh", "console", "make")
        ours = [(b, words) for b in blocks for words in commands_of(b) if words[0] in PROGRAMS]
        self.assertTrue(ours)
        for block, words in ours:
            with self.subTest(block.place):
                result = run(*words[: [*words, "--"].index("--")], "--help")
                self.assertEqual(result.returncode, 0, result.stdout)

    def test_commands_of_dev_and_presets_exist(self) -> None:
        commands = re.findall(r"^  (\w+)", output_of(ROOT / "dev", "--help"), re.M)
        for page in pages():
            with self.subTest(page.name):
                for command in re.findall(r"\./dev ([a-z]+)", page.code):
                    self.assertIn(command, commands)
                for name in re.findall(r"\./dev bench ([a-z_]+)", page.code):
                    self.assertIn(name, re.findall(r"_add_benchmark\((\w+)", build_scripts()))
                for preset in re.findall(r"--preset[ =](\w+)", page.code):
                    self.assertIn(f'"name": "{preset}"', text_of("CMakePresets.json"))

    def test_cmake_arguments_exist(self) -> None:
        keywords = keywords_of_add_opencl_wrappers()
        unknown = (
            f"{block.place}: {word}"
            for block in blocks_of("cmake")
            for arguments in re.findall(r"add_opencl_wrappers\(([^)]*)\)", block.text)
            for word in arguments.split()
            if re.fullmatch(r"[A-Z_]{2,}", word) and word not in keywords
        )
        self.expect_none(unknown, "no argument of add_opencl_wrappers")

    def test_paths_exist(self) -> None:
        pattern = r"(?<![\w./-])(?:src|runtime|templates|tests|samples|docs|cmake)/[\w./+-]*\w"
        found = ((page, path) for page in pages() for path in re.findall(pattern, page.code))
        self.expect_none(
            (f"{p.name}: {at}" for p, at in found if not (ROOT / at).exists()), "absent"
        )

    def test_links_resolve(self) -> None:
        broken = []
        linked = set()
        for page in pages():
            for link in re.findall(r"\]\((?!\w+:)([^)]*)\)", re.sub(r"`[^`]+`", "", page.prose)):
                file, _, anchor = link.partition("#")
                target = (page.path.parent / file).resolve() if file else page.path
                if not target.exists() or (anchor and anchor not in read_page(target).anchors):
                    broken.append(f"{page.name}: {link}")
                if page.name == "README.md":
                    linked.add(target)
        self.expect_none(broken, "broken links")
        unlisted = (page.name for page in pages()[1:] if page.path not in linked)
        self.expect_none(unlisted, "pages to which the README has no link")


if __name__ == "__main__":
    unittest.main()
