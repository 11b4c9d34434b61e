"""The kernels `numpy` and `torch`, on the CPU."""

import csv
import platform
from pathlib import Path

import numpy as np
import pytest
from commands import FOLDS, faults, run, warpfold, write

TYPES = "i8,u8,i16,u16,i32,u32,i64,f16,bf16,f32,f64"


@pytest.mark.parametrize(
    "settings",
    [
        f"--op {FOLDS},histogram,sort --type {TYPES},u64 --sizes 0,1001 --offset 1",
        f"--op {FOLDS} --type {TYPES} --shape 3x33x5 --axis 1,2",
        "--op sum,product,min,max,mean --type i32,f16,f32,f64 --sizes 301 --segments uniform:1",
    ],
)
def test_every_operation_and_type_passes_the_checks(settings: str) -> None:
    printed = warpfold(f"check --kernel numpy,torch {settings} --format csv")
    rows = {row["kernel"]: row for row in csv.DictReader(printed.out.splitlines())}
    for kernel in ("numpy", "torch"):
        assert (rows[kernel]["wrong"], rows[kernel]["failed"]) == ("0", "0"), rows[kernel]["note"]
        assert int(rows[kernel]["ok"]) > int(rows[kernel]["skipped"]), rows[kernel]["note"]


def test_they_take_turns_with_the_others_and_leave_their_versions(tmp_path: Path) -> None:
    printed = run("--kernel cpu-sequential,numpy,torch --values 1,5,3 -o run.json", tmp_path)
    assert printed.status == 0
    assert [(point["result"], point["memory"]) for point in printed.points] == [(9, "host")] * 3
    assert all(len(point["call_ns"]) >= 3 for point in printed.points)
    python = f"Python {platform.python_version()}"
    assert printed.of("numpy")[0]["versions"] == f"{python}, numpy {np.__version__}"
    assert printed.of("torch")[0]["versions"].startswith(f"{python}, torch ")
    assert f"numpy {np.__version__}, torch " in warpfold("show run.json", tmp_path).out

    text = (tmp_path / "run.json").read_text()
    (tmp_path / "old.json").write_text(text.replace(f"numpy {np.__version__}", "numpy 1.0"))
    compared = warpfold("compare old.json run.json", tmp_path)
    assert "version of Python or a package" in compared.out + compared.err


def test_a_hot_cache_and_a_wide_sum() -> None:
    printed = run("--kernel numpy --type f16,i32 --accumulate wide --cache hot --sizes 5000")
    assert printed.statuses("numpy") == ["ok", "ok"], faults(printed.points)


def test_rounding_on_the_timed_input_is_an_error_to_report_and_no_fault(tmp_path: Path) -> None:
    write(tmp_path, "def reduce(x): return x.cumsum()[-1] / len(x)")
    (point,) = run("--python mine.py --op mean --values 0.1 --sizes 1e5", tmp_path).points
    assert point["status"] == "ok", point
    assert point["rel_error"] > 1e-4


def test_a_missing_interpreter_costs_only_its_points() -> None:
    printed = run("--kernel numpy,cpu-sequential --sizes 8", WARPFOLD_PYTHON="/no/such/python")
    assert printed.status == 0
    assert printed.statuses("cpu-sequential") == ["ok"]
    assert printed.statuses("numpy") == ["skipped"]
    assert "/no/such/python" in printed.of("numpy")[0]["note"]
    assert "WARPFOLD_PYTHON" in printed.of("numpy")[0]["note"]


@pytest.fixture
def telltale(tmp_path: Path) -> Path:
    """An interpreter that only leaves the file `started`."""
    script = tmp_path / "python3"
    script.write_text(f"#!/bin/sh\n: > {tmp_path}/started\n")
    script.chmod(0o755)
    return script


def test_python_is_started_only_when_a_case_needs_it(tmp_path: Path, telltale: Path) -> None:
    for command in (
        "list",
        "devices",
        "run --sizes 8",
        "run --kernel all --sizes 8",
        "check --quick --sizes 8",
        "run --kernel cupy,triton --sizes 8",
        "run --kernel torch --memory device --sizes 8",
    ):
        assert warpfold(command, WARPFOLD_PYTHON=str(telltale)).status in (0, 3)
        assert not (tmp_path / "started").exists(), command
    printed = run("--kernel numpy --sizes 8", WARPFOLD_PYTHON="", PATH=str(tmp_path))
    assert (tmp_path / "started").exists()
    assert "could not load the engine" in printed.points[0]["note"]
