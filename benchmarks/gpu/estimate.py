"""Sets the estimate against measured times of users' kernels, which it was not fitted to.

    estimate.py GPU FOLDER [FILE.cu...]

GPU is h100 or h200. The runs are measured into FOLDER, unless they are there already. With no
files, it takes the tests' kernels for whole arrays. A file should have one kernel.
"""

import statistics
import sys
from pathlib import Path

from program import ROOT, rows_of

KERNELS = """async_copy atomic_partials bulk_copy class_members cluster compare_and_swap
constant_stride exits_early float4_input fp8_input grid_sync int8_input maximum runtime_launch
scratch_pointer square_blocks template_from_launch ticket_cleared_by_host two_slots_a_thread
two_stages unsigned_minimum vector_atomic"""


def case(source: Path) -> list[str]:
    return [f"--source={source}", "--sizes=2^12..2^26:x4"]


def measured(source: Path, folder: Path) -> list[dict[str, str]]:
    saved = folder / f"{source.stem}.json"
    if not saved.exists():
        rows_of("run", *case(source), "--time-limit=0.05", "--point-time=0.05", "-o", str(saved))
    return rows_of("show", str(saved))


def main(gpu: str, folder: Path, sources: list[Path]) -> bool:
    ratios: list[float] = []
    for source in sources:
        times = {(row["kernel"], row["n"]): row["time_s"] for row in measured(source, folder)}
        mine = [
            float(row["estimated_time_s"]) / float(time)
            for row in rows_of("estimate", *case(source), "--gpu", gpu)
            if row["estimated_time_s"] and (time := times.get((row["kernel"], row["n"])))
        ]
        print(source.name, *(f"{ratio:.2f}" for ratio in mine))
        ratios += mine
    errors = [abs(ratio - 1) for ratio in ratios]
    close = statistics.mean(error <= 0.25 for error in errors)
    far = sum(not 0.5 <= ratio <= 2 for ratio in ratios)
    print(
        f"{len(ratios)} cases, median error {statistics.median(errors):.0%}, {close:.0%} within "
        f"25%, {far} beyond a factor of 2, from {min(ratios):.2f} to {max(ratios):.2f}"
    )
    return close >= 0.8 and far == 0


if __name__ == "__main__":
    runs, *files = (Path(name).resolve() for name in sys.argv[2:])
    fixtures = [ROOT / f"tests/fixtures/kernels/{kernel}.cu" for kernel in KERNELS.split()]
    sys.exit(not main(sys.argv[1], runs, files or fixtures))
