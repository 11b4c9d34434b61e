// Two ways for a block to add up floats without rounding, at a speed that does not depend on them.
// Each takes `capacity` additions by every thread before it must be moved to a long sum.
#pragma once

#include <warpfold/detail/folds.cuh>
#include <warpfold/detail/long_sum.cuh>

namespace warpfold::detail {

constexpr unsigned exact_block = min_block;

/// A double has 29 bits more than a float. That is room for the floats of 16 neighbouring exponents
/// and for 2^14 additions, so each thread keeps 16 doubles in shared memory and adds every element
/// to the one for its exponent: a load, an add and a store.
class ExponentBins {
 public:
  static constexpr unsigned capacity = 1 << 14;

  __device__ void clear() {
#pragma unroll
    for (unsigned bin = 0; bin < count; ++bin) {
      sum_[bin][threadIdx.x] = 0;
    }
  }

  __device__ void add(float x, LongSum<float>& /*total*/) {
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

/// With integers alone. There is a 32-bit counter for every eighth power of two. The significand,
/// shifted to the nearest below, is cut into 16-bit digits, and each is added to its counter by one
/// atomic instruction. Every lane has a copy of the counters in a shared-memory bank of its own.
template <class Real>
class DigitBins {
 public:
  static constexpr unsigned capacity = (1 << 15) / (exact_block / 32);

  __device__ void clear() {
    for (unsigned i = threadIdx.x; i < count * quads; i += exact_block) {
      counters_[i] = {0, 0, 0, 0};
    }
    __syncthreads();
  }

  __device__ void add(Real x, LongSum<Real>& total) {
    const auto bits = bit_cast<BitsOf<Real>>(x);
    const auto field = static_cast<unsigned>(bits >> fraction_bits<Real>) & last_field;
    if (field == last_field) {
      total.add_non_finite(x);
      return;
    }
    constexpr Signed hidden = Signed{1} << fraction_bits<Real>;
    const Signed significand = (bits & (hidden - 1)) | (field != 0 ? hidden : 0);
    const unsigned position = max(field, 1U) - 1 + Format<Real>::least_bit;
    const Signed shifted = significand << position % 8;
    const Signed amount = static_cast<Signed>(bits) < 0 ? -shifted : shifted;
    int* counter = reinterpret_cast<int*>(counters_) + position / 8 * 32 + threadIdx.x % 32;
#pragma unroll
    for (unsigned k = 0; k < digits; ++k) {
      const auto digit = static_cast<int>(amount >> 16 * k);
      atomicAdd(counter + 2 * 32 * k, k < digits - 1 ? digit & 0xffff : digit);
    }
  }

  /// Called by the whole block between two barriers.
  __device__ void move_to(LongSum<Real>& total) const {
    for (unsigned bin = threadIdx.x; bin < count; bin += exact_block) {
      int64_t amount = 0;
#pragma unroll
      for (unsigned k = 0; k < quads; ++k) {
        const int4 quad = counters_[bin * quads + (bin + k) % quads];  // lanes start apart
        amount += int64_t{quad.x} + quad.y + quad.z + quad.w;
      }
      total.add(amount, 8 * bin);
    }
  }

 private:
  using Signed = If<sizeof(Real) == 4, int32_t, int64_t>;
  static constexpr unsigned last_field = 2 * exponent_bias<Real> + 1;
  static constexpr unsigned digits = sizeof(Real) / 2;
  static constexpr unsigned count = last_field / 8 + 2 * digits - 1;
  static constexpr unsigned quads = 32 / 4;
  int4 counters_[count * quads];
};

}  // namespace warpfold::detail
