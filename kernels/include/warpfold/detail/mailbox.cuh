// How blocks hand their results to the last one, within one launch.
//
// The usual way is to store a result, fence, and take a ticket, after which the last block loads
// the results: four trips to L2 in a row. Here each 64-bit word carries its own sign of arrival, so
// nothing needs ordering, and a result is one store and one load away. The reader puts back the
// zeros that it found, which leaves the workspace ready for the next launch.
//
// The reader waits for other blocks, but none waits for it. It has the highest index, and so starts
// after all the others have, as the blocks of CUB's scans also rely on.
#pragma once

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
__device__ void post(Word* workspace, T value) {
  const Pieces<T> pieces(value);
#pragma unroll
  for (unsigned k = 0; k < pieces.count; ++k) {
    store_relaxed(workspace + blockIdx.x * pieces.count + k, Word{1} << 32 | pieces.piece[k]);
  }
}

/// Waits for what `block` posts.
template <class T>
__device__ T collect(Word* workspace, unsigned block) {
  Pieces<T> pieces;
  Word* slot = workspace + block * pieces.count;
  for (uint32_t arrived = 0; arrived == 0;) {
    arrived = 1;
#pragma unroll
    for (unsigned k = 0; k < pieces.count; ++k) {
      const Word word = load_relaxed(slot + k);
      pieces.piece[k] = static_cast<uint32_t>(word);
      arrived &= static_cast<uint32_t>(word >> 32);
    }
  }
#pragma unroll
  for (unsigned k = 0; k < pieces.count; ++k) {
    store_relaxed(slot + k, 0);
  }
  return pieces.join();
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
