#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace wf {

__extension__ using Int128 = __int128;

/// The sum of any number of doubles with no rounding: one wide integer for each exponent.
class ExactSum {
 public:
  void add(double x) {
    const auto bits = std::bit_cast<uint64_t>(x);
    const uint64_t exponent = bits >> 52 & 0x7ffU;
    if (exponent == 0x7ff) {
      non_finite_ += x;
      return;
    }
    const auto significand =
        static_cast<int64_t>((bits & ((1ULL << 52) - 1)) | (exponent == 0 ? 0 : 1ULL << 52));
    const int64_t sign = static_cast<int64_t>(bits) >> 63;
    bins_[exponent == 0 ? 1 : exponent] += (significand ^ sign) - sign;
  }

  void add(const ExactSum& other);

  /// The sum to 64 bits, rounded to odd, so that converting it to double or float rounds correctly.
  long double total() const;

 private:
  std::array<Int128, 2047> bins_{};
  double non_finite_ = 0;
};

}  // namespace wf
