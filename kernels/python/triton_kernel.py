"""The sum of an array, or of each of its rows, in Triton."""

import torch
import triton
import triton.language as tl

TILE = 4096  # elements that a program loads at once
PROGRAMS = 1024  # enough to fill the GPU


@triton.jit
def sum_rows(
    x: tl.tensor,
    out: tl.tensor,
    rows: tl.tensor,
    width: tl.tensor,
    TILE_ROWS: tl.constexpr,
    TILE_COLUMNS: tl.constexpr,
) -> None:
    # Programs along axis 1 share a row, and each leaves a partial sum.
    part = tl.program_id(1)
    parts = tl.num_programs(1)
    row = tl.program_id(0).to(tl.int64) * TILE_ROWS + tl.arange(0, TILE_ROWS)
    total = tl.zeros((TILE_ROWS, TILE_COLUMNS), tl.float32)
    for tile in range(part, tl.cdiv(width, TILE_COLUMNS), parts):
        column = tl.cast(tile, tl.int64) * TILE_COLUMNS + tl.arange(0, TILE_COLUMNS)
        inside = (row[:, None] < rows) & (column[None, :] < width)
        total += tl.load(x + row[:, None] * width + column[None, :], inside, 0.0).to(tl.float32)
    tl.store(out + row * parts + part, tl.sum(total, 1), row < rows)


def reduce(x: torch.Tensor, axis: int | None = None) -> torch.Tensor:
    if axis not in (None, x.dim() - 1):
        raise NotImplementedError("this kernel sums along the last axis only")
    width = x.shape[-1]
    rows = x.shape[:-1].numel()
    # Narrow rows share a tile. Wide ones are split, until there are enough programs.
    tile_columns = min(triton.next_power_of_2(max(width, 1)), TILE)
    tile_rows = TILE // tile_columns
    row_tiles = max(triton.cdiv(rows, tile_rows), 1)
    parts = max(min(PROGRAMS // row_tiles, width // (4 * TILE)), 1)
    out = torch.empty((rows, parts), dtype=torch.float32, device=x.device)
    sum_rows[(row_tiles, parts)](x, out, rows, width, tile_rows, tile_columns)
    return out if parts == 1 else reduce(out, 1)
