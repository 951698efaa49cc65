"""Follows the tutorial in an empty folder, with kernelbind installed as the README says.

A block that names a file is written to it. The commands of sh and console blocks are run, and what
a console block shows must be what they print.
"""

import os
import re
import tempfile
import unittest
from pathlib import Path

from manual import BUILD, ROOT, output_of, read_page


class Tutorial(unittest.TestCase):
    def test_as_written(self) -> None:
        self.maxDiff = None
        home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        output_of("cmake", "--install", BUILD, "--prefix", home / ".local")
        folder = home / "tutorial"
        folder.mkdir()
        os.environ.update(HOME=str(home), CC=os.environ["DOCS_CC"], CXX=os.environ["DOCS_CXX"])

        settings = ""
        compared = 0
        for block in read_page(ROOT / "docs/tutorial.md").blocks:
            if block.file_name:
                (folder / block.file_name).write_text(block.text)
            elif block.language == "sh":
                output_of("sh", "-ec", settings + block.text, folder=folder)
                settings += "".join(re.findall(r"^export .*\n", block.text, re.M))
            elif block.language == "console":
                for step in re.split(r"^\$ ", block.text, flags=re.M)[1:]:
                    command, _, shown = step.partition("\n")
                    printed = output_of("sh", "-ec", settings + command, folder=folder)
                    self.assertEqual(printed, shown, f"{block.place}: {command}")
                    compared += 1
        self.assertGreater(compared, 0)


if __name__ == "__main__":
    unittest.main()
