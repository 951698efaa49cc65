"""As much of OpenVX and OpenCL as the benchmark needs, through ctypes."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_float, c_int32, c_size_t, c_uint32, c_void_p

import numpy as np

U8, S16, RGB, NV12 = (int.from_bytes(x, "little") for x in (b"U008", b"S016", b"RGB2", b"NV12"))
TYPE_UINT8, TYPE_INT32, TYPE_FLOAT32 = 3, 6, 10
READ, WRITE, HOST = 0x11001, 0x11002, 0xE001
WRAP, SATURATE, TO_ZERO = 0xA000, 0xA001, 0x12001
BILINEAR, CHANNEL_0, BINARY, REPLICATE = 0x4001, 0x9000, 0xB000, 0xC002
NODE_BORDER, IMAGE_SPACE, IMAGE_RANGE = 0x80302, 0x80F04, 0x80F05
BT601, RESTRICTED = 0x6002, 0x7001
DEVICE_NAME = 0x102B
Scalar = type[c_float] | type[c_int32] | type[c_size_t] | type[c_uint32]


def array(kind: Scalar, *values: float) -> object:
    return (kind * len(values))(*values)  # type: ignore[misc]


class Library:
    """Passes an int as a size_t, which also serves a narrower parameter on 64-bit targets."""

    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.context = self.make("vxCreateContext")
        self.queue = self.make("kb_default_queue")

    def call(self, name: str, result: Scalar, arguments: tuple[object, ...]) -> int:
        function = getattr(self.library, name)
        function.restype = result
        return int(function(*(c_size_t(x) if isinstance(x, int) else x for x in arguments)))

    def make(self, name: str, *arguments: object) -> c_void_p:
        return c_void_p(self.call(name, c_size_t, arguments))

    def do(self, name: str, *arguments: object) -> None:
        if status := self.call(name, c_int32, arguments):
            reason = ctypes.string_at(self.make("kb_last_error")).decode()
            raise RuntimeError(f"{name} gave {status}: {reason}")

    def device_name(self) -> str:
        name = ctypes.create_string_buffer(256)
        self.do("clGetDeviceInfo", self.make("kb_default_device"), DEVICE_NAME, 256, name, None)
        return name.value.decode()

    def scalar(self, value: float) -> c_void_p:
        if isinstance(value, int):
            return self.make("vxCreateScalar", self.context, TYPE_INT32, byref(c_int32(value)))
        return self.make("vxCreateScalar", self.context, TYPE_FLOAT32, byref(c_float(value)))

    def threshold(self, level: int, form: int) -> c_void_p:
        made = self.make("vxCreateThresholdForImage", self.context, BINARY, form, U8)
        self.do("vxCopyThresholdValue", made, array(c_int32, level, 0, 0, 0), WRITE, HOST)
        return made

    def node(self, graph: c_void_p, name: str, *arguments: object) -> None:
        """Adds a node whose border repeats the edge."""
        node = self.make(f"vx{name}Node", graph, *arguments)
        self.do("vxSetNodeAttribute", node, NODE_BORDER, array(c_int32, REPLICATE, 0, 0, 0, 0), 20)

    def copy_plane(
        self, image: c_void_p, pixels: np.ndarray, usage: int, plane: int = 0
    ) -> np.ndarray:
        """Copies a plane of the array's size. A second plane is NV12's."""
        height, width = (size << plane for size in pixels.shape[:2])
        pitch, step = pixels.strides[:2]
        layout = array(c_uint32, width, height, step, pitch, 1024, 1024, 1, 1)
        region = array(c_uint32, 0, 0, width, height)
        self.do("vxCopyImagePatch", image, region, plane, layout, pixels.ctypes.data, usage, HOST)
        return pixels

    def image(self, pixels: np.ndarray) -> c_void_p:
        height, width = pixels.shape
        form = U8 if pixels.dtype == np.uint8 else S16
        made = self.make("vxCreateImage", self.context, width, height, form)
        self.copy_plane(made, pixels, WRITE)
        return made

    def tensor(self, side: int, kind: int) -> c_void_p:
        return self.make("vxCreateTensor", self.context, 3, array(c_size_t, side, side, 3), kind, 0)

    def read_floats(self, tensor: c_void_p, side: int) -> np.ndarray:
        values = np.empty((3, side, side), np.float32)
        bounds = array(c_size_t, 0, 0, 0), array(c_size_t, side, side, 3)
        strides = array(c_size_t, *reversed(values.strides))
        self.do("vxCopyTensorPatch", tensor, 3, *bounds, strides, values.ctypes.data, READ, HOST)
        return values

    def triad(self, size: int) -> Callable[[], None]:
        """STREAM's triad on three buffers of `size` bytes, in plain OpenCL."""
        source = b"""kernel void triad(global float4 *a, global float4 *b, global float4 *c) {
          a[get_global_id(0)] = b[get_global_id(0)] + 0.4f * c[get_global_id(0)]; }"""
        context = self.make("kb_default_context")
        text = byref(ctypes.c_char_p(source))
        program = self.make("clCreateProgramWithSource", context, 1, text, None, None)
        self.do("clBuildProgram", program, 0, None, None, None, None)
        kernel = self.make("clCreateKernel", program, b"triad", None)
        ones = np.ones(size // 4, np.float32)
        for index in range(3):
            copied_from_host = 0x21
            buffer = self.make(
                "clCreateBuffer", context, copied_from_host, size, ones.ctypes.data, None
            )
            self.do("clSetKernelArg", kernel, index, 8, byref(buffer))
        sizes = array(c_size_t, size // 16), array(c_size_t, 256)

        def run() -> None:
            self.do("clEnqueueNDRangeKernel", self.queue, kernel, 1, None, *sizes, 0, None, None)
            self.do("clFinish", self.queue)

        return run
