// How the warps that share a segment meet. None waits, so wrong offsets cannot hang them. Each
// stores its partial result and takes a ticket. The last to arrive folds them all, in an order that
// does not depend on who that is, and puts back the zeros that the workspace began with.
#pragma once

#include <warpfold/detail/folds.cuh>
#include <warpfold/detail/mailbox.cuh>

namespace warpfold::detail {

template <class Op>
class Partials {
 public:
  using Value = typename Op::Value;

  __device__ Partials(Word* workspace, unsigned tickets)
      : tickets_(reinterpret_cast<unsigned*>(workspace)), slots_(tickets_ + tickets) {}

  __device__ void store(unsigned slot, Value value) const {
    const Pieces<Value> pieces(value);
#pragma unroll
    for (unsigned k = 0; k < words; ++k) {
      slots_[slot * words + k] = pieces.piece[k];
    }
  }

  /// One thread calls this for each of `count` parts. True for the last, who may then read all that
  /// the others stored.
  __device__ bool arrive(unsigned ticket, unsigned count) const {
    unsigned before;
    asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(tickets_ + ticket), "r"(count - 1)
                 : "memory");
    return before == count - 1;
  }

  /// Folds and clears the slots slot_of(first), slot_of(first + stride), ... below `end`.
  template <class SlotOf>
  __device__ Value take(unsigned first, unsigned end, unsigned stride, SlotOf slot_of) const {
    constexpr unsigned in_flight = words <= 2 ? 8 : 2;
    Value value = Op::identity();
#pragma unroll 1
    for (; first < end; first += in_flight * stride) {
      Pieces<Value> pieces[in_flight];
#pragma unroll
      for (unsigned j = 0; j < in_flight; ++j) {
        pieces[j] = Pieces<Value>(Op::identity());
#pragma unroll
        for (unsigned k = 0; k < words && first + j * stride < end; ++k) {
          pieces[j].piece[k] = __ldcg(slots_ + slot_of(first + j * stride) * words + k);
        }
      }
#pragma unroll
      for (unsigned j = 0; j < in_flight; ++j) {
        value = combine(Op{}, value, pieces[j].join());
#pragma unroll
        for (unsigned k = 0; k < words && first + j * stride < end; ++k) {
          slots_[slot_of(first + j * stride) * words + k] = 0;
        }
      }
    }
    return value;
  }

 private:
  static constexpr unsigned words = Pieces<Value>::count;
  unsigned* tickets_;
  unsigned* slots_;
};

}  // namespace warpfold::detail
