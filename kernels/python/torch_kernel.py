"""The calls that `torch` times. `dim` is None for a whole array.

`dtype` is None unless the result is wider than the elements, as the f32 sum of f16 is.
"""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor


def reduction(op: str, dtype: torch.dtype | None) -> Callable[..., Any]:
    def wide(x: Tensor) -> Tensor:
        return x if dtype is None else x.to(dtype)

    def real(x: Tensor) -> Tensor:
        return x if x.is_floating_point() else x.double()

    def along(dim: int | None) -> int:
        return 0 if dim is None else dim

    def dot(x: Tensor, y: Tensor, dim: int | None) -> Tensor:
        if dim is None and x.is_floating_point():
            return torch.dot(wide(x), wide(y))
        return (wide(x) * wide(y)).sum(along(dim))

    calls: dict[str, Callable[..., Any]] = {
        "sum": lambda x, dim: x.sum(dim, dtype=dtype),
        "product": lambda x, dim: x.prod(along(dim), dtype=dtype),
        "min": lambda x, dim: x.min() if dim is None else x.amin(dim),
        "max": lambda x, dim: x.max() if dim is None else x.amax(dim),
        "argmin": lambda x, dim: x.argmin(dim),
        "argmax": lambda x, dim: x.argmax(dim),
        "sum-squares": lambda x, dim: wide(x).square().sum(dim),
        "norm": lambda x, dim: torch.linalg.vector_norm(real(x), dim=dim, dtype=dtype),
        "dot": dot,
        "mean": lambda x, dim: x.mean(dim, dtype=dtype),
        "variance": lambda x, dim: real(x).var(dim, correction=0),
        "absmax": lambda x, dim: (
            torch.linalg.vector_norm(x, math.inf, dim)
            if x.is_floating_point()
            else wide(x).abs().amax(along(dim))
        ),
        "minmax": lambda x, dim: x.aminmax(dim=dim),
        # In f16 the sum of the exponentials would overflow.
        "logsumexp": lambda x, dim: wide(x).logsumexp(along(dim)),
        "histogram": lambda x, _: x.bincount(minlength=256),
        "sort": lambda x, _: x.sort().values,
    }
    return calls[op]


def segmented(op: str, dtype: torch.dtype | None) -> Callable[..., Any]:
    name = "prod" if op == "product" else op

    def reduce(x: Tensor, offsets: Tensor) -> Tensor:
        if not x.is_floating_point():
            raise NotImplementedError("torch.segment_reduce takes floats only")
        # `unsafe` leaves out a check of the offsets, which would wait for the GPU.
        return torch.segment_reduce(x.to(dtype or x.dtype), name, offsets=offsets, unsafe=True)

    return reduce
