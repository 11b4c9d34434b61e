"""What a function returned, in the layout of engine/core/accumulator.hpp."""

from typing import Any

from .arrays import DTYPES, on_host
from .errors import ResultError

# The binary digits of the floats that the libraries round a result to.
NARROW_DIGITS = {"f16": ("float16", 11), "bf16": ("bfloat16", 8)}


def digits_of(result: Any, type_id: str) -> int:
    """0 unless the result is of the input's own 16-bit type."""
    name, digits = NARROW_DIGITS.get(type_id, ("", 0))
    return digits if str(getattr(result, "dtype", "")).removeprefix("torch.") == name else 0


def numbers_of(result: Any, count: int) -> Any:
    import numpy as np

    value = on_host(result)
    if hasattr(value, "detach"):
        value = (value.double() if value.is_floating_point() else value).detach().numpy()
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        value = np.uint64(value % 2**64)
    numbers = np.asarray(value).reshape(-1)
    if "float" in numbers.dtype.name:
        numbers = numbers.astype(np.float64)
    elif numbers.dtype.kind not in "iub":
        raise ResultError(f"it returned {type(result).__name__}, not a number or an array")
    if numbers.size != count:
        raise ResultError(f"it returned {numbers.size} numbers, and this case has {count}")
    return numbers


def converted(numbers: Any, type_id: str) -> Any:
    """An integer wraps, as it would have in the accumulator."""
    import numpy as np

    dtype = np.dtype(DTYPES[type_id][0])
    with np.errstate(all="ignore"):
        if dtype.kind != "f" and numbers.dtype.kind == "f":
            whole = numbers.astype(np.int64)
            if not np.array_equal(whole, numbers):
                raise ResultError("it returned a float where the result is an integer")
            numbers = whole
        return numbers.astype(dtype)


def bytes_of(result: Any, op: str, accumulator: str, outputs: int) -> bytes:
    import numpy as np

    if op == "minmax":
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise ResultError("minmax returns a pair: the minimum and the maximum")
        columns = [converted(numbers_of(part, outputs), accumulator) for part in result]
    elif op in ("argmin", "argmax"):
        indices = converted(numbers_of(result, outputs), "u64")
        columns = [np.zeros_like(indices), indices]  # the value before each index is not checked
    else:
        columns = [converted(numbers_of(result, outputs), accumulator)]
    return bytes(np.stack(columns, axis=1).tobytes())
