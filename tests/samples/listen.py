"""Gives the sample `listen` its sounds in each kind of WAV file that it must take or refuse.

usage: listen.py PROGRAM FOLDER_OF_ITS_MODEL
"""

import os
import re
import struct
import subprocess
import sys
import tempfile
import unittest
import wave
from pathlib import Path

PROGRAM, FOLDER = sys.argv[1], Path(sys.argv[2])
EXPECTED = (FOLDER / "expected.txt").read_text().splitlines()
with wave.open(str(FOLDER / "sounds.wav")) as sounds:
    SAMPLES = sounds.readframes(sounds.getnframes())


def chunk(name: bytes, body: bytes) -> bytes:
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def form(code: int = 1, channels: int = 1, rate: int = 16000, bits: int = 8) -> bytes:
    size = channels * bits // 8
    return struct.pack("<HHIIHH", code, channels, rate, rate * size, size, bits)


def wav(*chunks: bytes) -> bytes:
    return chunk(b"RIFF", b"WAVE" + b"".join(chunks))


def listen(path: str = "-", piped: bytes = b"", **variables: str) -> tuple[int, list[str], str]:
    """Returns the exit status, the report's rows, and the errors."""
    done = subprocess.run(
        [PROGRAM, path], input=piped, capture_output=True, env=os.environ | variables, check=False
    )
    rows = [line for line in done.stdout.decode().splitlines() if line.startswith(" ")]
    return done.returncode, rows, done.stderr.decode()


FORMAT, DATA = chunk(b"fmt ", form()), chunk(b"data", SAMPLES)


class Listen(unittest.TestCase):
    def test_file_is_classified_by_the_i8_entries_layer_by_layer(self) -> None:
        status, rows, summary = listen(str(FOLDER / "sounds.wav"), KERNELBIND_TRACE_SUMMARY="-")
        self.assertEqual((status, rows), (0, EXPECTED), summary)
        calls = {name: int(count) for name, count in re.findall(r"(?m)^(\S+) +(\d+) ", summary)}
        runs = len(EXPECTED) + 1
        for entry, layers in ("conv2d_nchw_relu", 3), ("maxpool", 1), ("dense_relu", 1):
            self.assertEqual(calls.get(f"tones::pocl_dnn_{entry}_i8"), layers * runs, summary)
        self.assertGreaterEqual(calls["write"], 4 * runs, summary)

    def test_other_chunks_and_an_extensible_format(self) -> None:
        pcm = bytes.fromhex("0100000000001000800000aa00389b71")
        extensible = chunk(b"fmt ", form(0xFFFE) + struct.pack("<HHI", 22, 8, 4) + pcm)
        odd = chunk(b"LIST", b"data!")
        with tempfile.NamedTemporaryFile() as file:
            file.write(wav(odd, extensible, odd, DATA, odd))
            file.flush()
            self.assertEqual(listen(file.name), (0, EXPECTED, ""))

    def test_pipe_of_unknown_length_whose_last_window_is_padded(self) -> None:
        for length in 0, 0x7FFFF000, 0xFFFFFFFF:
            piped = wav(FORMAT) + b"data" + struct.pack("<I", length) + SAMPLES + b"\x80" * 999
            silence = f"{len(EXPECTED) / 2:7.1f}{EXPECTED[0][7:]}"
            self.assertEqual(listen(piped=piped), (0, [*EXPECTED, silence], ""))

    def test_refusals(self) -> None:
        for piped, message in [
            (b"", "ends before a WAV header"),
            (b"OggS" + bytes(40), "not a WAV file"),
            (wav(FORMAT), "ends before a WAV header"),
            (wav(DATA, FORMAT), "no format before"),
            (wav(chunk(b"fmt ", form()[:14]), DATA), "format is cut short"),
            (wav(chunk(b"fmt ", form(bits=16)), DATA), "is 16-bit PCM"),
            (wav(chunk(b"fmt ", form(code=7)), DATA), "is 8-bit format 7"),
            (wav(chunk(b"fmt ", form(rate=44100)), DATA), "at 44100 Hz"),
            (wav(chunk(b"fmt ", form(channels=2)), DATA), "2 channels"),
            (wav(FORMAT, DATA)[:-5], "cut short by 5 samples"),
        ]:
            status, _, errors = listen(piped=piped)
            self.assertEqual(status, 1, message)
            self.assertIn(message, errors)


unittest.main(argv=sys.argv[:1])
