// The true sum of doubles, rounded once. There are too many exponents for a bin each, so a thread
// keeps its sum as two doubles, and whatever even those cannot hold goes to the block's long sum.
// That is rare unless the elements differ by more than some 50 binary orders.
#pragma once

#include <warpfold/detail/exact_kernel.cuh>

namespace warpfold::detail {

struct DoublePair {
  /// Adds x to `sum`, and returns exactly what the rounding lost (Knuth's two-sum).
  static __device__ double absorb(double& sum, double x) {
    const double before = sum;
    sum = __dadd_rn(before, x);
    const double taken = __dsub_rn(sum, before);
    return __dadd_rn(__dsub_rn(before, __dsub_rn(sum, taken)), __dsub_rn(x, taken));
  }

  static __device__ __noinline__ void spill(double x, LongSum<double>& total) {
    const int64_t bits = __double_as_longlong(x);
    const auto exponent = static_cast<unsigned>(bits >> 52 & 0x7ff);
    const int64_t significand = (bits & 0xfffffffffffff) | int64_t{exponent != 0} << 52;
    if (exponent == 0x7ff) {
      total.add_non_finite(x);
    } else {
      total.add(bits < 0 ? -significand : significand, exponent == 0 ? 0 : exponent - 1);
    }
  }

  __device__ void add(double x, LongSum<double>& total) {
    if (fabs(x) < 0x1p960) {  // so that `high` cannot overflow
      x = absorb(low, absorb(high, x));
    }
    if (x != 0) {
      spill(x, total);
    }
  }

  double high = 0;
  double low = 0;
};

template <unsigned Loads>
__global__ void __launch_bounds__(exact_block)
    exact_double_kernel(const double* in, size_t n, double* out, Word* workspace) {
  __shared__ LongSum<double> total;
  total.clear();
  __syncthreads();

  DoublePair pair;
  const LineSplit<double> split(in, n);
  if (blockIdx.x == 0 && threadIdx.x < split.loose) {
    pair.add(in[split.index_of_loose(threadIdx.x)], total);
  }
  read_all<Loads>(split, [&](const Vector<double>& vector, size_t /*v*/) {
    pair.add(vector.item[0], total);
    pair.add(vector.item[1], total);
  });

  // Adding within the warp first keeps all but one lane from queueing at the same limbs.
#pragma unroll 1
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    const double high = __shfl_down_sync(whole_warp, pair.high, distance);
    const double low = __shfl_down_sync(whole_warp, pair.low, distance);
    if (threadIdx.x % 32 < distance) {
      pair.add(high, total);
      pair.add(low, total);
    }
  }
  if (threadIdx.x % 32 == 0) {
    DoublePair::spill(pair.high, total);
    DoublePair::spill(pair.low, total);
  }
  __syncthreads();
  total.finish(out, workspace);
}

}  // namespace warpfold::detail
