"""Tunes 50 variants with an empty cache, then times them all at length to judge the winner."""

import os
import sys
import tempfile
import time

from program import rows_of

KERNEL = ["--source=tests/fixtures/kernels/tunable.cu", "--block=32..512", "--sizes=2^26"]
GOAL_S = 30
GOAL_RATIO = 1.02


def main() -> bool:
    start = time.monotonic()
    ranking = rows_of("tune", *KERNEL, "--param=ITEMS=1..10:+1")
    seconds = time.monotonic() - start
    winner = next(row for row in ranking if row["variant"] != "cub")
    entries = [f"--entry=reduce<{items}>" for items in range(1, 11)]
    points = rows_of("run", *KERNEL, *entries, "--point-time=1", "--processes=5")
    times = {
        f"ITEMS={point['kernel'].split('<')[1][:-1]}, block {point['block']}": float(
            point["time_s"]
        )
        for point in points
    }
    best = min(times, key=times.__getitem__)
    ratio = times[winner["variant"]] / times[best]
    print(f"{len(times)} variants in {seconds:.1f} s, goal {GOAL_S}")
    print(f"at length, from {times[best] * 1e6:.1f} to {max(times.values()) * 1e6:.1f} µs")
    print(f"{winner['variant']} takes {ratio:.4f} of the time of {best}, goal {GOAL_RATIO}")
    return seconds < GOAL_S and ratio <= GOAL_RATIO


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        sys.exit(not main())
