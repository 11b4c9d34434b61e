"""A run's curves for a notebook. The window's charts need Qt, which pip does not install."""

import itertools
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from pandas import DataFrame

from .program import WarpfoldError

SETTINGS = ("op", "type", "memory", "n", "width", "axis", "segments", "pattern", "seed", "block",
            "offset", "accumulate", "cache", "chunk")  # fmt: skip
TITLES = {
    "n": "Elements",
    "width": "Row width",
    "block": "Threads per block",
    "bandwidth_gb_s": "Bandwidth (GB/s)",
    "throughput_gelem_s": "Throughput (Gelem/s)",
    "time_s": "Time (s)",
    "call_time_s": "Call time (s)",
}
MARKERS = "osD^vP*"
DASHES = ("-", "--", ":")


def likely_x(points: DataFrame) -> str:
    """The size or the width, whichever has more values."""
    return "width" if points["width"].nunique() > points["n"].nunique() else "n"


def curves_of(points: DataFrame, x: str) -> list[tuple[str, DataFrame]]:
    """Each is named by its kernel, and by the settings that tell it from that kernel's others."""
    curves = []
    for kernel, own in points.groupby("kernel", sort=False):
        varying = [name for name in SETTINGS if name != x and own[name].nunique(dropna=False) > 1]
        if x == "width" and "n" in varying:  # whole rows make each size a little different
            own = own.assign(n=own["n"] + own["cut"].fillna(0).astype(int))
            varying = [name for name in varying if own[name].nunique(dropna=False) > 1]
        names = [
            ", ".join([kernel, *(f"{key} {row[key]}" for key in varying if row.notna()[key])])
            for _, row in own.iterrows()
        ]
        parts = [(name, own[[each == name for each in names]]) for name in dict.fromkeys(names)]
        # Beside a curve, single points belong to a sweep along another axis.
        curves += [part for part in parts if len(part[1]) > 1] or parts
    return curves


def left_out(table: DataFrame) -> list[str]:
    others = table[table["status"] != "ok"]
    return [
        f"{status}: {', '.join(dict.fromkeys(group['kernel']))}"
        for status, group in others.groupby("status")
    ]


def draw(table: DataFrame, x: str | None, y: str) -> Figure:
    for column in filter(None, (x, y)):
        if column not in table:
            raise WarpfoldError(f"the table has no column {column!r}")
    points = table[(table["status"] == "ok") & table[y].notna()]
    x = x or likely_x(points)
    points = points[points[x].notna()]
    if points.empty:
        raise WarpfoldError(f"no right result has both {x} and {y}")
    with rc_context({"text.parse_math": False}):  # a $ in a name is text
        figure = Figure(figsize=(9, 5), layout="constrained")
        axes: Any = figure.subplots()
        lines, names = [], []
        styles = zip(itertools.cycle(MARKERS), itertools.cycle(DASHES), strict=False)
        for (name, curve), (marker, dash) in zip(curves_of(points, x), styles, strict=False):
            curve = curve.sort_values(x)
            lines += axes.plot(curve[x], curve[y], marker=marker, linestyle=dash, markersize=4)
            mixed = y != "call_time_s" and points["clock"].nunique() > 1
            names.append(f"{name} (call time)" if mixed and "call" in set(curve["clock"]) else name)
        # Given outright, since Matplotlib would pass over a name that starts with _.
        axes.legend(lines, names, loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
        axes.set_title(title_of(points, y), loc="left")
        if missing := left_out(table):
            figure.supxlabel("Points not drawn. " + "; ".join(missing), fontsize="small", wrap=True)
    axes.set(xlabel=TITLES.get(x, x), ylabel=TITLES.get(y, y))
    if points[x].dtype.kind in "if" and points[x].min() > 0:
        axes.set_xscale("log", base=2)
    if points[y].min() > 0 and points[y].max() > 10 * points[y].min():
        axes.set_yscale("log")
    axes.grid(alpha=0.3)
    return figure


def title_of(points: DataFrame, y: str) -> str:
    def listed(column: str) -> str:
        return ", ".join(dict.fromkeys(points[column].dropna()))

    clock = "call" if y == "call_time_s" else " and ".join(sorted(set(points["clock"])))
    on_cpu = set(points["memory"]) == {"host"}
    where = "the CPU" if on_cpu else listed("hardware")
    what = f"{listed('op').capitalize()} of {listed('type')}" if listed("op") else "Benchmarks"
    return f"{what} on {where} ({listed('origin')}, {clock} time)"
