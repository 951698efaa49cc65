"""Writes yolo.onnx, frames.ppm, and expected.f32, which has numpy's outputs for each frame.

The network is shaped like YOLOv3-tiny, at its full size. Its weights are seeded.
"""

import numpy as np
from layers import SeededModel, Tensor, stretch, windows
from scenes import draw_scene, save_ppm

SIDE = 416
PREDICTIONS = 3 * (5 + 80)  # A cell's three boxes each have a place, a size, a score and classes.

net = SeededModel(seed=2)


def block(x: Tensor, filters: int, size: int = 3) -> Tensor:
    return net.activate(net.normalise(net.conv(x, filters, size)))


def pool(x: Tensor, stride: int = 2) -> Tensor:
    pad = 2 - stride
    parts = windows(np.pad(x.values, [(0, 0), (0, 0), (0, pad), (0, pad)], "edge"), 2, stride)
    result = np.maximum.reduce([parts[..., row, column] for row, column in np.ndindex(2, 2)])
    return net.add(
        "MaxPool", [x], result, kernel_shape=[2, 2], strides=[stride] * 2, pads=[0, 0, pad, pad]
    )


frames = [draw_scene(768, 576, time) for time in range(3)]
scaled = np.rint(stretch(stretch(np.stack(frames), 3, SIDE), 2, SIDE))
x = image = Tensor("image", (scaled / 255).astype("f4"))

for filters in (16, 32, 64, 128):
    x = pool(block(x, filters))
middle = block(x, 256)
deep = block(block(pool(block(pool(middle), 512), stride=1), 1024), 256, size=1)
coarse = net.conv(block(deep, 512), PREDICTIONS)
enlarged = net.double(block(deep, 128, size=1))
both = np.concatenate([enlarged.values, middle.values], axis=1)
fine = net.conv(block(net.add("Concat", [enlarged, middle], both, axis=1), 256), PREDICTIONS)

net.save("yolo.onnx", image, coarse=coarse, fine=fine)
save_ppm("frames.ppm", frames)
outputs = [each.values.reshape(len(frames), -1) for each in (coarse, fine)]
np.hstack(outputs).astype("f4").tofile("expected.f32")
