"""compare.py LIBRARY [opencv] [bandwidth] times OpenVX graphs, beside OpenCV's OpenCL path and
beside a triad. LIBRARY is libkernelbind-openvx.so."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from ctypes import byref, c_float, c_int32, c_uint32, c_void_p
from functools import partial
from pathlib import Path
from typing import Any

import bindings as vx
import cv2
import numpy as np

WIDTH, HEIGHT, SIDE, LEVEL = 1920, 1080, 640, 100
Step = Callable[[], Any]


def medians(runs: list[Step], rounds: int) -> list[float]:
    """Seconds for each run. They take turns, so that all meet the same noise."""
    times: list[list[float]] = [[] for _ in runs]
    for _ in range(rounds):
        for run, taken in zip(runs, times, strict=True):
            start = time.perf_counter()
            run()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


class Contest:
    def __init__(self, library: vx.Library, cache: Path) -> None:
        self.library, self.cache = library, cache
        self.seen: set[Step] = set()

    def cached_bytes(self) -> int:
        return sum(file.stat().st_size for file in self.cache.rglob("*.bin"))

    def check_on_device(self, step: Step) -> None:
        """OpenCV falls back to the host in silence. On the device, a new step caches a program."""
        before = self.cached_bytes()
        step()
        if step not in self.seen and self.cached_bytes() == before:
            sys.exit(f"OpenCV built no program for {step}")
        self.seen.add(step)

    def row(self, name: str, graph: c_void_p, steps: list[Step], error: Step, most: float) -> None:
        """`error` gives the differences between the results, whose mean may be `most`."""
        ours = partial(self.library.do, "vxProcessGraph", graph)

        def theirs() -> None:
            for step in steps:
                step()
            cv2.ocl.finish()

        ours()
        for step in steps:
            self.check_on_device(step)
        if not (mean := np.abs(error()).mean()) <= most:
            sys.exit(f"{name}: the results differ by {mean} on average")
        own, peer = medians([ours, theirs], 21)
        print(f"{name:<32}{own * 1e6:>12.0f}{peer * 1e6:>12.0f}{peer / own:>8.1f}x", flush=True)


def frames_to_tensors(contest: Contest, grey: np.ndarray) -> None:
    library = contest.library
    chroma = np.dstack([grey[::2, ::2], grey[::-2, ::2]]) // 4 + 96
    luma = grey // 2 + 64
    frame, rgb = (
        library.make("vxCreateImage", library.context, WIDTH, HEIGHT, form)
        for form in (vx.NV12, vx.RGB)
    )
    library.copy_plane(frame, luma, vx.WRITE)
    library.copy_plane(frame, chroma, vx.WRITE, 1)
    for image in frame, rgb:
        library.do("vxSetImageAttribute", image, vx.IMAGE_SPACE, byref(c_int32(vx.BT601)), 4)
    library.do("vxSetImageAttribute", frame, vx.IMAGE_RANGE, byref(c_int32(vx.RESTRICTED)), 4)

    given = cv2.UMat(np.vstack([luma, chroma.reshape(-1, WIDTH)]))
    full, small = cv2.UMat(HEIGHT, WIDTH, cv2.CV_8UC3), cv2.UMat(SIDE, SIDE, cv2.CV_8UC3)
    planes = [cv2.UMat(SIDE, SIDE, cv2.CV_8U) for _ in range(3)]
    floats = [cv2.UMat(SIDE, SIDE, cv2.CV_32F) for _ in range(3)]
    steps: list[Step] = [
        partial(cv2.cvtColor, given, cv2.COLOR_YUV2RGB_NV12, full),
        partial(cv2.resize, full, (SIDE, SIDE), small),
        lambda: [cv2.extractChannel(small, index, x) for index, x in enumerate(planes)],
        lambda: [
            cv2.multiply(x, (1 / 255,) * 4, y, dtype=cv2.CV_32F)
            for x, y in zip(planes, floats, strict=True)
        ],
    ]

    def compare(name: str, graph: c_void_p, tensor: c_void_p) -> None:
        def error() -> np.ndarray:
            return library.read_floats(tensor, SIDE) - np.stack([x.get() for x in floats])

        contest.row(name, graph, steps, error, 1 / 255)

    graph = library.make("vxCreateGraph", library.context)
    tensor = library.tensor(SIDE, vx.TYPE_FLOAT32)
    mean, norm = vx.array(c_float, 0, 0, 0), vx.array(c_float, 255, 255, 255)
    library.make("kb_openvx_image_to_tensor_node", graph, frame, mean, norm, tensor)
    compare("NV12 to a tensor, in one node", graph, tensor)

    graph = library.make("vxCreateGraph", library.context)
    scaled, tensor = library.tensor(SIDE, vx.TYPE_UINT8), library.tensor(SIDE, vx.TYPE_FLOAT32)
    whole = vx.array(c_uint32, 0, 0, SIDE, SIDE)
    views = library.make("vxCreateImageObjectArrayFromTensor", scaled, whole, 3, 1, vx.U8)
    library.node(graph, "ColorConvert", frame, rgb)
    for index in range(3):
        channel = library.make("vxCreateVirtualImage", graph, WIDTH, HEIGHT, vx.U8)
        view = library.make("vxGetObjectArrayItem", views, index)
        library.node(graph, "ChannelExtract", rgb, vx.CHANNEL_0 + index, channel)
        library.node(graph, "ScaleImage", channel, view, vx.BILINEAR)
    scalars = library.scalar(255.0), library.scalar(0.0)
    library.node(graph, "TensorConvertDepth", scaled, vx.WRAP, *scalars, tensor)
    compare("The same, in standard nodes", graph, tensor)


def edges(contest: Contest, grey: np.ndarray) -> None:
    """OpenCV's magnitude takes only floats, so its gradients are floats where they lead to it."""
    library = contest.library
    shorts = np.zeros_like(grey, np.int16)
    given, blurred, marked = (library.image(grey) for _ in range(3))
    dx, dy, length = (library.image(shorts) for _ in range(3))
    cv_given, cv_blurred, cv_marked = (cv2.UMat(grey) for _ in range(3))
    cv_shorts = [cv2.UMat(shorts) for _ in range(2)]
    cv_dx, cv_dy, cv_length = (cv2.UMat(shorts.astype(np.float32)) for _ in range(3))
    border = {"borderType": cv2.BORDER_REPLICATE}

    def sobel(depth: int, across: cv2.UMat, down: cv2.UMat) -> Step:
        return lambda: (
            cv2.Sobel(cv_blurred, depth, 1, 0, across, **border),
            cv2.Sobel(cv_blurred, depth, 0, 1, down, **border),
        )

    def compare(
        name: str, nodes: list[Any], steps: list[Step], ours: c_void_p, theirs: cv2.UMat
    ) -> None:
        graph = library.make("vxCreateGraph", library.context)
        for node in nodes:
            library.node(graph, *node)
        kind = shorts if ours in (dy, length) else grey

        def error() -> np.ndarray:
            return library.copy_plane(ours, kind.copy(), vx.READ) - theirs.get().astype(float)

        # OpenCV's blur rounds to nearest, and OpenVX's down.
        contest.row(name, graph, steps, error, 3)

    nodes = [
        ("Gaussian3x3", given, blurred),
        ("Sobel3x3", blurred, dx, dy),
        ("Magnitude", dx, dy, length),
        ("Threshold", length, library.threshold(LEVEL, vx.S16), marked),
    ]
    steps: list[Step] = [
        partial(cv2.GaussianBlur, cv_given, (3, 3), 0, cv_blurred, **border),
        sobel(cv2.CV_32F, cv_dx, cv_dy),
        partial(cv2.magnitude, cv_dx, cv_dy, cv_length),
        partial(cv2.compare, cv_length, (LEVEL + 0.5,) * 4, cv2.CMP_GT, cv_marked),
    ]
    compare("Blur, Sobel, magnitude, threshold", nodes, steps, marked, cv_marked)
    compare("Blur", nodes[:1], steps[:1], blurred, cv_blurred)
    compare("Sobel", nodes[1:2], [sobel(cv2.CV_16S, *cv_shorts)], dy, cv_shorts[1])
    compare("Magnitude", nodes[2:3], steps[2:3], length, cv_length)
    node = ("Threshold", given, library.threshold(LEVEL, vx.U8), marked)
    step = partial(cv2.threshold, cv_given, LEVEL, 255, cv2.THRESH_BINARY, cv_marked)
    compare("Threshold", [node], [step], marked, cv_marked)


