"""The benchmark's models in PyTorch, with seeded weights and inputs."""

from collections.abc import Callable

import networks
import numpy as np
import torch
import torchvision
from measures import Array
from torch import nn

TOKENS = 128


class LrAspp(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.net = torchvision.models.segmentation.lraspp_mobilenet_v3_large(weights_backbone=None)

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        return self.net(image)["out"]


# Each with its picture's height and width, or with none if it reads text.
NETWORKS: dict[str, tuple[Callable[[], nn.Module], tuple[int, int] | None]] = {
    "lraspp": (LrAspp, (1080, 1920)),
    "yolov3_tiny": (networks.YoloV3Tiny, (416, 416)),
    "resnet50": (torchvision.models.resnet50, (224, 224)),
    "mobilenet_v2": (torchvision.models.mobilenet_v2, (224, 224)),
    "efficientnet_b0": (torchvision.models.efficientnet_b0, (224, 224)),
    "unet": (networks.UNet, (256, 256)),
    "vit_b_16": (torchvision.models.vit_b_16, (224, 224)),
    "minilm": (networks.MiniLM, None),
}


def make_picture(seed: int, height: int, width: int) -> Array:
    """Waves and grain, with the spread of a normalised photograph."""
    random = np.random.default_rng(seed)
    picture = 0.3 * random.standard_normal((1, 3, height, width), np.float32)
    y, x = np.arange(height, dtype=np.float32)[:, None], np.arange(width, dtype=np.float32)
    for frequency in np.geomspace(0.02, 1, 12):
        angle, phase = random.uniform(0, 2 * np.pi, 2)
        wave = np.sin(frequency * (np.sin(angle) * y + np.cos(angle) * x) + phase)
        picture += random.choice([-0.38, 0.38], (3, 1, 1)) * wave
    return picture


def make_inputs(network: str, seed: int) -> dict[str, Array]:
    """One sample, as a batch of one."""
    if size := NETWORKS[network][1]:
        return {"image": make_picture(seed, *size)}
    random = np.random.default_rng(seed)
    mask = (np.arange(TOKENS) < random.integers(TOKENS // 2, TOKENS))[None].astype(np.int64)
    words = random.integers(1000, 30000, mask.shape)
    return {"input_ids": words * mask, "attention_mask": mask, "token_type_ids": 0 * mask}


def randomise(network: nn.Module) -> None:
    """Gives every layer a gain near 1 and biases that differ, so that each shows in the output."""
    for module in network.modules():
        is_norm = isinstance(module, nn.BatchNorm2d | nn.LayerNorm)
        for name, values in module.named_parameters(recurse=False):
            if is_norm and name == "weight":
                values.uniform_(0.5, 1)
            elif isinstance(module, nn.BatchNorm2d):
                # With half of each ReLU's inputs cut off, a deep random network is chaotic: it
                # would magnify f16's rounding until that hid a real fault.
                values.normal_(0.6, 0.2)
            elif values.ndim == 1:
                values.normal_(0, 0.1)
            else:
                values.normal_(0, values[0].numel() ** -0.5)


def calibrate(network: nn.Module, height: int, width: int) -> None:
    """Measures the batch normalisations' statistics, which keeps every activation near 1."""
    norms = [module for module in network.modules() if isinstance(module, nn.BatchNorm2d)]
    if not norms:
        return
    for norm in norms:
        norm.train().momentum = 1.0
    pictures = [make_picture(100 + n, min(height, 256), min(width, 256)) for n in range(4)]
    network(torch.from_numpy(np.concatenate(pictures)))
    network.eval()


def make_network(name: str) -> nn.Module:
    make, size = NETWORKS[name]
    torch.manual_seed(1)
    network = make().eval()
    with torch.no_grad():
        randomise(network)
        if size:
            calibrate(network, *size)
    return network
