// The true sum of floats, rounded once. Nothing rounds on the way, so the order cannot matter.
//
// A double has 29 bits more than a float. That is room for the floats of 16 neighbouring exponents
// and for 2^14 additions, so each thread keeps 16 doubles in shared memory and adds every element
// to the one for its exponent: a load, an add and a store, whatever the data.
#pragma once

#include <warpfold/detail/folds.cuh>
#include <warpfold/detail/long_sum.cuh>
#include <warpfold/detail/reading.cuh>

namespace warpfold::detail {

constexpr unsigned exact_block = min_block;

class ExponentBins {
 public:
  static constexpr unsigned capacity = 1 << 14;  // additions by each thread

  __device__ void clear() {
#pragma unroll
    for (unsigned bin = 0; bin < count; ++bin) {
      sum_[bin][threadIdx.x] = 0;
    }
  }

  __device__ void add(float x) {
    double wide;
    asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(x));  // keeps subnormals under any compiler flags
    sum_[__float_as_uint(x) >> 27 & 15][threadIdx.x] += wide;
  }

  /// Called by the whole block between two barriers. Sixteen threads add up each bin as integers.
  __device__ void move_to(LongSum<float>& total) const {
    constexpr unsigned team = exact_block / count;
    const unsigned bin = threadIdx.x / team;
    // Bin b holds multiples of 2^(16 b - 150).
    const double scale = __longlong_as_double(int64_t{1023 + 150 - 16 * int(bin)} << 52);
    int64_t amount = 0;
    double non_finite = 0;
#pragma unroll 4
    for (unsigned owner = threadIdx.x % team; owner < exact_block; owner += team) {
      const double x = sum_[bin][owner] * scale;
      const bool finite = fabs(x) < 0x1p54;
      amount += finite ? __double2ll_rn(x) : 0;
      non_finite += finite ? 0 : x;
    }
#pragma unroll
    for (unsigned distance = team / 2; distance > 0; distance /= 2) {
      amount += __shfl_xor_sync(whole_warp, amount, distance);
    }
    if (threadIdx.x % team == 0) {
      total.add(amount, 16 * bin);
    }
    if (non_finite != 0) {
      total.add_non_finite(non_finite);
    }
  }

 private:
  static constexpr unsigned count = 16;
  double sum_[count][exact_block];
};

template <class Element, unsigned Loads>
__global__ void __launch_bounds__(exact_block)
    exact_kernel(const Element* in, size_t n, float* out, Word* workspace) {
  __shared__ ExponentBins bins;
  __shared__ LongSum<float> total;
  total.clear();
  bins.clear();

  const LineSplit<Element> split(in, n);
  if (blockIdx.x == 0 && threadIdx.x < split.loose) {
    bins.add(static_cast<float>(in[split.index_of_loose(threadIdx.x)]));
  }
  // The bins are emptied into the long sum before they could round; one place is for a loose
  // element.
  constexpr unsigned rounds = (ExponentBins::capacity - 1) / (Loads * Vector<Element>::size);
  for (size_t first = blockIdx.x * exact_block;;) {
#pragma unroll 1
    for (unsigned k = 0; k < rounds && first < split.vectors;
         ++k, first += Loads * threads_in_grid()) {
      read_round<Loads>(split, first + threadIdx.x, threads_in_grid(),
                        [&](const Vector<Element>& vector, size_t /*v*/) {
#pragma unroll
                          for (const Element x : vector.item) {
                            bins.add(static_cast<float>(x));
                          }
                        });
    }
    __syncthreads();
    bins.move_to(total);
    __syncthreads();
    if (first >= split.vectors) {
      break;
    }
    bins.clear();
  }
  total.finish(out, workspace);
}

}  // namespace warpfold::detail
