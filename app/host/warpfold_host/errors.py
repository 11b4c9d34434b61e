"""What a point's note says when a kernel cannot run, or raises."""

import sys
import traceback
from pathlib import Path

PACKAGES = {"cupy": "cupy-cuda13x (or cupy-cuda12x)"}
MOST_FRAMES = 8
LONGEST_MESSAGE = 600


class SkippedError(Exception):
    """The point cannot be measured here, for this reason."""


class ResultError(Exception):
    """The function, or what it returned, is not what the case needs."""


def why_skipped(error: BaseException) -> str | None:
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        package = PACKAGES.get(error.name, error.name)
        return (
            f"{sys.executable} has no module {error.name}: pip install {package}, "
            "or set WARPFOLD_PYTHON to a Python that has it"
        )
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return "out of memory: " + one_line(str(error))
    if isinstance(error, NotImplementedError) or "not implemented for '" in str(error):
        return one_line(str(error)) or "not implemented"
    return str(error) if isinstance(error, SkippedError) else None


def one_line(text: str) -> str:
    line = " ".join(text.split())
    half = LONGEST_MESSAGE // 2
    return line if len(line) <= LONGEST_MESSAGE else f"{line[:half]} ... {line[-half:]}"


def with_traceback(error: BaseException, path: str) -> str:
    """On one line, innermost first: where it was raised, and the calls in the file at `path`."""
    if isinstance(error, ResultError):
        return str(error)
    name = type(error).__name__
    if isinstance(error, SyntaxError) and error.filename == path:
        return f"{name}: {error.msg}, at {Path(path).name}:{error.lineno}"
    frames = traceback.extract_tb(error.__traceback__)[::-1]
    places = [
        f"{Path(frame.filename).name}:{frame.lineno} in {frame.name}"
        + (f" ({one_line(frame.line)})" if frame.line else "")
        for depth, frame in enumerate(frames)
        if frame.filename == path or (depth == 0 and "warpfold_host" not in frame.filename)
    ]
    text = f"{name}: {one_line(str(error))}".removesuffix(": ")
    return text + (", at " + ", called from ".join(places[:MOST_FRAMES]) if places else "")
