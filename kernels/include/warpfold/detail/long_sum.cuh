// A fixed-point number wide enough for any sum of floats, kept in a block's shared memory. Each
// 64-bit limb stands for 32 bits, so that 2^31 terms can go in before a carry has to move.
#pragma once

#include <warpfold/detail/mailbox.cuh>

namespace warpfold::detail {

template <class Real>
struct Format;

template <>
struct Format<float> {
  using Bits = uint32_t;
  static constexpr int precision = 24;
  static constexpr int limbs = 11;     // from 2^-150, for 2^64 terms below 2^128
  static constexpr int least_bit = 1;  // where the least subnormal stands
};

template <>
struct Format<double> {
  using Bits = uint64_t;
  static constexpr int precision = 53;
  static constexpr int limbs = 68;  // from 2^-1074
  static constexpr int least_bit = 0;
};

template <class Real>
class LongSum {
 public:
  __device__ void clear() {
    if (threadIdx.x < words) {
      word_[threadIdx.x] = 0;
    }
  }

  /// Adds amount * 2^position. Any thread may, at any time between two barriers.
  __device__ void add(int64_t amount, unsigned position) {
    const unsigned shift = position % 32;
    add_to(position / 32, static_cast<uint32_t>(static_cast<uint64_t>(amount) << shift));
    add_to(position / 32 + 1, static_cast<uint32_t>(amount >> (32 - shift)));
    add_to(position / 32 + 2, amount >> 32 >> (32 - shift));
  }

  __device__ void add_non_finite(double x) {
    // NaN counts as both infinities, since those two make NaN.
    add_to(not_below, !(x < 0));
    add_to(not_above, !(x > 0));
  }

  /// Called by the whole block after a barrier. Gathers all blocks' sums, and rounds once.
  __device__ void finish(Real* out, Word* workspace) {
    const unsigned t = threadIdx.x;
    int64_t term = t < words ? word_[t] : 0;
    // One round of carries makes the limbs small enough to add up over the grid.
    if (t < limbs) {
      term = (t < limbs - 1 ? term & 0xffffffff : term) + (t > 0 ? word_[t - 1] >> 32 : 0);
    }
    if (!is_last_block()) {
      if (t < words) {
        post_term(workspace + t, term);
      }
      return;
    }
    __syncthreads();
    if (t < words) {
      word_[t] = term + collect_terms(workspace + t);
    }
    __syncthreads();
    if (t == 0) {
      const Bits bits = rounded();
      memcpy(out, &bits, sizeof bits);
    }
  }

 private:
  using Bits = typename Format<Real>::Bits;
  static constexpr int precision = Format<Real>::precision;
  static constexpr int limbs = Format<Real>::limbs;
  static constexpr int not_below = limbs;  // counts +inf and NaN
  static constexpr int not_above = limbs + 1;
  static constexpr int words = limbs + 2;
  static constexpr Bits sign_bit = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits infinity = sign_bit - (Bits{1} << (precision - 1));

  __device__ void add_to(unsigned k, int64_t amount) {
    if (amount != 0) {
      atomicAdd(reinterpret_cast<Word*>(word_ + k), static_cast<Word>(amount));
    }
  }

  /// Multiplies by `sign` and moves all carries up. True if the result is negative.
  __device__ bool propagate(int sign) {
    int64_t carry = 0;
#pragma unroll 11
    for (int k = 0; k < limbs; ++k) {
      carry += sign * word_[k];
      word_[k] = carry & 0xffffffff;
      carry >>= 32;
    }
    return carry < 0;
  }

  /// The nearest float, ties to even.
  __device__ Bits rounded() {
    if (word_[not_below] != 0 || word_[not_above] != 0) {
      const bool both = word_[not_below] != 0 && word_[not_above] != 0;
      return both ? sign_bit - 1 : infinity | (word_[not_above] != 0 ? sign_bit : 0);
    }
    Bits sign = 0;
    while (propagate(sign == 0 ? 1 : -1) && sign == 0) {
      sign = sign_bit;  // once more, for the magnitude
    }
    int top = 0;
    int lowest = limbs;
#pragma unroll 11
    for (int k = 0; k < limbs; ++k) {
      top = word_[k] != 0 ? k : top;
      lowest = word_[k] != 0 && k < lowest ? k : lowest;
    }
    if (lowest == limbs) {
      return 0;
    }

    // The leading 64 bits, the last of which also tells whether anything lies below them.
    const auto limb = [&](int k) { return k < 0 ? 0 : static_cast<uint64_t>(word_[k]); };
    const int zeros = __clz(static_cast<int>(limb(top)));
    const uint64_t below = limb(top - 2) << zeros;
    const bool inexact = static_cast<uint32_t>(below) != 0 || lowest < top - 2;
    const uint64_t leading = (limb(top) << 32 | limb(top - 1)) << zeros | below >> 32 | inexact;

    // A subnormal result keeps fewer bits. The leading bit, and a carry, add to the exponent field.
    const int exponent = 32 * top + 32 - zeros - precision - Format<Real>::least_bit;
    const int dropped = 64 - precision + (exponent < 0 ? -exponent : 0);
    const uint64_t kept = leading >> dropped;
    const bool up = (leading << (64 - dropped) | (kept & 1)) > uint64_t{1} << 63;
    const uint64_t magnitude =
        (uint64_t(exponent < 0 ? 0 : exponent) << (precision - 1)) + kept + up;
    return sign | static_cast<Bits>(magnitude < infinity ? magnitude : infinity);
  }

  int64_t word_[words];
};

}  // namespace warpfold::detail
