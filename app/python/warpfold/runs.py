"""A run, as a table, a file and a chart."""

from __future__ import annotations

import contextlib
import gzip
import io
import json
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .program import WarpfoldError, call

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

TEXT_COLUMNS = ("kernel", "note", "source", "shape", "segments")


class Run:
    """The points of one measurement. As a cell's value in a notebook, it shows its chart."""

    def __init__(self, text: str) -> None:
        """From the JSON of a run file. `run` and `load` are the usual ways to get one."""
        self._text = text
        self.data: dict[str, Any] = json.loads(text)
        """The members of the run file."""

    def table(self) -> DataFrame:
        """A row for each point, with the columns of `--format csv`."""
        import pandas

        table = pandas.read_csv(
            io.StringIO(self._shown("csv")),
            dtype=dict.fromkeys(TEXT_COLUMNS, str),
            keep_default_na=False,
            na_values=[""],
        )
        table["note"] = table["note"].fillna("")
        return table

    def save(self, path: str | os.PathLike[str]) -> None:
        """As .json or .json.gz, which hold all of it, or as .csv. The window opens each."""
        target = Path(path)
        if not target.name.lower().endswith((".json", ".json.gz", ".csv")):
            raise WarpfoldError(f"{target} must end in .json, .json.gz or .csv")
        ending = target.suffix.lower()
        content = (self._shown("csv") if ending == ".csv" else self._text).encode()
        # In one step, so that a failure leaves the old file whole.
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            new = Path(folder, target.name)
            new.write_bytes(gzip.compress(content) if ending == ".gz" else content)
            new.replace(target)

    def plot(self, y: str = "bandwidth_gb_s", x: str | None = None) -> Figure:
        """A curve for each kernel, of the right results only. `x` and `y` are table columns."""
        from .chart import draw

        return draw(self.table(), x, y)

    def __repr__(self) -> str:
        return self._shown("table").rstrip()

    def _repr_svg_(self) -> str | None:
        with contextlib.suppress(WarpfoldError):  # with nothing to draw, the table says why
            picture = io.StringIO()
            self.plot().savefig(picture, format="svg")
            return picture.getvalue()
        return None

    def _shown(self, form: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "run.json")
            path.write_text(self._text, encoding="utf-8")
            return call("show", str(path), f"--format={form}")


def load(path: str | os.PathLike[str]) -> Run:
    """Whatever `warpfold show` opens, such as "recorded:h100/ladder". It runs none of its code."""
    name = os.fspath(path)
    text = call("show", "--format=json", "./" + name if name.startswith("-") else name)
    if text.startswith("["):
        raise WarpfoldError(f"{path} has several runs; choose one, as in '{path}#1'")
    return Run(text)
