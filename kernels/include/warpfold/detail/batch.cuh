// Elements of one input or of two, on their way from memory to a fold.
#pragma once

#include <warpfold/detail/numbers.cuh>
#include <warpfold/detail/reading.cuh>

namespace warpfold::detail {

template <class T, unsigned Count>
struct Inputs {
  static_assert(16 % sizeof(T) == 0, "an element has 1, 2, 4, 8 or 16 bytes");

  __device__ Inputs operator+(size_t elements) const {
    Inputs moved = *this;
#pragma unroll
    for (const T*& pointer : moved.data) {
      pointer += elements;
    }
    return moved;
  }

  const T* data[Count];
};

template <class T, class... Second>
__device__ Inputs<T, 1 + sizeof...(Second)> inputs_of(const T* in, Second... second) {
  return {{in, second...}};
}

__device__ __forceinline__ bool is_aligned(const void* address, unsigned bytes) {
  return reinterpret_cast<uintptr_t>(address) % bytes == 0;
}

/// Where a load goes: past L1, through it, or to shared memory.
enum class Path { streaming, cached, shared };

/// `Size` elements of each input. They are kept as words, since the compiler would give each byte a
/// register, and would wait for one load before it starts the next.
template <class T, unsigned Size, unsigned Count = 1>
struct Batch {
  static constexpr unsigned size = Size;
  static constexpr unsigned bytes = Size * sizeof(T);
  static constexpr unsigned alignment = bytes < 16 ? bytes : 16;
  using Small = If<sizeof(T) == 1, uint8_t, uint16_t>;

  __device__ T get(unsigned k, unsigned input = 0) const {
    if constexpr (sizeof(T) < 4) {
      return bit_cast<T>(static_cast<Small>(word[input][k * sizeof(T) / 4] >> shift_of(k)));
    } else {
      T x{};
      memcpy(&x, &word[input][k * sizeof(T) / 4], sizeof x);
      return x;
    }
  }

  /// Once for each place.
  __device__ void set(unsigned k, unsigned input, T x) {
    if constexpr (sizeof(T) < 4) {
      word[input][k * sizeof(T) / 4] |= uint32_t{bit_cast<Small>(x)} << shift_of(k);
    } else {
      memcpy(&word[input][k * sizeof(T) / 4], &x, sizeof x);
    }
  }

  /// The Value of element k, whose index in its row is `index`.
  template <class Op>
  __device__ typename Op::Value value(unsigned k, size_t index) const {
    if constexpr (Count == 2) {
      return Op::load(get(k), get(k, 1), index);
    } else {
      return Op::load(get(k), index);
    }
  }

  /// The first input must be aligned.
  template <Path Way>
  static __device__ Batch load(Inputs<T, Count> in) {
    Batch batch{};
    batch.template load_words<Way>(0, in.data[0]);
    if constexpr (Count == 2) {
      if (Way == Path::shared || is_aligned(in.data[1], alignment)) {
        batch.template load_words<Way>(1, in.data[1]);
      } else {
        batch.load_elements(1, in.data[1], ~0U);
      }
    }
    return batch;
  }

  /// At any alignment, and only the elements whose bits are set in `wanted`.
  static __device__ Batch load_some(Inputs<T, Count> in, unsigned wanted) {
    Batch batch{};
#pragma unroll
    for (unsigned input = 0; input < Count; ++input) {
      batch.load_elements(input, in.data[input], wanted);
    }
    return batch;
  }

  uint32_t word[Count][(bytes + 3) / 4];

 private:
  static __device__ unsigned shift_of(unsigned k) { return k * sizeof(T) % 4 * 8; }

  __device__ void load_elements(unsigned input, const T* from, unsigned wanted) {
#pragma unroll
    for (unsigned k = 0; k < Size; ++k) {
      if (wanted >> k & 1) {
        set(k, input, from[k]);
      }
    }
  }

  template <Path Way>
  __device__ void load_words(unsigned input, const T* from) {
    using Unit =
        If<bytes >= 16, uint4,
           If<bytes == 8, uint2, If<bytes == 4, uint32_t, If<bytes == 2, uint16_t, uint8_t>>>>;
#pragma unroll
    for (unsigned k = 0; k < bytes / sizeof(Unit); ++k) {
      const Unit* address = reinterpret_cast<const Unit*>(from) + k;
      Unit unit;
      if constexpr (Way == Path::streaming && bytes >= 16) {
        unit = load_streaming(address);
      } else if constexpr (Way == Path::shared) {
        unit = *address;
      } else {
        unit = __ldg(address);
      }
      memcpy(&word[input][4 * k], &unit, sizeof unit);
    }
  }
};

/// What one 16-byte load brings of each input.
template <class T, unsigned Count>
using VectorBatch = Batch<T, Vector<T>::size, Count>;

/// Room for Values in shared memory, even if they have constructors.
template <class T, unsigned Size>
struct Shared {
  __device__ T& operator[](unsigned k) { return reinterpret_cast<T*>(bytes)[k]; }
  alignas(alignof(T) > 16 ? alignof(T) : 16) unsigned char bytes[Size * sizeof(T)];
};

}  // namespace warpfold::detail