def against_opencv(library: vx.Library) -> None:
    name = library.device_name()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["OPENCV_OPENCL_CACHE_DIR"] = cache
        os.environ["OPENCV_OPENCL_DEVICE"] = f":CPU|GPU|ACCELERATOR:{name}"
        if not cv2.ocl.useOpenCL() or cv2.ocl.Device_getDefault().name() != name:
            sys.exit(f"OpenCV does not use {name}")
        print(f"{'Microseconds at 1080p':<32}{'kernelbind':>12}{'OpenCV ' + cv2.__version__:>14}")
        coarse = np.random.default_rng(1).integers(0, 256, (HEIGHT // 8, WIDTH // 8), np.uint8)
        grey = cv2.resize(coarse, (WIDTH, HEIGHT))
        contest = Contest(library, Path(cache))
        frames_to_tensors(contest, grey)
        edges(contest, grey)


def bandwidth(library: vx.Library) -> None:
    """A graph repeats a function on several sets of images, so that no cache holds them."""
    sets, pixels = 8, np.random.default_rng(1).integers(0, 256, (2160, 3840), np.uint8)
    images = [
        [library.image(pixels.astype(kind)) for kind in [np.uint8] * 3 + [np.int16] * 3]
        for _ in range(sets)
    ]
    limit, half, shift = library.threshold(LEVEL, vx.U8), library.scalar(0.5), library.scalar(2)
    # The bytes moved for a pixel, and the node's arguments from three U8 and three S16 images.
    functions: dict[str, tuple[int, Callable[[Any], tuple[Any, ...]]]] = {
        "Add": (3, lambda x: (x[0], x[1], vx.SATURATE, x[2])),
        "Subtract": (6, lambda x: (x[3], x[4], vx.SATURATE, x[5])),
        "Multiply": (3, lambda x: (x[0], x[1], half, vx.SATURATE, vx.TO_ZERO, x[2])),
        "AbsDiff": (3, lambda x: x[:3]),
        "And": (3, lambda x: x[:3]),
        "Not": (2, lambda x: (x[0], x[2])),
        "WeightedAverage": (3, lambda x: (x[0], half, x[1], x[2])),
        "Threshold": (2, lambda x: (x[0], limit, x[2])),
        "ConvertDepth": (3, lambda x: (x[0], x[5], vx.WRAP, shift)),
        "Magnitude": (6, lambda x: x[3:]),
    }
    triad_size = 1 << 27
    triad = library.triad(triad_size)
    print(f"{'GB/s at 4K':<32}{'kernelbind':>12}{'triad':>12}")
    for name, (size, arguments) in functions.items():
        graph = library.make("vxCreateGraph", library.context)
        for each in images:
            library.node(graph, name, *arguments(each))
        own, peer = medians([partial(library.do, "vxProcessGraph", graph), triad], 7)
        ours, theirs = sets * size * pixels.size / own / 1e9, 3 * triad_size / peer / 1e9
        print(f"{name:<32}{ours:>12.1f}{theirs:>12.1f}{ours / theirs:>8.2f}x", flush=True)


def main() -> None:
    library = vx.Library(sys.argv[1])
    print(library.device_name())
    parts = {"opencv": against_opencv, "bandwidth": bandwidth}
    for name in sys.argv[2:] or parts:
        parts[name](library)


if __name__ == "__main__":
    main()
