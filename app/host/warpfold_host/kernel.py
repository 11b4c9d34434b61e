"""One case of one Python kernel: finding its function, and calling it."""

import ctypes
import functools
import inspect
import linecache
import os
import platform
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from .arrays import DTYPES, Library, on_host
from .errors import ResultError, SkippedError
from .results import bytes_of, digits_of

NEED_ELEMENTS = ("min", "max", "argmin", "argmax", "absmax", "minmax", "logsumexp")


@dataclass(frozen=True)
class Case:
    """As opening_of in engine/python/python_kernel.cpp writes it."""

    file_name: str
    folder: str
    source: str
    entry: str
    built_in: bool
    array: str
    device: int | None
    op: str
    type: str
    accumulator: str
    shape: list[int]
    axis: int | None
    segments: int | None
    outputs: int

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self.file_name)


@functools.cache
def load(path: str, source: str) -> ModuleType:
    """Runs the text that came with the job, which need not be in any file on this machine."""
    # Triton and tracebacks read the source through this cache.
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    module = ModuleType(f"warpfold_kernel_{len(sys.modules)}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    if folder := os.path.dirname(path):
        sys.path.append(folder)  # last, so that a file named torch.py hides nothing
    sys.argv = [path]
    exec(compile(source, path, "exec"), module.__dict__)
    return module


def takes_axis(function: Callable[..., Any], place: int) -> tuple[bool, bool]:
    """Whether it has a parameter for the axis at that place, and whether that needs a value."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # a function written in C, such as torch.sum
        return True, False
    if len(parameters) <= place or parameters[place].kind >= inspect.Parameter.KEYWORD_ONLY:
        return any(each.kind == each.VAR_POSITIONAL for each in parameters), False
    parameter = parameters[place]
    required = parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL
    return required or parameter.name in ("axis", "dim", "args"), required


class Kernel:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.library = Library(case.array, case.device)
        self.module = load(case.path, case.source)
        self.arguments: list[Any] = []
        self.result: Any = None
        if case.built_in and hasattr(self.module, "reduction"):
            self.function = self.library_call()
        else:
            self.function = self.own_function()

    def own_function(self) -> Callable[..., Any]:
        name = self.case.entry or "reduce"
        function: Callable[..., Any] | None = getattr(self.module, name, None)
        if not callable(function):
            raise ResultError(
                f"{self.case.file_name} has no function {name}; "
                "define reduce(x), or name another as FILE.py:FUNCTION"
            )
        return function

    def library_call(self) -> Callable[..., Any]:
        case = self.case
        if case.shape[case.axis or 0] == 0 and case.op in NEED_ELEMENTS:
            raise SkippedError(f"{case.array} has no {case.op} of no elements")
        # A dtype is passed only where the library would not use that type anyway.
        floats = case.accumulator.startswith("f")
        widens = DTYPES[case.accumulator][1] > DTYPES[case.type][1]
        dtype = None
        if case.accumulator != case.type and (floats or widens):
            dtype = self.library.dtype(case.accumulator if floats else "i64")
        choose = self.module.reduction if case.segments is None else self.module.segmented
        function: Callable[..., Any] = choose(case.op, dtype)
        return function

    def bind(self, elements: int, offsets: int) -> None:
        case = self.case
        x = self.library.array(elements, case.shape, case.type)
        self.arguments = [x]
        if case.op == "dot":
            second = elements + x.reshape(-1).shape[0] * DTYPES[case.type][1]
            self.arguments.append(self.library.array(second, case.shape, case.type))
        takes, required = takes_axis(self.function, len(self.arguments))
        if case.segments is not None:
            self.arguments.append(self.library.array(offsets, [case.segments + 1], "i64"))
        elif case.built_in:
            self.arguments.append(case.axis)
        elif required or (takes and case.axis is not None):
            self.arguments.append(case.axis or 0)
        if case.op == "sort":
            self.function = functools.partial(sort_in_place, self.function)

    def call(self) -> None:
        self.result = None  # so that the allocator has its memory back first
        self.result = self.function(*self.arguments)

    def fetch(self) -> None:
        self.result = on_host(self.result)

    def read(self, address: int) -> dict[str, Any]:
        case = self.case
        if case.op != "sort":
            outputs = bytes_of(self.result, case.op, case.accumulator, case.outputs)
            ctypes.memmove(address, outputs, len(outputs))
        return {"digits": digits_of(self.result, case.type), "versions": self.versions()}

    def versions(self) -> str:
        """Of the array's library, and of every other package that the file holds something of."""
        names = {self.case.array}
        for value in list(vars(self.module).values()):
            name = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
            names.add(str(name).partition(".")[0])
        names -= sys.stdlib_module_names
        versions = {name: getattr(sys.modules.get(name), "__version__", "") for name in names}
        packages = [f"{name} {version}" for name, version in sorted(versions.items()) if version]
        return ", ".join([f"Python {platform.python_version()}", *packages])


def sort_in_place(function: Callable[..., Any], x: Any, *rest: Any) -> None:
    """A sort is finished when the sorted array is where the input was."""
    result = function(x, *rest)
    if result is not None and result is not x:
        x[:] = result
