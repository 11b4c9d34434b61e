"""The built program, for the benchmarks that need a GPU."""

import csv
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
WARPFOLD = str(Path(os.environ.get("WARPFOLD_BUILD", ROOT / "build")) / "bin/warpfold")


def rows_of(*words: str) -> list[dict[str, str]]:
    """What `warpfold WORDS --format csv` prints."""
    printed = subprocess.check_output([WARPFOLD, *words, "--format=csv"], cwd=ROOT, text=True)
    return list(csv.DictReader(printed.splitlines()))
