"""Sets the device time of `torch` against what PyTorch's profiler gives for the same sums."""

import statistics
import sys

import torch
from program import rows_of

CALLS = 30
GOAL = 0.03


def profiled_us(n: int) -> tuple[float, float]:
    """A sum is a memset and a kernel. Medians of their durations, and of the span of the two."""
    x = torch.rand(n, device="cuda")
    other = torch.ones(2**28, device="cuda")
    x.sum()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        for _ in range(CALLS):
            other.dot(other)  # empties L2, and keeps the GPU busy until the sum is queued
            x.sum()
        torch.cuda.synchronize()
    memsets, kernels = (
        [event.time_range for event in profile.events() if event.name.startswith(name)]
        for name in ("Memset", "void at::native::reduce_kernel")
    )
    calls = list(zip(memsets, kernels, strict=True))
    return (
        statistics.median(memset.elapsed_us() + kernel.elapsed_us() for memset, kernel in calls),
        statistics.median(kernel.end - memset.start for memset, kernel in calls),
    )


def main() -> bool:
    met = True
    for point in rows_of("run", "--kernel=torch", "--sizes=2^26,2^28"):
        ours = float(point["time_s"]) * 1e6
        durations, span = profiled_us(int(point["n"]))
        print(f"{point['n']}: {ours:.1f} µs; the profiler's span {span:.1f}, sum {durations:.1f}")
        met &= abs(ours / span - 1) <= GOAL
    return met


if __name__ == "__main__":
    sys.exit(not main())
