"""--python: a user's own function, and all that can go wrong with one."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from commands import PROGRAM, faults, run, warpfold, write


def functions(*names: str) -> str:
    return " ".join(f"--python mine.py:{name}" for name in names)


def test_right_and_wrong_results_are_told_apart(tmp_path: Path) -> None:
    write(
        tmp_path,
        """
        def reduce(x): return float(x.sum())
        def drops_one(x): return x[:-1].sum()
        def reads_past(x):
            import numpy as np
            return np.lib.stride_tricks.as_strided(x, (len(x) + 1,)).sum()
        def remembers(x, first=[]):
            first.append(x.sum())
            return first[0]
        def in_place(x):
            x[0] = x.sum()
            return x[0]
        def too_many(x): return x[:2]
        def forgets(x): x.sum()
        """,
    )
    names = ("in_place", "drops_one", "reads_past", "remembers", "too_many", "forgets", "absent")
    printed = run(f"{functions(*names)} --python mine.py --sizes 1000", tmp_path)
    assert printed.status == 1
    found = {point["kernel"].removeprefix("mine.py:"): point for point in printed.points}
    assert {name: point["status"] for name, point in found.items()} == {
        "in_place": "ok",
        "mine.py": "ok",
        **dict.fromkeys(["drops_one", "reads_past", "remembers"], "wrong"),
        **dict.fromkeys(["too_many", "forgets", "absent"], "failed"),
    }
    assert "returned 2 numbers, and this case has 1" in found["too_many"]["note"]
    assert "returned NoneType" in found["forgets"]["note"]
    assert "mine.py has no function absent" in found["absent"]["note"]


def test_it_gets_the_axis_the_second_input_or_the_offsets(tmp_path: Path) -> None:
    write(
        tmp_path,
        """
        import numpy as np
        def with_axis(x, axis): return x.sum(axis)
        def last_axis(x, tile=128):
            assert tile == 128
            return x.sum(-1)
        def dot(x, y): return x @ y
        def segments(x, offsets): return [x[a:b].sum() for a, b in zip(offsets, offsets[1:])]
        def sort(x): return np.sort(x)
        """,
    )
    values = "--type i32 --values 1,2,3,40,50,60"
    cases: list[tuple[str, list[object]]] = [
        (f"{functions('with_axis', 'last_axis')}", [156, 156]),
        (f"{functions('with_axis', 'last_axis')} --shape 2x3", ["[6 150]", "[6 150]"]),
        (f"{functions('with_axis')} --shape 2x3 --axis 0", ["[41 52 63]"]),
        (f"{functions('dot')} --op dot --values2 1,1,1,0,0,2", [126]),
    ]
    for settings, results in cases:
        points = run(f"{settings} {values}", tmp_path).points
        assert [(point["status"], point["result"]) for point in points] == [
            ("ok", result) for result in results
        ]
    for settings in ("mine.py:segments --segments pareto:9", "mine.py:sort --op sort"):
        assert run(f"--python {settings} --sizes 99", tmp_path).points[0]["status"] == "ok"


@pytest.mark.parametrize(
    ("imports", "option", "kind"),
    [
        ("# import torch", "", "ndarray"),
        ("import math, torch.nn as nn", "", "Tensor"),
        ("def unused():\n    from torch import nn", "--array numpy", "ndarray"),
    ],
)
def test_the_array_follows_the_imports_and_is_no_copy(
    tmp_path: Path, imports: str, option: str, kind: str
) -> None:
    body = f"""
import numpy as np
def reduce(x):
    assert type(x).__name__ == "{kind}"
    # A copy would be aligned, and not have the poison after it.
    view = np.asarray(x)
    assert view.ctypes.data % 4096 == 12
    assert np.isnan(np.lib.stride_tricks.as_strided(view, (101,))[100])
    return x.sum()
