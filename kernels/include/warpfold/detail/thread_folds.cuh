// From an array to one Value in each thread.
#pragma once

#include <warpfold/detail/batch_folds.cuh>

namespace warpfold::detail {

/// What one thread has seen so far. It takes batches of any size, in any order.
template <class Op, class = int>
struct Accumulator {
  static_assert(sizeof(typename Op::Value) <= max_value_bytes, "a Value has at most 128 bytes");

  template <class Elements, class IndexOf>
  __device__ void take(const Elements& batch, IndexOf index_of) {
    value = combine(Op{}, value, fold_batch(Op{}, batch, index_of));
  }
  __device__ typename Op::Value result() const { return value; }

  typename Op::Value value = Op::identity();
};

/// A double has the range and the digits to add up the differences of floats from a thread's first,
/// and their squares, as they are.
template <class Element>
struct Accumulator<Variance<Element, false>,
                   typename Only<has_fast_doubles && sizeof(RealOf<Element>) == 4>::Type> {
  using Op = Variance<Element>;

  template <class Elements, class IndexOf>
  __device__ void take(const Elements& batch, IndexOf) {
    first = count == 0 ? convert<double>(batch.get(0)) : first;
    count += Elements::size;
#pragma unroll
    for (unsigned k = 0; k < Elements::size; ++k) {
      const double difference = convert<double>(batch.get(k)) - first;
      sum += difference;
      squares = fma(difference, difference, squares);
    }
  }

  __device__ typename Op::Value result() const {
    const double step = sum / max(count, 1U);
    const double mean = (first + step) * Op::shrink;
    const double deviations = fabs(fma(-step, sum, squares)) * (Op::shrink * Op::shrink);
    const auto high = static_cast<float>(mean);
    const int k = 2 * min(max(exponent_of(deviations) / 2, -126), 126);
    return Op::pack(count, {high, static_cast<float>(mean - high)},
                    {{static_cast<float>(deviations * power_of_two<double>(-k)), 0}, k});
  }

  double first = 0;
  double sum = 0;
  double squares = 0;
  unsigned count = 0;
};

/// The same for vectors in rising order.
template <class Op>
struct ThreadFold : Accumulator<Op> {
  /// `i` is the index of the vector's first element.
  template <class Elements>
  __device__ void take(const Elements& vector, size_t i) {
    Accumulator<Op>::take(vector, [&](unsigned k) { return i + k; });
  }
};

/// Carrying an index beside each element would cost more than reading it. So a thread keeps only
/// its best vector, and looks inside that at the end. Vectors come in rising order: the first best
/// stays.
template <class Element, bool Greatest>
struct ThreadFold<ArgExtreme<Element, Greatest>> {
  using Order = Extreme<Element, Greatest>;
  using Elements = VectorBatch<Element, 1>;

  __device__ void take(const Elements& vector, size_t i) {
    const auto candidate = fold_batch(Order{}, vector, [](unsigned) { return 0; });
    if (beats(Order{}, candidate, best) || static_cast<int64_t>(best_i) < 0) {
      best = candidate;
      best_i = i;
      best_vector = vector;
    }
  }

  __device__ Indexed<typename Order::Value> result() const {
    unsigned place = Elements::size - 1;
#pragma unroll
    for (int k = Elements::size - 2; k >= 0; --k) {
      place = beats(Order{}, best, Order::load(best_vector.get(k), 0)) ? place : k;
    }
    return {best, best_i == no_index ? no_index : best_i + place};
  }

  typename Order::Value best = Order::identity();
  uint64_t best_i = no_index;
  Elements best_vector{};
};

/// Takes those of the vectors first, first + stride, ... that exist, `Loads` at the most. All the
/// loads are in flight before the first is used. `split` is of the first input.
template <unsigned Loads, Path Way, class Op, class T, unsigned Count, class Parts, class Index>
__device__ __forceinline__ void fold_round(ThreadFold<Op>& fold, Inputs<T, Count> in,
                                           const Parts& split, Index first, Index stride) {
  const auto vectors = static_cast<Index>(split.vectors);
  const Inputs<T, Count> body = in + split.head;
  VectorBatch<T, Count> loaded[Loads] = {};
#pragma unroll
  for (unsigned k = 0; k < Loads; ++k) {
    if (const Index v = first + k * stride; v < vectors) {
      loaded[k] = VectorBatch<T, Count>::template load<Way>(body + size_t{v} * Vector<T>::size);
    }
  }
  if constexpr (scales_batches<Op>) {
    if (first + (Loads - 1) * stride < vectors) {
      fold.take(bit_cast<Batch<T, Loads * Vector<T>::size>>(loaded), 0);
      return;
    }
  }
#pragma unroll
  for (unsigned k = 0; k < Loads; ++k) {
    if (const Index v = first + k * stride; v < vectors) {
      fold.take(loaded[k], split.index_of(v));
    }
  }
}

/// A thread's share, if its block is number `part` of the `parts` that read the array.
template <class Op, unsigned Loads, Path Way, class T, unsigned Count>
__device__ __forceinline__ typename Op::Value fold_share(Inputs<T, Count> in, size_t n,
                                                         unsigned part, unsigned parts) {
  const LineSplit<T> split(in.data[0], n);
  const unsigned rank = part * blockDim.x + threadIdx.x;
  const unsigned threads = parts * blockDim.x;
  const size_t i = split.index_of_loose(rank);
  const auto loose = Batch<T, 1, Count>::load_some(in + i, rank < split.loose);
  // Memory is quickest if a block's loads are contiguous, but a short array would leave blocks
  // idle.
  const bool tiled = split.vectors >= Loads * threads;
  ThreadFold<Op> fold;
#pragma unroll 1
  for (size_t v = tiled ? part * blockDim.x * Loads + threadIdx.x : rank; v < split.vectors;
       v += Loads * threads) {
    fold_round<Loads, Way>(fold, in, split, v, size_t{tiled ? blockDim.x : threads});
  }
  return rank < split.loose ? combine(Op{}, fold.result(), loose.template value<Op>(0, i))
                            : fold.result();
}

}  // namespace warpfold::detail
