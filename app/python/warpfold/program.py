"""The `warpfold` program that came with this package."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Container, Mapping
from pathlib import Path
from typing import NoReturn

PROGRAM = Path(__file__).parent / "engine/bin/warpfold"
PROGRESS = re.compile(r"^.*, \d+ of \d+(, .* left)?\n", re.MULTILINE)


class WarpfoldError(Exception):
    """A bad setting or file, or an engine that could not go on."""


def environment() -> dict[str, str]:
    return {"WARPFOLD_PYTHON": sys.executable, **os.environ}


def call(
    *words: str, accept: Container[int] = (0,), variables: Mapping[str, str] | None = None
) -> str:
    """Returns what it prints. An interrupt stops a measurement, which keeps its finished points."""
    with subprocess.Popen(
        [PROGRAM, *words],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**environment(), **(variables or {})},
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            printed, said = process.communicate()
        except KeyboardInterrupt:
            process.send_signal(signal.SIGINT)
            printed, said = process.communicate()
    if process.returncode not in accept or not printed:
        raise WarpfoldError(said.strip() or f"warpfold ended with status {process.returncode}")
    sys.stderr.write(PROGRESS.sub("", said))
    return printed


def main() -> NoReturn:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on
    os.execve(PROGRAM, [str(PROGRAM), *sys.argv[1:]], environment())
