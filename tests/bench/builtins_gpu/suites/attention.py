"""Attention and strided products, as transformers call them."""

from suite import Call, Candidate, Suite


def attention(batch: int, heads: int, tokens: int, depth: int, **more: int) -> Call:
    sizes = {"batch": batch, "heads": heads, "queries": tokens, "keys": tokens, "depth": depth}
    return sizes | more


ATTENTION = [
    *(attention(batch, 12, 197, 64) for batch in (1, 4, 16)),
    *(attention(batch, 12, 128, 32, add_mask=1) for batch in (1, 16)),
    attention(1, 12, 384, 64, add_mask=1, mask_row=384),
    attention(1, 8, 1024, 80),
    attention(1, 16, 1024, 128),
    attention(1, 32, 2048, 64),
    attention(1, 32, 1024, 128, queries=1),
]

TILES = [
    Candidate(
        "tiles",
        {"DOWN": down, "ACROSS": across, "ITEM_ROWS": rows, "ITEM_KEYS": keys, "TILE_DEPTH": 32},
        when=f"TILE_VALUES <= {most_values}",
    )
    for down, across, rows, keys, most_values in (
        (8, 16, 2, 4, 64),
        (8, 16, 4, 4, 64),
        (8, 16, 8, 4, 64),
        (8, 16, 8, 2, 128),
        (16, 16, 2, 4, 64),
        (16, 16, 4, 4, 64),
        (16, 16, 4, 2, 128),
        (16, 8, 4, 4, 128),
        (8, 32, 2, 4, 64),
        (8, 32, 2, 2, 128),
    )
]

# The conditions keep local memory within 48 KB, and registers from spilling badly.
MMA = [
    Candidate("mma"),
    *(
        Candidate(
            "mma",
            {"STAGES": stages, "WARPS": warps, "WARP_ROWS": rows, "WARP_KEYS": keys},
            when=f"key_bytes <= {limit} && (STAGES || {warps * rows} * TILE_VALUES <= 8192)",
        )
        for stages, warps, rows, keys, limit in (
            (0, 2, 16, 32, 512),
            (0, 4, 16, 16, 1024),
            (0, 4, 16, 32, 512),
            (0, 4, 16, 64, 256),
            (0, 4, 32, 32, 256),
            (0, 8, 16, 16, 512),
            (2, 2, 16, 32, 512),
            (2, 4, 16, 16, 1024),
            (2, 4, 16, 32, 512),
            (2, 4, 16, 64, 256),
            (2, 4, 32, 32, 256),
            (2, 8, 16, 32, 512),
            (3, 4, 16, 32, 256),
        )
    ),
]

# Scores, with the keys transposed, then weighted values, then squares.
PRODUCTS: list[Call] = [
    *({"batch": n, "M": 197, "N": 197, "K": 64, "B_row": 1, "B_column": 64} for n in (12, 192)),
    *({"batch": n, "M": 197, "N": 64, "K": 197} for n in (12, 192)),
    *({"batch": n, "M": side, "N": side, "K": side} for n, side in ((64, 128), (8, 1024))),
]

WARP_TILES = [
    Candidate("mma", {"WARP_ROWS": rows, "WARP_COLUMNS": columns})
    for rows, columns in ((16, 32), (16, 64), (32, 32), (32, 64), (64, 32))
]


def with_tf32(calls: list[Call]) -> list[Call]:
    return [{**call, "allow_tf32": 1} for call in calls]


SUITES = [
    Suite("attention_f32", "kernelbind.dnn.attention.f32", ATTENTION, TILES),
    Suite("attention_tf32", "kernelbind.dnn.attention.f32", with_tf32(ATTENTION), MMA),
    Suite("attention_f16", "kernelbind.dnn.attention.f16", ATTENTION, MMA),
    Suite("strided_f32", "kernelbind.dnn.matmul.strided.f32", PRODUCTS, []),
    Suite("strided_tf32", "kernelbind.dnn.matmul.strided.f32", with_tf32(PRODUCTS), WARP_TILES),
    Suite("strided_f16", "kernelbind.dnn.matmul.strided.f16", PRODUCTS, WARP_TILES),
]
