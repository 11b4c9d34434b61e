"""A callable as the text of a .py file, which the engine's Python runs and a saved run keeps.

Functions that were defined in a notebook or a script are written out as their source, with their
decorators: Triton's kernels cannot be pickled, and a reader of the run can see what was measured.
Any other value that they need is pickled.
"""

import ast
import base64
import dis
import inspect
import linecache
import pickletools
import sys
import textwrap
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from .program import WarpfoldError

ARRAY_MODULES = ("torch", "triton", "cupy", "numba.cuda")


def source_of(function: Callable[..., Any]) -> str:
    writer = Writer()
    name = getattr(defined_here(function), "__name__", "reduce")
    writer.declare(name, function)
    if name != "reduce" and "reduce" in writer.declared:
        raise WarpfoldError(f"{name} uses something called reduce; give that another name")
    if name != "reduce":
        writer.parts.append(f"reduce = {name}")
    return "\n\n".join(["\n".join(sorted(writer.imports)), *writer.parts]).strip() + "\n"


def unwrapped(value: Any) -> Any:
    """What decorators such as triton.jit, torch.compile and numba.njit were given."""
    for _ in range(16):
        parts = getattr(value, "__dict__", {})
        inner = next((parts[key] for key in ("__wrapped__", "fn", "py_func") if key in parts), None)
        if not callable(inner):
            break
        value = inner
    return value


def defined_here(value: Any) -> FunctionType | None:
    """The function of the notebook or script whose `def`, run again, would give this value."""
    function = unwrapped(value)
    if (
        not isinstance(function, FunctionType)
        or function.__module__ != "__main__"
        or not function.__qualname__.isidentifier()  # a lambda, a closure or a method
        or not linecache.getlines(function.__code__.co_filename)
    ):
        return None
    return function if function.__globals__.get(function.__name__) is value else None


def global_names(function: FunctionType, source: str) -> list[str]:
    """Those that its decorators, defaults and annotations use, and those that its body does."""
    definition = ast.parse(source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.body = []
    names = [node.id for node in ast.walk(definition) if isinstance(node, ast.Name)]
    codes = [function.__code__]
    for code in codes:
        names += (each.argval for each in dis.get_instructions(code) if "GLOBAL" in each.opname)
        codes += filter(inspect.iscode, code.co_consts)
    return [name for name in dict.fromkeys(names) if name in function.__globals__]


class Writer:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.parts: list[str] = []
        self.declared: set[str] = set()

    def declare(self, name: str, value: Any) -> None:
        if name in self.declared:
            return
        self.declared.add(name)
        if isinstance(value, ModuleType):
            self.add_module(name, value)
        elif function := defined_here(value):
            self.add_function(name, function, value)
        elif type(value) in (bool, int, str, type(None)):
            self.parts.append(f"{name} = {value!r}")
        else:
            self.add_pickled(name, value)

    def add_module(self, name: str, module: ModuleType) -> None:
        alias = "" if name == module.__name__ else f" as {name}"
        self.imports.add(f"import {module.__name__}{alias}")

    def add_function(self, name: str, function: FunctionType, value: Any) -> None:
        if name != function.__name__:
            self.declare(function.__name__, value)
            self.parts.append(f"{name} = {function.__name__}")
            return
        source = textwrap.dedent(inspect.getsource(function.__code__))  # it may stand under an `if`
        for used in global_names(function, source):
            self.declare(used, function.__globals__[used])
        self.parts.append(source.rstrip())

    def add_pickled(self, name: str, value: Any) -> None:
        try:
            pickled = cloudpickle.dumps(value)
        except Exception as error:
            raise WarpfoldError(
                f"cannot pass {name} to the engine ({error}); define it, and what it calls, "
                "with def at the top level, and put decorators such as @torch.compile above that"
            ) from error
        self.imports |= {"import base64", "import pickle"}
        # The file's imports decide which kind of array it gets. A function of another module is
        # pickled as only its name, so what that module imports counts too.
        modules = [
            f"{word}." for _, word, _ in pickletools.genops(pickled) if isinstance(word, str)
        ]
        inner = unwrapped(value)
        if getattr(inner, "__module__", "__main__") != "__main__":
            known = getattr(inner, "__globals__", {}).values()
            modules += (f"{each.__name__}." for each in known if isinstance(each, ModuleType))
        for module in ARRAY_MODULES:
            if module in sys.modules and any(each.startswith(module + ".") for each in modules):
                self.imports.add(f"import {module}")
        self.parts.append(f"{name} = pickle.loads(base64.b64decode({base64.b64encode(pickled)!r}))")
