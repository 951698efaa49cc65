"""compare.py LIBRARY [opencv] [bandwidth] times OpenVX graphs, beside OpenCV's native code, its
OpenCL path and a triad. LIBRARY is libkernelbind-openvx.so."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from ctypes import byref, c_float, c_int32, c_uint32, c_void_p
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import bindings as vx
import cv2
import numpy as np

WIDTH, HEIGHT, SIDE, LEVEL = 1920, 1080, 640, 100
CHAIN = "Blur, Sobel, magnitude, threshold"
Step = Callable[[], Any]
# OpenCV runs its native code on the first kind of array, and OpenCL on the second.
Place = Callable[[np.ndarray], Any]
PLACES: list[Place] = [np.copy, cv2.UMat]


@dataclass
class Peer:
    steps: list[Step]
    outputs: list[Any]

    def run(self) -> None:
        for step in self.steps:
            step()
        if isinstance(self.outputs[0], cv2.UMat):
            cv2.ocl.finish()

    def result(self) -> np.ndarray:
        return np.stack([cv2.UMat(each).get() for each in self.outputs]).astype(float)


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

    def row(self, name: str, graph: c_void_p, result: Step, peers: list[Peer], most: float) -> None:
        """There is a peer for each of PLACES. Their results may differ by `most` on average."""
        ours = partial(self.library.do, "vxProcessGraph", graph)
        ours()
        native, on_device = peers
        native.run()
        for step in on_device.steps:
            self.check_on_device(step)
        for peer in peers:
            if not (mean := np.abs(result() - peer.result()).mean()) <= most:
                sys.exit(f"{name}: the results differ by {mean} on average")
        own, *others = medians([ours, native.run, on_device.run], 21)
        cells = "".join(f"{each * 1e6:>10.0f}{each / own:>7.2f}x" for each in others)
        print(f"{name:<34}{own * 1e6:>10.0f}{cells}", flush=True)


def tensor_peer(place: Place, nv12: np.ndarray) -> Peer:
    given = place(nv12)
    full, small = (
        place(np.zeros((*size, 3), np.uint8)) for size in ((HEIGHT, WIDTH), (SIDE, SIDE))
    )
    planes = [place(np.zeros((SIDE, SIDE), np.uint8)) for _ in range(3)]
    floats = [place(np.zeros((SIDE, SIDE), np.float32)) for _ in range(3)]
    steps: list[Step] = [
        partial(cv2.cvtColor, given, cv2.COLOR_YUV2RGB_NV12, full),
        partial(cv2.resize, full, (SIDE, SIDE), small),
        lambda: [cv2.extractChannel(small, index, x) for index, x in enumerate(planes)],
        lambda: [
            cv2.multiply(x, (1 / 255,) * 4, y, dtype=cv2.CV_32F)
            for x, y in zip(planes, floats, strict=True)
        ],
    ]
    return Peer(steps, floats)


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

    peers = [tensor_peer(place, np.vstack([luma, chroma.reshape(-1, WIDTH)])) for place in PLACES]

    def compare(name: str, graph: c_void_p, tensor: c_void_p) -> None:
        contest.row(name, graph, partial(library.read_floats, tensor, SIDE), peers, 1 / 255)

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


def edge_peers(place: Place, grey: np.ndarray) -> dict[str, Peer]:
    """OpenCV's magnitude takes only floats, so its gradients are floats where they lead to it."""
    given, blurred, marked = (place(grey) for _ in range(3))
    shorts = [place(np.zeros_like(grey, np.int16)) for _ in range(2)]
    dx, dy, length = (place(np.zeros_like(grey, np.float32)) for _ in range(3))
    border = {"borderType": cv2.BORDER_REPLICATE}

    def sobel(depth: int, across: object, down: object) -> Step:
        return lambda: (
            cv2.Sobel(blurred, depth, 1, 0, across, **border),
            cv2.Sobel(blurred, depth, 0, 1, down, **border),
        )

    blur = partial(cv2.GaussianBlur, given, (3, 3), 0, blurred, **border)
    magnitude = partial(cv2.magnitude, dx, dy, length)
    mark = partial(cv2.compare, length, (LEVEL + 0.5,) * 4, cv2.CMP_GT, marked)
    threshold = partial(cv2.threshold, given, LEVEL, 255, cv2.THRESH_BINARY, marked)
    return {
        CHAIN: Peer([blur, sobel(cv2.CV_32F, dx, dy), magnitude, mark], [marked]),
        "Blur": Peer([blur], [blurred]),
        "Sobel": Peer([sobel(cv2.CV_16S, *shorts)], shorts[1:]),
        "Magnitude": Peer([magnitude], [length]),
        "Threshold": Peer([threshold], [marked]),
    }


def edges(contest: Contest, grey: np.ndarray) -> None:
    library = contest.library
    shorts = np.zeros_like(grey, np.int16)
    given, blurred, marked = (library.image(grey) for _ in range(3))
    dx, dy, length = (library.image(shorts) for _ in range(3))
    peers = [edge_peers(place, grey) for place in PLACES]

    def compare(name: str, nodes: list[Any], output: c_void_p) -> None:
        graph = library.make("vxCreateGraph", library.context)
        for node in nodes:
            library.node(graph, *node)
        room = (shorts if output in (dy, length) else grey).copy()
        result = partial(library.copy_plane, output, room, vx.READ)
        # OpenCV's blur rounds to nearest, and OpenVX's down.
        contest.row(name, graph, result, [each[name] for each in peers], 3)

    nodes = [
        ("Gaussian3x3", given, blurred),
        ("Sobel3x3", blurred, dx, dy),
        ("Magnitude", dx, dy, length),
        ("Threshold", length, library.threshold(LEVEL, vx.S16), marked),
    ]
    compare(CHAIN, nodes, marked)
    compare("Blur", nodes[:1], blurred)
    compare("Sobel", nodes[1:2], dy)
    compare("Magnitude", nodes[2:3], length)
    compare("Threshold", [("Threshold", given, library.threshold(LEVEL, vx.U8), marked)], marked)


def against_opencv(library: vx.Library) -> None:
    name = library.device_name()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["OPENCV_OPENCL_CACHE_DIR"] = cache
        os.environ["OPENCV_OPENCL_DEVICE"] = f":CPU|GPU|ACCELERATOR:{name}"
        if not cv2.ocl.useOpenCL() or cv2.ocl.Device_getDefault().name() != name:
            sys.exit(f"OpenCV does not use {name}")
        print(f"Beside OpenCV {cv2.__version__}: each one's time, and our speed over it")
        print(f"{'Microseconds at 1080p':<34}{'kernelbind':>10}{'native':>18}{'OpenCL':>18}")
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
