"""The calls that `cupy` times. `axis` is None for a whole array.

`dtype` is None unless the result is wider than the elements, as the f32 sum of f16 is.
"""

from collections.abc import Callable
from typing import Any

import cupy as cp


def logsumexp(x: Any, axis: int | None) -> Any:
    from cupyx.scipy import special  # slow to import, and the others do without it

    return special.logsumexp(x, axis)


def reduction(op: str, dtype: Any) -> Callable[..., Any]:
    def wide(x: Any) -> Any:
        return x if dtype is None else x.astype(dtype)

    calls: dict[str, Callable[..., Any]] = {
        "sum": lambda x, axis: cp.sum(x, axis, dtype),
        "product": lambda x, axis: cp.prod(x, axis, dtype),
        "min": cp.min,
        "max": cp.max,
        "argmin": cp.argmin,
        "argmax": cp.argmax,
        "sum-squares": lambda x, axis: cp.square(wide(x)).sum(axis),
        "norm": lambda x, axis: cp.linalg.norm(wide(x), axis=axis),
        "dot": lambda x, y, axis: (
            cp.dot(wide(x), wide(y)) if axis is None else (wide(x) * wide(y)).sum(axis)
        ),
        "mean": lambda x, axis: cp.mean(x, axis, dtype),
        "variance": lambda x, axis: cp.var(wide(x), axis),
        "absmax": lambda x, axis: cp.abs(wide(x)).max(axis),
        "minmax": lambda x, axis: (x.min(axis), x.max(axis)),
        "logsumexp": lambda x, axis: logsumexp(wide(x), axis),
        "histogram": lambda x, _: cp.bincount(x, minlength=256),
        "sort": lambda x, _: x.sort(),
    }
    return calls[op]
