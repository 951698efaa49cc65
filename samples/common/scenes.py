"""Draws the pictures that the samples are tried on."""

from pathlib import Path

import numpy as np
from layers import Array


def draw_scene(width: int, height: int, time: int = 0) -> Array:
    """Planes of red, green and blue: a house on a hill, and a ball that moves with time."""
    y, x = np.mgrid[:height, :width] / height
    picture = np.stack([90 + 150 * y, 150 + 110 * y, 250 + 0 * y], axis=-1)
    picture[np.hypot(x - 1.1, y - 0.17) < 0.1] = 255, 225, 70
    picture[y > 0.62 + 0.06 * np.sin(5 * x)] = 70, 150, 60
    picture[(abs(x - 0.35) < 0.17) & (abs(y - 0.58) < 0.13)] = 225, 205, 170
    picture[(y < 0.46) & (y > 0.25 + abs(x - 0.35))] = 150, 50, 40
    picture[(abs(x - 0.35) < 0.04) & (abs(y - 0.63) < 0.08)] = 70, 45, 30
    picture[np.hypot(x - 0.7 - 0.2 * time, y - 0.82) < 0.09] = 235, 40, 60
    return picture.astype("u1").transpose(2, 0, 1)


def save_ppm(path: str, pictures: list[Array]) -> None:
    with Path(path).open("wb") as file:
        for planes in pictures:
            file.write(f"P6\n{planes.shape[2]} {planes.shape[1]}\n255\n".encode())
            file.write(planes.transpose(1, 2, 0).tobytes())
