"""Prints the counters of five ladder steps, as Warpfold / as Nsight Compute reads them."""

import csv
import subprocess
import tempfile

from program import WARPFOLD, rows_of

KERNELS = ["divergent-shared", "strided-shared", "sequential-shared", "grid-stride", "shuffle"]
SIZE = "--sizes=2^26"
DURATION = "gpu__time_duration.sum"
OF_PEAK = ".avg.pct_of_peak_sustained_elapsed"
METRICS = {
    "dram_bytes": "dram__bytes.sum",
    "instructions": "smsp__inst_executed.sum",
    "shared_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum",
    "bank_conflicts": "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum",
    "dram_load_percent": "dram__throughput" + OF_PEAK,
    "l2_load_percent": "lts__throughput" + OF_PEAK,
    "l1_load_percent": "l1tex__throughput" + OF_PEAK,
    "issue_load_percent": "smsp__issue_active" + OF_PEAK,
    "achieved_occupancy_percent": "sm__warps_active.avg.pct_of_peak_sustained_active",
    "active_lanes": "smsp__thread_inst_executed_per_inst_executed.ratio",
    "stall_long_scoreboard_percent": "smsp__warp_issue_stalled_long_scoreboard_per_warp_active.pct",
    "stall_barrier_percent": "smsp__warp_issue_stalled_barrier_per_warp_active.pct",
}


def by_ncu(kernel: str) -> dict[str, float]:
    """Totals are added over the launches of one call. The rest are weighted by duration."""
    with tempfile.NamedTemporaryFile("r") as log:
        ncu = (
            "ncu --target-processes all --clock-control none --nvtx --nvtx-include profiled-call/ "
            f"--csv --print-units base --metrics {DURATION},{','.join(METRICS.values())}"
        )
        command = [*ncu.split(), "--log-file", log.name, WARPFOLD, "run", "--kernel", kernel, SIZE]
        subprocess.check_output(command)
        rows = list(csv.DictReader(line for line in log if line.startswith('"')))

    def launches(metric: str) -> list[float]:
        values = (row["Metric Value"] for row in rows if row["Metric Name"] == metric)
        return [float(value.replace(",", "")) for value in values]

    weights = [duration / sum(launches(DURATION)) for duration in launches(DURATION)]
    return {
        column: sum(
            value * (1 if metric.endswith(".sum") else weight)
            for value, weight in zip(launches(metric), weights, strict=True)
        )
        for column, metric in METRICS.items()
    }


def main() -> None:
    points = rows_of("run", "--counters", "--kernel", ",".join(KERNELS), SIZE)
    theirs = [by_ncu(point["kernel"]) for point in points]
    print("counter", *(point["kernel"] for point in points), sep=" | ")
    for column in METRICS:
        pairs = zip(points, theirs, strict=True)
        print(column, *(f"{float(a[column]):.4g} / {b[column]:.4g}" for a, b in pairs), sep=" | ")


if __name__ == "__main__":
    main()
