// Reading an array of any length and alignment in 16-byte pieces.
#pragma once

#include <warpfold/operations.cuh>

namespace warpfold::detail {

/// As many elements as one 16-byte load brings, or one that is larger.
template <class T>
struct alignas(16) Vector {
  static constexpr unsigned size = sizeof(T) < 16 ? 16 / sizeof(T) : 1;
  T item[size];  // NOLINT(modernize-avoid-c-arrays): std::array is not for device code
};

/// Passes a struct through a function of 32-bit words, such as a shuffle.
template <class T, class Function>
WARPFOLD_ANYWHERE T map_words(T x, Function function) {
  unsigned words[(sizeof x + 3) / 4] = {};  // NOLINT(modernize-avoid-c-arrays)
  memcpy(words, &x, sizeof x);
  for (unsigned& word : words) {
    word = function(word);
  }
  memcpy(&x, words, sizeof x);
  return x;
}

/// An array as a body of whole vectors that starts at an aligned address, and the loose elements
/// before and after it. Those are fewer than Alignment + 16, so one block can take them at once.
template <class T, unsigned Alignment = 16, class Index = size_t>
struct Split {
  WARPFOLD_ANYWHERE Split(const T* data, Index n) {
    const auto to_boundary =
        static_cast<Index>((0 - reinterpret_cast<uintptr_t>(data)) % Alignment / sizeof(T));
    head = static_cast<unsigned>(to_boundary < n ? to_boundary : n);
    body = reinterpret_cast<const Vector<T>*>(data + head);
    vectors = (n - head) / Vector<T>::size;
    loose = static_cast<unsigned>(n - vectors * Vector<T>::size);
  }

  /// The index of the first element of vector v.
  WARPFOLD_ANYWHERE Index index_of(Index v) const { return head + v * Vector<T>::size; }
  /// The index of loose element k.
  WARPFOLD_ANYWHERE Index index_of_loose(Index k) const {
    return k < head ? k : k + vectors * Vector<T>::size;
  }

  const Vector<T>* body;
  Index vectors;
  unsigned head;
  unsigned loose;
};

}  // namespace warpfold::detail
