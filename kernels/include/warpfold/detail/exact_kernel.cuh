// The true sum, rounded once. Nothing rounds on the way, so the order cannot matter.
#pragma once

#include <warpfold/detail/exact_bins.cuh>

namespace warpfold::detail {

/// Floats are added as doubles where that is fast, unless `Integers` is set. Doubles are always
/// added as integers.
template <class Element, unsigned Loads, bool Integers = false>
__global__ void __launch_bounds__(exact_block)
    exact_kernel(const Element* in, size_t n, typename Sum<Element>::Value* out, Word* workspace) {
  using Real = typename Sum<Element>::Value;
  using Bins =
      If<sizeof(Real) == 8 || Integers || !has_fast_doubles, DigitBins<Real>, ExponentBins>;
  __shared__ Bins bins;
  __shared__ LongSum<Real> total;
  total.clear();
  bins.clear();

  const LineSplit<Element> split(in, n);
  if (blockIdx.x == 0 && threadIdx.x < split.loose) {
    bins.add(static_cast<Real>(in[split.index_of_loose(threadIdx.x)]), total);
  }
  // The bins are emptied into the long sum before they could round; one place is for a loose
  // element.
  constexpr unsigned rounds = (Bins::capacity - 1) / (Loads * Vector<Element>::size);
  for (size_t first = blockIdx.x * exact_block;;) {
#pragma unroll 1
    for (unsigned k = 0; k < rounds && first < split.vectors;
         ++k, first += Loads * threads_in_grid()) {
      read_round<Loads>(split, first + threadIdx.x, threads_in_grid(),
                        [&](const Vector<Element>& vector, size_t /*v*/) {
#pragma unroll
                          for (const Element x : vector.item) {
                            bins.add(static_cast<Real>(x), total);
                          }
                        });
    }
    __syncthreads();
    bins.move_to(total);
    __syncthreads();
    if (first >= split.vectors) {
      break;
    }
    bins.clear();
  }
  total.finish(out, workspace);
}

}  // namespace warpfold::detail
