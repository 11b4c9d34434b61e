// An input is a function of the index, so any part of it can be made on any thread, and none of it
// has to be kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "engine/core/case.hpp"

namespace wf {

/// Writes elements first to first + count - 1. A second input starts at element n.
using Generator = std::function<void(uint64_t first, uint64_t count, std::byte* out)>;

template <class T, class ElementAt>
Generator generator_of(const ElementAt& element_at) {
  return [element_at](uint64_t first, uint64_t count, std::byte* out) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the stores cannot alias a copy
    const ElementAt at = element_at;
    auto* elements = reinterpret_cast<T*>(out);
    for (uint64_t i = 0; i < count; ++i) {
      elements[i] = static_cast<T>(at(first + i));
    }
  };
}

/// Spreads every bit of x over the whole result, one to one (the finaliser of SplitMix64).
constexpr uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

/// Seeded random numbers, addressed by index.
class Noise {
 public:
  explicit constexpr Noise(uint64_t seed, uint64_t stream = 0)
      : key_(scramble(scramble(seed + 1) + stream)) {}

  constexpr uint64_t bits(uint64_t index) const {
    return scramble(key_ + index * 0x9e3779b97f4a7c15);
  }
  /// From 0 to bound - 1.
  constexpr uint64_t below(uint64_t bound, uint64_t index) const {
    return static_cast<uint64_t>(
        __extension__(static_cast<unsigned __int128>(bits(index)) * bound) >> 64);
  }
  /// In [0, 1), on a grid of this many bits.
  constexpr double fraction(int precision, uint64_t index) const {
    return static_cast<double>(static_cast<int64_t>(bits(index) >> (64 - precision))) /
           static_cast<double>(int64_t{1} << precision);
  }

 private:
  uint64_t key_;
};

/// The input that is timed: a pattern, or the user's numbers, repeated if n is larger than they
/// are many. Throws an InputError for numbers or a file that do not fit the type.
Generator timed_input(const InputSpec& input);

}  // namespace wf
