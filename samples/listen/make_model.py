"""Writes tones.onnx, sounds.wav, and expected.txt, which is the report that those sounds must get.

The weights are designed, not trained: a filter bank, and layers that look for a peak in it.
"""

import wave
from pathlib import Path

import numpy as np
from layers import Array, Model, Tensor

RATE, WINDOW = 16000, 8000
BANDS = np.linspace(125, 7875, 64)  # Their centres, in Hz.
LABELS = ["silence", "low tone", "middle tone", "high tone", "noise"]

net = Model()
ONE, LEAST = np.float32(1), np.int8(-128)


def quantise(weights: Array) -> tuple[Array, Array]:
    scale = np.float32(abs(weights).max() / 127)
    return np.rint(weights / scale).astype("i1"), scale


def saturate(sums: Array, scale: Array) -> Array:
    """Each layer's zero point is the least value, so saturation is also its ReLU."""
    return np.clip(np.rint(sums * float(scale)) - 128, -128, 127).astype("i1")


def conv(x: Tensor, real: Array, stride: int = 1, bias: Array = 0, zero: Array = LEAST) -> Tensor:
    weights, scale = quantise(real)
    biases = np.rint(np.broadcast_to(bias, len(real)) / scale).astype("i4")
    parts = np.lib.stride_tricks.sliding_window_view(x.values, real.shape[2], 2)[:, :, ::stride]
    sums = np.einsum("ncpt,fct->nfp", parts.astype("i4") - zero, weights) + biases[:, None]
    inputs = [x, ONE, zero, weights, scale, np.int8(0), ONE, LEAST, biases]
    return net.add("QLinearConv", inputs, saturate(sums, scale), strides=[stride])


def pool(x: Tensor, size: int) -> Tensor:
    result = x.values.reshape(*x.values.shape[:2], -1, size).max(3)
    return net.add("MaxPool", [x], result, kernel_shape=[size], strides=[size])


def dense(x: Tensor, real: Array) -> Tensor:
    flat = net.add("Flatten", [x], x.values.reshape(len(x.values), -1))
    weights, scale = quantise(real.reshape(len(real), -1).T)
    sums = (flat.values.astype("i4") - LEAST) @ weights
    inputs = [flat, ONE, LEAST, weights, scale, np.int8(0), ONE, LEAST]
    return net.add("QLinearMatMul", inputs, saturate(sums, scale))


def classify(audio: Tensor) -> Tensor:
    count = len(BANDS)
    # Each band has a filter at four phases, whose rectified results add up to its level.
    angles = 2 * np.pi * (BANDS[:, None, None] * np.arange(128) / RATE + np.c_[:4] / 4)
    filters = (np.cos(angles) * np.hanning(128)).reshape(4 * count, 1, -1) / 23
    phases = conv(audio, filters - filters.mean(2, keepdims=True), stride=32, zero=np.int8(0))
    levels = pool(conv(phases, np.eye(count).repeat(4, axis=1)[:, :, None]), 13)

    # Over three steps of time: how far each band stands above those nearby, its level, and a
    # constant, which a sound must beat.
    distance = abs(np.c_[:count] - np.arange(count))
    nearby = (distance >= 3) & (distance <= 6)
    peaks = np.eye(count) - 2.5 * nearby / nearby.sum(1, keepdims=True)
    mix = np.vstack([peaks, np.eye(count), np.zeros(count)])[:, :, None].repeat(3, axis=2) / 3
    features = conv(levels, mix, bias=np.r_[np.zeros(2 * count), 12])

    votes = np.zeros((len(LABELS), features.channels))
    votes[0, -1] = 1
    votes[1 + np.digitize(BANDS, [500, 2000]), np.arange(count)] = 1
    votes[4, count:-1] = 0.25
    steps = features.values.shape[2]
    return dense(features, votes[:, :, None].repeat(steps, axis=2) * 0.45 / steps)


def tone(hertz: float, amplitude: float) -> Array:
    return amplitude * np.sin(2 * np.pi * hertz * np.arange(WINDOW) / RATE)


hiss = np.random.RandomState(3).standard_normal(WINDOW)
sounds = [
    ("silence", 0 * hiss),
    ("low tone", tone(220, 100)),
    ("middle tone", tone(1000, 127)),
    ("high tone", tone(5000, 60)),
    ("noise", 40 * hiss),
    ("silence", 0.4 * hiss + 5),
    ("high tone", tone(2600, 10)),
    ("low tone", tone(400, 60) + 4 * hiss),
    ("noise", 4 * hiss),
    ("middle tone", tone(660, 30) + tone(1500, 30)),
]
samples = np.clip(np.rint([sound for _, sound in sounds]), -128, 127)
audio = Tensor("audio", samples[:, None].astype("i1"))
scores = classify(audio)

net.save("tones.onnx", audio, scores=scores)
with wave.open("sounds.wav", "wb") as file:
    file.setparams((1, 1, RATE, 0, "NONE", ""))
    file.writeframes((samples + 128).astype("u1").tobytes())
with Path("expected.txt").open("w") as report:
    for index, (label, _) in enumerate(sounds):
        columns = "".join(f"{int(score) + 128:8}" for score in scores.values[index])
        print(f"{index * WINDOW / RATE:7.1f}{columns}  {label}", file=report)
