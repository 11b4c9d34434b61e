"""Running the built program, with this Python as its Python."""

import json
import os
import shlex
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("WARPFOLD_BUILD", ROOT / "build"))
PROGRAM = BUILD / "bin/warpfold"
FOLDS = (
    "sum,product,min,max,argmin,argmax,sum-squares,norm,dot,mean,variance,absmax,minmax,logsumexp"
)

Point = dict[str, Any]


@dataclass
class Printed:
    status: int
    out: str
    err: str

    @property
    def points(self) -> list[Point]:
        assert self.out, self.err
        points: list[Point] = json.loads(self.out)["points"]
        return points

    def of(self, kernel: str) -> list[Point]:
        return [point for point in self.points if point["kernel"] == kernel]

    def statuses(self, kernel: str) -> list[str]:
        return [point["status"] for point in sorted(self.of(kernel), key=lambda point: point["n"])]


def warpfold(command: str, folder: Path = ROOT, gpu: bool = False, **variables: str) -> Printed:
    hidden = {} if gpu else {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        [str(PROGRAM), *shlex.split(command)],
        cwd=folder,
        env={**os.environ, "WARPFOLD_PYTHON": sys.executable, **hidden, **variables},
        capture_output=True,
        text=True,
        check=False,
    )
    return Printed(done.returncode, done.stdout, done.stderr)


def run(settings: str, folder: Path = ROOT, gpu: bool = False, **variables: str) -> Printed:
    return warpfold(f"run --format json --point-time 0.001 {settings}", folder, gpu, **variables)


def write(folder: Path, source: str, name: str = "mine.py") -> None:
    (folder / name).write_text(textwrap.dedent(source).lstrip())


def faults(points: list[Point]) -> list[str]:
    return [
        " ".join(str(point.get(key, "")) for key in ("kernel", "op", "type", "shape", "n", "note"))
        for point in points
        if point["status"] in ("wrong", "failed")
    ]
