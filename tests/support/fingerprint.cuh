// A user's operation that notices a dropped, repeated or misnumbered element, and a wrong length.
#pragma once

#include <warpfold/operations.cuh>

template <class T, class Word, unsigned Words>
struct Fingerprint {
  using Element = T;
  struct Value {
    Word word[Words] = {};  // NOLINT(modernize-avoid-c-arrays)
  };
  using Result = uint32_t;

  static WARPFOLD_ANYWHERE Value identity() { return {}; }
  static WARPFOLD_ANYWHERE Value load(T x, size_t i) {
    const uint64_t sum = static_cast<uint64_t>(x) + 1000 * i + 1;
    const auto mixed = static_cast<uint32_t>(sum * 0x9e3779b97f4a7c15 >> 32);
    Value value;
    for (unsigned k = 0; k < Words; ++k) {
      value.word[k] = static_cast<Word>(static_cast<Word>(mixed ^ mixed >> 15) + k);
    }
    return value;
  }
  static WARPFOLD_ANYWHERE Value load(T x, T y, size_t i) {
    return load(static_cast<T>(x * 3 + y), i);
  }
  static WARPFOLD_ANYWHERE Value combine(Value a, Value b) {
    for (unsigned k = 0; k < Words; ++k) {
      a.word[k] = static_cast<Word>(a.word[k] + b.word[k]);
    }
    return a;
  }
  static WARPFOLD_ANYWHERE uint32_t finalize(Value value, size_t n) {
    auto result = static_cast<uint32_t>(n) + 1;
    for (const Word word : value.word) {
      result = result * 33 + static_cast<uint32_t>(word);
    }
    return result;
  }
};
