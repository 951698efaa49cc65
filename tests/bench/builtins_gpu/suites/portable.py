"""The pitched convolutions in portable OpenCL C, from the registry's folder tuned/gpu/nhwc."""

from itertools import product

from suite import Call, Candidate, Suite, layers

ENTRY = "kernelbind.dnn.conv2d.pitched.nhwc."
TILE_NAMES = ("ITEM_ROWS", "ITEM_QUADS", "ITEMS_DOWN", "ITEMS_ACROSS", "SLICES", "TILE_DEPTH")
CHOSEN_TILES = [
    (6, 2, 16, 8, 1, 16),
    (4, 2, 32, 4, 1, 16),
    (4, 2, 16, 8, 1, 16),
    (5, 2, 8, 4, 8, 64),
    (4, 1, 4, 4, 16, 128),
]
OTHER_TILES = [
    (8, 2, 16, 16, 1, 16),
    (8, 2, 16, 8, 1, 16),
    (6, 2, 16, 8, 1, 32),
    (8, 2, 8, 8, 2, 32),
    (4, 1, 32, 4, 1, 16),
    (8, 2, 8, 4, 4, 32),
    (5, 2, 8, 8, 4, 32),
    (5, 2, 8, 4, 8, 128),
    (5, 2, 8, 4, 4, 32),
    (4, 2, 8, 4, 8, 64),
    (4, 2, 4, 8, 4, 32),
    (4, 2, 4, 4, 16, 128),
]
TILE_AREA = "TILE_ROWS * 4 * TILE_QUADS"
TILE_COUNT = "batch * tiles_down * tiles_across"
# A tile is worth trying unless it is mostly empty, or is small and comes in great numbers.
TILE_FITS = (
    "LOCAL_QUADS <= local_room"
    f" && {TILE_COUNT} * {TILE_AREA} <= 3 * batch * max(rows, 16) * max(columns, 16)"
    f" && ({TILE_AREA} >= 2048 || {TILE_COUNT} <= 16 * device.compute_units)"
)


def tiled(implementation: str, tile: tuple[int, ...], when: str, **more: int | str) -> Candidate:
    values = dict(zip(TILE_NAMES, tile, strict=True)) | {"wanted_parts": 1} | more
    return Candidate(implementation, values, f"{TILE_FITS} && {when}")


def kind_of(call: Call) -> str:
    if call["groups"] > 1:
        return "depthwise"
    if call["input_c"] <= 4 and 1 < call["filt_h"] <= 7:
        return "stem"
    return "few_rows" if call["input_h"] * call["input_w"] == 1 else "dense"


CANDIDATES = {
    "dense": [
        *(tiled("implicit_gemm", tile, "1") for tile in CHOSEN_TILES + OTHER_TILES),
        *(
            tiled("implicit_gemm", tile, f"parts > 1 && {TILE_COUNT} * parts < 600", wanted_parts=n)
            for tile, n in product(CHOSEN_TILES[2:], (2, 4, 8, 16, 32))
        ),
    ],
    "depthwise": [
        Candidate("depthwise", {"ROWS": rows, "COLUMNS": columns, "AHEAD": ahead, "lanes": lanes})
        for (rows, columns, ahead), lanes in product(
            [(1, 1, 1), (1, 1, 4), (2, 2, 1), (4, 1, 1), (4, 2, 1), (4, 4, 1)],
            ["min(quads, 8)", "min(quads, 32)"],
        )
    ],
    "stem": [
        Candidate("implicit_gemm"),
        *(
            Candidate("stem", {"ROWS": rows, "QUADS": quads, "LANES": lanes})
            for rows, quads, lanes in [(2, 2, 4), (4, 1, 4), (4, 2, 4), (4, 2, 8), (8, 1, 4)]
        ),
    ],
    "few_rows": [
        Candidate("implicit_gemm"),
        *(Candidate("few_rows", {"share": share}) for share in (4, 16, 32, 64)),
    ],
}
WINOGRAD = [
    tiled("winograd", tile, "input_c >= 16", pays=1, PATCH=patch)
    for tile, patch in product(CHOSEN_TILES, (2, 4))
]

SUITES = [
    Suite(
        f"{kind}_{precision}",
        ENTRY + precision,
        [call for batch in (1, 16) for call in layers(batch) if kind_of(call) == kind],
        candidates + (WINOGRAD if kind == "dense" else []),
    )
    for (kind, candidates), precision in product(CANDIDATES.items(), ("f32", "f16"))
    if (kind, precision) != ("dense", "f16")  # It has the same tiles as f32.
]
