"""Python kernels on a GPU. WARPFOLD_PYTHON, or else this Python, needs torch, cupy and triton."""

import csv
import os
import sys
from pathlib import Path

import pytest
from commands import FOLDS, ROOT, Printed, faults, run, warpfold, write

PYTHON = os.environ.get("WARPFOLD_PYTHON", sys.executable)


@pytest.fixture(autouse=True, scope="module")
def needs_gpu() -> None:
    (point,) = on_gpu("--kernel torch --memory device --sizes 1").points
    if point["status"] == "skipped":
        pytest.skip(point["note"])


def on_gpu(settings: str, folder: Path = ROOT) -> Printed:
    return run(settings, folder, gpu=True, WARPFOLD_PYTHON=PYTHON)


@pytest.mark.parametrize(
    ("kernels", "settings"),
    [
        ("torch,cupy,triton", f"--op {FOLDS},histogram,sort --sizes 0,1,1001,300007 --offset 0,1"),
        ("torch,cupy,triton", f"--op {FOLDS} --shape 1001x3,3x70001 --axis 0,1"),
        ("torch", "--op sum,product,min,max,mean --sizes 3001 --segments uniform:1,pareto:32"),
    ],
)
def test_the_libraries_pass_the_checks(kernels: str, settings: str) -> None:
    command = f"check --kernel {kernels} --type u8,i32,f16,bf16,f32 {settings} --format csv"
    printed = warpfold(command, gpu=True, WARPFOLD_PYTHON=PYTHON)
    rows = list(csv.DictReader(printed.out.splitlines()))
    assert len(rows) == len(kernels.split(","))
    for row in rows:
        assert (row["wrong"], row["failed"], row["ok"] != "0") == ("0", "0", True), row


def test_they_have_device_times_beside_every_other_kind_of_kernel() -> None:
    printed = on_gpu("--kernel torch,cupy,triton,cub,tuned,shuffle,cooperative --sizes 2^20")
    for point in printed.points:
        assert (point["status"], "device_ns" in point, "call_ns" in point) == ("ok", True, True)


def test_inputs_that_cross_the_bus() -> None:
    printed = on_gpu("--kernel torch,cupy --memory pinned,pageable,mapped --sizes 1001")
    assert not faults(printed.points)
    assert all(point["status"] == "ok" for point in printed.points if point["memory"] != "mapped")


def test_wrong_synchronising_and_slow_python(tmp_path: Path) -> None:
    write(
        tmp_path,
        """
        import time, torch
        def drops_one(x): return x[:-1].sum()
        def waits(x): return x.sum().item()
        def dawdles(x):
            time.sleep(0.02)
            return x.sum()
        compiled = torch.compile(lambda x: x.sum())
        """,
    )
    names = ("drops_one", "waits", "dawdles", "compiled")
    printed = on_gpu(" ".join(f"--python mine.py:{n}" for n in names) + " --sizes 4096", tmp_path)
    drops_one, waits, dawdles, compiled = printed.points
    assert drops_one["status"] == "wrong"
    assert (waits["status"], "device_ns" in waits) == ("ok", False)
    assert "synchronises" in waits["note"]
    assert dawdles["time_s"] < 0.02 <= dawdles["call_time_s"]
    assert (compiled["status"], "device_ns" in compiled) == ("ok", True), compiled


def test_a_failed_assertion_on_the_gpu_costs_one_point(tmp_path: Path) -> None:
    write(
        tmp_path,
        """
        import torch
        def reduce(x):
            torch._assert_async(torch.full((), len(x) != 20, device=x.device))
            return x.sum()
        """,
    )
    printed = on_gpu("--python mine.py --kernel cub --sizes 10,20,30", tmp_path)
    assert printed.statuses("mine.py") == ["ok", "failed", "ok"]
    assert printed.statuses("cub") == ["ok"] * 3


def test_numba_gets_a_cupy_array_and_managed_allocators_are_replaced(tmp_path: Path) -> None:
    # It only looks at the allocators, so nothing managed is allocated even if they are not.
    write(
        tmp_path,
        """
        import cupy, numpy
        vars(numpy).setdefault("row_stack", numpy.vstack)  # numba-cuda 0.30 needs it
        from numba import cuda
        assert cupy.cuda.malloc_managed.__name__ == cuda.managed_array.__name__ == "refuse"
        @cuda.jit
        def add_each(x, out):
            if cuda.grid(1) < x.size:
                cuda.atomic.add(out, 0, x[cuda.grid(1)])
        def reduce(x):
            out = cupy.zeros(1, x.dtype)
            add_each[x.size // 256 + 1, 256](x, out)
            return out
        """,
    )
    (point,) = on_gpu("--python mine.py --type i32 --sizes 1001", tmp_path).points
    assert point["status"] == "ok", point
