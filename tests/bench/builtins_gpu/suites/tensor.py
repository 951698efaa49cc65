"""The products on tensor cores, from the registry's folder tuned/gpu/tensor."""

from suite import Call, Candidate, Suite, layers

PITCHED = "kernelbind.dnn.conv2d.pitched.nhwc."
TILES = "batch * ceil_div(rows, TILE_ROWS) * ceil_div(columns, TILE_COLUMNS)"
# A tile is worth trying unless it is mostly empty, or splits its sums and comes in great numbers.
FITS = (
    f"TILE_COLUMNS < 2 * columns + 32 && TILE_ROWS < 2 * rows + 32"
    f" && (SLICES == 1 || {TILES} <= 8 * units)"
)


def mma(
    tile: tuple[int, int], warp: tuple[int, int], step: int, slices: int, stages: int
) -> Candidate:
    names = ("TILE_ROWS", "TILE_COLUMNS", "WARP_ROWS", "WARP_COLUMNS", "STEP", "SLICES", "STAGES")
    values = dict(zip(names, (*tile, *warp, step, slices, stages), strict=True))
    return Candidate("mma", values, FITS)


def wgmma(rows: int, columns: int, stages: int, overlaps: int, **more: int) -> Candidate:
    values = {"TILE_ROWS": rows, "TILE_COLUMNS": columns, "STAGES": stages, "OVERLAPS": overlaps}
    return Candidate("wgmma", {"pays": 1} | values | more, FITS)


OWN_CHOICES = [Candidate("mma"), Candidate("wgmma")]
LARGE = [
    mma((128, 128), (64, 64), 8, 1, 3),
    mma((128, 256), (64, 64), 8, 1, 3),
    mma((128, 64), (32, 64), 8, 1, 3),
    wgmma(128, 64, 4, 0),
    wgmma(128, 128, 3, 0),
    wgmma(128, 128, 5, 1),
    wgmma(128, 160, 5, 1),
    wgmma(128, 192, 4, 1),
    wgmma(128, 256, 4, 1),
    wgmma(256, 128, 4, 1, WARP_ROWS=32),
]
SMALL = [
    Candidate("mma", {"room": 96 << 10}),
    Candidate("mma", {"CACHE_LEFT": "TILE_COLUMNS > 32"}),
    mma((128, 32), (32, 32), 4, 1, 2),
    mma((256, 32), (64, 32), 4, 1, 2),
    mma((64, 64), (32, 32), 4, 1, 2),
    mma((64, 64), (32, 32), 8, 2, 3),
    mma((64, 32), (32, 32), 16, 4, 4),
    mma((32, 32), (16, 32), 16, 4, 3),
    mma((32, 32), (32, 32), 32, 8, 4),
    mma((16, 16), (16, 16), 32, 8, 3),
    wgmma(64, 64, 4, 0),
    wgmma(64, 64, 5, 0, STEP=16, SLICES=2),
    wgmma(64, 128, 4, 0),
    wgmma(128, 32, 3, 0, CACHE_LEFT=1),
]


def dense(**more: int) -> list[Call]:
    calls = (call for batch in (1, 16) for call in layers(batch, **more))
    return [call for call in calls if call["groups"] == 1 and call["input_h"] * call["input_w"] > 1]


def planar(channels: int, side: int, window: int) -> Call:
    sizes = {"input_n": 16, "input_c": channels, "filt_k": channels, "alpha": 1.0, "beta": 0.0}
    square = {"input": side, "filt": window, "padding": window // 2}
    return sizes | {f"{name}_{axis}": size for name, size in square.items() for axis in "hw"}


SUITES = [
    Suite("tensor_f16", PITCHED + "f16", dense(), OWN_CHOICES + LARGE + SMALL),
    Suite("tensor_tf32", PITCHED + "f32", dense(allow_tf32=1), OWN_CHOICES + LARGE + SMALL),
    Suite(
        "tensor_sgemm",
        "pocl.sgemm.tensor.f16f16f32",
        [{"M": size, "N": size, "K": size} for size in (256, 1024, 4096)],
        OWN_CHOICES + LARGE,
    ),
    Suite(
        "tensor_nchw",
        "pocl.dnn.conv2d.nchw.f16",
        [planar(128, 56, 3), planar(256, 56, 1), planar(512, 7, 3)],
        OWN_CHOICES + LARGE,
    ),
]
