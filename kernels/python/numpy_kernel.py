"""The calls that `numpy` times. `axis` is None for a whole array.

`dtype` is None unless the result is wider than the elements, as the f32 sum of f16 is.
"""

from collections.abc import Callable
from typing import Any

import numpy as np


def logsumexp(x: Any, axis: int | None) -> Any:
    # NumPy's own np.logaddexp.reduce rounds at every element, and loses most digits.
    top = x.max(axis, keepdims=True)
    top[~np.isfinite(top)] = 0
    return np.log(np.exp(x - top).sum(axis, keepdims=True)) + top


def reduction(op: str, dtype: Any) -> Callable[..., Any]:
    def wide(x: Any) -> Any:
        return x if dtype is None else x.astype(dtype)

    def dot(x: Any, y: Any, axis: int | None) -> Any:
        return np.dot(wide(x), wide(y)) if axis is None else (wide(x) * wide(y)).sum(axis)

    calls: dict[str, Callable[..., Any]] = {
        "sum": lambda x, axis: x.sum(axis, dtype),
        "product": lambda x, axis: x.prod(axis, dtype),
        "min": lambda x, axis: x.min(axis),
        "max": lambda x, axis: x.max(axis),
        "argmin": lambda x, axis: x.argmin(axis),
        "argmax": lambda x, axis: x.argmax(axis),
        "sum-squares": lambda x, axis: np.square(x, dtype=dtype).sum(axis),
        "norm": lambda x, axis: np.linalg.norm(wide(x), axis=axis),
        "dot": dot,
        "mean": lambda x, axis: x.mean(axis, dtype),
        "variance": lambda x, axis: x.var(axis, dtype),
        "absmax": lambda x, axis: np.abs(x, dtype=dtype).max(axis),
        "minmax": lambda x, axis: (x.min(axis), x.max(axis)),
        "logsumexp": lambda x, axis: logsumexp(wide(x), axis),
        "histogram": lambda x, _: np.bincount(x, minlength=256),
        "sort": lambda x, _: x.sort(),
    }
    return calls[op]


def segmented(op: str, dtype: Any) -> Callable[..., Any]:
    ufuncs: dict[str, np.ufunc]
    ufuncs = {"sum": np.add, "product": np.multiply, "min": np.minimum, "max": np.maximum}
    ufunc = ufuncs[op]

    def identity(x: Any) -> Any:
        if ufunc.identity is not None:
            return ufunc.identity
        if x.dtype.kind == "f":
            return np.inf if op == "min" else -np.inf
        return np.iinfo(x.dtype).max if op == "min" else np.iinfo(x.dtype).min

    def reduce(x: Any, offsets: Any) -> Any:
        # For an empty segment, reduceat would give the next element.
        filled = offsets[:-1] < offsets[1:]
        results = ufunc.reduceat(x[: offsets[-1]], offsets[:-1][filled], dtype=dtype)
        out = np.full(len(filled), identity(x), results.dtype)
        out[filled] = results
        return out

    return reduce
