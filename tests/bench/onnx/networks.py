"""The networks that torchvision does not have, written as their users write them."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def convolution(inputs: int, outputs: int, size: int, activation: nn.Module) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), activation)


def leaky(inputs: int, outputs: int, size: int = 3) -> nn.Module:
    return convolution(inputs, outputs, size, nn.LeakyReLU(0.1))


class YoloHead(nn.Module):
    """Decodes each cell's three anchors into a box in pixels, a confidence and 80 scores."""

    def __init__(self, channels: int, stride: int, anchors: list[tuple[int, int]]) -> None:
        super().__init__()
        self.stride = stride
        self.predict = nn.Conv2d(channels, 3 * 85, 1)
        self.register_buffer("anchors", torch.tensor(anchors).float())

    def forward(self, features: Tensor) -> Tensor:
        batch, _, height, width = features.shape
        cells = self.predict(features).reshape(batch, 3, 85, height, width).permute(0, 1, 3, 4, 2)
        steps = (torch.arange(length, device=cells.device) for length in (height, width))
        rows, columns = torch.meshgrid(*steps, indexing="ij")
        grid = torch.stack((columns, rows), 2).to(cells.dtype)
        centres = (cells[..., :2].sigmoid() + grid) * self.stride
        sizes = cells[..., 2:4].exp() * self.anchors.view(1, 3, 1, 1, 2)
        return torch.cat((centres, sizes, cells[..., 4:].sigmoid()), 4).reshape(batch, -1, 85)


class YoloV3Tiny(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for inputs, outputs in ((3, 16), (16, 32), (32, 64), (64, 128)):
            layers += [leaky(inputs, outputs), nn.MaxPool2d(2)]
        self.fine = nn.Sequential(*layers, leaky(128, 256))
        self.coarse = nn.Sequential(
            nn.MaxPool2d(2),
            leaky(256, 512),
            nn.ZeroPad2d((0, 1, 0, 1)),
            nn.MaxPool2d(2, stride=1),
            leaky(512, 1024),
            leaky(1024, 256, 1),
        )
        self.up = nn.Sequential(leaky(256, 128, 1), nn.Upsample(scale_factor=2))
        self.large = nn.Sequential(
            leaky(256, 512), YoloHead(512, 32, [(81, 82), (135, 169), (344, 319)])
        )
        self.small = nn.Sequential(
            leaky(384, 256), YoloHead(256, 16, [(10, 14), (23, 27), (37, 58)])
        )

    def forward(self, image: Tensor) -> Tensor:
        fine = self.fine(image)
        coarse = self.coarse(fine)
        return torch.cat((self.large(coarse), self.small(torch.cat((self.up(coarse), fine), 1))), 1)


class UNet(nn.Module):
    def __init__(self, widths: tuple[int, ...] = (32, 64, 128, 256), classes: int = 2) -> None:
        super().__init__()

        def twice(inputs: int, outputs: int) -> nn.Module:
            return nn.Sequential(
                convolution(inputs, outputs, 3, nn.ReLU()),
                convolution(outputs, outputs, 3, nn.ReLU()),
            )

        self.encoders = nn.ModuleList(map(twice, (3, *widths), widths))
        self.bottom = twice(widths[-1], 2 * widths[-1])
        self.ups = nn.ModuleList(nn.ConvTranspose2d(2 * n, n, 2, stride=2) for n in widths[::-1])
        self.decoders = nn.ModuleList(twice(2 * n, n) for n in widths[::-1])
        self.head = nn.Conv2d(widths[0], classes, 1)

    def forward(self, data: Tensor) -> Tensor:
        skips = []
        for encoder in self.encoders:
            skips.append(encoder(data))
            data = functional.max_pool2d(skips[-1], 2)
        data = self.bottom(data)
        for up, decoder in zip(self.ups, self.decoders, strict=True):
            data = decoder(torch.cat((up(data), skips.pop()), 1))
        return self.head(data).sigmoid()


class BertLayer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.projections = nn.ModuleList(nn.Linear(width, width) for _ in "qkv")
        self.mix = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width, eps=1e-12) for _ in range(2))

    def forward(self, data: Tensor, mask: Tensor) -> Tensor:
        batch, tokens, width = data.shape
        query, key, value = (
            project(data).view(batch, tokens, self.heads, -1).transpose(1, 2)
            for project in self.projections
        )
        seen = functional.scaled_dot_product_attention(query, key, value, mask)
        data = self.norms[0](data + self.mix(seen.transpose(1, 2).reshape(batch, tokens, width)))
        return self.norms[1](data + self.feed_forward(data))


class MiniLM(nn.Module):
    """BERT with the sizes of all-MiniLM-L6-v2."""

    def __init__(self, width: int = 384) -> None:
        super().__init__()
        self.words, self.places, self.kinds = (nn.Embedding(n, width) for n in (30522, 512, 2))
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.layers = nn.ModuleList(BertLayer(width, heads=12) for _ in range(6))

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        places = torch.arange(input_ids.shape[1], device=input_ids.device)
        data = self.norm(self.words(input_ids) + self.kinds(token_type_ids) + self.places(places))
        mask = (1 - attention_mask[:, None, None, :].to(data.dtype)) * torch.finfo(data.dtype).min
        for layer in self.layers:
            data = layer(data, mask)
        return data
