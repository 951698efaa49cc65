"""Generates modules and launches their kernels on Oclgrind, through the runtime's C interface."""

import ctypes
import os
import re
import struct
import subprocess
from collections.abc import Mapping
from ctypes import byref, c_char_p, c_size_t, c_uint, c_uint64, c_void_p
from dataclasses import dataclass
from pathlib import Path

from kernels import TYPE_SIZES, Kernel
from launches import Launch

CL_INVALID_BUFFER_SIZE = -61
KB_LAUNCH_ROUND_UP, KB_LAUNCH_UNCHECKED = 1, 2
# They differ, so that a copy from `in` to `out` shows.
UNWRITTEN, INPUT = b"\xa5", b"\x11"
# Where a sub-buffer starts. It ends with its parent, as Oclgrind knows only the parent's bounds.
MARGIN = 1024
# Oclgrind keeps a private variable's number above these bits of an address, and a buffer's higher.
OFFSET_BITS = 32
INVALID_ACCESS = re.compile(r"Invalid (read|write) of size (\d+) at (\w+) memory address (\w+)")


class Range(ctypes.Structure):
    _fields_ = (("dimensions", c_uint), ("size", c_size_t * 3))


class How(ctypes.Structure):
    _fields_ = (
        ("queue", c_void_p),
        ("size", Range),
        ("group", Range),
        ("offset", Range),
        ("wait", c_void_p),
        ("wait_count", c_uint),
        ("event", c_void_p),
        ("blocking", c_uint),
        ("indirect", c_void_p),
        ("indirect_count", c_uint),
        ("options", c_void_p),
        ("flags", c_size_t),
        ("reserved", c_size_t * 2),
    )


class Argument(ctypes.Structure):
    _fields_ = (("value", c_char_p), ("identity", c_uint64))


@dataclass(frozen=True)
class Buffer:
    handle: c_void_p
    identity: int
    parent: c_void_p | None


@dataclass(frozen=True)
class BadAccess:
    writes: bool
    space: str
    # Bytes from the start of the memory or of its parent, modulo 2 ** OFFSET_BITS.
    offset: int
    size: int


@dataclass(frozen=True)
class Outcome:
    # The runtime's message, if the launch failed with CL_INVALID_BUFFER_SIZE.
    error: str
    seen: list[BadAccess]


@dataclass(frozen=True)
class Tools:
    generator: str
    compiler: list[str]
    runtime: str


def as_range(sizes: tuple[int, ...] | None) -> Range:
    return Range(len(sizes), (c_size_t * 3)(*sizes)) if sizes else Range()


