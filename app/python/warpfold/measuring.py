"""`warpfold run`, as a function."""

import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .program import call
from .runs import Run
from .sources import source_of

Function = Callable[..., Any] | str | os.PathLike[str]

# A wrong point, a missing GPU and an interrupt all leave a run to look at.
STATUSES_WITH_A_RUN = (0, 1, 3, 130)
REPEATED_OPTIONS = ("source", "entry", "python", "arg", "D", "I")
ARRAY_OPTIONS = ("input", "input2", "segments")


def run(*functions: Function | Mapping[str, Function], **settings: object) -> Run:
    """Checks and times the functions, and the kernels that the settings name.

    A function is any callable, or "FILE.py" or "FILE.py:FUNCTION". A dict names its callables.
    The settings are the options of `warpfold run`, with _ for -. A list stands for several values,
    a tuple for one `shape`, and True for a flag. `input` may be a NumPy array.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        words = [
            f"--python={path_of(function, label, folder)}"
            for each in functions
            for label, function in (each.items() if isinstance(each, Mapping) else [("", each)])
        ]
        for option, value in settings.items():
            if option in ARRAY_OPTIONS and isinstance(value, np.ndarray):
                np.save(folder / option, value)
                value = folder / f"{option}.npy"
            words += option_words(option.replace("_", "-"), value)
        # A callable may refer to modules that only this process knows where to find.
        paths = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        variables = {} if "WARPFOLD_PYTHON" in os.environ else paths
        text = call("run", *words, "--format=json", accept=STATUSES_WITH_A_RUN, variables=variables)
    return Run(text)


def path_of(function: Function, label: str, folder: Path) -> str:
    if not callable(function):
        return os.fspath(function)
    label = label or getattr(function, "__name__", type(function).__name__)
    stem = re.sub(r"[^\w .+-]", "", label) or "function"
    path = folder / f"{stem}.py"
    copies = 1
    while path.exists():
        copies += 1
        path = folder / f"{stem}-{copies}.py"
    path.write_text(source_of(function), encoding="utf-8")
    return str(path)


def option_words(option: str, value: object) -> list[str]:
    start = f"-{option}" if len(option) == 1 else f"--{option}"
    if value is None or isinstance(value, bool):
        return [start] if value else []
    is_shape = option == "shape" and isinstance(value, tuple)
    several = isinstance(value, Iterable) and not isinstance(value, str) and not is_shape
    items = list(value) if several and isinstance(value, Iterable) else [value]
    texts = ["x".join(map(str, item)) if isinstance(item, tuple) else str(item) for item in items]
    joint = "" if len(option) == 1 else "="
    each = texts if option in REPEATED_OPTIONS else [",".join(texts)]
    return [start + joint + text for text in each]
