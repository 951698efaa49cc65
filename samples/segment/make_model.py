"""Writes mobilenet.onnx, scene.ppm, and expected.f32, which has numpy's scores for that scene.

The network is shaped like MobileNetV3-Small with an LR-ASPP head. Its weights are seeded.
"""

import numpy as np
from layers import SeededModel, Tensor
from scenes import draw_scene, save_ppm

SIDE, CLASSES = 384, 8
# Window, expanded channels, output channels, squeeze-and-excite, activation, stride.
TO_AN_EIGHTH = [
    (3, 16, 16, True, "Relu", 2),
    (3, 72, 24, False, "Relu", 2),
    (3, 88, 24, False, "Relu", 1),
]
TO_A_SIXTEENTH = [
    (5, 96, 40, True, "HardSwish", 2),
    (5, 240, 40, True, "HardSwish", 1),
    (5, 240, 40, True, "HardSwish", 1),
    (5, 120, 48, True, "HardSwish", 1),
    (5, 144, 48, True, "HardSwish", 1),
    (5, 288, 96, True, "HardSwish", 1),
    (5, 576, 96, True, "HardSwish", 1),
    (5, 576, 96, True, "HardSwish", 1),
]

net = SeededModel(seed=1)


def finish(x: Tensor, activation: str) -> Tensor:
    return net.activate(net.normalise(x), activation)


def inverted_residual(
    x: Tensor, size: int, expanded: int, channels: int, excites: bool, activation: str, stride: int
) -> Tensor:
    y = x if expanded == x.channels else finish(net.conv(x, expanded), activation)
    y = finish(net.conv(y, expanded, size, stride, depthwise=True), activation)
    if excites:
        squeezed = net.activate(net.conv(net.mean(y), expanded // 4), "Relu")
        y = net.product(y, net.activate(net.conv(squeezed, expanded), "HardSigmoid"))
    y = net.normalise(net.conv(y, channels))
    return net.sum(x, y) if y.values.shape == x.values.shape else y


def lr_aspp(fine: Tensor, coarse: Tensor) -> Tensor:
    gate = net.activate(net.conv(net.mean(coarse), 128), "Sigmoid")
    context = net.enlarge(net.product(finish(net.conv(coarse, 128), "Relu"), gate), 2, "linear")
    return net.enlarge(net.sum(net.conv(fine, CLASSES), net.conv(context, CLASSES)), 8, "linear")


# As the kernel `normalise` does it.
scene = draw_scene(640, 480)
rows, columns = ((2 * np.arange(SIDE) + 1) * size // (2 * SIDE) for size in scene.shape[1:])
mean, deviation = np.reshape([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], (2, 3, 1, 1))
pixels = (scene[:, rows][:, :, columns] / 255 - mean) / deviation
image = Tensor("image", pixels[None].astype("f4"))

fine = finish(net.conv(image, 16, 3, 2), "HardSwish")
for block in TO_AN_EIGHTH:
    fine = inverted_residual(fine, *block)
coarse = fine
for block in TO_A_SIXTEENTH:
    coarse = inverted_residual(coarse, *block)
scores = lr_aspp(fine, finish(net.conv(coarse, 576), "HardSwish"))

net.save("mobilenet.onnx", image, scores=scores)
save_ppm("scene.ppm", [scene])
scores.values.astype("f4").tofile("expected.f32")
