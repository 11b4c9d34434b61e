"""The engine's memory as an array of NumPy, PyTorch or CuPy, with no copy."""

import importlib
import math
import sys
from types import SimpleNamespace
from typing import Any

from .errors import SkippedError

# For each of Warpfold's types: its name in all three libraries, and its size.
DTYPES = {
    "i8": ("int8", 1),
    "u8": ("uint8", 1),
    "i16": ("int16", 2),
    "u16": ("uint16", 2),
    "i32": ("int32", 4),
    "u32": ("uint32", 4),
    "i64": ("int64", 8),
    "u64": ("uint64", 8),
    "fp8": ("float8_e4m3fn", 1),
    "e5m2": ("float8_e5m2", 1),
    "f16": ("float16", 2),
    "bf16": ("bfloat16", 2),
    "f32": ("float32", 4),
    "f64": ("float64", 8),
}


class Library:
    """One of the three, on a GPU or, if `device` is None, on the CPU."""

    def __init__(self, name: str, device: int | None) -> None:
        if name == "cupy" and device is None:
            raise SkippedError("a CuPy array cannot be in host memory")
        self.name = name
        self.device = device
        self.numpy: Any = importlib.import_module("numpy")
        self.module: Any = importlib.import_module(name)
        if device is None:
            return
        if name == "numpy":
            raise SkippedError("a NumPy array is in host memory only")
        if name == "cupy":
            self.module.cuda.Device(device).use()
        elif self.module.cuda.is_available():
            self.module.cuda.set_device(device)
        else:
            raise SkippedError(
                f"torch {self.module.__version__} cannot use this GPU: "
                "install a CUDA build, or choose --memory host"
            )

    def dtype(self, type_id: str) -> Any:
        name = DTYPES[type_id][0]
        if self.name != "torch":
            native = hasattr(self.numpy, name)
            return getattr(self.numpy if native else importlib.import_module("ml_dtypes"), name)
        if not hasattr(self.module, name):
            raise SkippedError(f"torch {self.module.__version__} has no {name}")
        return getattr(self.module, name)

    def array(self, address: int, shape: list[int], type_id: str) -> Any:
        dtype = self.dtype(type_id)
        where = {}
        if self.name == "torch":
            where["device"] = "cpu" if self.device is None else f"cuda:{self.device}"
        if math.prod(shape) == 0:
            return self.module.empty(shape, dtype=dtype, **where)
        # As integers of the same size, since the interface cannot name every type.
        interface = {
            "shape": tuple(shape),
            "typestr": self.numpy.dtype(f"i{DTYPES[type_id][1]}").str,
            "data": (address, False),
            "strides": None,
        }
        if self.device is None:
            host = SimpleNamespace(__array_interface__={**interface, "version": 3})
            memory = self.numpy.asarray(host)
        else:
            memory = SimpleNamespace(__cuda_array_interface__={**interface, "version": 2})
        if self.name != "torch":
            return self.module.asarray(memory).view(dtype)
        tensor = self.module.as_tensor(memory, **where)
        if tensor.data_ptr() != address:
            raise SkippedError("torch would copy an input in this kind of memory")
        return tensor.view(dtype)


def on_host(result: Any) -> Any:
    """Waits for a result that is on the GPU, and copies it."""
    if isinstance(result, tuple):
        return tuple(on_host(part) for part in result)
    for method in ("cpu", "get", "copy_to_host"):  # of PyTorch, CuPy and Numba
        if hasattr(result, method) and hasattr(result, "shape"):
            return getattr(result, method)()
    return result


def free_cached_memory() -> None:
    """The next input may need what the libraries' allocators keep for themselves."""
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        torch.cuda.empty_cache()
    if cupy := sys.modules.get("cupy"):
        cupy.get_default_memory_pool().free_all_blocks()
