"""The command keeps the keys of its JSON, and refuses files of a later version."""

import json
import shutil
import tempfile
import unittest
from pathlib import Path

from manual import output_of, run

RELEASE = Path(__file__).parent / "golden/0.1"


class Command(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(RELEASE / "programs", self.folder, dirs_exist_ok=True)

    def expect_refusal(self, words: str, *arguments: str) -> None:
        before = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        result = run("kernelbind", *arguments, folder=self.folder)
        self.assertEqual(result.returncode, 1, result.stdout)
        self.assertIn(words, result.stdout)
        after = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        self.assertEqual(after, before)

    def test_keys_of_bounds(self) -> None:
        printed = output_of(
            "kernelbind", "inspect", "world.cl", "-DSPEED=2", "--json", folder=self.folder
        )
        saxpy = next(each for each in json.loads(printed)["kernels"] if each["name"] == "saxpy")
        accesses = {(each["name"], each["access"], each["line"]) for each in saxpy["bounds"]}
        self.assertEqual(accesses, {("x", "read", 17), ("y", "read", 17), ("y", "write", 17)})

    def test_later_container(self) -> None:
        data = bytearray((RELEASE / "formats/generic.spirv.kbin").read_bytes())
        data[8] = 200
        (self.folder / "later.kbin").write_bytes(data)
        words = "'later.kbin' has format version 200"
        self.expect_refusal(words, "generic.cl", "-DT=int", "--binary", "later.kbin")
        self.expect_refusal(words, "generic.cl", "-DT=int", "--link", "later.kbin")

    def test_later_registry_files(self) -> None:
        for name, kind in (("scale.cl", "entry"), ("pairs.cl", "tuned")):
            with self.subTest(kind):
                path = self.folder / "registry" / name
                text = path.read_text()
                path.write_text(text.replace(f"{kind}: 1", f"{kind}: 200\n//@ novelty: yes"))
                words = "of the format, not '200'"
                self.expect_refusal(words, "--builtin", "acme.*", "--registry", "registry")
                path.write_text(text)


if __name__ == "__main__":
    unittest.main()
