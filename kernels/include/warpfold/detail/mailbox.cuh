// How blocks hand their results to the last one, within one launch.
//
// The usual way is to store a result, fence, and take a ticket, after which the last block loads
// the results: four trips to L2 in a row. Here each 64-bit word carries its own sign of arrival, so
// nothing needs ordering, and a result is one store and one load away. The reader puts back the
// zeros that it found, which leaves the workspace ready for the next launch.
//
// A reader waits only for blocks of a lower index. Those have started before it, as the blocks of
// CUB's scans also rely on.
#pragma once

#include <warpfold/detail/combine.cuh>
#include <warpfold/detail/sizes.cuh>

namespace warpfold::detail {

using Word = unsigned long long;

static_assert(max_blocks * 2 * max_value_bytes <= max_workspace_bytes);

__device__ __forceinline__ bool is_last_block() {
  return blockIdx.x == gridDim.x - 1;
}

__device__ __forceinline__ void store_relaxed(Word* address, Word word) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(address), "l"(word) : "memory");
}

__device__ __forceinline__ Word load_relaxed(const Word* address) {
  Word word;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
  return word;
}

/// A value as 32-bit pieces, each of which shares a word with the sign of its arrival.
template <class T>
struct Pieces {
  static constexpr unsigned count = (sizeof(T) + 3) / 4;
  Pieces() = default;
  __device__ explicit Pieces(T value) : piece{} { memcpy(piece, &value, sizeof value); }
  __device__ T join() const {
    T value{};
    memcpy(&value, piece, sizeof value);
    return value;
  }
  uint32_t piece[count];
};

template <class T>
struct Pieces<Indexed<T>> {
  static constexpr unsigned count = sizeof(T) / 4 + 2;  // without the padding
  Pieces() = default;
  __device__ explicit Pieces(Indexed<T> x) {
    memcpy(piece, &x.index, 8);
    memcpy(piece + 2, &x.value, sizeof(T));
  }
  __device__ Indexed<T> join() const {
    Indexed<T> x{};
    memcpy(&x.index, piece, 8);
    memcpy(&x.value, piece + 2, sizeof(T));
    return x;
  }
  uint32_t piece[count];
};

template <class T>
__device__ void post(Word* workspace, unsigned slot, T value) {
  const Pieces<T> pieces(value);
#pragma unroll
  for (unsigned k = 0; k < pieces.count; ++k) {
    store_relaxed(workspace + slot * pieces.count + k, Word{1} << 32 | pieces.piece[k]);
  }
}

/// Waits for what is posted to slot_of(first), slot_of(first + stride), ... below `end`, and folds
/// it into `value` in that order. It asks for `Slots` of them at a time.
template <class Op, unsigned Slots, class T, class SlotOf>
__device__ __forceinline__ T collect(T value, Word* workspace, unsigned first, unsigned end,
                                     unsigned stride, SlotOf slot_of) {
  constexpr unsigned count = Pieces<T>::count;
#pragma unroll 1
  for (; first < end; first += Slots * stride) {
    const auto wanted = [&](unsigned j) { return j == 0 || first + j * stride < end; };
    const auto word_of = [&](unsigned k) {
      return workspace + slot_of(first + k / count * stride) * count + k % count;
    };
    Pieces<T> pieces[Slots];
    for (uint32_t arrived = 0; arrived == 0;) {
      arrived = 1;
#pragma unroll
      for (unsigned k = 0; k < Slots * count; ++k) {
        const Word word = wanted(k / count) ? load_relaxed(word_of(k)) : Word{1} << 32;
        pieces[k / count].piece[k % count] = static_cast<uint32_t>(word);
        arrived &= static_cast<uint32_t>(word >> 32);
      }
    }
#pragma unroll
    for (unsigned j = 0; j < Slots; ++j) {
      if (wanted(j)) {
        value = combine(Op{}, value, pieces[j].join());
#pragma unroll
        for (unsigned k = 0; k < count; ++k) {
          store_relaxed(word_of(j * count + k), 0);
        }
      }
    }
  }
  return value;
}

// Whole numbers can be added in any order, so all blocks add theirs into one word. Its low bits
// count who has.
constexpr int tally_bits = 12;
static_assert(max_blocks <= 1U << tally_bits);

/// The total over all blocks must fit in 52 bits with its sign.
__device__ __forceinline__ void post_term(Word* word, int64_t term) {
  atomicAdd(word, static_cast<Word>(term) << tally_bits | 1);
}

/// Waits for the terms of all the other blocks, and gives their total.
__device__ __forceinline__ int64_t collect_terms(Word* word) {
  if (gridDim.x == 1) {
    return 0;
  }
  Word seen;
  do {
    seen = load_relaxed(word);
  } while (seen % (1U << tally_bits) != gridDim.x - 1);
  store_relaxed(word, 0);
  return static_cast<int64_t>(seen) >> tally_bits;
}

}  // namespace warpfold::detail
