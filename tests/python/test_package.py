"""`pip install`, the module, and the notebook. The wheel takes the engine that is built already."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from commands import BUILD, ROOT, warpfold

RUN_CELLS = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in json.load(open(sys.argv[1]))["cells"]:
    if cell["cell_type"] == "code":
        result = shell.run_cell("".join(cell["source"]), store_history=True)
        result.raise_error()
        if picture := getattr(result.result, "_repr_svg_", None):
            open(f"{cell['id']}.svg", "w").write(picture())
"""


def python(home: Path, *words: str) -> str:
    """A Python that installs into `home`, with no network."""
    (home / "site").mkdir(exist_ok=True)
    variables = {
        "CUDA_VISIBLE_DEVICES": "",
        "IPYTHONDIR": str(home / "ipython"),
        "OMP_NUM_THREADS": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this as the value of build_isolation
        "PIP_NO_DEPS": "1",
        "PIP_NO_INDEX": "1",
        "PIP_TARGET": str(home / "site"),
        "PYTHONPATH": str(home / "site"),
        "WARPFOLD_BUILD": str(BUILD),
        "WARPFOLD_SOURCE": str(ROOT),
    }
    inherited = {name: value for name, value in os.environ.items() if name != "WARPFOLD_PYTHON"}
    done = subprocess.run(
        [sys.executable, *words],
        cwd=home,
        env={**inherited, **variables},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def home(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """After the notebook has run there, and so has installed the package."""
    folder: Path = tmp_path_factory.mktemp("home")
    python(folder, "-c", RUN_CELLS, str(ROOT / "examples/t4.ipynb"))
    return folder


def script(home: Path, source: str) -> str:
    (home / "script.py").write_text(textwrap.dedent(source))
    return python(home, "script.py")


def test_the_notebook_draws_its_runs_and_saves_them(home: Path) -> None:
    pictures = [path.read_text() for path in home.glob("cell-*.svg")]
    assert len(pictures) == 2
    assert any("mine.py" in text and "wrong: drops_the_last.py" in text for text in pictures)
    race = json.loads((home / "race.json").read_text())
    assert {(point["kernel"], point["status"]) for point in race["points"]} == {
        ("torch", "ok"),
        ("numpy", "ok"),
        ("mine.py", "ok"),
        ("drops_the_last.py", "wrong"),
    }
    assert race["own_kernels"][0]["source"].startswith("import torch\n\nTILE = 1024\n\ndef mine(x)")
    assert "cpu-sequential" in warpfold("show ladder.json", home).out


def test_the_package_has_the_command_and_types_but_no_window(home: Path) -> None:
    printed = python(home, "site/bin/warpfold", "run", "--kernel=numpy", "--values=1,5,3")
    assert "numpy" in printed
    assert "skipped" not in printed
    assert (home / "site/warpfold/py.typed").exists()
    assert os.listdir(home / "site/warpfold/engine/bin") == ["warpfold"]


def test_any_callable_can_be_measured(home: Path) -> None:
    (home / "library.py").write_text("def total(x): return x.sum()")
    script(
        home,
        """
        import functools
        import numpy as np
        import library
        import warpfold

        WEIGHTS = np.ones(6, np.int32)

        def twice(function):
            return functools.wraps(function)(lambda x: 2 * function(x))

        @twice
        def doubled(x):
            return x @ WEIGHTS

        def scaled(factor):
            return lambda x: factor * x.sum()

        class Summer:
            def __call__(self, x):
                return sum(x.tolist())

        run = warpfold.run(
            doubled, scaled(1), scaled(3), Summer(), library.total, np.sum, "library.py:total",
            {"=a $b$/c": functools.partial(np.sum, dtype=np.int64)},
            input=np.arange(6, dtype=np.int32), point_time=0.001,
        )
        found = {point["kernel"]: point["result"] for point in run.data["points"]}
        assert found == {
            "doubled.py": 30, "lambda.py": 15, "lambda-2.py": 45, "Summer.py": 15, "total.py": 15,
            "sum.py": 15, "library.py:total": 15, "a bc.py": 15,
        }, run
        """,
    )


def test_runs_are_loaded_tabled_and_saved(home: Path) -> None:
    script(
        home,
        """
        import threading
        import pytest
        import warpfold

        ladder = warpfold.load("recorded:h100/ladder")
        table = ladder.table()
        assert len(table) == len(ladder.data["points"])
        assert table["time_s"].dtype == float
        assert "H100" in ladder.plot().axes[0].get_title("left")
        assert warpfold.load("recorded:h100/rows").plot().axes[0].get_xlabel() == "Row width"
        for name in ("a.json", "a.json.gz", "a.csv"):
            ladder.save(name)
            assert warpfold.load(name).table()["time_s"].equals(table["time_s"])

        run = warpfold.run(kernel=["numpy"], shape=(2, 3), axis=[0, -1], values=range(6))
        assert sorted(run.table()["result"]) == ["[3 12]", "[3 5 7]"]
        skipped = warpfold.run(kernel="cupy", sizes=8)
        assert skipped._repr_svg_() is None and "skipped" in repr(skipped)

        lock = threading.Lock()
        for mistake, words in [
            (lambda: warpfold.run(kernel="tourch"), "tourch"),
            (lambda: warpfold.run(colour="red"), "colour"),
            (lambda: warpfold.run(lambda x: lock), "cannot pass"),
            (lambda: warpfold.load("absent.json"), "absent.json"),
            (lambda: ladder.save("a.txt"), "must end in"),
            (lambda: ladder.plot("speed"), "no column"),
        ]:
            with pytest.raises(warpfold.WarpfoldError, match=words):
                mistake()
        """,
    )
