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

enum class Path {
  cached,     // stays in L2 for the next call, if there is room
  brief,      // the first to be evicted from L1 and L2, which leaves L2 to the outputs
  streaming,  // the same, and kept out of L1
  plain,      // with no hint, which works on shared memory too
};

template <unsigned Bytes>
using UnitOf =
    If<Bytes == 16, uint4,
       If<Bytes == 8, uint2, If<Bytes == 4, uint32_t, If<Bytes == 2, uint16_t, uint8_t>>>>;

template <Path Way, class T>
__device__ __forceinline__ T load_from(const T* address) {
  const auto* unit = reinterpret_cast<const UnitOf<sizeof(T)>*>(address);
  if constexpr (Way == Path::plain) {
    return *address;
  } else if constexpr (Way == Path::cached) {
    return bit_cast<T>(__ldg(unit));
  } else if constexpr (Way == Path::streaming && sizeof(T) == 16) {
    return bit_cast<T>(load_streaming(unit));
  } else {
    return bit_cast<T>(__ldcs(unit));
  }
}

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

  __device__ Batch<T, 1, Count> element(unsigned k) const {
    Batch<T, 1, Count> one{};
#pragma unroll
    for (unsigned input = 0; input < Count; ++input) {
      one.set(0, input, get(k, input));
    }
    return one;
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

  /// The first input must be aligned, and for Path::plain the second too.
  template <Path Way>
  static __device__ Batch load(Inputs<T, Count> in) {
    Batch batch{};
    batch.template load_words<Way>(0, in.data[0]);
    if constexpr (Count == 2) {
      if (Way == Path::plain || is_aligned(in.data[1], alignment)) {
        batch.template load_words<Way>(1, in.data[1]);
      } else {
        batch.template load_elements<Path::plain>(1, in.data[1], ~0U);
      }
    }
    return batch;
  }

  /// At any alignment, and only the elements whose bits are set in `wanted`.
  template <Path Way = Path::plain>
  static __device__ Batch load_some(Inputs<T, Count> in, unsigned wanted) {
    Batch batch{};
#pragma unroll
    for (unsigned input = 0; input < Count; ++input) {
      batch.template load_elements<Way>(input, in.data[input], wanted);
    }
    return batch;
  }

  uint32_t word[Count][(bytes + 3) / 4];

 private:
  static __device__ unsigned shift_of(unsigned k) { return k * sizeof(T) % 4 * 8; }

  template <Path Way>
  __device__ void load_elements(unsigned input, const T* from, unsigned wanted) {
#pragma unroll
    for (unsigned k = 0; k < Size; ++k) {
      if (wanted >> k & 1) {
        set(k, input, load_from<Way>(from + k));
      }
    }
  }

  template <Path Way>
  __device__ void load_words(unsigned input, const T* from) {
    using Unit = UnitOf<alignment>;
#pragma unroll
    for (unsigned k = 0; k < bytes / sizeof(Unit); ++k) {
      const Unit unit = load_from<Way>(reinterpret_cast<const Unit*>(from) + k);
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
