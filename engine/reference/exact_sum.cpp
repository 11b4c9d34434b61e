#include "engine/reference/exact_sum.hpp"

#include <bitset>
#include <cmath>
#include <limits>

namespace wf {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

/// Bit k has the weight of bin k. The room above is for carries.
using Digits = std::bitset<2047 + 129>;

/// The sum times `sign` in two's complement.
template <class Bins>
Digits to_binary(const Bins& bins, int sign) {
  Digits digits;
  Int128 carry = 0;
  for (size_t k = 0; k < digits.size(); ++k) {
    carry += k < bins.size() ? sign * bins[k] : 0;
    digits[k] = (carry & 1) != 0;
    carry >>= 1;
  }
  return digits;
}

}  // namespace

void ExactSum::add(const ExactSum& other) {
  for (size_t k = 0; k < bins_.size(); ++k) {
    bins_[k] += other.bins_[k];
  }
  non_finite_ += other.non_finite_;
}

long double ExactSum::total() const {
  if (non_finite_ != 0) {
    return non_finite_;
  }
  Digits digits = to_binary(bins_, 1);
  const bool negative = digits[digits.size() - 1];
  if (negative) {
    digits = to_binary(bins_, -1);
  }
  int length = static_cast<int>(digits.size());
  while (length > 0 && !digits[length - 1]) {
    --length;
  }
  const int dropped = std::max(length - 64, 0);
  const bool inexact = (digits << (digits.size() - dropped)).any();
  const uint64_t leading = (digits >> dropped).to_ullong() | (inexact ? 1U : 0U);
  const long double magnitude = std::ldexp(static_cast<long double>(leading), dropped - 1075);
  return negative ? -magnitude : magnitude;
}

}  // namespace wf