"""
    write(tmp_path, imports + body)
    points = run(f"--python mine.py {option} --sizes 100 --offset 3", tmp_path).points
    assert points[0]["status"] == "ok", faults(points)


def test_a_result_may_be_of_the_inputs_16_bit_type(tmp_path: Path) -> None:
    write(
        tmp_path,
        """
        import torch
        def total(x, axis): return x.float().sum(axis).to(x.dtype)
        def mean(x, axis): return x.float().mean(axis).to(x.dtype)
        def drops_one(x, axis): return total(x[..., :-1], axis)
        """,
    )
    settings = "--type f16,bf16 --shape 7x999"
    sums = run(f"{functions('total', 'drops_one')} {settings}", tmp_path)
    assert sums.statuses("mine.py:total") == ["ok", "ok"], faults(sums.points)
    assert sums.statuses("mine.py:drops_one") == ["wrong", "wrong"]
    means = run(f"{functions('mean', 'total')} --op mean {settings}", tmp_path)
    assert means.statuses("mine.py:mean") == ["ok", "ok"], faults(means.points)
    assert means.statuses("mine.py:total") == ["wrong", "wrong"]


@pytest.mark.parametrize(
    ("mishap", "words"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero, at mine.py:3 in mishap (1 / 0), called"),
        ("sys.exit(0)", "SystemExit: 0, at mine.py:3"),
        ("ctypes.string_at(0)", "Segmentation fault), at "),
        ("os._exit(0)", "Python ended (exit status 0"),
        ("time.sleep(600)", "passed the limit of 1"),
    ],
)
def test_a_failure_costs_one_point(tmp_path: Path, mishap: str, words: str) -> None:
    write(
        tmp_path,
        f"""
        import ctypes, os, sys, time
        def mishap():
            {mishap}
        calls = []
        def reduce(x):
            calls.append(len(x))
            if len(x) == 20 and calls.count(20) == 4:  # among the samples
                mishap()
            return x.sum()
        """,
    )
    settings = "--kernel numpy,cpu-sequential --sizes 10,20,30 --launch-limit 1"
    printed = run(f"--python mine.py {settings}", tmp_path)
    assert printed.status == 1
    assert printed.statuses("mine.py") == ["ok", "failed", "ok"]
    assert printed.statuses("numpy") == printed.statuses("cpu-sequential") == ["ok"] * 3
    (note,) = faults(printed.points)
    assert words in note
    assert mishap == "os._exit(0)" or "called from mine.py:8 in reduce" in note


def test_a_function_that_always_crashes_does_not_end_the_run(tmp_path: Path) -> None:
    write(tmp_path, "import os\ndef reduce(x): os.abort()")
    assert run("--python mine.py --sizes 1..6:+1", tmp_path).statuses("mine.py") == ["failed"] * 6


def test_printing_and_a_slow_first_call_cost_nothing(tmp_path: Path) -> None:
    write(
        tmp_path,
        """
        import os, sys, time
        print('{"message":"done"}')
        compiled = []
        def reduce(x):
            if not compiled:
                compiled.append(time.sleep(1.2))
            os.write(1, b"no line end")
            print("x" * 100_000, file=sys.stderr)
            assert sys.stdin.read() == ""
            return x.sum()
        """,
    )
    (point,) = run("--python mine.py --sizes 10 --launch-limit 1", tmp_path).points
    assert point["status"] == "ok", point
    assert max(point["call_ns"]) < 1e9


def test_a_bad_file_says_what_is_wrong(tmp_path: Path) -> None:
    write(tmp_path, "\nx = 1\ndef reduce(x:\n", "syntax.py")
    write(tmp_path, "import no_such_package", "needs.py")
    printed = run("--python syntax.py --python needs.py --sizes 8", tmp_path)
    assert [point["status"] for point in printed.points] == ["failed", "skipped"]
    assert "at syntax.py:2" in printed.points[0]["note"]
    assert "pip install no_such_package" in printed.points[1]["note"]
    for settings, words in [
        ("--python absent.py", "absent.py"),
        ("--python mine.cu", "neither FILE.py nor"),
        ("--python needs.py:", "neither FILE.py nor"),
        ("--python needs.py --python ./needs.py", "two functions"),
        ("--python needs.py --array jax", "numpy, torch"),
        ("--array torch", "--python"),
        ("--source needs.py", "with --python"),
    ]:
        printed = run(settings, tmp_path)
        assert (printed.status, words in printed.err) == (2, True), printed.err


def test_a_file_as_windows_saves_it_imports_its_neighbour(tmp_path: Path) -> None:
    folder = tmp_path / "my: kernels"
    folder.mkdir()
    write(folder, "def total(x): return x.sum()", "helper.py")
    source = "from helper import total  # µ\r\ndef reduce(x):\r\n\treturn total(x)\r\n"
    (folder / "numpy.py").write_bytes(source.encode("utf-16"))
    printed = run("--python 'my: kernels/numpy.py' --values 1,2 -o run.json", tmp_path)
    assert printed.points[0]["result"] == 3
    assert "my: kernels" not in (tmp_path / "run.json").read_text()


def test_opening_a_run_runs_none_of_it(tmp_path: Path) -> None:
    write(tmp_path, "open('ran', 'w').close()\ndef reduce(x): return x.sum()")
    assert run("--python mine.py --sizes 8 -o run.json", tmp_path).status == 0
    (tmp_path / "ran").unlink()
    assert "def reduce" in warpfold("show run.json --format json", tmp_path).out
    assert warpfold("compare run.json run.json", tmp_path).status == 0
    assert not (tmp_path / "ran").exists()


def test_a_library_is_refused_managed_memory(tmp_path: Path) -> None:
    package = tmp_path / "rmm"  # a stand-in, as the real ones need a GPU
    package.mkdir()
    write(package, "", "__init__.py")
    write(package, "def ManagedMemoryResource(): open('allocated', 'w').close()", "mr.py")
    write(tmp_path, "from rmm.mr import ManagedMemoryResource\nManagedMemoryResource()")
    (point,) = run("--python mine.py --sizes 8", tmp_path).points
    assert point["status"] == "skipped"
    assert "WARPFOLD_MANAGED_LIMIT" in point["note"]
    assert not (tmp_path / "allocated").exists()


def test_ctrl_c_ends_python_too(tmp_path: Path) -> None:
    write(tmp_path, "import os, time\nos.symlink(str(os.getpid()), 'pid')\ntime.sleep(600)")
    with subprocess.Popen(
        [PROGRAM, "run", "--python", "mine.py", "--sizes", "8"],
        cwd=tmp_path,
        env={**os.environ, "WARPFOLD_PYTHON": sys.executable},
    ) as process:
        while not (tmp_path / "pid").is_symlink():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    memory_map = Path("/proc", os.readlink(tmp_path / "pid"), "maps")
    for _ in range(3000):
        if subprocess.run(["grep", "-qs", ".", memory_map], check=False).returncode != 0:
            return
        time.sleep(0.01)
    pytest.fail("Python outlived the run")


def test_a_variance_may_round_its_mean_but_not_cancel(tmp_path: Path) -> None:
    write(
        tmp_path,
        """
        def welford(x):
            mean = squares = 0 * x[0]
            for count, row in enumerate(x, 1):
                step = row - mean
                mean = mean + step / count
                squares = squares + step * (row - mean)
            return squares / len(x)
        def cancels(x): return (x * x).mean(0) - x.mean(0) ** 2
        """,
    )
    settings = "--op variance --shape 3x70001 --axis 0"
    printed = run(f"{functions('welford', 'cancels')} {settings}", tmp_path)
    assert [point["status"] for point in printed.points] == ["ok", "wrong"], faults(printed.points)