class Device:
    def __init__(self, tools: Tools, folder: Path) -> None:
        self.tools, self.folder = tools, folder
        log = folder / "oclgrind.log"
        for name in ("OCLGRIND_DATA_RACES", "KERNELBIND_DEBUG", "KERNELBIND_BOUNDS"):
            os.environ.pop(name, None)
        os.environ.update(
            OCLGRIND_LOG=str(log), OCLGRIND_MAX_ERRORS=str(2**31 - 1), OCLGRIND_NUM_THREADS="1"
        )
        self.library = ctypes.CDLL(tools.runtime, ctypes.RTLD_GLOBAL)
        self.library.kb_last_error.restype = c_char_p
        self.library.kb_find_kernel.restype = c_void_p
        self.library.kb_new_identity.restype = c_uint64
        self.queues = {
            debug: self.create("kb_create_queue", None, None, 0) for debug in (False, True)
        }
        self.log = log.open()
        self.buffers: dict[object, Buffer] = {}
        self.options: dict[str, c_void_p] = {}

    def call(self, function: str, *arguments: object) -> None:
        wide = [c_size_t(each) if isinstance(each, int) else each for each in arguments]
        if self.library[function](*wide) != 0:
            raise RuntimeError(f"{function}: {self.library.kb_last_error().decode()}")

    def create(self, function: str, *arguments: object) -> c_void_p:
        made = c_void_p()
        self.call(function, *arguments, byref(made))
        return made

    def load_module(self, name: str, files: Mapping[str, str], *flags: str) -> c_void_p:
        for file, text in files.items():
            (self.folder / file).write_text(text)
        (self.folder / "find.c").write_text(
            f'#include "{name}.kb.h"\nconst void *find(void) {{ return {name}_module(); }}\n'
        )
        # So that Oclgrind sees each access as written. It also gets some optimised code wrong.
        flags += ("-cl-opt-disable", "-w")
        for command in (
            [self.tools.generator, *files, "--module", name, *flags],
            [
                *self.tools.compiler,
                "-shared",
                "-fPIC",
                f"{name}.kb.c",
                "find.c",
                "-o",
                f"{name}.so",
            ],
        ):
            subprocess.run(command, cwd=self.folder, check=True)
        find = ctypes.CDLL(str(self.folder / f"{name}.so")).find
        find.restype = c_void_p
        return c_void_p(find())

    def release(self, *modules: c_void_p) -> None:
        for module in modules:
            self.call("kb_release_module", module)
        while self.buffers:
            buffer = self.buffers.popitem()[1]
            for handle in filter(None, (buffer.handle, buffer.parent)):
                self.call("clReleaseMemObject", handle)

    def buffer(self, name: str, contents: bytes, is_part: bool = False) -> Buffer:
        """Equal requests give one buffer, as a program would launch on the same ones again."""
        key = name, len(contents), is_part
        if key not in self.buffers:
            whole = self.create("kb_create_buffer", None, 0, is_part * MARGIN + len(contents), None)
            part = (
                self.create("kb_create_sub_buffer", whole, MARGIN, len(contents))
                if is_part
                else None
            )
            # The C wrappers give no identity, and the C++ ones do.
            identity = self.library.kb_new_identity() if len(self.buffers) % 3 else 0
            self.buffers[key] = Buffer(part or whole, identity, whole if part else None)
        buffer = self.buffers[key]
        contents = UNWRITTEN * (is_part * MARGIN) + contents
        self.call(
            "kb_write_buffer", None, buffer.parent or buffer.handle, 0, len(contents), contents
        )
        return buffer

    def read(self, handle: c_void_p, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        self.call("kb_read_buffer", None, handle, 0, size, data)
        return data.raw

    def buffers_for(self, kernel: Kernel, launch: Launch) -> dict[str, Buffer]:
        buffers = {}
        for name, kind in kernel.parameters.items():
            if name == "table":
                buffers[name] = self.buffer(
                    name, struct.pack(f"{len(launch.table)}i", *launch.table)
                )
            elif name != "tile" and launch.lengths.get(name):
                byte = INPUT if name == "in" else UNWRITTEN
                contents = byte * (launch.lengths[name] * TYPE_SIZES[kind])
                buffers[name] = self.buffer(
                    name, contents, name == "out" and launch.out_is_sub_buffer
                )
        return buffers

    def how(self, launch: Launch, debug: bool, unchecked: bool) -> How:
        if launch.options and launch.options not in self.options:
            self.options[launch.options] = self.create("kb_create_options", launch.options.encode())
        return How(
            self.queues[debug],
            *map(as_range, (launch.size, launch.group, launch.offset)),
            options=self.options.get(launch.options),
            flags=launch.round_up * KB_LAUNCH_ROUND_UP | unchecked * KB_LAUNCH_UNCHECKED,
        )

    def run(
        self,
        module: c_void_p,
        kernel: Kernel,
        launch: Launch,
        *,
        debug: bool = False,
        unchecked: bool = False,
    ) -> Outcome:
        buffers = self.buffers_for(kernel, launch)
        arguments = []
        for name in kernel.parameters:
            if name in buffers:
                arguments.append(Argument(bytes(buffers[name].handle), buffers[name].identity))
            else:
                value = (launch.scalars | launch.lengths)[name]
                arguments.append(Argument(value.to_bytes(8, "little", signed=True), 0))
        found = c_void_p(self.library.kb_find_kernel(module, kernel.name.encode()))
        how = self.how(launch, debug, unchecked)
        # The runtime reads this when a kernel is first launched on a queue.
        os.environ["KERNELBIND_DEBUG"] = str(int(debug))
        status = self.library.kb_enqueue(found, byref(how), (Argument * len(arguments))(*arguments))
        status = status or self.library.kb_finish(self.queues[debug])
        error = self.library.kb_last_error().decode() if status else ""
        if status not in (0, CL_INVALID_BUFFER_SIZE):
            raise RuntimeError(f"{error}\n{kernel.source}{launch.describe(kernel)}")
        seen = self.read_log(kernel)
        if "out" in buffers and (parent := buffers["out"].parent):
            margin = self.read(parent, MARGIN)
            seen += [
                BadAccess(True, "global", at, 1)
                for at, byte in enumerate(margin)
                if byte != UNWRITTEN[0]
            ]
        return Outcome(error, seen)

    def read_log(self, kernel: Kernel) -> list[BadAccess]:
        seen = []
        for line in re.findall(r"^\S.*", self.log.read(), re.M):
            if parts := INVALID_ACCESS.fullmatch(line):
                verb, size, space, address = parts.groups()
                offset = int(address, 16) % 2**OFFSET_BITS
                seen.append(BadAccess(verb == "write", space, offset, int(size)))
            # That comes with an invalid access.
            elif "exceeds static array size" not in line:
                raise RuntimeError(f"Oclgrind says '{line}' of\n{kernel.source}")
        return seen

    def reach(self, module: c_void_p, kernel: Kernel, launch: Launch) -> int:
        """How many elements of `out` there are up to the last that the launch changes."""
        self.run(module, kernel, launch, unchecked=True)
        element = TYPE_SIZES[kernel.parameters["out"]]
        size = launch.lengths["out"] * element
        changed = self.read(self.buffers["out", size, False].handle, size).rstrip(UNWRITTEN)
        return -(-len(changed) // element)
