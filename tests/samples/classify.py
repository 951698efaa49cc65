"""Builds the sample `classify` with a pretrained ResNet-50, and shows it real photographs.

usage: classify.py PREFIX SAMPLE_FOLDER

The model is Microsoft's, from Hugging Face's hub. The photographs come with scikit-image: a cat by
Stefan van der Walt and a cup of coffee by Rachel Michetti, both CC0.
"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnxruntime
import skimage.data
from huggingface_hub import hf_hub_download
from PIL import Image

PREFIX, SAMPLE = sys.argv[1:3]
MODEL = "microsoft/resnet-50"
SKIPPED = 77


def configure(build: Path, model: str) -> None:
    options = [f"-DCMAKE_PREFIX_PATH={PREFIX}", f"-DKERNELBIND_ONNX_PYTHON={sys.executable}"]
    command = ["cmake", "-GNinja", "-S", SAMPLE, "-B", str(build), f"-DCLASSIFY_MODEL={model}"]
    subprocess.run([*command, *options], check=True)


class Classify(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        configure(cls.folder, MODEL)
        subprocess.run(["cmake", "--build", cls.folder], check=True)

    def classify(self, *paths: Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.folder / "classify", *paths], capture_output=True, text=True)

    def answers(self, pictures: dict[str, Image.Image]) -> list[dict[str, float]]:
        for name, picture in pictures.items():
            picture.save(self.folder / name)
        result = self.classify(*(self.folder / name for name in pictures))
        self.assertEqual(result.returncode, 0, result.stderr)
        print(result.stdout)
        rows = [(n, float(p)) for p, n in re.findall(r"(?m)^ +([\d.]+)% (.*)", result.stdout)]
        self.assertEqual(len(rows), 5 * len(pictures))
        return [dict(rows[start : start + 5]) for start in range(0, len(rows), 5)]

    def expected(self, picture: Image.Image) -> dict[str, float]:
        """With Pillow's scaling, and ONNX Runtime."""
        (width, height), half = picture.size, 0.875 * min(picture.size) / 2
        box = width / 2 - half, height / 2 - half, width / 2 + half, height / 2 + half
        scaled = np.asarray(picture.resize((224, 224), Image.Resampling.BICUBIC, box)) / 255
        image = ((scaled - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).transpose(2, 0, 1)
        session = onnxruntime.InferenceSession(self.folder / "resnet.onnx")
        (chances,) = session.run(None, {"image": image[None].astype("f4")})
        labels = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_bytes())["id2label"]
        return {labels[str(n)]: 100 * chance for n, chance in enumerate(chances[0])}

    def test_photographs_get_their_names_however_they_are_saved(self) -> None:
        cat, coffee = (Image.fromarray(p) for p in (skimage.data.chelsea(), skimage.data.coffee()))
        pictures = {
            "cat.png": cat,
            "coffee.png": coffee,
            "a grey cat.jpg": cat.convert("L"),
            "café.jpg": coffee.resize((3000, 2000)),
            "small and upright.png": coffee.crop((150, 0, 450, 400)).resize((150, 200)),
            "with alpha.png": cat.convert("RGBA"),
        }
        answers = self.answers(pictures)
        for answer, word in zip(
            answers, ["cat", "espresso"] * 2 + ["espresso", "cat"], strict=True
        ):
            self.assertIn(word, next(iter(answer)))
        for answer, picture in zip(answers, (cat, coffee), strict=False):
            expected = self.expected(picture)
            for label, percent in answer.items():
                self.assertAlmostEqual(percent, expected[label], delta=2)

    def test_what_is_no_picture_is_named(self) -> None:
        for name in ("settings.hpp", "missing.jpg"):
            result = self.classify(self.folder / name)
            self.assertEqual(result.returncode, 1)
            self.assertIn(f"cannot read {self.folder / name}: ", result.stderr)

    def test_a_folder_serves_as_the_hub_does_unless_it_holds_something_else(self) -> None:
        def convert(source: Path) -> subprocess.CompletedProcess[str]:
            command = [sys.executable, "-B", f"{SAMPLE}/make_model.py", str(source)]
            return subprocess.run(command, cwd=other, capture_output=True, text=True)

        other = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.assertIn("cannot read the model", convert(other).stderr)
        (other / "config.json").write_text('{"architectures": ["ViTForImageClassification"]}')
        self.assertIn("is not a ResNetForImageClassification", convert(other).stderr)
        convert(Path(hf_hub_download(MODEL, "config.json")).parent).check_returncode()
        for name in ("resnet.onnx", "settings.hpp"):
            self.assertTrue((other / name).read_bytes() == (self.folder / name).read_bytes(), name)


if __name__ == "__main__":
    try:
        hf_hub_download(MODEL, "model.safetensors")
    except OSError as error:
        print(f"SKIPPED: the sample classify, as {MODEL} cannot be had: {type(error).__name__}")
        sys.exit(SKIPPED)
    unittest.main(argv=sys.argv[:1])
