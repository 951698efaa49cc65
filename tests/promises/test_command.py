"""The command prints all that a release's JSON had, and refuses files of a later version."""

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

    def expect_within(self, old: object, new: object, place: str, exact: bool) -> None:
        """An object may have gained keys. Unless `exact`, values need only keep their types."""
        self.assertIs(type(new), type(old), place)
        if isinstance(old, dict) and isinstance(new, dict):
            for key, value in old.items():
                self.assertIn(key, new, place)
                self.expect_within(value, new[key], f"{place}.{key}", exact or key == "version")
        elif isinstance(old, list) and isinstance(new, list):
            self.assertTrue(len(new) == len(old) if exact else new, place)
            for index, (one, other) in enumerate(zip(old, new, strict=False)):
                self.expect_within(one, other, f"{place}[{index}]", exact)
        elif exact:
            self.assertEqual(new, old, place)

    def expect_json(self, sample: str, *arguments: str, exact: bool) -> None:
        old = json.loads((RELEASE / "formats" / sample).read_text())
        new = json.loads(output_of("kernelbind", *arguments, "--json", folder=self.folder))
        self.expect_within(old, new, sample, exact)

    def expect_refusal(self, words: str, *arguments: str) -> None:
        before = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        result = run("kernelbind", *arguments, folder=self.folder)
        self.assertEqual(result.returncode, 1, result.stdout)
        self.assertIn(words, result.stdout)
        after = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        self.assertEqual(after, before)

    def test_inspect(self) -> None:
        files = ("world.cl", "pictures.cl")
        self.expect_json("inspect.json", "inspect", *files, "-DSPEED=2", exact=True)

    def test_devices(self) -> None:
        self.expect_json("devices.json", "devices", exact=False)

    def test_builtins(self) -> None:
        entry = ("acme.scale.i32", "--registry", "registry")
        self.expect_json("builtins.json", "builtins", "list", *entry, exact=False)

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
