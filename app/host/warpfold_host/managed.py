"""Managed memory comes from the engine alone, which keeps it under WARPFOLD_MANAGED_LIMIT."""

import os
import sys
from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from .errors import SkippedError

ALLOCATORS = {
    "cupy.cuda": ["malloc_managed", "ManagedMemory"],
    "cupy.cuda.memory": ["malloc_managed", "ManagedMemory"],
    "cupy.cuda.runtime": ["mallocManaged"],
    "numba.cuda": ["managed_array"],
    "cuda.bindings.driver": ["cuMemAllocManaged"],
    "cuda.bindings.runtime": ["cudaMallocManaged"],
    "rmm.mr": ["ManagedMemoryResource"],
}


def refuse(*_args: object, **_kwargs: object) -> NoReturn:
    raise SkippedError(
        "it allocates managed memory, which WARPFOLD_MANAGED_LIMIT could not bound; "
        "choose --memory managed to have its input there"
    )


class Guard(MetaPathFinder):
    """Replaces a module's allocators as soon as it has been imported."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname not in ALLOCATORS:
            return None
        finders = (finder for finder in sys.meta_path if finder is not self)
        specs = (finder.find_spec(fullname, path, target) for finder in finders)
        spec = next(filter(None, specs), None)
        if spec is None or spec.loader is None:
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_guard(module: ModuleType) -> None:
            execute(module)
            for name in ALLOCATORS.get(module.__name__, []):
                setattr(module, name, refuse)

        loader.exec_module = execute_and_guard
        return spec


def forbid_managed_memory() -> None:
    sys.meta_path.insert(0, Guard())
    os.environ.pop("TF_FORCE_UNIFIED_MEMORY", None)  # it makes all of JAX's memory managed
